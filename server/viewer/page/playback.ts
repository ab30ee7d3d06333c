import type { Client, Report, Source, WorldInfo, WorldState } from "bitstep";

import type { EventLog } from "./event-log.js";
import type { TickData } from "./view.js";

export type Mode = "live" | "playing" | "paused";

const REPORTS_KEPT = 120;
const TICKS_PER_DRAW_MAX = 8;

/**
 * A place in a live world or a stored file. Reports are streamed, but state is asked for one tick
 * at a time, so a large world only lowers the frame rate.
 */
export class Playback {
  mode: Mode;
  /** The tick that is wanted, unless the mode is `live`. */
  tick: number;
  lastTick: number;

  private shownTick: number | undefined;
  private readonly recent = new Map<number, Report>();
  private readonly stopListening: () => void;
  private playedUntilMs = 0;

  private constructor(
    private readonly client: Client,
    public source: Source,
    readonly info: WorldInfo,
    private readonly log: EventLog,
  ) {
    this.mode = "world" in source ? "live" : "paused";
    this.tick = "world" in source ? info.tick : info.first_tick;
    this.lastTick = info.tick;
    this.stopListening = client.on<Report>("report", (report) => this.receive(report));
    log.forgetFrom(0);
  }

  static async open(client: Client, source: Source, log: EventLog): Promise<Playback> {
    const playback = new Playback(client, source, await client.call("world_info", source), log);
    if ("world" in source) {
      const from_tick = Math.max(playback.lastTick, 1);
      // One that has faulted, or has just closed, has nothing more to tell.
      await client.call("subscribe", { ...source, from_tick }).catch(() => {});
    }
    return playback;
  }

  get isLive(): boolean {
    return "world" in this.source;
  }

  close(): void {
    this.stopListening();
    if (this.isLive) this.client.call("unsubscribe", this.source).catch(() => {});
  }

  follow(): void {
    this.mode = "live";
  }

  seek(tick: number): void {
    this.mode = "paused";
    this.tick = Math.min(Math.max(tick, this.info.first_tick), this.lastTick);
  }

  togglePause(): void {
    if (this.mode !== "paused") return this.seek(this.tick);
    if (!this.isLive && this.tick === this.lastTick) this.tick = this.info.first_tick;
    this.mode = "playing";
    this.playedUntilMs = performance.now();
  }

  /** Moves one tick on. At the end of a manual world, that steps the world itself. */
  async step(): Promise<void> {
    if (this.tick === this.lastTick && this.isLive && this.info.pacing === "manual") {
      await this.client.call("world_step", this.source);
    }
    this.seek(this.tick + 1);
  }

  /** Calls a method that reads the world, at the tick that is shown. */
  read<Result>(method: string, params: object = {}): Promise<Result> {
    return this.client.call(method, { ...this.source, tick: this.tick, ...params });
  }

  /** What to draw next, or nothing if the tick has not changed. */
  async nextTickData(): Promise<TickData | undefined> {
    if (this.mode === "playing") await this.play();
    if (this.mode === "live") return this.liveTickData();
    const tick = this.tick;
    if (tick === this.shownTick) return undefined;
    const report = await this.logReport(tick);
    const state = await this.read<WorldState>("world_state", { tick });
    this.shownTick = tick;
    return { state, report };
  }

  private async liveTickData(): Promise<TickData | undefined> {
    if (this.lastTick === this.shownTick) return undefined;
    const state = await this.client.call<WorldState>("world_state", this.source);
    this.lastTick = Math.max(this.lastTick, state.tick);
    if (this.mode !== "live") return undefined;
    this.tick = this.shownTick = state.tick;
    return { state, report: this.recent.get(state.tick) };
  }

  /** Passes as many ticks as the clock has, and logs the events of those that are not drawn. */
  private async play(): Promise<void> {
    const tickMs = 1000 / this.info.tick_rate;
    const due = Math.floor((performance.now() - this.playedUntilMs) / tickMs);
    this.playedUntilMs += due * tickMs;
    const last = Math.min(this.tick + Math.min(due, TICKS_PER_DRAW_MAX), this.lastTick);
    while (this.mode === "playing" && this.tick < last) {
      if (++this.tick < last) await this.logReport(this.tick);
    }
    if (this.mode === "playing" && this.tick === this.lastTick) {
      this.mode = this.isLive ? "live" : "paused";
    }
  }

  private async logReport(tick: number): Promise<Report> {
    const report = await this.read<Report>("world_report", { tick });
    this.log.forgetFrom(tick);
    this.log.add(report);
    return report;
  }

  private receive(report: Report): void {
    if (report.world !== this.info.world || !this.isLive) return;
    if (report.closed) {
      this.source = { path: this.info.path };
      if (this.mode === "live") this.seek(this.lastTick);
      return;
    }
    this.lastTick = Math.max(this.lastTick, report.tick);
    this.recent.set(report.tick, report).delete(report.tick - REPORTS_KEPT);
    if (this.mode === "live") this.log.add(report);
  }
}
