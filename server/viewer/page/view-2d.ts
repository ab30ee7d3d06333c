// The tile map and the 2D colliders with their flags. Dragging pans and the wheel zooms.
import type { Actor, WorldState } from "bitstep";

import { byId, onPick } from "./dom.js";
import {
  CONTACT_COLOUR,
  type Legend,
  type TickData,
  SELECTED_COLOUR,
  type View,
} from "./view.js";

const COLOURS = {
  wall: "#39445a",
  solid: "#6f9bd8",
  "one-way": "#4ddbe0",
  body: "#5fd68b",
  lift: "#c792ff",
  kinematic: "#ff8ac2",
  trigger: "#ffc14d",
};
const LABELS_MAX = 200;

interface Rectangle {
  x: number;
  y: number;
  w: number;
  h: number;
}

function rectangleOf({ position2d: at, collider2d: box }: Actor): Rectangle | undefined {
  return at && box && { x: at.x + box.offx, y: at.y + box.offy, w: box.w, h: box.h };
}

function kindOf({ body, collider2d }: Actor): keyof typeof COLOURS {
  if (collider2d?.is_trigger) return "trigger";
  if (collider2d?.one_way) return body ? "lift" : "one-way";
  if (body?.kinematic) return "kinematic";
  return body ? "body" : "solid";
}

export class View2d implements View {
  readonly canvas = byId<HTMLCanvasElement>("view-2d");

  private readonly pen = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  /** The world's pixel at the middle of the canvas, and how large a pixel is drawn. */
  private eye: { x: number; y: number; zoom: number } | undefined;
  private shown: { state: WorldState; selected: number | undefined } | undefined;

  constructor(select: (actor: number | undefined) => void) {
    new ResizeObserver(() => this.paint()).observe(this.canvas);
    onPick(this.canvas, (x, y) => select(this.actorAt(x, y)?.id));
    this.canvas.addEventListener("pointermove", (event) => {
      if (!this.eye || event.buttons === 0) return;
      this.eye.x -= event.movementX / this.eye.zoom;
      this.eye.y -= event.movementY / this.eye.zoom;
      this.paint();
    });
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (this.eye) this.eye.zoom *= Math.exp(-Math.sign(event.deltaY) * 0.15);
      this.paint();
    });
  }

  canShow(state: WorldState): boolean {
    return state.solids !== undefined || state.actors.some((actor) => actor.collider2d);
  }

  fit(): void {
    this.eye = undefined;
  }

  draw({ state }: TickData, selected: number | undefined): Legend {
    this.shown = { state, selected };
    this.paint();
    return [...Object.entries(COLOURS), ["on_ground, hit_wall, hit_ceiling", CONTACT_COLOUR]];
  }

  private paint(): void {
    if (!this.shown || this.canvas.hidden) return;
    const { state, selected } = this.shown;
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = "11px system-ui, sans-serif";
    this.pen.textAlign = "center";
    this.eye ??= this.eyeOn(state);

    this.paintMap(state);
    const labelled = state.actors.length <= LABELS_MAX;
    for (const actor of state.actors) {
      if (!actor.destroyed) this.paintActor(actor, actor.id === selected, labelled);
    }
  }

  private eyeOn({ actors, map = [], solids }: WorldState): typeof this.eye {
    const boxes = actors.flatMap((actor) => rectangleOf(actor) ?? []);
    const tile = solids?.tile ?? 0;
    if (solids)
      boxes.push({ x: 0, y: 0, w: [...(map[0] ?? "")].length * tile, h: map.length * tile });
    if (boxes.length === 0) return undefined;
    const least = (of: (box: Rectangle) => number) =>
      boxes.reduce((lowest, box) => Math.min(lowest, of(box)), Infinity);
    const [left, right] = [least((box) => box.x), -least((box) => -box.x - box.w)];
    const [top, bottom] = [least((box) => box.y), -least((box) => -box.y - box.h)];
    const across = this.canvas.clientWidth / Math.max(right - left, 32);
    const down = this.canvas.clientHeight / Math.max(bottom - top, 32);
    return { x: (left + right) / 2, y: (top + bottom) / 2, zoom: 0.92 * Math.min(across, down) };
  }

  private onScreen(box: Rectangle): Rectangle {
    const { x, y, zoom } = this.eye ?? { x: 0, y: 0, zoom: 1 };
    return {
      x: (box.x - x) * zoom + this.canvas.clientWidth / 2,
      y: (box.y - y) * zoom + this.canvas.clientHeight / 2,
      w: box.w * zoom,
      h: box.h * zoom,
    };
  }

  private paintMap({ map = [], solids }: WorldState): void {
    if (!solids) return;
    const first = this.onScreen({ x: 0, y: 0, w: solids.tile, h: solids.tile });
    const size = first.w;
    const seam = size > 8 ? 1 : 0;
    const isInView = (start: number, length: number) => start + size > 0 && start < length;
    const { clientWidth, clientHeight } = this.canvas;
    map.forEach((row, down) => {
      const y = first.y + down * size;
      if (!isInView(y, clientHeight)) return;
      [...row].forEach((glyph, across) => {
        const x = first.x + across * size;
        const isWall = glyph === solids.wall;
        if ((!isWall && glyph !== solids.oneway) || !isInView(x, clientWidth)) return;
        this.pen.fillStyle = isWall ? COLOURS.wall : COLOURS["one-way"];
        this.pen.fillRect(x, y, size - seam, isWall ? size - seam : Math.max(size / 8, 1));
      });
    });
  }

  private paintActor(actor: Actor, isSelected: boolean, labelled: boolean): void {
    const box = rectangleOf(actor);
    if (!box) return;
    const { x, y, w, h } = this.onScreen(box);
    const { pen } = this;
    pen.fillStyle = pen.strokeStyle = isSelected ? SELECTED_COLOUR : COLOURS[kindOf(actor)];
    pen.globalAlpha = actor.occupants ? 0.5 : 0.2;
    pen.fillRect(x, y, w, h);
    pen.globalAlpha = 1;
    pen.setLineDash(actor.collider2d?.is_trigger ? [4, 3] : []);
    pen.strokeRect(x, y, w, h);

    const edges = (["entered", "exited"] as const).filter((flag) => actor.collider2d?.[flag]);
    const flags = (["drop", "squashed"] as const).filter((flag) => actor.body?.[flag]);
    const label = [actor.name ?? actor.kind ?? `#${actor.id}`, ...edges, ...flags].join(" ");
    if (labelled || isSelected) pen.fillText(label, x + w / 2, y - 5);

    // A blocked body has lost its velocity, so which wall it hit is not in its state.
    pen.fillStyle = CONTACT_COLOUR;
    if (actor.body?.on_ground) pen.fillRect(x, y + h - 3, w, 3);
    if (actor.body?.hit_ceiling) pen.fillRect(x, y, w, 3);
    for (const side of actor.body?.hit_wall ? [x, x + w - 3] : []) pen.fillRect(side, y, 3, h);
  }

  /** The smallest collider there, so that a body can be picked inside a trigger. */
  private actorAt(x: number, y: number): Actor | undefined {
    const under = (this.shown?.state.actors ?? []).flatMap((actor) => {
      const box = rectangleOf(actor);
      const at = box && this.onScreen(box);
      const holds = at && x >= at.x && x < at.x + at.w && y >= at.y && y < at.y + at.h;
      return holds ? [{ actor, area: at.w * at.h }] : [];
    });
    return under.sort((a, b) => a.area - b.area)[0]?.actor;
  }
}
