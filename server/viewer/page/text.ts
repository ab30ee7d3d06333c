// State and events, for people.
import type { Actor, ColliderRef, WorldEvent } from "bitstep";

import type { Row } from "./dom.js";

const ROWS_MAX = 200;

export function show(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return `(${value.map(show).join(", ")})`;
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${show(part)}`)
    .join(", ");
}

/** One row for each value in an object, with dotted names for what is nested. */
export function rowsOf(value: unknown, name = ""): Row[] {
  const isLeaf = Array.isArray(value)
    ? value.every((item) => typeof item !== "object")
    : typeof value !== "object" || value === null;
  if (isLeaf) return [[name, show(value)]];
  return Object.entries(value as object)
    .flatMap(([key, part]) =>
      part === undefined ? [] : rowsOf(part, name ? `${name}.${key}` : key),
    )
    .slice(0, ROWS_MAX);
}

export function actorLabel(actor: Actor): string {
  return `${actor.name ?? actor.kind ?? "actor"} #${actor.id}`;
}

/** An event's heading and its details. */
export function describeEvent(event: WorldEvent): [string, string] {
  if (event.type === "game") return [event.name, show(event.data)];
  if (event.type === "command_failed") return [event.type, event.message];
  const side = (ref: ColliderRef) => `${ref.channel} #${ref.actor}`;
  const pair = `${side(event.a)}, ${side(event.b)}`;
  if (event.type === "hit") return [event.type, `${pair}, ${event.depth} deep`];
  return [event.type, event.type === "overlap_end" ? `${pair}, ${event.reason}` : pair];
}
