// The assertions, which work alike on a world that is stepped and on a recording.
import { type PairEvent, PairScan, Selection } from "./contacts.js";
import { type Candidates, Cursor } from "./cursor.js";
import { ExpectationError } from "./errors.js";
import { BOUND_KEYS, checkBounds, type ManifoldBounds, mismatches } from "./manifold.js";
import { checkOptions, checkTicks } from "./options.js";
import type * as wire from "./types.js";
import { type ActorRef, explanationText } from "./view.js";

export interface Expectation {
  /** The most ticks to wait, 600 by default. */
  within?: number;
}

export interface HitExpectation extends Expectation, ManifoldBounds {}

export interface EndExpectation extends Expectation {
  reason?: wire.OverlapEnd["reason"] | "any";
}

export interface FailureExpectation extends Expectation {
  /** A part of the failure's message. */
  containing?: string;
}

export interface FlagExpectation extends Expectation {
  /** True by default. */
  value?: boolean;
}

type BodyFlag = "on_ground" | "hit_wall" | "hit_ceiling" | "squashed";

const WITHIN = 600;
const END_REASONS = ["separated", "destroyed", "closed"];

/**
 * A world at some `tick`. The `expect` methods move it on, and the others read it there.
 * An expectation first looks at what the one before it left of this tick, and then at the next
 * `within` ticks. Each event satisfies one expectation.
 */
export abstract class Timeline extends Cursor {
  /** Moves to the next tick in which the two block in 3D. The normal points from `a` to `b`. */
  expectHit(a: ActorRef, b: ActorRef, wanted: HitExpectation = {}): Promise<wire.HitEvent> {
    return this.scanning(a, b, wanted, ["within", ...BOUND_KEYS], async (scan) => {
      checkBounds(wanted);
      const hits = () => this.events3d<wire.HitEvent>(scan, "hit");
      let hit = await this.expectPair(scan, "hit", wanted, hits);
      if (!(await scan.isInOrder(hit))) {
        // Subtracting never gives -0.
        const normal = hit.normal.map((part) => 0 - part) as wire.Vector;
        hit = { ...hit, a: hit.b, b: hit.a, normal };
      }
      const wrong = mismatches(hit, wanted).join(" and ");
      if (!wrong) return hit;
      const why = await explanationText(this, [[hit.a.actor, hit.b.actor]]);
      throw new ExpectationError(
        `in the hit of ${scan.label} at tick ${this.tick}, ${wrong}${why}`,
      );
    });
  }

  /** Moves to where the two begin to overlap, in 2D or 3D. */
  expectOverlap(a: ActorRef, b: ActorRef, wanted: Expectation = {}): Promise<wire.OverlapBegin> {
    return this.scanning(a, b, wanted, ["within"], (scan) =>
      this.expectPair(scan, "overlap_begin", wanted, () => this.begins(scan)),
    );
  }

  /** Moves to the end of an overlap of the two, in 2D or 3D. */
  expectOverlapEnd(
    a: ActorRef,
    b: ActorRef,
    wanted: EndExpectation = {},
  ): Promise<wire.OverlapEnd> {
    return this.scanning(a, b, wanted, ["within", "reason"], (scan) => {
      const { reason = "any" } = wanted;
      if (reason !== "any" && !END_REASONS.includes(reason)) {
        throw new RangeError(`unknown reason "${reason}"; expected ${END_REASONS.join(", ")}`);
      }
      const what = reason === "any" ? "overlap_end" : `overlap_end (${reason})`;
      const isWanted = (end: wire.OverlapEnd) => reason === "any" || reason === end.reason;
      return this.expectPair(scan, what, wanted, () => filtered(this.ends(scan), isWanted));
    });
  }

  /** Asserts that the two are not in contact now, nor at any time in the next `ticks`. */
  expectNoContact(a: ActorRef, b: ActorRef, wanted: { ticks: number }): Promise<void> {
    return this.scanning(a, b, wanted, ["ticks"], async (scan) => {
      checkTicks("ticks", wanted.ticks, 1);
      const last = this.tick + wanted.ticks;
      this.events = undefined;
      let contact = await this.contactOf(scan);
      while (!contact && this.tick < last && (await this.moveAlong(scan, last))) {
        this.throwFailures();
        contact = await this.contactOf(scan);
        this.events = undefined;
      }
      if (!contact) scan.checkSeen();
      if (!contact && this.tick >= last) return;
      const why = contact ? await explanationText(this, [contact.pair]) : "";
      throw new ExpectationError(
        `expected no contact of ${scan.label} up to tick ${last}, ` +
          `but ${contact?.words ?? "the world ends"} at tick ${this.tick}${why}`,
      );
    });
  }

