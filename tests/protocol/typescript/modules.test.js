import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { loadEngine, Server, tcp } from "bitstep/node";

const engine = await loadEngine();
const race = readFileSync(process.env.BITSTEP_RACE_MODULE);
const digest = createHash("sha256").update(race).digest("hex");
const scene = { game: "race", templates: { ball: {} } };

test("a local world runs a module, and its snapshot carries the module", () => {
  const world = engine.createWorld(scene, race);
  world.step({ joins: [{ seat: 0 }] });
  const twin = engine.restoreWorld(world.snapshot());
  const frame = { inputs: [world.botInput(0)] };
  assert.deepEqual(twin.step(frame), world.step(frame));
  assert.deepEqual(twin.state().actors[0].position, [1, 0, 0]);
  assert.throws(() => engine.createWorld(scene, race.subarray(0, 99)), /refused/);
});

test("the stock engine plays an uploaded game", { timeout: 120_000 }, async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  const client = await server.connect();
  assert.equal((await client.uploadGame(race)).module, digest);
  assert.equal((await client.games()).at(-1).name, "race");
  await client.call("world_create", { world: "w", scene, pacing: "lockstep", seats: 1 });
  await client.removeGame("race");
  const { ticket: token } = await client.call("ticket_issue", { world: "w", seat: 0 });
  const join = (acceptedModules) =>
    engine.join(tcp(server.port), { world: "w", token, bot: true, acceptedModules });

  assert.throws(() => join(["abc"]), /accepted_modules/);
  const strict = join([]);
  while (!strict.hasEnded) await sleep(10);
  assert.equal(strict.status.reason, "module_not_accepted");

  const peer = join([digest]);
  t.after(() => peer.leave());
  while (peer.status.confirmed_tick < 30 && !peer.hasEnded) await sleep(10);
  assert.deepEqual([peer.status.module, peer.status.desyncs], [digest, 0]);
  const { tick, hash } = peer.confirmed;
  assert.equal((await client.call("world_state", { world: "w", tick })).hash, hash);
});
