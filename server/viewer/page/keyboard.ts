import type { Input } from "bitstep";

const AXES = [
  { less: ["KeyA", "ArrowLeft"], more: ["KeyD", "ArrowRight"] },
  { less: ["KeyW", "ArrowUp"], more: ["KeyS", "ArrowDown"] },
];
const BUTTONS = ["Space", "KeyJ", "KeyK", "KeyP"];
const USED = new Set([...BUTTONS, ...AXES.flatMap(({ less, more }) => [...less, ...more])]);

const HELP = new Map([
  ["pong", "W and S, or the up and down arrows, move your paddle."],
  ["platformer", "A and D, or the arrows, run. Space jumps, and S drops through a ledge."],
  ["arena", "WASD or the arrows walk. Space jumps, J fires a ray, K a rocket, and P pauses."],
]);

export function helpFor(game: string): string {
  return (
    HELP.get(game) ?? "WASD or the arrows are axes 0 and 1. Space, J, K and P are buttons 0 to 3."
  );
}

/** Tells `send` each change of the keys that are held, until `signal` aborts. */
export function watchKeys(send: (input: Input) => void, signal: AbortSignal): void {
  const held = new Set<string>();
  const holds = (codes: string[]) => Number(codes.some((code) => held.has(code)));
  const update = () =>
    send({
      axes: AXES.map(({ less, more }) => holds(more) - holds(less)),
      buttons: BUTTONS.reduce((bits, code, bit) => bits | (holds([code]) << bit), 0),
    });

  const onKey = (event: KeyboardEvent) => {
    const isForPage = event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey;
    if (!USED.has(event.code) || (isForPage && event.type === "keydown")) return;
    event.preventDefault();
    if (event.type === "keydown") held.add(event.code);
    else held.delete(event.code);
    update();
  };
  const onBlur = () => {
    held.clear();
    update();
  };
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onKey, { signal });
  addEventListener("blur", onBlur, { signal });
}