  /** Moves to the next game event of that name, and returns its data. */
  expectEvent(name: string, wanted: Expectation = {}): Promise<wire.Values> {
    return this.exclusively(async () => {
      checkOptions(wanted, ["within"]);
      if (typeof name !== "string") throw new TypeError(`${String(name)} is not an event's name`);
      const [start, { within = WITHIN }] = [this.tick, wanted];
      const move = (last: number) => this.move({ until: { type: "game", name } }, last - this.tick);
      const event = await this.wait(within, () => this.gameEvents(name), move);
      if (event) return event.data;
      throw new ExpectationError(
        `expected the event ${JSON.stringify(name)} ${this.notFound(start, within)}`,
      );
    });
  }

  /** Moves to the next failed command whose message has that text, and returns the message. */
  expectCommandFailed(wanted: FailureExpectation = {}): Promise<string> {
    return this.exclusively(async () => {
      checkOptions(wanted, ["within", "containing"]);
      const [start, { within = WITHIN, containing = "" }] = [this.tick, wanted];
      checkTicks("within", within, 0);
      const until = { until: { type: "command_failed" } };
      do {
        const index = this.failures.findIndex((message) => message.includes(containing));
        if (index >= 0) return this.takeFailure(index);
      } while (this.tick < start + within && (await this.move(until, start + within - this.tick)));
      this.throwFailures();
      this.events = undefined;
      const what = `a failed command${containing && ` with ${JSON.stringify(containing)}`}`;
      throw new ExpectationError(`expected ${what} ${this.notFound(start, within)}`);
    });
  }

  /** Moves to the next tick in which the 2D body's `on_ground` has the wanted value. */
  expectOnGround(actor: ActorRef, wanted: FlagExpectation = {}): Promise<wire.Components> {
    return this.exclusively(() => this.expectFlag("on_ground", actor, wanted));
  }

  /** The same for `hit_wall`. */
  expectHitWall(actor: ActorRef, wanted: FlagExpectation = {}): Promise<wire.Components> {
    return this.exclusively(() => this.expectFlag("hit_wall", actor, wanted));
  }

  /** The same for `hit_ceiling`. */
  expectHitCeiling(actor: ActorRef, wanted: FlagExpectation = {}): Promise<wire.Components> {
    return this.exclusively(() => this.expectFlag("hit_ceiling", actor, wanted));
  }

  /** The same for `squashed`. */
  expectSquashed(actor: ActorRef, wanted: FlagExpectation = {}): Promise<wire.Components> {
    return this.exclusively(() => this.expectFlag("squashed", actor, wanted));
  }

  private async expectFlag(flag: BodyFlag, actor: ActorRef, wanted: FlagExpectation) {
    checkOptions(wanted, ["within", "value"]);
    const [start, { within = WITHIN, value = true }] = [this.tick, wanted];
    if (typeof value !== "boolean") throw new TypeError("value must be true or false");
    const selection = new Selection(this, actor);
    const candidates = () =>
      filtered(this.bodies(selection, flag, within === 0), (it) => it.body?.[flag] === value);
    // Any filter makes a step give all of its tick's events, for the next expectation.
    const found = await this.wait(within, candidates, () => this.move({ until: {} }, 1));
    if (found) return found;
    selection.checkSeen(`in ticks ${start} to ${this.tick}`);
    const [first] = await selection.bodies();
    const body = first ? JSON.stringify(first) : "there is no 2D body";
    throw new ExpectationError(
      `expected a tick with ${flag} = ${value} for ${selection.label} ` +
        `${this.notFound(start, within)}\n  ${body}`,
    );
  }

