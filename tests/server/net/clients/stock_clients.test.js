// The HTTP port with clients that know nothing of Bitstep.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import {
  JSONRPCClient,
  JSONRPCServer,
  JSONRPCServerAndClient,
  createJSONRPCNotification as notification,
  createJSONRPCRequest as request,
} from "json-rpc-2.0";
import WebSocket from "ws";

const token = "secret";
const bearer = { Authorization: `Bearer ${token}` };
const world = "w";

/** Runs `body` with the address of a new server's HTTP port. */
function served(name, body) {
  test(name, async () => {
    const data = mkdtempSync(join(tmpdir(), "bitstep-test-"));
    const flags = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-level", "error"];
    const server = spawn(process.env.BITSTEP, ["serve", "--data", data, ...flags], {
      env: { ...process.env, BITSTEP_TOKEN: token },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(server, "exit");
    try {
      const [ready] = await once(createInterface(server.stdout), "line");
      await body(`127.0.0.1:${JSON.parse(ready).http_port}`);
    } finally {
      server.kill();
      await exited;
      rmSync(data, { recursive: true });
    }
    assert.equal(server.exitCode, 0);
  });
}

function create(actors) {
  return { world, pacing: "manual", scene: { actors: Array(actors).fill({ name: "é😀" }) } };
}

function curl(address, path, flags = [], input = "") {
  const all = ["--silent", "--fail", "--noproxy", "*", ...flags, `http://${address}${path}`];
  return execFileSync("curl", all, { input, encoding: "utf8" });
}

async function overWebSocket(address, options) {
  const socket = new WebSocket(`ws://${address}/rpc?world=${world}`, options);
  const client = new JSONRPCClient((message) => socket.send(JSON.stringify(message, null, 1)));
  const rpc = new JSONRPCServerAndClient(new JSONRPCServer(), client);
  socket.on("message", (text) => rpc.receiveAndSend(JSON.parse(text)));
  await once(socket, "open");
  return { socket, rpc };
}

function overPost(address) {
  const rpc = new JSONRPCClient(async (message) => {
    const body = JSON.stringify(message);
    const reply = await fetch(`http://${address}/rpc`, { method: "POST", headers: bearer, body });
    if (reply.status !== 204) rpc.receive(await reply.json());
  });
  return rpc;
}

async function checkBatchesAndNotifications(rpc) {
  const answers = await rpc.requestAdvanced([
    request("create", "world_create", create(1)),
    notification("world_step", { world, ticks: 2 }),
    request("wrong", "no_such_method", {}),
    request("step", "world_step", { world }),
  ]);
  assert.deepEqual(
    answers.map(({ id, result, error }) => [id, result?.tick ?? error.code]),
    [["create", 0], ["wrong", -32601], ["step", 3]],
  );
  await (rpc.client ?? rpc).send(notification("world_step", { world }));
  assert.equal((await rpc.request("world_state", { world })).tick, 4);
  await assert.rejects(rpc.request("world_state", { world: "other" }), { code: -32000 });
}

served("curl calls methods, with a plain, an announced and a chunked body", (address) => {
  const call = (method, params, header) => {
    const flags = ["--oauth2-bearer", token, "--data-binary", "@-", "--header", header];
    return JSON.parse(curl(address, "/rpc", flags, JSON.stringify(request(1, method, params))));
  };
  assert.equal(call("world_create", create(500), "Expect: 100-continue").result.tick, 0);
  assert.equal(call("world_step", { world }, "Transfer-Encoding: chunked").result.tick, 1);
  assert.equal(call("world_state", { world }, "Accept: */*").result.actors[499].name, "é😀");
  assert.equal(curl(address, "/healthz", ["--http2"]), "ok\n");
  assert.match(curl(address, "/metrics"), /^bitstep_ticks_total 1$/m);
});

served("a JSON-RPC library sends batches and notifications by POST", async (address) => {
  await checkBatchesAndNotifications(overPost(address));
});

served("a JSON-RPC library sends batches and notifications by WebSocket", async (address) => {
  const { socket, rpc } = await overWebSocket(address, { headers: bearer });
  await checkBatchesAndNotifications(rpc);
  socket.close(1000);
  assert.equal((await once(socket, "close"))[0], 1000);
});

served("ws gets a report a tick, short or long", async (address) => {
  const { socket, rpc } = await overWebSocket(address, { origin: `http://${address}` });
  const reports = [];
  rpc.addMethod("report", ({ tick, actors }) => void reports.push([tick, actors.length]));
  await rpc.request("hello", { token });
  await rpc.request("world_create", create(3000));
  await rpc.request("subscribe", { world, state: true });
  await rpc.request("world_step", { world, ticks: 2 });
  assert.deepEqual(reports, [[1, 3000], [2, 3000]]);
  socket.ping();
  await once(socket, "pong");
  socket.close();
});

served("ws is refused from a foreign origin, and cut off for a long message", async (address) => {
  await assert.rejects(overWebSocket(address, { origin: "https://game.example" }), /403/);
  const { socket } = await overWebSocket(address);
  socket.send(" ".repeat(64 * 1024 + 1));
  assert.equal((await once(socket, "close"))[0], 1009);
});
