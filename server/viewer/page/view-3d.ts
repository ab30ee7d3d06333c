// The collision overlay: see-through colliders by channel, with contact points and normals.
import type { HitEvent, WorldState } from "bitstep";
import * as three from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { LineBatch, MeshBatch } from "./batches.js";
import { byId, onPick } from "./dom.js";
import {
  CONTACT_COLOUR,
  type Legend,
  type TickData,
  SELECTED_COLOUR,
  type View,
} from "./view.js";
import { geometryOf } from "./shapes.js";

const PALETTE = [
  "#6f9bd8",
  "#5fd68b",
  "#ffc14d",
  "#c792ff",
  "#4ddbe0",
  "#ff9a5c",
  "#f58fd0",
  "#c6d957",
];
const LEGEND_MAX = 14;

export class View3d implements View {
  readonly canvas = byId<HTMLCanvasElement>("view-3d");

  private readonly renderer = new three.WebGLRenderer({
    canvas: this.canvas,
    antialias: true,
    alpha: true,
  });
  private readonly camera = new three.PerspectiveCamera(40);
  private readonly controls = new OrbitControls(this.camera, this.canvas);
  private readonly scene = new three.Scene();
  private readonly colours = new Map<string, string>();
  private readonly lines = new LineBatch();
  private readonly solids;
  private readonly dots;
  private needsFit = true;

  /** `pick` gets the parameters of a `query_pick` for each click. */
  constructor(pick: (query: object) => void) {
    // No solid writes depth, so that none hides another.
    const glass = new three.MeshLambertMaterial({
      transparent: true,
      opacity: 0.22,
      depthWrite: false,
    });
    this.solids = {
      box: new MeshBatch(new three.BoxGeometry(2, 2, 2), glass),
      sphere: new MeshBatch(new three.SphereGeometry(1, 20, 12), glass),
      cylinder: new MeshBatch(new three.CylinderGeometry(1, 1, 2, 20, 1, true), glass),
    };
    const paint = new three.MeshBasicMaterial({ transparent: true, depthTest: false });
    this.dots = new MeshBatch(new three.SphereGeometry(1, 10, 6), paint);
    this.dots.object.renderOrder = 1;

    const sun = new three.DirectionalLight(0xffffff, 2);
    sun.position.set(1, 3, 2);
    this.scene.add(sun, new three.AmbientLight(0xffffff, 1));
    this.scene.add(...this.batches().map((batch) => batch.object));

    this.controls.addEventListener("change", () => this.render());
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    onPick(this.canvas, (x, y) =>
      pick({ camera: this.pickCamera(), x, y, responses: { "*": "overlap" } }),
    );
  }

  canShow(state: WorldState): boolean {
    return state.actors.some((actor) => actor.colliders);
  }

  fit(): void {
    this.needsFit = true;
  }

  draw({ state, report }: TickData, selected: number | undefined): Legend {
    const bounds = new three.Box3();
    const channels = new Set<string>();
    for (const actor of state.actors) {
      for (const collider of actor.destroyed ? [] : (actor.colliders ?? [])) {
        const channel = collider.channel ?? "default";
        channels.add(channel);
        const colour = new three.Color(
          actor.id === selected ? SELECTED_COLOUR : this.colourOf(channel),
        );
        if (collider.enabled === false) colour.multiplyScalar(0.12);
        const geometry = geometryOf(actor, collider, state.rules);
        this.lines.add(geometry.lines, colour);
        for (const [solid, place] of geometry.solids) this.solids[solid].add(place, colour);
        if (this.needsFit) for (const point of geometry.lines) bounds.expandByPoint(point);
      }
    }
    if (!bounds.isEmpty()) this.lookAt(bounds);
    for (const event of report?.events ?? []) if (event.type === "hit") this.addContact(event);
    for (const batch of this.batches()) batch.finish();
    this.render();

    const legend: Legend = [...channels]
      .slice(0, LEGEND_MAX)
      .map((name) => [name, this.colourOf(name)]);
    return [...legend, ["contact and normal", CONTACT_COLOUR]];
  }

  private batches(): (LineBatch | MeshBatch)[] {
    return [this.lines, this.dots, ...Object.values(this.solids)];
  }

  private colourOf(channel: string): string {
    const count = this.colours.size;
    const colour =
      this.colours.get(channel) ?? PALETTE[count] ?? `hsl(${(count * 137) % 360}, 65%, 65%)`;
    this.colours.set(channel, colour);
    return colour;
  }

  // Marks keep their size on the screen, whatever the scale of the world.
  private addContact(hit: HitEvent): void {
    const point = new three.Vector3(...hit.point);
    const size = point.distanceTo(this.camera.position) / 330;
    const colour = new three.Color(CONTACT_COLOUR);
    this.dots.add(new three.Matrix4().makeScale(size, size, size).setPosition(point), colour);
    this.lines.add(
      [point, point.clone().addScaledVector(new three.Vector3(...hit.normal), 9 * size)],
      colour,
    );
  }

  private lookAt(bounds: three.Box3): void {
    const { center, radius } = bounds.getBoundingSphere(new three.Sphere());
    const slope = Math.tan(three.MathUtils.degToRad(this.camera.fov / 2));
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight;
    const distance = (1.08 * radius) / slope / Math.min(aspect, 1.2);
    this.controls.target.copy(center);
    this.camera.position.set(0.3, 0.9, 1).setLength(distance).add(center);
    this.camera.near = distance / 2000;
    this.camera.far = distance * 100;
    this.needsFit = false;
    this.controls.update();
    this.resize();
  }

  private pickCamera(): object {
    return {
      position: this.camera.position.toArray(),
      rotation: this.camera.quaternion.toArray(),
      fov: this.camera.fov,
      viewport_width: this.canvas.clientWidth,
      viewport_height: this.canvas.clientHeight,
    };
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    this.renderer.setPixelRatio(devicePixelRatio);
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.render();
  }

  private render(): void {
    this.renderer.render(this.scene, this.camera);
  }
}
