import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import {
  countPixels,
  keepScreenshot,
  launchBrowser,
  openPage,
  post,
  runProgram,
} from "./browser.js";

const ADDRESS = /http:\/\/\S+/;
const MARKUP = "<img src=x><b>bold</b>";
const TOKEN = "a-token-for-this-test-only";

const golden = (name) => fileURLToPath(new URL(`../../../replays/golden/${name}`, import.meta.url));
const waitForText = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();
const waitForTick = (page, tick) => waitForText(page, "#tick", new RegExp(`^tick ${tick}$`));
const field = (page, list, name) =>
  page.locator(`${list} dt:text-is("${name}") + dd`).textContent();

/** A server with a token, on a data folder that can be given again. */
async function serve(t, data, port = 0) {
  const places = ["--listen", "127.0.0.1:0", "--http", `127.0.0.1:${port}`, "--data", data];
  const words = ["serve", ...places, "--log-level", "off"];
  const { match, stop } = await runProgram(t, words, /"http_port": (\d+)/, {
    BITSTEP_TOKEN: TOKEN,
  });
  return { address: `http://127.0.0.1:${match[1]}/`, port: match[1], stop };
}

/** A game's demo scene, in which nobody wins while a test runs. */
function endlessScene(game) {
  const text = readFileSync(
    new URL(`../../../games/${game}/scenes/demo.json`, import.meta.url),
    "utf8",
  );
  const scene = JSON.parse(text.replace(/^\s*\/\/.*/gm, ""));
  if (scene.vars?.score_to_win) scene.vars.score_to_win = 1e6;
  return scene;
}

/** Repeats `check` until it passes, or throws what it last threw. */
async function eventually(check) {
  const deadline = performance.now() + 60_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

async function takeSeat(page) {
  await page.click("#take-seat");
  await waitForText(page, "#sync", "in sync");
}

describe("the viewer", () => {
  const folder = mkdtempSync(join(tmpdir(), "bitstep-viewer-"));
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });

  test("draws, picks and steps a world, keeps names as text, and reconnects", async (t) => {
    const data = join(folder, "reconnecting");
    const { address, port, stop } = await serve(t, data);
    const ball = (radius, channel) => [
      { shape: { type: "sphere", radius }, channel, responses: { "*": "block" } },
    ];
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

    await stop();
    await waitForText(page, "#connection", "Connection lost");
    await serve(t, data, port);
    await waitForText(page, "#connection", "Connected");
    await post(address, "world_step", { world: "w", ticks: 4 }, TOKEN);
    await page.click("#live");
    await waitForTick(page, 5);

    await page.goto(`${address}#path=saves/none.snapshot&token=${TOKEN}`);
    await waitForText(page, "#title", "none.snapshot");
    await page.click("#worlds button");
    await waitForTick(page, 5);
  });

  test("shows nothing of the last file beside one that is damaged", async (t) => {
    const data = join(folder, "damaged");
    const { address } = await serve(t, data);
    copyFileSync(golden("pong.replay"), join(data, "replays/sound.1.replay"));
    writeFileSync(join(data, "replays/torn.1.replay"), "torn");
    const place = `#path=replays/sound.1.replay&token=${TOKEN}`;
    const page = await openPage(t, browser, address + place);
    await waitForTick(page, 0);
    await page.click("#files button:has-text('torn')");
    await waitForText(page, "#banner", "torn");
    assert.equal(await page.textContent("#hash"), "");
    assert.ok(!(await page.isVisible("#view-3d")));
  });

  test("scrubs through a replay, both ways, and plays it", async (t) => {
    const {
      match: [address],
    } = await runProgram(t, ["view", golden("arena.replay")], ADDRESS);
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
    await keepScreenshot(page, "replay");
  });

  test("plays 600 ticks beside a native peer, with equal hashes", async (t) => {
    const {
      match: [address],
    } = await runProgram(t, ["demo", "sandbox", "--play"], ADDRESS);
    const page = await openPage(t, browser, address);
    await takeSeat(page);
    const confirmed = async () => (await field(page, "#sync", "confirmed")).split(" ");
    const first = Number((await confirmed())[0]);
    for (let turn = 0; Number((await confirmed())[0]) < first + 600; turn++) {
      assert.ok(turn < 400, "the peer does not get on");
      await page.keyboard.press(["d", "w", "a", "s"][turn % 4], { delay: 300 });
    }

    const [tick, hash] = await confirmed();
    const state = await post(address, "world_state", { world: "demo", tick: Number(tick) });
    assert.equal(hash, state.hash);
    assert.deepEqual(
      state.seats.map(({ seat }) => seat),
      [0, 1],
    );
    assert.notEqual(state.actors.find(({ name }) => name === "walker").position[0], 0);
    assert.equal(await field(page, "#sync", "desyncs"), "0");
    assert.match(
      await (await fetch(new URL("/metrics", address))).text(),
      /^bitstep_desyncs_total 0$/m,
    );
  });

  test("plays an uploaded game that the server was not built with", async (t) => {
    const { address } = await serve(t, join(folder, "uploaded"));
    const ask = (method, params) => post(address, method, params, TOKEN);
    const data = readFileSync(process.env.BITSTEP_RACE_MODULE).toString("base64");
    const { module } = await ask("game_upload", { data });
    const scene = { game: "race", templates: { ball: {} } };
    await ask("world_create", { world: "w", scene, seats: 1 });
    const { ticket } = await ask("ticket_issue", { world: "w", seat: 0 });
    const place = `${address}#world=w&token=${ticket}`;

    const strict = await openPage(t, browser, `${place}&modules=${"0".repeat(64)}`);
    await strict.click("#take-seat");
    await waitForText(strict, "body", "which this peer does not accept");

    const page = await openPage(t, browser, place);
    await takeSeat(page);
    assert.equal(await field(page, "#sync", "code"), `module ${module.slice(0, 12)}`);
    await page.keyboard.down("d");
    await eventually(async () => {
      const [tick, hash] = (await field(page, "#sync", "confirmed")).split(" ");
      const state = await ask("world_state", { world: "w", tick: Number(tick) });
      assert.equal(hash, state.hash);
      assert.ok(state.actors[0].position[0] > 30);
    });
    assert.equal(await field(page, "#sync", "desyncs"), "0");
  });

  for (const [game, view] of [
    ["pong", "3d"],
    ["arena", "3d"],
    ["platformer", "2d"],
  ]) {
    test(`plays ${game} with the keyboard`, async (t) => {
      const { address } = await serve(t, join(folder, game));
      await post(
        address,
        "world_create",
        { world: "w", scene: endlessScene(game), seats: 1 },
        TOKEN,
      );
      const { ticket } = await post(address, "ticket_issue", { world: "w", seat: 0 }, TOKEN);
      const page = await openPage(t, browser, `${address}#world=w&token=${ticket}`);
      await takeSeat(page);
      assert.ok(!page.url().includes("token"));

      for (const key of ["d", "s", "j"]) await page.keyboard.down(key);
      await eventually(async () => {
        const [held] = (await post(address, "world_state", { world: "w" }, TOKEN)).seats;
        assert.deepEqual([held.buttons, held.axes], [2, [1, 1]]);
      });
      assert.ok(await page.isVisible(`#view-${view}`));
      // The runner starts beside the legend, where no pixels are counted.
      await eventually(async () => assert.ok((await countPixels(page, "green")) > 50));
      await keepScreenshot(page, game);
    });
  }
});
