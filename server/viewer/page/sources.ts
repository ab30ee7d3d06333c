// The lists of worlds and files.
import type { Client, Source, WorldInfo } from "bitstep";

import { byId, element, setPressed, showList } from "./dom.js";

interface StoredFile {
  path: string;
  kind: string;
  size: number;
  modified: number;
  /** The world that still writes to it. */
  world?: string;
}

export interface Listing {
  worlds: WorldInfo[];
  files: StoredFile[];
}

const FILES_MAX = 200;

export function nameOf(source: Source): string {
  return "world" in source ? source.world : source.path;
}

export async function listSources(client: Client): Promise<Listing> {
  // A guest may list no files.
  const { files } = await client.call<Listing>("file_list").catch(() => ({ files: [] }));
  const finished = files.filter((file) => file.kind !== "desync" && !file.world);
  finished.sort((a, b) => b.modified - a.modified);
  return { worlds: await client.worlds(), files: finished.slice(0, FILES_MAX) };
}

export function showSources(
  listing: Listing,
  current: Source | undefined,
  choose: (source: Source) => void,
): void {
  const show = (id: string, entries: [Source, string][]) => {
    const marked = entries.map(([source, details]) => {
      return {
        source,
        details,
        isCurrent: current !== undefined && nameOf(current) === nameOf(source),
      };
    });
    showList(byId(id), marked, ({ source, details, isCurrent }) => {
      const name = nameOf(source).replace(/^.*\//, "");
      const button = element("button", name, element("small", details));
      button.onclick = () => choose(source);
      setPressed(button, isCurrent);
      return [element("li", button)];
    });
  };
  show(
    "worlds",
    listing.worlds.map((info) => [{ world: info.world ?? "" }, summaryOf(info)]),
  );
  show(
    "files",
    listing.files.map(({ path, kind, size }) => [
      { path },
      `${kind}, ${Math.ceil(size / 1024)} KiB`,
    ]),
  );
}

function summaryOf({ game, status, seats, players = [] }: WorldInfo): string {
  return [game, status, ...(seats ? [`${players.length} of ${seats} seats`] : [])].join(", ");
}
