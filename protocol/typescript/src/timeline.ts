// The assertions, which work alike on a world that is stepped and on a recording.
import { type Connection, RpcError } from "./connection.js";
import type * as wire from "./types.js";

/** An actor's id, or its name. */
export type ActorRef = number | string;

/** The part of the protocol's event filter that the assertions use. */
export interface Wanted extends wire.EventFilter {
  type: wire.WorldEvent["type"][];
  pair?: [number, number];
  name?: string;
}

export interface Expectation {
  /** The most ticks to wait, 600 by default. */
  within?: number;
}

/** What a hit's manifold should be. A number or a vector may be off by `tolerance`. */
export interface HitExpectation extends Expectation {
  normal?: wire.Vector;
  point?: wire.Vector;
  depth?: number;
  maxDepth?: number;
  tolerance?: number;
}

/** A world did not do what a validator expected. */
export class ExpectationError extends Error {
  override readonly name = "ExpectationError";
}

const WITHIN = 600;
const EXPLANATIONS_MAX = 20;

/** A world at some `tick`. The `expect` methods move it on, and the others read it there. */
export abstract class Timeline {
  protected constructor(
    protected readonly connection: Connection,
    private readonly source: wire.Source,
    public tick: number,
  ) {}

  abstract step(ticks?: number): Promise<void>;

  /** Stops at the first tick with matching events and returns them, or none after `ticks`. */
  protected abstract advanceUntil(wanted: Wanted, ticks: number): Promise<wire.WorldEvent[]>;

  /** Calls any method that reads a world, by default at this tick. */
  read<Result = wire.Values>(method: string, params: object = {}): Promise<Result> {
    return this.connection.call<Result>(method, { ...this.source, tick: this.tick, ...params });
  }

  state(): Promise<wire.WorldState> {
    return this.read("world_state");
  }

  /** This tick's report, with its frame. */
  report(): Promise<wire.Report> {
    return this.read("world_report");
  }

  /** An actor's state. A name must be that of exactly one actor. */
  async actor(actor: ActorRef): Promise<wire.Actor> {
    const key = typeof actor === "string" ? "name" : "id";
    const found = (await this.state()).actors.filter((state) => state[key] === actor);
    if (found[0] && found.length === 1) return found[0];
    const wanted = JSON.stringify(actor);
    throw new RangeError(`${found.length} actors have the ${key} ${wanted} at tick ${this.tick}`);
  }

  async query(kind: wire.QueryKind, params: object): Promise<wire.QueryHit[]> {
    return (await this.read<{ hits: wire.QueryHit[] }>(`query_${kind}`, params)).hits;
  }

  /** For each collider of `a` with each of `b`, whether they pair and why. */
  async explainPair(a: ActorRef, b: ActorRef): Promise<wire.Explanation[]> {
    const ids = { a: await this.idOf(a), b: await this.idOf(b) };
    return (await this.read<{ pairs: wire.Explanation[] }>("explain_pair", ids)).pairs;
  }

  /** Moves to the next tick in which the two block. The normal points from `a` toward `b`. */
  async expectHit(a: ActorRef, b: ActorRef, wanted: HitExpectation = {}): Promise<wire.HitEvent> {
    const pair = await this.pairOf(a, b);
    let hit = await this.expectPair<wire.HitEvent>("hit", pair, wanted);
    if (hit.a.actor !== pair.ids[0]) {
      // Subtracting never gives -0.
      const normal = hit.normal.map((part) => 0 - part) as wire.Vector;
      hit = { ...hit, a: hit.b, b: hit.a, normal };
    }
    const wrong = faultsOf(hit, wanted).join(" and ");
    if (wrong) await this.fail(`in the hit of ${pair.label} at tick ${this.tick}, ${wrong}`, pair);
    return hit;
  }

  async expectOverlap(a: ActorRef, b: ActorRef, wanted?: Expectation): Promise<wire.OverlapBegin> {
    return this.expectPair("overlap_begin", await this.pairOf(a, b), wanted);
  }

  async expectOverlapEnd(a: ActorRef, b: ActorRef, wanted?: Expectation): Promise<wire.OverlapEnd> {
    return this.expectPair("overlap_end", await this.pairOf(a, b), wanted);
  }

