// Moving through ticks, and which of the current tick's events can still be expected.
import type { Connection } from "./connection.js";
import { CommandFailedError } from "./errors.js";
import { checkTicks } from "./options.js";
import type { Source, WorldEvent } from "./types.js";
import { RemoteView } from "./view.js";

/** What could satisfy an expectation in this tick, each with a key that identifies it there. */
export type Candidates<Found> = AsyncIterable<[key: unknown, found: Found]>;

export function failuresIn(events: WorldEvent[]): string[] {
  return events.flatMap((event) => (event.type === "command_failed" ? [event.message] : []));
}

/** A position in a world's ticks. */
export abstract class Cursor extends RemoteView {
  /** Whether to go on past a failed command, such as one in a recording of a real match. */
  allowFailedCommands = false;

  /** This tick's events, or undefined if expectations must start at the next tick. */
  protected events: WorldEvent[] | undefined;
  /** The messages of this tick's failed commands that were neither expected nor thrown. */
  protected failures: string[] = [];
  /** What expectations have taken from this tick and from the closing report. */
  private readonly taken = new Set<unknown>();
  private isMoving = false;
  private readonly finalCheck = () => this.throwFailures();

  protected constructor(
    connection: Connection,
    source: Source,
    private position: number,
  ) {
    super(connection, source);
  }

  get tick(): number {
    return this.position;
  }

  set tick(tick: number) {
    checkTicks("tick", tick, 0);
    this.throwFailures();
    this.position = tick;
    this.events = undefined;
    this.taken.clear();
  }

  /** Moves on by that many ticks. */
  step(ticks = 1): Promise<void> {
    return this.exclusively(async () => {
      checkTicks("ticks", ticks, 0);
      for (const last = this.tick + ticks; this.tick < last; ) {
        if (!(await this.move(undefined, last - this.tick))) {
          throw new RangeError(`the recording ends at tick ${this.tick}`);
        }
        this.events = undefined;
        this.throwFailures();
      }
    });
  }

  /**
   * Moves 1 to `ticks` ticks and returns the last one's events, or undefined at the end. It never
   * passes a tick that has a failed command or meets `until`, which holds parameters of
   * `world_step`. Without `until`, only the failed commands need be returned.
   */
  protected abstract advance(
    until: object | undefined,
    ticks: number,
  ): Promise<WorldEvent[] | undefined>;

  /** The closing report's events, if the world closed at this tick. */
  protected closingEvents(): Promise<WorldEvent[] | undefined> {
    return Promise.resolve(undefined);
  }

  /** Catches up with steps that did not go through this object. */
  protected synchronize(): Promise<void> {
    return Promise.resolve();
  }

  /** Runs what moves this timeline. Two at once would each miss the other's ticks. */
  protected async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isMoving) throw new Error("await each step or expectation before the next one");
    this.isMoving = true;
    try {
      await this.synchronize();
      return await work();
    } finally {
      this.isMoving = false;
    }
  }

  protected async move(until: object | undefined, ticks: number): Promise<boolean> {
    this.throwFailures();
    const events = await this.advance(until, ticks);
    if (!events) return false;
    this.events = events;
    this.failures = failuresIn(events);
    return true;
  }

  protected throwFailures(): void {
    const failures = this.failures.splice(0);
    this.connection.finalChecks.delete(this.finalCheck);
    if (failures.length === 0 || this.allowFailedCommands) return;
    this.events = undefined;
    throw new CommandFailedError(`a command failed in tick ${this.tick}: ${failures.join("; ")}`);
  }

  protected takeFailure(index: number): string {
    if (this.failures.length > 1) this.connection.finalChecks.add(this.finalCheck);
    return this.failures.splice(index, 1).join();
  }

  /** Takes the first free candidate. `move` goes on, at most to the tick that it is given. */
  protected async wait<Found>(
    within: number,
    candidates: () => Candidates<Found>,
    move: (last: number) => Promise<boolean>,
  ): Promise<Found | undefined> {
    checkTicks("within", within, 0);
    const last = this.tick + within;
    for (;;) {
      for await (const [key, found] of candidates()) {
        if (this.taken.has(key)) continue;
        this.taken.add(key);
        return found;
      }
      if (this.tick >= last || !(await move(last))) break;
      this.throwFailures();
    }
    this.events = undefined;
    return undefined;
  }
}
