// Headless Chromium, and the program under test.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export function launchBrowser() {
  const onPath = () =>
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** A page that fails its test on a script error, or on a request to any other server. */
export async function openPage(t, browser, address) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(90_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (!request.url().startsWith(new URL(address).origin)) faults.push(request.url());
  });
  t.after(async () => {
    await page.close();
    if (faults.length > 0) throw new Error(faults.join("\n"));
  });
  await page.goto(address);
  return page;
}

/** Runs the program until the test ends, and returns the first match of `ready` in its output. */
export async function runProgram(t, words, ready, env = {}) {
  const child = spawn(process.env.BITSTEP, words, {
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, BITSTEP_TOKEN: undefined, ...env },
  });
  const stop = async () => child.kill() && once(child, "exit");
  t.after(stop);
  for await (const line of createInterface(child.stdout)) {
    const match = ready.exec(line);
    if (!match) continue;
    child.stdout.resume();
    return { match, stop };
  }
  throw new Error(`bitstep ${words.join(" ")} ended before it was ready`);
}

export async function post(address, method, params, token) {
  const response = await fetch(new URL("/rpc", address), {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  const { result, error } = await response.json();
  if (error) throw new Error(error.message);
  return result;
}

/** How many pixels of the viewport are clearly of one colour, by its strongest part. */
export async function countPixels(page, strongest) {
  const png = (await page.locator("#viewport").screenshot()).toString("base64");
  const count = async ([data, part]) => {
    const image = new globalThis.Image();
    image.src = `data:image/png;base64,${data}`;
    await image.decode();
    const pen = new globalThis.OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    // The legend is on the left.
    const pixels = pen.getImageData(image.width / 4, 0, image.width, image.height).data;
    let found = 0;
    for (let at = 0; at < pixels.length; at += 4) {
      const others = [0, 1, 2].filter((other) => other !== part);
      if (others.every((other) => pixels[at + part] > pixels[at + other] + 30)) found++;
    }
    return found;
  };
  return page.evaluate(count, [png, ["red", "green", "blue"].indexOf(strongest)]);
}

/** Keeps a picture of the page in the folder that SCREENSHOTS names, if any. */
export async function keepScreenshot(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
