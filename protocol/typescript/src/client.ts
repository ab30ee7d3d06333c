import { Connection } from "./connection.js";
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

  /** A world that moves only when it is stepped. It outlives the client until it is closed. */
  createWorld(scene: object, options: WorldOptions = {}): Promise<World> {
    return this.open("world_create", { scene }, options);
  }

  /** The same, from a save on the server. */
  restoreWorld(save: string, options: WorldOptions = {}): Promise<World> {
    return this.open("world_restore", { name: save }, options);
  }

  /** A recording at its start, by its path in the server's data folder. */
  replay(path: string): Promise<Replay> {
    return Replay.open(this, path);
  }

  async worlds(): Promise<WorldInfo[]> {
    return (await this.call<{ worlds: WorldInfo[] }>("world_list")).worlds;
  }

  private async open(method: string, from: object, options: WorldOptions): Promise<World> {
    const world = options.name ?? `ts-${Math.random().toString(36).slice(2)}`;
    const params = { ...from, world, pacing: "manual", seats: options.seats };
    return new World(this, world, (await this.call<{ tick: number }>(method, params)).tick);
  }
}
