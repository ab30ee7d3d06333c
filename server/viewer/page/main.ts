// The address may end in #world=NAME or #path=FILE, &token=TICKET and &modules=DIGEST,DIGEST.
import { App } from "./app.js";
import { ServerLink } from "./server-link.js";

const settings = new URLSearchParams(location.hash.slice(1));
const { token, world, path, modules } = Object.fromEntries(settings);

// A secret should not stay in the address bar or the history.
settings.delete("token");
history.replaceState(null, "", `#${settings.toString()}`);

// A browser does not load the page again for an address that differs only after the #.
addEventListener("hashchange", () => location.reload());

const source = world ? { world } : path ? { path } : undefined;
new App(new ServerLink(token, world), source, modules?.split(",").filter(Boolean));
