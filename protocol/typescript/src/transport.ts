/** An open or opening connection that carries whole messages. */
export interface Link {
  send(message: string): void;
  close(): void;
}

export interface LinkEvents {
  open(): void;
  message(text: string): void;
  /** The connection broke, ended or could not be made. It is the last call. */
  close(cause: string): void;
}

/** Makes a new connection each time that it is called, and tells `events` only after returning. */
export type Transport = (events: LinkEvents) => Link;

/**
 * The server's HTTP port, such as `ws://127.0.0.1:7351/rpc`. Node before 22 has no WebSocket, so
 * pass the class of the `ws` package there, or use `tcp` from `bitstep/node`.
 */
export function webSocket(url: string, Socket: typeof WebSocket = WebSocket): Transport {
  return (events) => {
    const socket = new Socket(url);
    socket.onopen = () => events.open();
    socket.onmessage = (event: MessageEvent<string>) => events.message(event.data);
    // A close always follows, and browsers give no cause here.
    socket.onerror = () => {};
    socket.onclose = (event) => events.close(`the connection to ${url} closed (${event.code})`);
    return socket;
  };
}
