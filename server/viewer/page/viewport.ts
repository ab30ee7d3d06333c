// The two views, their legend, and the inspector of what is picked in them.
import type { WorldState } from "bitstep";

import { byId, element, setPressed, showList, showRows } from "./dom.js";
import type { Legend, TickData, View } from "./view.js";
import { actorLabel, rowsOf } from "./text.js";
import { View2d } from "./view-2d.js";
import { View3d } from "./view-3d.js";

export class Viewport {
  private readonly views = new Map<HTMLButtonElement, View>();
  private chosen: View | undefined;
  private tickData: TickData | undefined;
  private selected: number | undefined;

  /** `pick` answers a `query_pick` with an actor's id. */
  constructor(pick: (query: object) => Promise<number | undefined>) {
    const select = (actor: number | undefined) => {
      this.selected = actor;
      this.draw();
    };
    try {
      this.views.set(byId("show-3d"), new View3d((query) => void pick(query).then(select)));
    } catch {
      byId("show-3d").replaceWith("3D needs WebGL");
    }
    this.views.set(byId("show-2d"), new View2d(select));

    for (const [button, view] of this.views) {
      button.onclick = () => {
        this.chosen = view;
        this.draw();
      };
    }
    byId("fit").onclick = () => {
      this.chosen?.fit();
      this.draw();
    };
  }

  /** Forgets the state, the camera and the selection, for another world. */
  reset(): void {
    this.chosen = this.selected = this.tickData = undefined;
    for (const view of this.views.values()) {
      view.canvas.hidden = true;
      view.fit();
    }
    showLegend([]);
    showRows(byId("fields"), []);
  }

  show(tickData: TickData): void {
    this.tickData = tickData;
    this.chosen ??= [...this.views.values()].find((view) => view.canShow(tickData.state));
    this.draw();
  }

  private draw(): void {
    if (!this.tickData) return;
    for (const [button, view] of this.views) {
      view.canvas.hidden = view !== this.chosen;
      setPressed(button, view === this.chosen);
    }
    showLegend(this.chosen?.draw(this.tickData, this.selected) ?? []);
    this.inspect(this.tickData.state);
  }

  private inspect({ actors, vars, seats, paused, overlaps }: WorldState): void {
    const actor = actors.find(({ id }) => id === this.selected);
    byId("inspected").textContent = actor
      ? actorLabel(actor)
      : "World (click an actor to see its state)";
    const seatVars = Object.fromEntries(seats.map((seat) => [`seat ${seat.seat}`, seat.vars]));
    const world = { actors: actors.length, overlaps: overlaps.length, paused, ...seatVars, vars };
    showRows(byId("fields"), rowsOf(actor ?? world));
  }
}

function showLegend(legend: Legend): void {
  showList(byId("legend"), legend, ([label, colour]) => {
    const item = element("li", label);
    item.style.setProperty("--swatch", colour);
    return [item];
  });
}
