import { Client, RpcError, type Transport, webSocket } from "bitstep";

import { byId } from "./dom.js";

const RETRY_MS = 1000;
const SILENCE_MAX_MS = 15_000;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The connection to the server that served this page. It is made again whenever it is lost. */
export class ServerLink {
  readonly transport: Transport;
  client: Client | undefined;

  /** `world` goes into the address, by which a proxy finds that world's server. */
  constructor(
    public token: string | undefined,
    world: string | undefined,
  ) {
    const url = new URL("rpc", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    if (world) url.searchParams.set("world", world);
    this.transport = webSocket(url.href);
    void this.keepConnected();
  }

  private async keepConnected(): Promise<void> {
    for (;;) {
      try {
        this.client = await Client.connect(this.transport, this.token);
        this.client.timeoutMs = SILENCE_MAX_MS;
        showStatus("Connected", true);
        await this.client.closed;
      } catch (error) {
        if (
          error instanceof RpcError &&
          ["unauthorized", "ticket_expired"].includes(error.reason)
        ) {
          showStatus(
            this.token ? error.message : "This server needs its token, or a ticket",
            false,
          );
          this.token = await askForToken();
          continue;
        }
      }
      this.client = undefined;
      showStatus("Connection lost, trying again", false);
      await sleep(RETRY_MS);
    }
  }
}

function showStatus(text: string, isGood: boolean): void {
  byId("connection").textContent = text;
  byId("connection").classList.toggle("good", isGood);
}

function askForToken(): Promise<string> {
  const form = byId<HTMLFormElement>("login");
  form.hidden = false;
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(byId<HTMLInputElement>("token").value.trim());
      form.reset();
      form.hidden = true;
    };
  });
}
