import { snakeCase, toJson } from "./json.js";
import type { Module } from "./module.js";
import type {
  Explanation,
  Frame,
  Input,
  QueryItem,
  QueryKind,
  Report,
  Vector,
  WorldState,
} from "./types.js";
import { queryItems } from "./view.js";

/** One line of a 3D collider's wireframe, in world space. */
export interface Segment {
  from: Vector;
  to: Vector;
  actor: number;
  collider: number;
}

const SEGMENT_BYTES = 32;

/** Reads a world in WebAssembly's memory. */
export class WorldView {
  /** `handle` gives the world's address as it is at each call. */
  constructor(
    protected readonly module: Module,
    protected readonly handle: () => number,
  ) {}

  get tick(): number {
    return Number(this.module.call<bigint>("world_tick", this.handle()));
  }

  get hash(): string {
    const signed = this.module.call<bigint>("world_hash", this.handle());
    return BigInt.asUintN(64, signed).toString(16).padStart(16, "0");
  }

  state(): WorldState {
    return this.module.json("world_state", this.handle());
  }

  /** The last step's report. */
  report(): Report {
    return this.module.json("world_report", this.handle());
  }

  snapshot(): Uint8Array {
    return this.module.array("world_snapshot", this.handle(), 1);
  }

  /** What the game's bot would send for that seat. */
  botInput(seat: number): Input & { seat: number } {
    return this.module.json("world_bot_input", this.handle(), seat);
  }

  query<Kind extends QueryKind>(kind: Kind, params: object): QueryItem<Kind>[] {
    const request = [`query_${snakeCase(kind)}`, toJson(params)];
    return queryItems<Kind>(this.module.json("world_query", this.handle(), ...request));
  }

  /** For each collider of the actor with the id `a` and each of `b`, whether they pair and why. */
  explainPair(a: number, b: number): Explanation[] {
    const request = ["explain_pair", toJson({ a, b })];
    type Explained = { pairs: Explanation[] };
    return this.module.json<Explained>("world_query", this.handle(), ...request).pairs;
  }

  /** The wireframes of all enabled 3D colliders. */
  overlay(): Segment[] {
    const data = new DataView(
      this.module.array("world_overlay", this.handle(), SEGMENT_BYTES).buffer,
    );
    const vector = (at: number) => [0, 4, 8].map((i) => data.getFloat32(at + i, true)) as Vector;
    return Array.from({ length: data.byteLength / SEGMENT_BYTES }, (_, index) => {
      const at = index * SEGMENT_BYTES;
      const [actor, collider] = [data.getUint32(at + 24, true), data.getUint32(at + 28, true)];
      return { from: vector(at), to: vector(at + 12), actor, collider };
    });
  }
}

/** A world that is stepped here, with no server. It lasts until `destroy`. */
export class LocalWorld extends WorldView {
  constructor(
    module: Module,
    private pointer: number,
  ) {
    super(module, () => {
      if (this.pointer === 0) throw new Error("the world has been destroyed");
      return this.pointer;
    });
  }

  /** Runs one tick. A frame that is refused throws, and changes nothing. */
  step(frame: Partial<Frame> = {}): Report {
    const text = toJson({ tick: this.tick + 1, ...frame });
    this.module.succeed("world_step", this.handle(), text);
    return this.report();
  }

  destroy(): void {
    this.module.call("world_destroy", this.pointer);
    this.pointer = 0;
  }
}
