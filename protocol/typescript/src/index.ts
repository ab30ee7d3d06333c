export { Client, type WorldOptions } from "./client.js";
export { RpcError } from "./connection.js";
export { Engine } from "./engine.js";
export type { LocalWorld, Segment, WorldView } from "./local-world.js";
export type { Certainty, Notice, Peer, PeerConfig, PeerStatus } from "./peer.js";
export { type ActorRef, ExpectationError, type HitExpectation, type Timeline } from "./timeline.js";
export { type Link, type LinkEvents, type Transport, webSocket } from "./transport.js";
export type * from "./types.js";
export type { Replay, World } from "./worlds.js";
