const DELAY_MS_MAX = 2 ** 31 - 1;

/** `setTimeout`, but a delay that it would take for none, such as Infinity, becomes 24 days. */
export function after(delayMs: number, action: () => void): ReturnType<typeof setTimeout> {
  return setTimeout(action, Math.min(Math.max(delayMs, 0), DELAY_MS_MAX));
}