  /** Moves on by `ticks`, in which the two must neither hit nor begin to overlap. */
  async expectNoContact(a: ActorRef, b: ActorRef, { ticks }: { ticks: number }): Promise<void> {
    const pair = await this.pairOf(a, b);
    const last = this.tick + ticks;
    const [event] = await this.advanceUntil(
      { type: ["hit", "overlap_begin"], pair: pair.ids },
      ticks,
    );
    if (!event && this.tick === last) return;
    const instead = event ? `got ${event.type}` : "the world ends";
    const wanted = `expected no contact of ${pair.label} up to tick ${last}`;
    await this.fail(`${wanted}, but ${instead} at tick ${this.tick}`, pair);
  }

  /** Moves to the next game event of that name, and returns its data. */
  async expectEvent(name: string, { within = WITHIN }: Expectation = {}): Promise<wire.Values> {
    const start = this.tick;
    const [event] = await this.advanceUntil({ type: ["game"], name }, within);
    if (event) return (event as wire.GameEvent).data;
    throw new ExpectationError(
      `expected the event ${JSON.stringify(name)} ${this.inVain(start, within)}`,
    );
  }

  protected async idOf(actor: ActorRef): Promise<number> {
    return typeof actor === "string" ? (await this.actor(actor)).id : actor;
  }

  // Names are looked up once, since either actor may be gone by the time of a failure.
  private async pairOf(a: ActorRef, b: ActorRef): Promise<NamedPair> {
    const ids: [number, number] = [await this.idOf(a), await this.idOf(b)];
    const label = (actor: ActorRef, id: number) =>
      actor === id ? `actor ${id}` : `${JSON.stringify(actor)} (actor ${id})`;
    return { ids, label: `${label(a, ids[0])} and ${label(b, ids[1])}` };
  }

  private async expectPair<Event extends wire.WorldEvent>(
    type: Event["type"],
    pair: NamedPair,
    { within = WITHIN }: Expectation = {},
  ): Promise<Event> {
    const start = this.tick;
    const [event] = await this.advanceUntil({ type: [type], pair: pair.ids }, within);
    if (event) return event as Event;
    return this.fail(`expected ${type} of ${pair.label} ${this.inVain(start, within)}`, pair);
  }

  private inVain(start: number, within: number): string {
    const ended = this.tick < start + within ? ` before the world ends at tick ${this.tick}` : "";
    return `in ticks ${start + 1} to ${start + within}, but there is none${ended}`;
  }

  private async fail(message: string, pair: NamedPair): Promise<never> {
    let lines: string[];
    try {
      const pairs = await this.explainPair(...pair.ids);
      pairs.sort((x, y) => Number(!x.manifold) - Number(!y.manifold) || x.gap - y.gap);
      lines = pairs.slice(0, EXPLANATIONS_MAX).map(describeExplanation);
      if (pairs.length > lines.length) lines.push(`and ${pairs.length - lines.length} more`);
      if (pairs.length === 0) lines.push("one of the two has no collider");
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      lines = [error.message];
    }
    const heading = `${message}\nexplain_pair after tick ${this.tick}:`;
    throw new ExpectationError([heading, ...lines].join("\n  "));
  }
}

interface NamedPair {
  ids: [number, number];
  label: string;
}

function faultsOf(hit: wire.Manifold, wanted: HitExpectation): string[] {
  const tolerance = wanted.tolerance ?? 0.001;
  const faults: string[] = [];
  for (const key of ["normal", "point", "depth"] as const) {
    if (wanted[key] === undefined) continue;
    const [got, goal] = [[hit[key]].flat(), [wanted[key]].flat()];
    const distance = Math.hypot(...got.map((part, i) => part - (goal[i] ?? NaN)));
    if (!(distance <= tolerance))
      faults.push(`the ${key} is ${got.join(", ")}, not ${goal.join(", ")}`);
  }
  if (wanted.maxDepth !== undefined && !(hit.depth <= wanted.maxDepth)) {
    faults.push(`the depth is ${hit.depth}, more than ${wanted.maxDepth}`);
  }
  return faults;
}

function describeExplanation(pair: wire.Explanation): string {
  const answer = (own: wire.ColliderRef, response: string, other: wire.ColliderRef) =>
    `collider ${own.collider} of actor ${own.actor} answers ${response} to ` +
    JSON.stringify(other.channel);
  const answers = [
    answer(pair.a, pair.a_response, pair.b),
    answer(pair.b, pair.b_response, pair.a),
  ];
  const shapes = pair.manifold
    ? `penetrate by ${pair.manifold.depth} along ${pair.manifold.normal.join(", ")}`
    : `are ${pair.gap} apart`;
  return `${pair.verdict}: ${answers.join(", ")}; the shapes ${shapes}`;
}
