// The assertions on a hit's manifold.
import type { Manifold, Vector } from "./types.js";

/** What a manifold should be. A number or a vector may be off by `tolerance`. */
export interface ManifoldBounds {
  normal?: Vector;
  point?: Vector;
  depth?: number;
  maxDepth?: number;
  tolerance?: number;
}

export const BOUND_KEYS = ["normal", "point", "depth", "maxDepth", "tolerance"] as const;

export function checkBounds(bounds: ManifoldBounds): void {
  for (const key of BOUND_KEYS) {
    const value: unknown = bounds[key];
    if (value === undefined) continue;
    const isVector = key === "normal" || key === "point";
    const parts: unknown[] = isVector && Array.isArray(value) ? value : [value];
    if (parts.length !== (isVector ? 3 : 1) || parts.some((part) => typeof part !== "number")) {
      throw new TypeError(`${key} must be ${isVector ? "three numbers" : "a number"}`);
    }
  }
  const { tolerance = 0 } = bounds;
  if (!(tolerance >= 0 && tolerance < Infinity)) {
    throw new RangeError(`tolerance must be finite and not negative, found ${tolerance}`);
  }
}

/** Each way in which the manifold misses its bounds, in words. */
export function mismatches(manifold: Manifold, bounds: ManifoldBounds): string[] {
  const tolerance = bounds.tolerance ?? 0.001;
  const found: string[] = [];
  for (const key of ["normal", "point", "depth"] as const) {
    if (bounds[key] === undefined) continue;
    const [got, goal] = [[manifold[key]].flat(), [bounds[key]].flat()];
    const distance = Math.hypot(...got.map((part, i) => part - (goal[i] ?? NaN)));
    if (!(distance <= tolerance)) {
      found.push(`the ${key} is ${got.join(", ")}, not ${goal.join(", ")}`);
    }
  }
  if (bounds.maxDepth !== undefined && !(manifold.depth <= bounds.maxDepth)) {
    found.push(`the depth is ${manifold.depth}, more than ${bounds.maxDepth}`);
  }
  return found;
}
