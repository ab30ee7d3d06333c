// JSON on its way to the server or the engine.
import { isPlainObject } from "./options.js";

/** The keys under which the user or the game chooses every name. */
const USER_NAMED = new Set(["vars", "responses", "data", "args"]);

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g;

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`);
}

/** Spells the protocol's keys as the wire does, such as `maxDistance` as `max_distance`. */
function toSnakeCase(value: unknown, keepsKeys = false): unknown {
  if (Array.isArray(value)) return value.map((item) => toSnakeCase(item));
  if (!isPlainObject(value)) return value;
  const members = new Map<string, unknown>();
  for (const [given, member] of Object.entries(value)) {
    const key = keepsKeys ? given : snakeCase(given);
    if (members.has(key)) throw new TypeError(`${key} is given in both camel and snake case`);
    const isUserNamed = !keepsKeys && USER_NAMED.has(key);
    members.set(key, isUserNamed ? member : toSnakeCase(member, !keepsKeys && key === "templates"));
  }
  return Object.fromEntries(members);
}

/** `JSON.stringify` writes NaN and Infinity as null, which would unset a variable without a word. */
export function toJson(value: object): string {
  return JSON.stringify(toSnakeCase(value), (key, part: unknown) => {
    if (typeof part !== "number" || Number.isFinite(part)) return part;
    throw new RangeError(`expected a finite number at ${JSON.stringify(key)}, found ${part}`);
  });
}

/**
 * A file's JSON as one line, without its byte order mark and comments. It stays text, so that the
 * server sees a key that appears twice, and every digit of a large number.
 */
export function toOneLine(text: string): string {
  const blank = (found: string) => (found.startsWith('"') ? found : " ".repeat(found.length));
  const plain = text.replace(/^\uFEFF/, "").replace(STRING_OR_COMMENT, blank);
  // What does not parse by itself could end the message that it is put into.
  JSON.parse(plain);
  return plain.replace(/[\r\n]/g, " ");
}
