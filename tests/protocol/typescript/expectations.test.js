// What each assertion can express, and that it fails when it should.
// tests/protocol/python/test_expectations.py has the same cases.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { CommandFailedError, ExpectationError, RpcError } from "bitstep";
import { Server } from "bitstep/node";

const ball = (name, channel = "default", responses = {}, fields = {}) => ({
  name,
  colliders: [{ shape: { type: "sphere", radius: 1 }, channel, responses }],
  ...fields,
});
const tile = (name, x, y, body, collider) => ({
  name,
  position2d: { x, y },
  body,
  collider2d: { w: 8, h: 8, ...collider },
});
const trigger = (name, x, collider) =>
  tile(name, x, 0, undefined, { isTrigger: true, ...collider });
const scene = (...actors) => ({ actors });
const spawn = (actor) => ({ op: "spawn", actor });
const destroy = (id) => ({ op: "destroy", id });
const far = (name) => ({ ...ball(name), position: [50, 0, 0] });
const failsWith = (promise, message) =>
  assert.rejects(promise, { name: "ExpectationError", message });

const ZONE = ball("zone", "zone", { "*": "overlap" });
const WALL = ball("wall", "wall", { "*": "block" });
const GATE = trigger("gate", 20);
const INCOMING = { ...ball("hero"), position: [5.5, 0, 0], vars: { velocity: [-1, 0, 0] } };

const CONTACTS = [
  [scene(ZONE, ball("hero")), 0],
  [scene(WALL, INCOMING), 4],
  [scene(GATE, tile("hero", 20, 0)), 0],
  [scene(tile("block", 4, 0), tile("hero", 0, 0, {})), 0],
  [scene(GATE, tile("hero", 0, 0, { vx: 4 })), 4],
  [scene(tile("block", 20, 0), tile("hero", 0, 0, { vx: 5 })), 3],
  [scene(tile("block", 0, 20), tile("hero", 0, 0, { vy: 5 })), 3],
  // The trigger's own outputs name only the lower id.
  [
    scene(
      trigger("gate", 20, { h: 99 }),
      tile("first", 0, 50, { vx: 40 }),
      tile("hero", 0, 0, { vx: 40 }),
    ),
    1,
  ],
];

