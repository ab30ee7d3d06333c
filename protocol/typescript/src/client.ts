import { Connection } from "./connection.js";
import { toJson, toOneLine } from "./json.js";
import type { Transport } from "./transport.js";
import type { WorldInfo } from "./types.js";
import { Replay, World } from "./worlds.js";

export interface WorldOptions {
  /** By default, one that is not in use. */
  name?: string;
  seats?: number;
}

/** A connection that has said `hello`, with the calls that a validator starts from. */
export class Client extends Connection {
  /** `token` is the server's token or a ticket, if the server has a token. */
  static async connect(transport: Transport, token?: string): Promise<Client> {
    const client = new Client(transport);
    try {
      await client.call("hello", { token });
    } catch (error) {
      client.close();
      throw error;
    }
    return client;
  }

  /**
   * A world that moves only when it is stepped, from a scene or the text of a scene file. It
   * outlives the client until it is closed.
   */
  async createWorld(scene: object | string, options: WorldOptions = {}): Promise<World> {
    const text = typeof scene === "string" ? toOneLine(scene) : toJson(scene);
    return this.open("world_create", `"scene":${text}`, options);
  }

  /** The same, from a save on the server. */
  restoreWorld(save: string, options: WorldOptions = {}): Promise<World> {
    return this.open("world_restore", `"name":${JSON.stringify(save)}`, options);
  }

  /** A recording at its start, by its path in the server's data folder. */
  replay(path: string): Promise<Replay> {
    return Replay.open(this, path);
  }

  async worlds(): Promise<WorldInfo[]> {
    return (await this.call<{ worlds: WorldInfo[] }>("world_list")).worlds;
  }

  /** `start` is the parameter that the world starts from, as JSON with its key. */
  private async open(method: string, start: string, options: WorldOptions): Promise<World> {
    const world = options.name ?? `ts-${Math.random().toString(36).slice(2)}`;
    const hosting = toJson({ world, pacing: "manual", seats: options.seats });
    const { tick } = await this.request<{ tick: number }>(method, `{${start},${hosting.slice(1)}`);
    return new World(this, world, tick);
  }
}
