// The two timelines: a world that this client steps, and a recorded one.
import { type Connection, RpcError } from "./connection.js";
import { type ActorRef, Timeline, type Wanted } from "./timeline.js";
import type {
  Command,
  EventFilter,
  Input,
  Report,
  Values,
  WorldEvent,
  WorldInfo,
} from "./types.js";

/** A world with manual pacing. */
export class World extends Timeline {
  constructor(
    connection: Connection,
    readonly name: string,
    tick: number,
  ) {
    super(connection, { world: name }, tick);
  }

  async step(ticks = 1): Promise<void> {
    await this.advanceUntil(undefined, ticks);
  }

  /** Steps to the first tick with matching events and returns them, or none after `within`. */
  stepUntil(filter: EventFilter, { within }: { within: number }): Promise<WorldEvent[]> {
    return this.advanceUntil(filter, within);
  }

  /** Queues commands for the next tick. */
  async command(...commands: Command[]): Promise<void> {
    await this.call("world_command", { commands });
  }

  /** Queues a change of an actor's fields, such as `position`, for the next tick. */
  async set(actor: ActorRef, fields: Values): Promise<void> {
    await this.command({ ...fields, op: "set", id: await this.idOf(actor) });
  }

  /** Takes a seat, of which a client has one in a world, and returns its number. */
  async join(options: { seat?: number; data?: Values } = {}): Promise<number> {
    return (await this.call<{ seat: number }>("join", options)).seat;
  }

  /** Gives the joined seat's input from the next tick on. */
  async input(input: Input): Promise<void> {
    await this.call("input", input);
  }

  async save(name: string): Promise<void> {
    await this.call("world_save", { name });
  }

  /** Ends the world, and returns its recording at its start. */
  async close(): Promise<Replay> {
    return Replay.open(this.connection, (await this.call<{ path: string }>("world_close")).path);
  }

  protected async advanceUntil(
    until: EventFilter | undefined,
    ticks: number,
  ): Promise<WorldEvent[]> {
    type Reached = { tick: number; events?: WorldEvent[] };
    try {
      const reached = await this.call<Reached>("world_step", { ticks, until });
      this.tick = reached.tick;
      return reached.events ?? [];
    } catch (error) {
      if (error instanceof RpcError && /^world_(faulted|stopped)$/.test(error.reason)) {
        this.tick = (await this.call<WorldInfo>("world_info")).tick;
      }
      throw error;
    }
  }

  private call<Result>(method: string, params: object = {}): Promise<Result> {
    return this.connection.call<Result>(method, { ...params, world: this.name });
  }
}

/** A recording on the server. Setting `tick`, from `firstTick` to `lastTick`, seeks. */
export class Replay extends Timeline {
  private constructor(
    connection: Connection,
    readonly path: string,
    readonly firstTick: number,
    readonly lastTick: number,
  ) {
    super(connection, { path }, firstTick);
  }

  static async open(connection: Connection, path: string): Promise<Replay> {
    const info = await connection.call<WorldInfo>("world_info", { path });
    return new Replay(connection, path, info.first_tick, info.tick);
  }

  /** Moves on tick by tick, to the end. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Report> {
    while (this.tick < this.lastTick) yield await this.nextReport();
  }

  step(ticks = 1): Promise<void> {
    if (this.tick + ticks > this.lastTick) {
      return Promise.reject(new RangeError(`the recording ends at tick ${this.lastTick}`));
    }
    this.tick += ticks;
    return Promise.resolve();
  }

  protected async advanceUntil(wanted: Wanted, ticks: number): Promise<WorldEvent[]> {
    for (const last = Math.min(this.tick + ticks, this.lastTick); this.tick < last;) {
      const events = (await this.nextReport()).events.filter((event) => matches(event, wanted));
      if (events.length > 0) return events;
    }
    return [];
  }

  private async nextReport(): Promise<Report> {
    const report = await this.read<Report>("world_report", { tick: this.tick + 1 });
    this.tick = report.tick;
    return report;
  }
}

function matches(event: WorldEvent, { type, pair, name }: Wanted): boolean {
  if (!type.includes(event.type)) return false;
  if (!pair) return event.type === "game" && event.name === name;
  return "a" in event && pair.includes(event.a.actor) && pair.includes(event.b.actor);
}
