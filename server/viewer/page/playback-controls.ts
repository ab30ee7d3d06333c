// The buttons and the timeline under the viewport.
import { byId, setPressed } from "./dom.js";
import type { Playback } from "./playback.js";

export class PlaybackControls {
  private readonly timeline = byId<HTMLInputElement>("timeline");
  private playback: Playback | undefined;

  constructor(report: (error: unknown) => void) {
    byId("back").onclick = () => this.playback?.seek(this.playback.tick - 1);
    byId("play").onclick = () => this.playback?.togglePause();
    byId("step").onclick = () => this.playback?.step().catch(report);
    byId("live").onclick = () => this.playback?.follow();
    this.timeline.oninput = () => this.playback?.seek(this.timeline.valueAsNumber);
  }

  /** With no playback, as while a seat is taken, nothing can be used. */
  show(playback: Playback | undefined): void {
    this.playback = playback;
    for (const id of ["back", "play", "step", "timeline", "live"]) {
      byId<HTMLButtonElement>(id).disabled = !playback;
    }
    if (!playback) return;
    byId("play").textContent = playback.mode === "paused" ? "Play" : "Pause";
    byId("live").hidden = !playback.isLive;
    setPressed(byId("live"), playback.mode === "live");
    this.timeline.min = String(playback.info.first_tick);
    this.timeline.max = String(playback.lastTick);
    this.timeline.valueAsNumber = playback.tick;
  }
}
