// A user's seat: a lockstep peer in WebAssembly, driven by the keyboard.
import {
  Engine,
  type Peer,
  type PeerConfig,
  type Transport,
  type WorldInfo,
  type WorldView,
} from "bitstep";

import type { Row } from "./dom.js";
import { watchKeys } from "./keyboard.js";
import type { TickData } from "./view.js";

const PREDICTION_MAX = 8;

let engine: Engine | undefined;

export class Seat {
  private readonly keys = new AbortController();
  private shownHash: string | undefined;

  private constructor(private readonly peer: Peer) {
    watchKeys((input) => peer.setInput(input), this.keys.signal);
    addEventListener("pagehide", () => this.leave(), { signal: this.keys.signal });
  }

  static async take(
    transport: Transport,
    { game, module }: WorldInfo,
    config: PeerConfig,
  ): Promise<Seat> {
    engine ??= await Engine.load(await (await fetch("bitstep.wasm")).arrayBuffer());
    if (!module && !engine.about().games.some(({ name }) => name === game)) {
      throw new Error(`To play ${game} here, give it to serve --game-file or --game-module.`);
    }
    return new Seat(engine.join(transport, { ...config, prediction_max: PREDICTION_MAX }));
  }

  get world(): WorldView | undefined {
    return this.peer.predicted;
  }

  /** Why the seat is no longer played, which is empty if its world just closed. */
  get ending(): string | undefined {
    const { state, problem } = this.peer.status;
    if (state === "failed") return problem;
    return state === "closed" ? "" : undefined;
  }

  setToken(token: string): void {
    this.peer.setToken(token);
  }

  leave(): void {
    this.keys.abort();
    this.peer.leave();
  }

  nextTickData(): TickData | undefined {
    const { world } = this;
    if (!world || world.hash === this.shownHash) return undefined;
    this.shownHash = world.hash;
    return { state: world.state(), report: world.report() };
  }

  syncRows(): Row[] {
    const status = this.peer.status;
    return [
      ["sync", status.state.replaceAll("_", " ")],
      ["code", status.module ? `module ${status.module.slice(0, 12)}` : "linked"],
      ["seat", String(status.seat ?? "")],
      ["confirmed", `${status.confirmed_tick} ${this.peer.confirmed?.hash ?? ""}`],
      ["predicted", `${status.predicted_tick - status.confirmed_tick} ticks ahead`],
      ["round trip", `${status.round_trip_ms.toFixed(0)} ms, input delay ${status.input_delay}`],
      ["rollbacks", String(status.rollbacks)],
      ["desyncs", String(status.desyncs)],
    ];
  }
}