  private async *bodies(selection: Selection, flag: BodyFlag, isNow: boolean) {
    const bodies = await selection.bodies();
    if (!isNow && !this.events) return;
    // A question about the present takes nothing, so its key is a new one.
    yield* keyed(bodies, (state) => (isNow ? Symbol() : `${flag} ${state.id}`));
  }

  private async *gameEvents(name: string): Candidates<wire.GameEvent> {
    const events = [...(this.events ?? []).entries(), ...inClosing(await this.closingEvents())];
    for (const [key, event] of events) {
      if (event.type === "game" && event.name === name) yield [key, event];
    }
  }

  private async *events3d<Event extends PairEvent>(scan: PairScan, type: Event["type"]) {
    yield* await scan.events3d<Event>(this.events ?? [], type);
  }

  private async *begins(scan: PairScan): Candidates<wire.OverlapBegin> {
    yield* this.events3d<wire.OverlapBegin>(scan, "overlap_begin");
    if (this.events) yield* keyed(await scan.begins2d(), JSON.stringify);
  }

  private async *ends(scan: PairScan): Candidates<wire.OverlapEnd> {
    yield* this.events3d<wire.OverlapEnd>(scan, "overlap_end");
    if (this.events) yield* keyed(await scan.ends2d(), JSON.stringify);
    const closing = await this.closingEvents();
    if (!closing) return;
    for (const [index, end] of await scan.events3d<wire.OverlapEnd>(closing, "overlap_end")) {
      yield [`closing ${index}`, end];
    }
    yield* keyed(await scan.closingEnds2d(), JSON.stringify);
  }

  private scanning<Result>(
    a: ActorRef,
    b: ActorRef,
    options: object,
    known: string[],
    work: (scan: PairScan) => Promise<Result>,
  ): Promise<Result> {
    return this.exclusively(async () => {
      checkOptions(options, known);
      const scan = new PairScan(this, a, b);
      await scan.look();
      return work(scan);
    });
  }

  private async moveAlong(scan: PairScan, last: number): Promise<boolean> {
    const ticks = (await scan.canSkip()) ? last - this.tick : 1;
    const hasMoved = await this.move({ until_contact: scan.selectors }, ticks);
    await scan.look();
    return hasMoved;
  }

  private async expectPair<Event>(
    scan: PairScan,
    what: string,
    { within = WITHIN }: Expectation,
    candidates: () => Candidates<Event>,
  ): Promise<Event> {
    const start = this.tick;
    const event = await this.wait(within, candidates, (last) => this.moveAlong(scan, last));
    if (event) return event;
    scan.checkSeen();
    const why = await scan.explanation();
    throw new ExpectationError(
      `expected ${what} of ${scan.label} ${this.notFound(start, within)}${why}`,
    );
  }

  /** What contact this tick has, and between which actors. */
  private async contactOf(scan: PairScan) {
    const contact = (words: string, ...pair: [number, number]) => ({ words, pair });
    const event = (await scan.events3d(this.events ?? [], "hit", "overlap_begin"))[0]?.[1];
    if (event) return contact(`got ${event.type}`, event.a.actor, event.b.actor);
    const { pairs, entered } = await this.read<wire.Contacts>("query_contacts", scan.selectors);
    if (pairs[0]) return contact("they are in contact", pairs[0].a.actor, pairs[0].b.actor);
    const entry = this.events && entered[0];
    return entry && contact("one crossed the other's trigger", entry.a, entry.b);
  }

  private notFound(start: number, within: number): string {
    const ended = this.tick < start + within ? ` before the world ends at tick ${this.tick}` : "";
    const ticks = within > 0 ? `ticks ${start + 1} to ${start + within}` : `tick ${start}`;
    return `in ${ticks}, but there is none${ended}`;
  }
}

function keyed<Found>(items: Found[], keyOf: (item: Found) => unknown): [unknown, Found][] {
  return items.map((item) => [keyOf(item), item]);
}

function inClosing(events: wire.WorldEvent[] = []): [string, wire.WorldEvent][] {
  return events.map((event, index) => [`closing ${index}`, event]);
}

async function* filtered<Found>(
  candidates: Candidates<Found>,
  isWanted: (found: Found) => boolean,
): Candidates<Found> {
  for await (const candidate of candidates) if (isWanted(candidate[1])) yield candidate;
}
