// Where an actor's colliders stand, and their wireframes.
import type { Actor, Collider } from "bitstep";
import { Matrix4, Quaternion, Vector3 } from "three";

export type Primitive = "box" | "sphere" | "cylinder";

export interface ColliderGeometry {
  /** Unit solids, each with its place in the world. */
  solids: [Primitive, Matrix4][];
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

function box(half: Vector3): ColliderGeometry {
  const corner = (bits: number) =>
    new Vector3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1).multiply(half);
  const lines = [0, 3, 5, 6].flatMap((from) =>
    [1, 2, 4].flatMap((axis) => [corner(from), corner(from ^ axis)]),
  );
  return { solids: [["box", new Matrix4().scale(half)]], lines };
}

/** A sphere is a capsule with no height. */
function capsule(radius: number, halfHeight: number): ColliderGeometry {
  const geometry: ColliderGeometry = { solids: [], lines: [] };
  for (const side of [1, -1]) {
    const end = Y.clone().multiplyScalar(side * halfHeight);
    for (const across of [X, Z]) {
      geometry.lines.push(...arc(end, across, Y, radius, side / 2));
      const edge = across.clone().multiplyScalar(side * radius);
      geometry.lines.push(edge.clone().add(end), edge.sub(end));
    }
    if (side < 0 && halfHeight === 0) break;
    geometry.lines.push(...arc(end, X, Z, radius, 1));
    geometry.solids.push([
      "sphere",
      new Matrix4().makeScale(radius, radius, radius).setPosition(end),
    ]);
  }
  if (halfHeight > 0) {
    geometry.solids.push(["cylinder", new Matrix4().makeScale(radius, halfHeight, radius)]);
  }
  return geometry;
}

const JACOBI_SWEEPS = 4;

/** Turns `rotation` to the box that is nearest to a sheared one with these half edges. */
function fitBox(rotation: Quaternion, edges: Vector3[]): Vector3 {
  const axis = (index: number) => new Vector3().setComponent(index % 3, 1);
  const along = (edge: number, index: number) =>
    edges[edge % 3]?.dot(axis(index).applyQuaternion(rotation)) ?? 0;
  for (let about = 0; about < 3 * JACOBI_SWEEPS; about++) {
    const [i, j] = [about + 1, about + 2];
    const [a, b, c, d] = [along(i, i), along(i, j), along(j, j), -along(j, i)];
    const angle = Math.atan2(2 * (a * b + c * d), a * a - b * b + c * c - d * d) / 2;
    rotation.multiply(new Quaternion().setFromAxisAngle(axis(about), angle));
  }
  return new Vector3(...[0, 1, 2].map((index) => Math.abs(along(index, index))));
}

/** A collider's scaled geometry, and its rotation on its actor, as the engine computes them. */
function scaledGeometry(
  collider: Collider,
  scale: Vector3,
  rules: number,
): [ColliderGeometry, Quaternion] {
  const { shape } = collider;
  const factors = new Vector3(...scale.toArray().map(Math.abs));
  const rotation = new Quaternion(...(collider.rotation ?? []));
  const followsActor = rules >= 2 && collider.rotation !== undefined;
  if (followsActor) {
    const sign = (factor: number) => (factor < 0 ? -1 : 1);
    const [x, y, z] = [sign(scale.x), sign(scale.y), sign(scale.z)];
    rotation.set(rotation.x * y * z, rotation.y * x * z, rotation.z * x * y, rotation.w);
  }
  if (shape.type === "box") {
    const half = new Vector3(...shape.half_extents);
    if (!followsActor) return [box(half.multiply(factors)), rotation];
    const edges = half
      .toArray()
      .map((size, index) => new Vector3().setComponent(index, size))
      .map((edge) => edge.applyQuaternion(rotation).multiply(factors));
    return [box(fitBox(rotation, edges)), rotation];
  }
  if (followsActor) {
    const segment = new Vector3(0, 1, 0).applyQuaternion(rotation);
    const stretched = segment.clone().multiply(factors).normalize();
    rotation.premultiply(new Quaternion().setFromUnitVectors(segment, stretched));
  }
  const largest = Math.max(...factors.toArray());
  const halfHeight = "half_height" in shape ? shape.half_height : 0;
  return [capsule(shape.radius * largest, halfHeight * largest), rotation];
}

export function geometryOf(actor: Actor, collider: Collider, rules: number): ColliderGeometry {
  const scale = new Vector3(...(actor.scale ?? [1, 1, 1]));
  const [geometry, rotation] = scaledGeometry(collider, scale, rules);
  const turn = new Quaternion(...(actor.rotation ?? []));
  const centre = new Vector3(...(collider.offset ?? [])).multiply(scale).applyQuaternion(turn);
  const place = new Matrix4()
    .makeRotationFromQuaternion(turn.multiply(rotation))
    .setPosition(centre.add(new Vector3(...actor.position)));
  for (const [, matrix] of geometry.solids) matrix.premultiply(place);
  for (const point of geometry.lines) point.applyMatrix4(place);
  return geometry;
}
