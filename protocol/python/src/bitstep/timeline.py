"""The assertions, which work alike on a world that is stepped, watched or replayed."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bitstep.connection import Connection, RpcError
from bitstep.model import ColliderRef, Explanation, Json, Manifold, QueryHit, Report, Vector

#: An actor's id, or its name.
ActorRef = int | str

_WITHIN = 600
_EXPLANATIONS_MAX = 20


class ExpectationError(AssertionError):
    """A world did not do what a validator expected."""


@dataclass(frozen=True)
class Hit(Manifold):
    """A blocking pair. `a` is the actor that was named first, and `normal` points toward `b`."""

    a: ColliderRef
    b: ColliderRef
    tick: int
    _timeline: Timeline = field(repr=False, compare=False)

    def expect(
        self,
        *,
        normal: Sequence[float] | None = None,
        point: Sequence[float] | None = None,
        depth: float | None = None,
        max_depth: float | None = None,
        tolerance: float = 1e-3,
    ) -> Hit:
        """Asserts on the manifold. A vector may be off by a distance of `tolerance`."""
        __tracebackhide__ = True
        wrong = [
            f"the {name} is {got}, not {Vector.from_json(wanted)}"
            for name, got, wanted in (("normal", self.normal, normal), ("point", self.point, point))
            if wanted is not None and not math.dist(got, wanted) <= tolerance
        ]
        if depth is not None and not abs(self.depth - depth) <= tolerance:
            wrong.append(f"the depth is {self.depth}, not {depth}")
        if max_depth is not None and not self.depth <= max_depth:
            wrong.append(f"the depth is {self.depth}, more than {max_depth}")
        if wrong:
            a, b = self.a.actor, self.b.actor
            raise ExpectationError(
                f"in the hit of actor {a} and actor {b} at tick {self.tick}, {' and '.join(wrong)}"
                + self._timeline._explanation_text(a, b, self.tick)
            )
        return self


class Timeline(ABC):
    """A world at some `tick`. The `expect_` methods move it on, and the others read it there."""

    def __init__(self, connection: Connection, source: Json, tick: int) -> None:
        self._connection = connection
        self._source = source
        self.tick = tick

    @abstractmethod
    def step(self, ticks: int = 1) -> None:
        """Moves on by that many ticks."""

    @abstractmethod
    def _advance_until(self, wanted: Json, ticks: int) -> list[Json]:
        """Stops at the first tick with events that match the filter, and returns those."""

    def read(self, method: str, /, **params: Any) -> Json:
        """Calls any method that reads a world, such as `world_state`, by default at this tick."""
        return self._connection.call(method, **{**self._source, "tick": self.tick, **params})

    def state(self) -> Json:
        return self.read("world_state")

    def report(self) -> Report:
        """This tick's report, with its frame."""
        return Report.from_json(self.read("world_report"))

    def actor(self, actor: ActorRef) -> Json:
        """An actor's state. A name must be that of exactly one actor."""
        key = "name" if isinstance(actor, str) else "id"
        actors: list[Json] = self.state()["actors"]
        found = [state for state in actors if state.get(key) == actor]
        if len(found) != 1:
            raise LookupError(f"{len(found)} actors have the {key} {actor!r} at tick {self.tick}")
        return found[0]

    def id_of(self, actor: ActorRef) -> int:
        return int(self.actor(actor)["id"]) if isinstance(actor, str) else actor

    def query(self, kind: str, /, **params: Any) -> list[QueryHit]:
        """Runs the query `ray`, `ray_all`, `sphere_cast`, `shape` or `pick`."""
        return [QueryHit.from_json(hit) for hit in self.read(f"query_{kind}", **params)["hits"]]

    def explain_pair(self, a: ActorRef, b: ActorRef, tick: int | None = None) -> list[Explanation]:
        """For each collider of `a` with each of `b`, whether they pair and why."""
        at = self.tick if tick is None else tick
        answer = self.read("explain_pair", a=self.id_of(a), b=self.id_of(b), tick=at)
        return [Explanation.from_json(pair) for pair in answer["pairs"]]

    def _explanation_text(self, a: int, b: int, tick: int) -> str:
        """The lines about a pair that end a failure's message."""
        try:
            pairs = self.explain_pair(a, b, tick)
            nearest_first = sorted(pairs, key=lambda pair: (pair.manifold is None, pair.gap))
            lines = [str(pair) for pair in nearest_first] or ["one of the two has no collider"]
        except RpcError as refusal:
            lines = [str(refusal)]
        if len(lines) > _EXPLANATIONS_MAX:
            lines[_EXPLANATIONS_MAX:] = [f"and {len(lines) - _EXPLANATIONS_MAX} more"]
        return f"\nexplain_pair after tick {tick}:" + "".join(f"\n  {line}" for line in lines)

    def expect_hit(self, a: ActorRef, b: ActorRef, *, within: int = _WITHIN) -> Hit:
        """Moves on to the next tick in which the two block each other."""
        __tracebackhide__ = True
        first = self.id_of(a)
        event = self._expect_pair("hit", a, b, within)
        manifold = Manifold.from_json(event)
        sides = ColliderRef.from_json(event["a"]), ColliderRef.from_json(event["b"])
        in_order = sides[0].actor == first
        own, other = sides if in_order else sides[::-1]
        normal = manifold.normal if in_order else -manifold.normal
        return Hit(normal, manifold.depth, manifold.point, own, other, self.tick, self)

    def expect_overlap(self, a: ActorRef, b: ActorRef, *, within: int = _WITHIN) -> Json:
        """Moves on to the next `overlap_begin` of the two, and returns that event."""
        __tracebackhide__ = True
        return self._expect_pair("overlap_begin", a, b, within)

    def expect_overlap_end(self, a: ActorRef, b: ActorRef, *, within: int = _WITHIN) -> Json:
        """Moves on to the next `overlap_end` of the two, and returns that event."""
        __tracebackhide__ = True
        return self._expect_pair("overlap_end", a, b, within)

    def expect_no_contact(self, a: ActorRef, b: ActorRef, *, ticks: int) -> None:
        """Moves on by `ticks`, in which the two must neither hit nor begin to overlap."""
        __tracebackhide__ = True
        ids, start = [self.id_of(a), self.id_of(b)], self.tick
        events = self._advance_until({"type": ["hit", "overlap_begin"], "pair": ids}, ticks)
        if events or self.tick < start + ticks:
            instead = f"got {events[0]['type']}" if events else "the world ends"
            raise ExpectationError(
                f"expected no contact of {_label(a, ids[0])} and {_label(b, ids[1])} in ticks "
                f"{start + 1} to {start + ticks}, but {instead} at tick {self.tick}"
                + self._explanation_text(ids[0], ids[1], self.tick)
            )

    def expect_event(self, name: str, *, within: int = _WITHIN) -> Json:
        """Moves on to the next game event of that name, and returns its data."""
        __tracebackhide__ = True
        start = self.tick
        events = self._advance_until({"type": ["game"], "name": name}, within)
        if not events:
            raise ExpectationError(f"expected the event {name!r} {self._in_vain(start, within)}")
        data: Json = events[0]["data"]
        return data

    def _expect_pair(self, kind: str, a: ActorRef, b: ActorRef, within: int) -> Json:
        __tracebackhide__ = True
        ids, start = [self.id_of(a), self.id_of(b)], self.tick
        events = self._advance_until({"type": [kind], "pair": ids}, within)
        if not events:
            raise ExpectationError(
                f"expected {kind} of {_label(a, ids[0])} and {_label(b, ids[1])} "
                + self._in_vain(start, within)
                + self._explanation_text(ids[0], ids[1], self.tick)
            )
        return events[0]

    def _in_vain(self, start: int, within: int) -> str:
        ended = f" before the world ends at tick {self.tick}" if self.tick < start + within else ""
        return f"in ticks {start + 1} to {start + within}, but there is none{ended}"


def _label(actor: ActorRef, actor_id: int) -> str:
    return f"{actor!r} (actor {actor_id})" if isinstance(actor, str) else f"actor {actor_id}"
