"""The entry point: a connection that makes and finds worlds."""

from __future__ import annotations

import os
import uuid
from collections.abc import Mapping
from typing import Any, TypeVar

from bitstep.connection import Connection
from bitstep.scene import load_scene
from bitstep.worlds import Replay, Watcher, World

_Self = TypeVar("_Self", bound="Client")


class Client(Connection):
    """A connection to `bitstep serve`. `token` is the server's token or a ticket."""

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 7350,
        *,
        token: str | None = None,
        timeout: float | None = 60,
    ) -> None:
        super().__init__(host, port, timeout)
        try:
            #: The result of `hello`: the server's versions and games.
            self.server_info = self.call("hello", token=token)
        except BaseException:
            self.close()
            raise

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def create_world(
        self,
        scene: Mapping[str, Any] | str | os.PathLike[str],
        *,
        name: str | None = None,
        seats: int = 0,
    ) -> World:
        """A world with manual pacing, from a scene or a scene file. It outlives the client."""
        content = dict(scene) if isinstance(scene, Mapping) else load_scene(scene)
        return self._open("world_create", name, scene=content, seats=seats)

    def restore_world(
        self, save: str, *, name: str | None = None, seats: int | None = None
    ) -> World:
        """A new world with manual pacing, from a save on the server."""
        return self._open("world_restore", name, name=save, seats=seats)

    def replay(self, path: str) -> Replay:
        """A recording at its start, by its path in the server's data folder."""
        return Replay(self, path)

    def watch(self, world: str, *, from_tick: int | None = None) -> Watcher:
        """Follows a live world, by default from its next tick."""
        return Watcher(self, world, from_tick)

    def _open(self, method: str, world: str | None, /, **params: object) -> World:
        world = f"py-{uuid.uuid4().hex}" if world is None else world
        result = self.call(method, world=world, pacing="manual", **params)
        return World(self, world, int(result["tick"]))
