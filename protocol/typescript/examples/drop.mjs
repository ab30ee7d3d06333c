// A validator: a ball must land on a floor, live and in the recording.
import { Server } from "bitstep/node";

const floor = { shape: { type: "box", half_extents: [10, 0.5, 10] }, responses: { ball: "block" } };
const ball = { shape: { type: "sphere", radius: 0.5 }, channel: "ball" };
const scene = {
  actors: [
    { name: "floor", position: [0, -0.5, 0], colliders: [floor] },
    { name: "ball", position: [0, 4, 0], colliders: [ball], vars: { gravity: [0, -0.003, 0] } },
  ],
};

async function checkTheDrop(world) {
  const hit = await world.expectHit("floor", "ball", { within: 60, normal: [0, 1, 0] });
  console.log(`landed in tick ${world.tick}, ${hit.depth} deep`);
}

const server = await Server.start();
try {
  const world = await (await server.connect()).createWorld(scene);
  await checkTheDrop(world);
  await checkTheDrop(await world.close());
} finally {
  await server.stop();
}
