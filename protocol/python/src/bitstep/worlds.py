"""The three timelines: a world that this client steps, a recorded one and a running one."""

from __future__ import annotations

import base64
import os
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from bitstep.connection import BitstepError, Connection, Notification, RpcError
from bitstep.model import Json, Report
from bitstep.timeline import ActorRef, Timeline


class World(Timeline):
    """A world with manual pacing, which moves only when it is stepped."""

    def __init__(self, connection: Connection, name: str, tick: int) -> None:
        super().__init__(connection, {"world": name}, tick)
        self.name = name

    def step(self, ticks: int = 1) -> None:
        self._step(ticks, None)

    def step_until(self, *, within: int, **event_filter: object) -> list[Json]:
        """Steps to the first tick with matching events and returns them, or none after `within`.

        The filter's keys are `type`, `channel`, `actor`, `name` and `pair`.
        """
        return self._advance_until(event_filter, within)

    def command(self, *commands: Json) -> None:
        """Queues commands for the next tick."""
        self._call("world_command", commands=commands)

    def set(self, actor: ActorRef, /, **fields: object) -> None:
        """Queues a change of an actor's fields, such as `position`, for the next tick."""
        self.command({"op": "set", "id": self.id_of(actor), **fields})

    def join(self, seat: int | None = None, data: Json | None = None) -> int:
        """Takes a seat, of which a client has one in a world, and returns its number."""
        return int(self._call("join", seat=seat, data=data)["seat"])

    def input(
        self, *, buttons: int = 0, axes: Sequence[float] = (), actions: Sequence[Json] = ()
    ) -> None:
        """Gives the joined seat's input from the next tick on."""
        self._call("input", buttons=buttons, axes=list(axes), actions=list(actions))

    def save(self, name: str) -> None:
        """Saves the world on the server, for `Client.restore_world`."""
        self._call("world_save", name=name)

    def close(self) -> Replay:
        """Ends the world, and returns its recording at its start."""
        return Replay(self._connection, self._call("world_close")["path"])

    def _call(self, method: str, **params: object) -> Json:
        return self._connection.call(method, world=self.name, **params)

    def _step(self, ticks: int, until: Json | None) -> Json:
        try:
            result = self._call("world_step", ticks=ticks, until=until)
        except RpcError as refusal:
            if refusal.reason in ("world_faulted", "world_stopped"):
                self.tick = int(self._call("world_info")["tick"])
            raise
        self.tick = int(result["tick"])
        return result

    def _advance_until(self, wanted: Json, ticks: int) -> list[Json]:
        events: list[Json] = self._step(ticks, wanted).get("events", [])
        return events


class _Follower(Timeline):
    """Moves through ticks that are not this client's to step."""

    @abstractmethod
    def _next_report(self) -> Report | None:
        """The report of the tick after this one, or `None` if the world has ended."""

    def __iter__(self) -> Iterator[Report]:
        """Moves on tick by tick, until the world ends."""
        while (report := self._next_report()) is not None:
            self.tick = report.tick
            yield report

    def step(self, ticks: int = 1) -> None:
        if sum(1 for _ in islice(self, ticks)) < ticks:
            raise BitstepError(f"the world ends at tick {self.tick}")

    def _advance_until(self, wanted: Json, ticks: int) -> list[Json]:
        for report in islice(self, ticks):
            if events := [event for event in report.events if _matches(event, wanted)]:
                return events
        return []


def _matches(event: Json, wanted: Json) -> bool:
    """The part of the server's event filter that the assertions use."""
    if event["type"] not in wanted["type"]:
        return False
    if "pair" in wanted:
        return {event["a"]["actor"], event["b"]["actor"]} == set(wanted["pair"])
    return bool(event["name"] == wanted["name"])


class Replay(_Follower):
    """A recording on the server. Setting `tick`, from `first_tick` to `last_tick`, seeks."""

    def __init__(self, connection: Connection, path: str) -> None:
        info = connection.call("world_info", path=path)
        super().__init__(connection, {"path": path}, int(info["first_tick"]))
        self.path = path
        self.first_tick = self.tick
        self.last_tick = int(info["tick"])

    def download(self, file: str | os.PathLike[str]) -> None:
        """Copies the recording to a local file."""
        content = bytearray()
        while True:
            chunk = self._connection.call("file_read", path=self.path, offset=len(content))
            content += base64.b64decode(chunk["data"])
            if chunk["eof"]:
                break
        Path(file).write_bytes(content)

    def _next_report(self) -> Report | None:
        if self.tick >= self.last_tick:
            return None
        return Report.from_json(self.read("world_report", tick=self.tick + 1))


class Watcher(_Follower):
    """A subscription to a live world that a clock, its players or another client steps."""

    def __init__(self, connection: Connection, name: str, from_tick: int | None) -> None:
        self.name = name
        self._ended = False
        first = int(connection.call("subscribe", world=name, from_tick=from_tick)["from_tick"])
        super().__init__(connection, {"world": name}, first - 1)
        self._discard_reports()

    def stop(self) -> None:
        """Ends the subscription."""
        self._connection.call("unsubscribe", world=self.name)
        self._discard_reports()
        self._ended = True

    def _is_own(self, notification: Notification) -> bool:
        return notification.method == "report" and notification.params["world"] == self.name

    def _discard_reports(self) -> None:
        """Drops what an earlier subscription to this world left unread."""
        waiting = self._connection.notifications
        others = [notification for notification in waiting if not self._is_own(notification)]
        waiting.clear()
        waiting.extend(others)

    def _next_report(self) -> Report | None:
        if self._ended:
            return None
        report = Report.from_json(self._connection.take(self._is_own).params)
        self._ended = report.closed
        if report.fault:
            raise BitstepError(f"the world faulted after tick {report.tick}: {report.fault}")
        return None if report.closed else report
