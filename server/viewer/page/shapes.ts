// Where an actor's colliders stand, and their wireframes.
import type { Actor, Collider } from "bitstep";
import { Matrix4, Quaternion, Vector3 } from "three";

export type Solid = "box" | "sphere" | "cylinder";

export interface Figure {
  /** Unit solids, each with its place in the world. */
  solids: [Solid, Matrix4][];
  /** The two ends of each line. */
  lines: Vector3[];
}

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);
const Z = new Vector3(0, 0, 1);

/** Part of a circle in the plane of `u` and `v`, starting at `u`. */
function arc(centre: Vector3, u: Vector3, v: Vector3, radius: number, turns: number): Vector3[] {
  const steps = 32 * Math.abs(turns);
  return Array.from({ length: 2 * steps }, (_, end) => {
    const angle = (Math.ceil(end / 2) / steps) * turns * 2 * Math.PI;
    const point = centre.clone().addScaledVector(u, radius * Math.cos(angle));
    return point.addScaledVector(v, radius * Math.sin(angle));
  });
}

function box(half: Vector3): Figure {
  const corner = (bits: number) =>
    new Vector3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1).multiply(half);
  const lines = [0, 3, 5, 6].flatMap((from) =>
    [1, 2, 4].flatMap((axis) => [corner(from), corner(from ^ axis)]),
  );
  return { solids: [["box", new Matrix4().scale(half)]], lines };
}

/** A sphere is a capsule with no height. */
function capsule(radius: number, halfHeight: number): Figure {
  const figure: Figure = { solids: [], lines: [] };
  for (const side of [1, -1]) {
    const end = Y.clone().multiplyScalar(side * halfHeight);
    for (const across of [X, Z]) {
      figure.lines.push(...arc(end, across, Y, radius, side / 2));
      const edge = across.clone().multiplyScalar(side * radius);
      figure.lines.push(edge.clone().add(end), edge.sub(end));
    }
    if (side < 0 && halfHeight === 0) break;
    figure.lines.push(...arc(end, X, Z, radius, 1));
    figure.solids.push([
      "sphere",
      new Matrix4().makeScale(radius, radius, radius).setPosition(end),
    ]);
  }
  if (halfHeight > 0) {
    figure.solids.push(["cylinder", new Matrix4().makeScale(radius, halfHeight, radius)]);
  }
  return figure;
}

export function figureOf(actor: Actor, collider: Collider): Figure {
  const scale = new Vector3(...(actor.scale ?? [1, 1, 1]));
  const factors = new Vector3(...scale.toArray().map(Math.abs));
  const largest = Math.max(...factors.toArray());
  const { shape } = collider;
  const figure =
    shape.type === "box"
      ? box(new Vector3(...shape.half_extents).multiply(factors))
      : capsule(shape.radius * largest, "half_height" in shape ? shape.half_height * largest : 0);

  const turn = new Quaternion(...(actor.rotation ?? []));
  const centre = new Vector3(...(collider.offset ?? [])).multiply(scale).applyQuaternion(turn);
  const place = new Matrix4()
    .makeRotationFromQuaternion(turn.multiply(new Quaternion(...(collider.rotation ?? []))))
    .setPosition(centre.add(new Vector3(...actor.position)));
  for (const [, matrix] of figure.solids) matrix.premultiply(place);
  for (const point of figure.lines) point.applyMatrix4(place);
  return figure;
}
