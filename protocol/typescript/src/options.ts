// Checks of arguments, which JavaScript would otherwise let turn an assertion off.

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return Object.prototype.toString.call(value) === "[object Object]" && !("toJSON" in value);
}

/** Throws unless `options` is an object with only `known` keys. */
export function checkKeys(options: unknown, known: readonly string[]): asserts options is object {
  const expected = known.join(", ");
  if (!isPlainObject(options)) {
    throw new TypeError(`expected an object with any of ${expected}, found ${String(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new TypeError(`unknown option ${JSON.stringify(unknown)}; expected ${expected}`);
  }
}

/** The same for an assertion, where a value that is missing by mistake would loosen the check. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  checkKeys(options, known);
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || value === null) {
      throw new TypeError(`${key} is ${value}; give it a value or leave it out`);
    }
  }
}

export function checkTicks(name: string, ticks: unknown, least: number): void {
  if (typeof ticks !== "number") {
    throw new TypeError(`${name} must be a whole number of ticks, found ${String(ticks)}`);
  }
  if (!Number.isSafeInteger(ticks) || ticks < least) {
    throw new RangeError(`${name} must be a whole number of at least ${least}, found ${ticks}`);
  }
}
