// Holds the page together: what is open, whether a seat is taken, and the loop that draws.
import { type Client, type QueryHit, RpcError, type Source } from "bitstep";

import { byId, showRows } from "./dom.js";
import { EventLog } from "./event-log.js";
import { helpFor } from "./keyboard.js";
import type { TickData } from "./view.js";
import { Playback } from "./playback.js";
import { Seat } from "./seat.js";
import { type ServerLink, sleep } from "./server-link.js";
import { type Listing, listSources, nameOf, showSources } from "./sources.js";
import { Viewport } from "./viewport.js";
import { show } from "./text.js";
import { PlaybackControls } from "./playback-controls.js";

const LISTING_MS = 1000;
const PROBLEM_MS = 6000;
const SLOW_FRAME_MS = 30;

export class App {
  private readonly viewport = new Viewport((query) => this.pick(query));
  private readonly log = new EventLog((tick) => void (this.seat ?? this.playback?.seek(tick)));
  private readonly bar = new PlaybackControls((error) => this.complain(error));

  private playback: Playback | undefined;
  /** The connection on which `wanted` was opened. Another one must open it again. */
  private openedOn: Client | undefined;
  private seat: Seat | undefined;
  /** The world in whose next match the user takes a seat again. */
  private rematch: string | undefined;
  private problem = { text: "", until: 0 };
  private headline = "";

  constructor(
    private readonly link: ServerLink,
    private wanted: Source | undefined,
    private readonly acceptedModules: string[] | undefined,
  ) {
    byId("take-seat").onclick = () => this.toggleSeat().catch((error) => this.complain(error));
    void this.repeat(
      (client) => this.list(client),
      () => sleep(LISTING_MS),
    );
    void this.repeat((client) => this.draw(client), nextFrame);
  }

  private async repeat(
    work: (client: Client) => Promise<void>,
    wait: () => Promise<unknown>,
  ): Promise<void> {
    for (;;) {
      try {
        if (this.link.client) await work(this.link.client);
      } catch (error) {
        this.complain(error);
        await sleep(LISTING_MS / 4);
      }
      this.showControls();
      await wait();
    }
  }

  private choose(source: Source): void {
    this.leaveSeat();
    this.viewport.reset();
    this.log.forgetFrom(0);
    this.log.draw();
    this.headline = byId("tick").textContent = byId("hash").textContent = "";
    this.playback?.close();
    this.playback = this.openedOn = undefined;
    this.wanted = source;
    history.replaceState(null, "", `#${new URLSearchParams(source).toString()}`);
  }

  private async list(client: Client): Promise<void> {
    const listing = await listSources(client);
    const first = this.wanted ? this.nextMatch(listing) : firstOf(listing);
    if (first) this.choose(first);
    showSources(listing, this.playback?.source ?? this.wanted, (source) => this.choose(source));
  }

  /** The wanted world, if it has come, or come again since the end of the one that is shown. */
  private nextMatch({ worlds }: Listing): Source | undefined {
    const { wanted, playback } = this;
    const world = worlds.find((info) => wanted && info.world === nameOf(wanted));
    if (!world || !this.openedOn || world.path === playback?.info.path) return undefined;
    return !playback || playback.tick === playback.lastTick ? wanted : undefined;
  }

  private async open(client: Client, wanted: Source): Promise<void> {
    // The user may have given a fresh ticket for this connection.
    if (this.link.token) this.seat?.setToken(this.link.token);
    const before = this.playback;
    this.playback = undefined;
    const playback = await Playback.open(client, before?.source ?? wanted, this.log).finally(() => {
      if (this.wanted === wanted) this.openedOn = client;
    });
    if (this.wanted !== wanted) return playback.close();
    if (before && before.mode !== "live") playback.seek(before.tick);
    this.playback = playback;
    const playsAgain = playback.isLive && this.rematch === playback.info.world;
    this.rematch = undefined;
    if (playsAgain) await this.toggleSeat();
  }

  private async draw(client: Client): Promise<void> {
    if (this.wanted && this.openedOn !== client) await this.open(client, this.wanted);
    const ending = this.seat?.ending;
    if (ending !== undefined) {
      this.leaveSeat();
      if (ending) this.complain(ending);
      else this.rematch = this.playback?.info.world;
    }
    const { playback } = this;
    const tickData = this.seat ? this.seat.nextTickData() : await playback?.nextTickData();
    if (tickData && playback === this.playback) this.showTickData(tickData);
  }

  private showTickData(tickData: TickData): void {
    const { tick, hash, fault, result, paused } = tickData.state;
    this.viewport.show(tickData);
    this.log.draw();
    byId("tick").textContent = `tick ${tick}`;
    byId("hash").textContent = hash;
    if (fault) this.headline = `Faulted: ${fault}`;
    else if (result) this.headline = `Finished. ${show(result)}`;
    else this.headline = paused ? "The game is paused" : "";
  }

  private showControls(): void {
    const { playback, seat } = this;
    const info = playback?.info;
    const source = playback?.source ?? this.wanted;
    if (source) byId("title").textContent = nameOf(source);
    const pacing = playback?.isLive ? info?.pacing : "recorded";
    byId("subtitle").textContent = info ? `${info.game}, ${pacing}, ${info.tick_rate} Hz` : "";
    this.bar.show(seat ? undefined : playback);

    byId("seat").hidden = !seat && !(playback?.isLive && info?.seats);
    byId("take-seat").textContent = seat ? "Leave" : "Take a seat";
    byId("keys").textContent = info ? helpFor(info.game) : "";
    showRows(byId("sync"), seat?.syncRows() ?? []);

    const banner = performance.now() < this.problem.until ? this.problem.text : this.headline;
    byId("banner").textContent = banner;
    byId("banner").hidden = banner === "";
  }

  private async pick(query: object): Promise<number | undefined> {
    try {
      const hits =
        this.seat?.world?.query("pick", query) ??
        (await this.playback?.read<{ hits: QueryHit[] }>("query_pick", query))?.hits;
      return hits?.[0]?.actor;
    } catch (error) {
      this.complain(error);
      return undefined;
    }
  }

  private async toggleSeat(): Promise<void> {
    const { playback } = this;
    // Space is a button of the game, and must not press this one again.
    byId("take-seat").blur();
    if (this.seat || !playback?.info.world) return this.leaveSeat();
    const seat = await Seat.take(this.link.transport, playback.info, {
      world: playback.info.world,
      token: this.link.token,
      acceptedModules: this.acceptedModules,
    });
    if (this.seat || this.playback !== playback) return seat.leave();
    this.seat = seat;
    playback.follow();
  }

  private leaveSeat(): void {
    this.seat?.leave();
    this.seat = undefined;
  }

  private complain(error: unknown): void {
    // A lost connection has its own place on the page, and a world may close under any request.
    const expected = ["disconnected", "timeout", ...(this.playback ? ["unknown_world"] : [])];
    if (error instanceof RpcError && expected.includes(error.reason)) return;
    const text = error instanceof Error ? error.message : String(error);
    this.problem = { text, until: performance.now() + PROBLEM_MS };
  }
}

// On a slow machine frames would follow with no gap, and leave the sockets no time.
async function nextFrame(): Promise<void> {
  const start = performance.now();
  await new Promise(requestAnimationFrame);
  const late = performance.now() - start - SLOW_FRAME_MS;
  if (late > 0) await sleep(Math.min(late, LISTING_MS / 4));
}

function firstOf({ worlds: [first], files: [file] }: Listing): Source | undefined {
  return first?.world ? { world: first.world } : file && { path: file.path };
}