describe("expectations", () => {
  let server, client;
  before(async () => {
    // A small limit makes an upload take several pieces.
    server = await Server.start({ flags: ["--max-message", "4096"] });
    client = await server.connect();
  });
  after(() => server.stop());

  /** Runs `check` on a stepped and on a replayed timeline. The commands apply in tick 1. */
  async function onBoth(content, commands, check) {
    for (const isReplayed of [false, true]) {
      const world = await client.createWorld(content);
      if (commands.length > 0) await world.command(...commands);
      if (isReplayed) await client.call("world_step", { world: world.name, ticks: 60 });
      await check(isReplayed ? await world.close() : world);
      if (!isReplayed) await client.call("world_close", { world: world.name });
    }
  }

  test("expectNoContact fails on every kind of contact", async () => {
    for (const [content, tick] of CONTACTS) {
      await onBoth(content, [], (world) =>
        failsWith(world.expectNoContact(1, "hero", { ticks: 20 }), RegExp(`at tick ${tick}\n`)),
      );
    }
    for (const op of ["resume", "pause"]) {
      await onBoth(scene(ZONE, ball("hero")), [{ op }], async (world) => {
        await world.step(3);
        await failsWith(world.expectNoContact(1, 2, { ticks: 5 }), /in contact at tick 3/);
      });
    }
  });

  test("expectNoContact passes on what ignores or only borders", async () => {
    for (const content of [
      scene(ball("other"), ball("hero")),
      scene(GATE, tile("hero", 12, 0, {})),
      scene(trigger("gate", 0, { mask: 2 }), tile("hero", 0, 0, undefined, { layer: 1 })),
      scene(tile("block", 8, 0, undefined, { h: 999 }), tile("hero", 0, 0, { vy: 1 })),
    ]) {
      await onBoth(content, [], async (world) => {
        await world.expectNoContact(1, "hero", { ticks: 20 });
        assert.equal(world.tick, 20);
      });
    }
  });

  test("an expectation needs two actors that exist", async () => {
    for (const other of [99, "nobody", { kind: "bal" }, { channel: "zome" }, 1, "zone"]) {
      await onBoth(scene(ZONE, {}), [destroy(2)], async (world) => {
        await assert.rejects(world.expectNoContact("zone", other, { ticks: 3 }), RangeError);
        for (const expect of ["expectHit", "expectOverlap", "expectOverlapEnd"]) {
          await assert.rejects(world[expect](other, "zone", { within: 3 }), RangeError);
        }
      });
    }
    await onBoth(scene(ZONE, far("hero")), [destroy(2)], async (world) => {
      await world.step();
      await assert.rejects(world.expectNoContact("zone", "hero", { ticks: 3 }), RangeError);
    });
  });

  test("arguments that would check nothing are refused", async () => {
    const world = await client.createWorld(scene(WALL, ball("hero")));
    const refused = (promise) => assert.rejects(promise, { name: /^(Type|Range)Error$/ });
    for (const ticks of [0, -1, undefined, null, NaN, 0.5, "3"]) {
      await refused(world.expectNoContact("wall", "hero", { ticks }));
    }
    await refused(world.expectNoContact("wall", "hero", {}));
    await refused(world.expectNoContact("wall", "hero"));
    for (const options of [
      ...[5, null, [], { max_depth: 0.01 }, { maxdepth: undefined }, { maxDepth: undefined }],
      ...[{ depth: null }, { maxDepth: "9" }, { normal: [0, 1, 0, 0] }, { tolerance: Infinity }],
      ...[{ within: undefined }, { within: -1 }, { within: NaN }],
    ]) {
      await refused(world.expectHit("wall", "hero", options));
    }
    for (const actor of [undefined, NaN, true, "", {}, { kind: undefined }, { knid: "ball" }]) {
      await refused(world.expectHit("wall", actor));
    }
    await refused(world.expectOverlap(1, 2, { maxDepth: 1 }));
    await refused(world.expectOverlapEnd(1, 2, { reason: "seperated" }));
    await refused(world.expectEvent(undefined));
    await refused(world.expectEvent("goal", { ticks: 1 }));
    await refused(world.expectCommandFailed("text"));
    await refused(world.expectOnGround("hero", false));
    await refused(world.stepUntil({ type: undefined }, { within: 1 }));
    await refused(world.stepUntil({ type: "hit" }, {}));
    await refused(world.step(-1));
    await refused(world.save("s", { force: true }));
    await refused(client.createWorld({}, { seat: 1 }));
    await refused(client.restoreWorld("s", { at: 1 }));
    await refused(Server.start({ flag: [] }));
    assert.equal(world.tick, 0);
    await failsWith(world.expectHit("wall", "hero", { maxDepth: NaN }), /more than NaN/);
  });

  test("two expectations at once are refused", async () => {
    const world = await client.createWorld(scene(WALL, ball("hero")));
    const first = world.expectHit(1, 2);
    await assert.rejects(world.expectHit(1, 2), /await each/);
    await first;
  });

  test("each event of a tick satisfies one expectation", async () => {
    for (const content of [
      scene(ZONE, ball("first"), ball("second")),
      scene(trigger("zone", 0), tile("first", 0, 0), tile("second", 0, 0)),
      scene(tile("zone", 0, 0), tile("first", 4, 0), tile("second", -4, 0)),
    ]) {
      await onBoth(content, [], async (world) => {
        await world.expectOverlap("zone", "second");
        await world.expectOverlap("first", "zone", { within: 0 });
        assert.equal(world.tick, 1);
        await failsWith(world.expectOverlap("zone", "first", { within: 5 }), /there is none/);
      });
    }
  });

  test("a step, a command and a step by other means leave no event to expect", async () => {
    for (const disturb of [
      (world) => world.step(),
      (world) => world.set("second", { position: [50, 0, 0] }),
      (world) => client.call("world_step", { world: world.name }),
    ]) {
      const world = await client.createWorld(scene(ZONE, ball("first"), ball("second")));
      await world.expectOverlap("zone", "first");
      await disturb(world);
      await assert.rejects(world.expectOverlap("zone", "second", { within: 3 }), ExpectationError);
    }
  });

  test("a closed or faulted world satisfies nothing", async () => {
    const crowd = scene(ZONE, ball("first"), ball("second"), far("far"));
    const closed = await client.createWorld(crowd);
    await closed.expectOverlap("zone", "first");
    await closed.close();
    await assert.rejects(closed.expectOverlap("zone", "second"), RpcError);

    const faulted = await client.createWorld({ ...crowd, maxPairs: 1 });
    await assert.rejects(faulted.expectNoContact("zone", "far", { ticks: 3 }), /max_pairs/);
    const replay = await faulted.close();
    await failsWith(replay.expectNoContact("zone", "far", { ticks: 3 }), /the world ends/);
  });

  test("closing ends an overlap once, and seeking offers it again", async () => {
    for (const content of [scene(ZONE, ball("hero")), scene(GATE, tile("hero", 20, 0))]) {
      const world = await client.createWorld(content);
      await world.step(2);
      const replay = await world.close();
      for (let pass = 0; pass < 2; ++pass) {
        replay.tick = 0;
        await failsWith(replay.expectOverlapEnd(1, "hero", { within: 1 }), /none/);
        await failsWith(replay.expectOverlapEnd(1, "hero", { reason: "separated" }), /none/);
        assert.equal((await replay.expectOverlapEnd(1, "hero")).reason, "closed");
        await failsWith(replay.expectOverlapEnd(1, "hero"), /none/);
      }
    }
  });

  test("actors that spawn during the wait are found, even for one tick", async () => {
    const shot = ball("shot", "bullets", {}, { kind: "bullet", vars: { on_hit: "destroy" } });
    for (const selector of ["shot", { kind: "bullet" }, { channel: "bullets" }]) {
      await onBoth(scene(WALL), [spawn(shot)], async (world) => {
        assert.equal((await world.expectHit(selector, "wall")).a.actor, 2);
      });
      await onBoth(scene(WALL), [spawn(shot)], (world) =>
        failsWith(world.expectNoContact(selector, "wall", { ticks: 5 }), /got hit at tick 1/),
      );
    }
    await onBoth(scene(ZONE, far("hero")), [destroy(2), spawn(ball("hero"))], (world) =>
      failsWith(world.expectNoContact("zone", "hero", { ticks: 5 }), /got overlap_begin/),
    );
  });

  test("a channel selects colliders and a kind selects actors", async () => {
    const hero = ball("hero", "body", {}, { kind: "player" });
    hero.colliders.push({ ...hero.colliders[0], channel: "sword", offset: [50, 0, 0] });
    await onBoth(scene(ZONE, hero, { ...ball("rival"), kind: "player" }), [], async (world) => {
      assert.deepEqual(await world.select({ kind: "player" }), [2, 3]);
      for (const id of [2, 3]) {
        assert.equal((await world.expectOverlap({ kind: "player" }, "zone")).b.actor, id);
      }
      await world.expectNoContact({ channel: "sword" }, { channel: "zone" }, { ticks: 3 });
    });
  });

  test("a failed command throws from whatever steps", async () => {
    const content = scene(WALL, ball("hero"), far("far"), tile("crate", 0, 0, {}));
    for (const move of [
      (world) => world.step(5),
      (world) => world.expectHit("wall", "hero"),
      (world) => world.expectNoContact("wall", "far", { ticks: 5 }),
      (world) => world.expectEvent("goal"),
      (world) => world.expectOnGround("crate", { value: false }),
      (world) => world.expectCommandFailed({ containing: "another cause" }),
      (world) => world.stepUntil?.({}, { within: 5 }) ?? world.step(),
    ]) {
      await onBoth(content, [destroy(99)], async (world) => {
        await assert.rejects(move(world), CommandFailedError);
        await world.step();
        assert.equal(world.tick, 2);
      });
    }
  });

  test("a failed command can be expected or allowed", async () => {
    await onBoth(scene(ZONE, ball("hero")), [97, 98, 99].map(destroy), async (world) => {
      assert.match(await world.expectCommandFailed({ containing: "98" }), /^\/commands\/1\/id/);
      await world.expectOverlap("zone", "hero", { within: 0 });
      await world.expectCommandFailed();
      await assert.rejects(world.step(), /\/commands\/2/);
      await failsWith(world.expectCommandFailed({ within: 3 }), /in ticks 2 to 4/);
    });
    await onBoth({}, [destroy(99)], async (world) => {
      world.allowFailedCommands = true;
      await world.step(3);
      assert.equal(world.tick, 3);
    });
    const world = await client.createWorld({});
    await world.command(destroy(99));
    assert.equal((await world.stepUntil({ type: "command_failed" }, { within: 5 })).length, 1);
  });

  test("a body passes through a trigger", async () => {
    for (const [vx, begin, end] of [
      [4, 4, 7],
      [40, 1, 1],
    ]) {
      await onBoth(scene(GATE, tile("hero", 0, 0, { vx })), [], async (world) => {
        assert.ok((await world.expectOverlap("hero", "gate")).is_2d);
        assert.equal(world.tick, begin);
        await world.expectOverlapEnd("hero", "gate", { reason: "separated" });
        assert.equal(world.tick, end);
        await failsWith(world.expectOverlapEnd("hero", "gate", { within: 5 }), /apart: in 2D/);
        await world.expectNoContact("hero", "gate", { ticks: 5 });
      });
    }
    const world = await client.createWorld(scene(GATE, tile("hero", 20, 0)));
    await world.step(2);
    await world.command(destroy(1));
    await world.expectOverlapEnd("gate", "hero", { reason: "destroyed", within: 1 });
  });

  test("squashed", async () => {
    const press = tile("press", 0, 0, { vx: 4, kinematic: true });
    const actors = [press, tile("hero", 12, 0, { policy: 1 }), tile("wall", 24, 0)];
    await onBoth(scene(...actors), [], async (world) => {
      assert.equal((await world.expectSquashed("hero")).position2d.x, 16);
      assert.equal(world.tick, 3);
    });
  });

  test("body flags", async () => {
    const room = { map: Array(4).fill("...."), solids: { tile: 16, wall: "#" } };
    const hero = tile("hero", 40, 8, { vx: 4, vy: -6, gravity: 1 });
    await onBoth({ ...scene(hero, {}), ...room }, [], async (world) => {
      await failsWith(world.expectOnGround("hero", { within: 1 }), /on_ground = true for "hero"/);
      assert.deepEqual((await world.expectHitCeiling("hero")).position2d, { x: 48, y: 0 });
      await world.expectOnGround("hero", { value: false, within: 0 });
      assert.equal((await world.expectHitWall("hero")).position2d.x, 56);
      assert.equal((await world.expectOnGround("hero")).position2d.y, 56);
      await failsWith(world.expectHitWall("hero", { within: 5 }), /none/);
      await failsWith(world.expectHitCeiling("hero", { within: 5 }), /none/);
      const airborne = { value: false, within: 2 };
      await failsWith(world.expectOnGround(2, airborne), /there is no 2D body/);
      await assert.rejects(world.expectOnGround("nobody", airborne), RangeError);
    });
  });

  test("camel case reaches the wire, and the user's own names keep their case", async () => {
    const shape = { type: "box", halfExtents: [1, 1, 1] };
    const bigBox = { colliders: [{ shape, responses: { laserBeam: "block" } }] };
    const content = { tickRate: 30, templates: { bigBox }, actors: [{ kind: "bigBox" }] };
    const world = await client.createWorld(content);
    assert.equal((await world.state()).tick_rate, 30);
    const filter = { channel: "laserBeam", blockingOnly: true };
    const ray = { origin: [0, 0, 9], direction: [0, 0, -1], maxDistance: 9, ...filter };
    assert.equal((await world.query("ray", ray))[0].distance, 8);
    const camera = { position: [0, 0, 9], viewportWidth: 4, viewportHeight: 2 };
    assert.equal((await world.query("pick", { camera, x: 2, y: 1, ...filter }))[0].actor, 1);
    const middle = { origin: [0, 0, 9], direction: [0, 0, -1] };
    assert.deepEqual(await client.pickRay(camera, 2, 1), middle);
    await assert.rejects(world.query("ray", { ...ray, max_distance: 1 }), /both camel and/);
    await assert.rejects(world.query("ray", { ...ray, maxDepth: 1 }), /unknown key/);
    await assert.rejects(world.set(1, { vars: { onHit: "stop" } }), /onHit/);
  });

  test("2D queries", async () => {
    const crate = tile("crate", 0, 0, undefined, { layer: 1 });
    const map = { map: [".#"], solids: { tile: 8, wall: "#" } };
    const world = await client.createWorld({ ...scene(crate), ...map });
    const rect = { x: 7, y: 0, w: 2, h: 1 };
    assert.deepEqual(await world.query("rect", { rect }), [1]);
    assert.deepEqual(await world.query("rect", { rect, mask: 2 }), []);
    assert.deepEqual((await world.query("cells", { rect }))[1], { x: 1, y: 0, glyph: "#" });
    assert.equal(await client.overlaps2d(rect, { x: 8, y: 0 }), true);
    assert.equal(await client.overlaps2d(rect, { x: 12, y: 0, r: 3 }), false);
  });

  test("a world is restored from bytes and from a tick of a replay", async () => {
    const world = await client.createWorld(scene(INCOMING));
    for (const letter of "abcdef") await world.command(spawn({ name: letter.repeat(1000) }));
    await world.step(3);
    const [{ hash }, snapshot] = [await world.report(), await world.snapshot()];
    assert.ok(snapshot.length > 4096);
    await world.step(4);
    const replay = await world.close();
    const file = await readFile(join(server.data, replay.path));
    const hashOf = async (...source) => (await (await client.restoreWorld(...source)).state()).hash;

    assert.equal(await hashOf(snapshot), hash);
    for (const source of [replay, file]) {
      assert.equal(await hashOf(source, { tick: 3 }), hash);
      await assert.rejects(hashOf(source, { tick: 8 }), { reason: "unknown_tick" });
    }
    await replay.step(3);
    assert.equal(await hashOf(replay), hash);
  });
});
