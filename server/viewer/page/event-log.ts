import type { Report, WorldEvent } from "bitstep";

import { byId, element, showList } from "./dom.js";
import { describeEvent } from "./text.js";

interface Entry {
  tick: number;
  event: WorldEvent;
}

const KEPT_MAX = 2000;
const SHOWN_MAX = 100;

/** The latest events that pass a filter, newest first. A click on one goes to its tick. */
export class EventLog {
  private readonly type = byId<HTMLSelectElement>("event-type");
  private readonly text = byId<HTMLInputElement>("event-text");
  // Hits come every tick, and would soon crowd all else out of one list.
  private hits: Entry[] = [];
  private others: Entry[] = [];

  constructor(private readonly seek: (tick: number) => void) {
    this.type.onchange = this.text.oninput = () => this.draw();
  }

  add({ tick, events }: Report): void {
    for (const event of events)
      (event.type === "hit" ? this.hits : this.others).push({ tick, event });
    for (const list of [this.hits, this.others]) {
      if (list.length > 2 * KEPT_MAX) list.splice(0, list.length - KEPT_MAX);
    }
  }

  /** Drops the events of this tick and later ones. */
  forgetFrom(first: number): void {
    this.hits = this.hits.filter(({ tick }) => tick < first);
    this.others = this.others.filter(({ tick }) => tick < first);
  }

  draw(): void {
    const type = this.type.value;
    const entries = type === "changes" ? [...this.others] : [...this.hits, ...this.others];
    const shown: Entry[] = [];
    for (const entry of entries.sort((a, b) => a.tick - b.tick).reverse()) {
      const hasType = type === "changes" || type === "" || type === entry.event.type;
      if (hasType && this.hasWords(entry.event) && shown.push(entry) === SHOWN_MAX) break;
    }
    showList(byId("events"), shown, (entry) => [this.line(entry)]);
  }

  private hasWords(event: WorldEvent): boolean {
    const line = describeEvent(event).join(" ").toLowerCase();
    const words = this.text.value.toLowerCase().split(" ");
    return words.every((word) => line.includes(word));
  }

  private line({ tick, event }: Entry): HTMLElement {
    const [heading, details] = describeEvent(event);
    const text = element("span", element("b", heading), ` ${details}`);
    const item = element("li", element("time", String(tick)), text);
    item.className = event.type;
    // The list may be redrawn before the button comes up again.
    item.onpointerdown = () => this.seek(tick);
    return item;
  }
}
