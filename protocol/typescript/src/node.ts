// What only Node can do: TCP, files, and starting a server.
import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { copyFile, mkdtemp, readFile, rm } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Client } from "./client.js";
import { Engine } from "./engine.js";
import type { Transport } from "./transport.js";

/** The server's TCP port. */
export function tcp(port = 7350, host = "127.0.0.1"): Transport {
  return (events) => {
    let cause = `the connection to ${host}:${port} closed`;
    let unfinished = "";
    const socket = connect({ port, host, noDelay: true }, () => events.open());
    socket.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = chunk.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) events.message(line);
    });
    socket.on("error", (error) => (cause = error.message));
    socket.on("close", () => events.close(cause));
    return {
      send: (message) => socket.write(`${message}\n`),
      close: () => (socket.connecting ? socket.destroy() : socket.destroySoon()),
    };
  };
}

/** The engine with the stock games, or with those of a game's own module. */
export async function loadEngine(
  file: string | URL = new URL("bitstep.wasm", import.meta.url),
): Promise<Engine> {
  return Engine.load(new Uint8Array(await readFile(file)));
}

/** `bitstep serve` on free loopback ports, with a token and a data folder of its own. */
export class Server {
  private constructor(
    private readonly process: ChildProcess,
    readonly data: string,
    readonly token: string,
    readonly port: number,
    readonly httpPort: number,
  ) {}

  /** `program` may be a game's own binary, and `flags` go to `serve`. */
  static async start(
    program = process.env.BITSTEP ?? "bitstep",
    flags: string[] = [],
  ): Promise<Server> {
    const data = await mkdtemp(join(tmpdir(), "bitstep-"));
    const token = randomUUID();
    const free = "127.0.0.1:0";
    const child = spawn(
      program,
      ["serve", "--listen", free, "--http", free, "--data", data, ...flags],
      {
        env: { ...process.env, BITSTEP_TOKEN: token },
      },
    );
    let log = "";
    child.stderr.on("data", (chunk: Buffer) => (log = (log + chunk.toString()).slice(-4000)));
    child.on("error", (error) => (log = `${error.message}; set BITSTEP to the path of bitstep`));
    const ended = new Promise((resolve) => child.on("close", resolve));

    for await (const line of createInterface(child.stdout)) {
      const ready = JSON.parse(line) as { port: number; http_port: number };
      return new Server(child, data, token, ready.port, ready.http_port);
    }
    await ended;
    await rm(data, { recursive: true });
    throw new Error(`the server did not start: ${log}`);
  }

  connect(): Promise<Client> {
    return Client.connect(tcp(this.port), this.token);
  }

  /** Copies a local replay into the data folder, and returns its path for `Client.replay`. */
  async addReplay(file: string | URL): Promise<string> {
    const path = `replays/ts-${randomUUID()}.1.replay`;
    await copyFile(file, join(this.data, path));
    return path;
  }

  /** Ends the server and deletes its data folder. */
  async stop(): Promise<void> {
    if (this.process.kill()) await once(this.process, "exit");
    await rm(this.data, { recursive: true, force: true });
  }
}
