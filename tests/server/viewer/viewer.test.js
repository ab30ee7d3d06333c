import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";

import { countPixels, keepScreenshot, launchBrowser, openPage, post, runProgram } from "./browser.js";

const ADDRESS = /http:\/\/\S+/;
const MARKUP = "<img src=x><b>bold</b>";
const TOKEN = "a-token-for-this-test-only";

const golden = (name) => fileURLToPath(new URL(`../../../replays/golden/${name}`, import.meta.url));
const waitForText = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const waitForTick = (page, tick) => waitForText(page, "#tick", new RegExp(`^tick ${tick}$`));
const field = (page, list, name) => page.locator(`${list} dt:text-is("${name}") + dd`).textContent();

async function takeSeat(t, browser, game) {
  const { match: [address] } = await runProgram(t, ["demo", game, "--play"], ADDRESS);
  const page = await openPage(t, browser, address);
  await page.click("#take-seat");
  await waitForText(page, "#sync", "in sync");
  return { page, address };
}

describe("the viewer", () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  test("draws, picks and steps a world, keeps names as text, and reconnects", async (t) => {
    const data = mkdtempSync(join(tmpdir(), "bitstep-viewer-"));
    const serve = (port) =>
      runProgram(t, ["serve", "--listen", "127.0.0.1:0", "--http", `127.0.0.1:${port}`, "--data", data, "--log-level", "off"],
        /"http_port": (\d+)/, { BITSTEP_TOKEN: TOKEN });
    const server = await serve(0);
    const address = `http://127.0.0.1:${server.match[1]}/`;
    const ball = (radius, channel) => [{ shape: { type: "sphere", radius }, channel, responses: { "*": "block" } }];
    const actors = [
      { name: MARKUP, colliders: ball(4, MARKUP) },
      { position: [3.8, 0, 0], colliders: ball(1, "small") },
    ];
    await post(address, "world_create", { world: "w", scene: { actors }, pacing: "manual" }, TOKEN);

    const page = await openPage(t, browser, address);
    await page.fill("#token", TOKEN);
    await page.press("#token", "Enter");
    await waitForTick(page, 0);
    assert.ok((await countPixels(page, "blue")) > 500);
    assert.ok((await countPixels(page, "green")) > 100);
    assert.equal(await countPixels(page, "red"), 0);

    await page.click("#step");
    await waitForTick(page, 1);
    assert.ok((await countPixels(page, "red")) > 10);
    await page.selectOption("#event-type", "hit");
    await waitForText(page, "#events li", `${MARKUP} #1, small #2`);
    await page.fill("#event-text", "large");
    assert.equal(await page.locator("#events li").count(), 0);

    await page.click("#view-3d");
    await waitForText(page, "#inspected", `${MARKUP} #1`);
    assert.equal(await field(page, "#fields", "colliders.0.shape.radius"), "4");
    assert.equal(await page.locator("img").count(), 0);

    await server.stop();
    await waitForText(page, "#connection", "Connection lost");
    await serve(server.match[1]);
    t.after(() => rmSync(data, { recursive: true }));
    await waitForText(page, "#connection", "Connected");
    await post(address, "world_step", { world: "w", ticks: 4 }, TOKEN);
    await page.click("#live");
    await waitForTick(page, 5);
  });

  test("scrubs through a replay, both ways, and plays it", async (t) => {
    const { match: [address] } = await runProgram(t, ["view", golden("arena.replay")], ADDRESS);
    const page = await openPage(t, browser, address);
    await waitForTick(page, 0);
    for (const tick of [200, 40]) {
      await page.fill("#timeline", String(tick));
      await waitForTick(page, tick);
      const { hash } = await post(address, "world_report", { path: "arena.replay", tick });
      assert.equal(await page.textContent("#hash"), hash);
    }
    await page.click("#back");
    await waitForTick(page, 39);
    await page.click("#play");
    await waitForText(page, "#tick", /^tick \d{3}/);
    await page.click("#play");
    await waitForText(page, "#play", "Play");
    await keepScreenshot(page, "replay");
  });

  test("plays 600 ticks beside a native peer, with equal hashes", async (t) => {
    const { page, address } = await takeSeat(t, browser, "sandbox");
    const confirmed = async () => (await field(page, "#sync", "confirmed")).split(" ");
    const first = Number((await confirmed())[0]);
    for (let turn = 0; Number((await confirmed())[0]) < first + 600; turn++) {
      await page.keyboard.press(["d", "w", "a", "s"][turn % 4], { delay: 300 });
    }

    const [tick, hash] = await confirmed();
    const state = await post(address, "world_state", { world: "demo", tick: Number(tick) });
    assert.equal(hash, state.hash);
    assert.deepEqual(state.seats.map(({ seat }) => seat), [0, 1]);
    assert.notEqual(state.actors.find(({ name }) => name === "walker").position[0], 0);
    assert.equal(await field(page, "#sync", "desyncs"), "0");
    assert.match(await (await fetch(new URL("/metrics", address))).text(), /^bitstep_desyncs_total 0$/m);
  });

  for (const [game, view] of [["pong", "3d"], ["arena", "3d"], ["platformer", "2d"]]) {
    test(`plays ${game} with the keyboard`, async (t) => {
      const { page, address } = await takeSeat(t, browser, game);
      for (const key of ["d", "s", "j"]) await page.keyboard.down(key);
      // A match may end, and the next start, at any moment.
      for (let held; held?.buttons !== 2; await page.waitForTimeout(100)) {
        await page.locator("#take-seat", { hasText: "Take" }).click({ timeout: 50 }).catch(() => {});
        const state = await post(address, "world_state", { world: "demo" }).catch(() => undefined);
        held = state?.seats.find(({ seat }) => seat === 0);
        if (held?.buttons === 2) assert.deepEqual(held.axes, [1, 1]);
        else await page.keyboard.down("d").then(() => page.keyboard.down("s")).then(() => page.keyboard.down("j"));
      }
      assert.ok(await page.isVisible(`#view-${view}`));
      assert.ok((await countPixels(page, "green")) > 50);
      await keepScreenshot(page, game);
    });
  }
});
