// Everything from a scene or a player enters the page through these, as text and never as markup.

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function setPressed(button: HTMLElement, pressed: boolean): void {
  button.setAttribute("aria-pressed", String(pressed));
}

const shownKeys = new WeakMap<HTMLElement, string>();

/** Rebuilds a list only when its items change, so that a click or a text selection survives. */
export function showList<Item>(
  list: HTMLElement,
  items: Item[],
  draw: (item: Item) => Node[],
): void {
  const key = JSON.stringify(items);
  if (shownKeys.get(list) === key) return;
  shownKeys.set(list, key);
  list.replaceChildren(...items.flatMap(draw));
}

export type Row = [name: string, value: string];

export function showRows(list: HTMLElement, rows: Row[]): void {
  showList(list, rows, ([name, value]) => [element("dt", name), element("dd", value)]);
}

/** Calls `pick` with the place of each click that is not the end of a drag. */
export function onPick(canvas: HTMLElement, pick: (x: number, y: number) => void): void {
  let pressed = { x: 0, y: 0 };
  canvas.addEventListener("pointerdown", (event) => (pressed = { x: event.x, y: event.y }));
  canvas.addEventListener("click", (event) => {
    if (Math.hypot(event.x - pressed.x, event.y - pressed.y) < 4)
      pick(event.offsetX, event.offsetY);
  });
}
