// JSON on its way to the server or the engine.

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g;

/** `JSON.stringify` writes NaN and Infinity as null, which would unset a variable without a word. */
export function toJson(value: object): string {
  return JSON.stringify(value, (key, part: unknown) => {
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
