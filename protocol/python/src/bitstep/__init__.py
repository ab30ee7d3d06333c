"""A client for the Bitstep simulation server, made for writing validators."""

from bitstep.client import Client
from bitstep.connection import BitstepError, Connection, Notification, RpcError
from bitstep.model import ColliderRef, Explanation, Json, Manifold, QueryHit, Report, Vector
from bitstep.scene import load_scene
from bitstep.server import Server
from bitstep.timeline import ActorRef, ExpectationError, Hit, Timeline
from bitstep.worlds import Replay, Watcher, World

__all__ = [
    "ActorRef",
    "BitstepError",
    "Client",
    "ColliderRef",
    "Connection",
    "ExpectationError",
    "Explanation",
    "Hit",
    "Json",
    "Manifold",
    "Notification",
    "QueryHit",
    "Replay",
    "Report",
    "RpcError",
    "Server",
    "Timeline",
    "Vector",
    "Watcher",
    "World",
    "load_scene",
]
