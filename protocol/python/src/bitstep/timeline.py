"""The assertions, which work alike on a world that is stepped, watched or replayed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

from bitstep.contacts import PairScan, Selection
from bitstep.cursor import Cursor, check_ticks
from bitstep.errors import ExpectationError
from bitstep.hit import Hit
from bitstep.model import ColliderRef, Json, Manifold
from bitstep.view import ActorRef, explanation_text

_WITHIN = 600
_END_REASONS = ("separated", "destroyed", "closed")

#: What could satisfy an expectation in this tick, each with a key that identifies it there.
_Candidates = Iterator[tuple[Hashable, Json]]


class Timeline(Cursor):
    """A world at some `tick`. The `expect_` methods move it on, and the others read it there.

    An expectation first looks at what the one before it left of this tick, and then at the next
    `within` ticks. Each event satisfies one expectation.
    """

    def expect_hit(self, a: ActorRef, b: ActorRef, *, within: int = _WITHIN) -> Hit:
        """Moves on to the next tick in which the two block each other in 3D."""
        __tracebackhide__ = True
        scan = self._scan(a, b)
        event = self._expect_pair(scan, "hit", within, lambda: self._events_of(scan, "hit"))
        manifold = Manifold.from_json(event)
        sides = ColliderRef.from_json(event["a"]), ColliderRef.from_json(event["b"])
        in_order = scan.is_in_order(event)
        own, other = sides if in_order else sides[::-1]
        normal = manifold.normal if in_order else -manifold.normal
        return Hit(normal, manifold.depth, manifold.point, own, other, self.tick, self)

    def expect_overlap(self, a: ActorRef, b: ActorRef, *, within: int = _WITHIN) -> Json:
        """Moves on to where the two begin to overlap, in 2D or 3D, and returns that event."""
        __tracebackhide__ = True
        scan = self._scan(a, b)

        def begins() -> _Candidates:
            yield from self._events_of(scan, "overlap_begin")
            if self._events is not None:
                yield from _keyed(scan.begins_2d(self.tick))

        return self._expect_pair(scan, "overlap_begin", within, begins)

    def expect_overlap_end(
        self, a: ActorRef, b: ActorRef, *, within: int = _WITHIN, reason: str = "any"
    ) -> Json:
        """Moves on to the end of an overlap of the two, in 2D or 3D, and returns that event."""
        __tracebackhide__ = True
        if reason not in ("any", *_END_REASONS):
            raise ValueError(f"unknown reason {reason!r}; expected {', '.join(_END_REASONS)}")
        scan = self._scan(a, b)

        def ends() -> _Candidates:
            yield from self._events_of(scan, "overlap_end")
            if self._events is not None:
                yield from _keyed(scan.ends_2d(self.tick))
            if (closing := self._closing_events()) is not None:
                yield from _in_closing(scan.events_3d(closing, "overlap_end"))
                yield from _keyed(scan.closing_ends_2d(self.tick))

        def wanted_ends() -> _Candidates:
            return ((key, end) for key, end in ends() if reason in ("any", end["reason"]))

        what = "overlap_end" if reason == "any" else f"overlap_end ({reason})"
        return self._expect_pair(scan, what, within, wanted_ends)

    def expect_no_contact(self, a: ActorRef, b: ActorRef, *, ticks: int) -> None:
        """Asserts that the two are not in contact now, nor at any time in the next `ticks`."""
        __tracebackhide__ = True
        check_ticks("ticks", ticks, 1)
        scan = self._scan(a, b)
        start, last = self.tick, self.tick + ticks
        self._events = None
        contact = self._contact_of(scan)
        while not contact and self.tick < last and self._move_along(scan, last):
            self._raise_failures()
            contact = self._contact_of(scan)
            self._events = None
        wanted = f"expected no contact of {scan} in ticks {start + 1} to {last}"
        if contact:
            instead, pair = contact
            why = explanation_text(self, [pair], self.tick)
            raise ExpectationError(f"{wanted}, but {instead} at tick {self.tick}{why}")
        scan.check_seen(f"in ticks {start} to {self.tick}")
        if self.tick < last:
            raise ExpectationError(f"{wanted}, but the world ends at tick {self.tick}")

    def expect_event(self, name: str, *, within: int = _WITHIN) -> Json:
        """Moves on to the next game event of that name, and returns its data."""
        __tracebackhide__ = True
        if not isinstance(name, str):
            raise TypeError(f"{name!r} is not an event's name")

        def named(events: list[Json] | None) -> Iterator[tuple[int, Json]]:
            for index, event in enumerate(events or []):
                if event["type"] == "game" and event["name"] == name:
                    yield index, event

        def candidates() -> _Candidates:
            yield from named(self._events)
            yield from _in_closing(named(self._closing_events()))

        self._synchronize()
        start, until = self.tick, {"until": {"type": "game", "name": name}}
        event = self._wait(within, candidates, lambda last: self._move(until, last - self.tick))
        if event is None:
            raise ExpectationError(f"expected the event {name!r} {self._not_found(start, within)}")
        data: Json = event["data"]
        return data

    def expect_command_failed(self, containing: str = "", *, within: int = _WITHIN) -> str:
        """Moves on to the next failed command whose message has that text, and returns it."""
        __tracebackhide__ = True
        check_ticks("within", within, 0)
        self._synchronize()
        start, last = self.tick, self.tick + within
        while not (found := [message for message in self._failures if containing in message]):
            until = {"until": {"type": "command_failed"}}
            if self.tick >= last or not self._move(until, last - self.tick):
                self._raise_failures()
                self._events = None
                what = f"a failed command with {containing!r}" if containing else "a failed command"
                raise ExpectationError(f"expected {what} {self._not_found(start, within)}")
        return self._take_failure(found[0])

    def expect_on_ground(
        self, actor: ActorRef, value: bool = True, *, within: int = _WITHIN
    ) -> Json:
        """Moves on to the next tick in which the 2D body's `on_ground` has that value."""
        __tracebackhide__ = True
        return self._expect_flag("on_ground", actor, value, within)

    def expect_hit_wall(
        self, actor: ActorRef, value: bool = True, *, within: int = _WITHIN
    ) -> Json:
        """Moves on to the next tick in which the 2D body's `hit_wall` has that value."""
        __tracebackhide__ = True
        return self._expect_flag("hit_wall", actor, value, within)

    def expect_hit_ceiling(
        self, actor: ActorRef, value: bool = True, *, within: int = _WITHIN
    ) -> Json:
        """Moves on to the next tick in which the 2D body's `hit_ceiling` has that value."""
        __tracebackhide__ = True
        return self._expect_flag("hit_ceiling", actor, value, within)

    def expect_squashed(
        self, actor: ActorRef, value: bool = True, *, within: int = _WITHIN
    ) -> Json:
        """Moves on to the next tick in which the 2D body's `squashed` has that value."""
        __tracebackhide__ = True
        return self._expect_flag("squashed", actor, value, within)

    def _expect_flag(self, flag: str, actor: ActorRef, value: bool, within: int) -> Json:
        __tracebackhide__ = True
        if not isinstance(value, bool):
            raise TypeError(f"the value of {flag} must be True or False, found {value!r}")
        selection = Selection(self, actor)
        self._synchronize()
        start = self.tick

        def bodies() -> list[Json]:
            selection.look(with_removed=False)
            found = self.read("query_actors", **selection.selector, components=True)
            return [state for state in found["components"] if "body" in state]

        def candidates() -> _Candidates:
            for state in bodies():
                if state["body"][flag] != value:
                    continue
                if within == 0:
                    # A question about the present takes nothing, so its key is a new one.
                    yield object(), state
                elif self._events is not None:
                    yield (flag, state["id"]), state

        # Any filter makes a step give all of its tick's events, for the next expectation.
        state = self._wait(within, candidates, lambda _: self._move({"until": {}}, 1))
        if state is not None:
            return state
        selection.check_seen(f"in ticks {start} to {self.tick}")
        lines = [f"actor {it['id']} is at {it['position2d']} with {it['body']}" for it in bodies()]
        raise ExpectationError(
            f"expected a tick with {flag} = {value} for {selection} "
            f"{self._not_found(start, within)}\n  {lines[0] if lines else 'there is no 2D body'}"
        )

    def _wait(
        self, within: int, candidates: Callable[[], _Candidates], move: Callable[[int], bool]
    ) -> Json | None:
        """Takes the first candidate. `move` goes on, at most to the tick that it is given."""
        __tracebackhide__ = True
        check_ticks("within", within, 0)
        last = self.tick + within
        found = self._take(candidates())
        has_moved = True
        while found is None and has_moved and self.tick < last:
            has_moved = move(last)
            self._raise_failures()
            # Also when there was no next tick: a watcher has then read the closing report.
            found = self._take(candidates())
        if found is None:
            self._events = None
        return found

    def _scan(self, a: ActorRef, b: ActorRef) -> PairScan:
        self._synchronize()
        scan = PairScan(self, a, b, self.tick)
        scan.look(self.tick)
        return scan

    def _move_along(self, scan: PairScan, last: int) -> bool:
        __tracebackhide__ = True
        ticks = last - self.tick if scan.can_skip(self.tick) else 1
        has_moved = self._move({"until_contact": scan.selectors}, ticks)
        scan.look(self.tick)
        return has_moved

    def _events_of(self, scan: PairScan, kind: str) -> _Candidates:
        return scan.events_3d(self._events or [], kind)

    def _expect_pair(
        self, scan: PairScan, what: str, within: int, candidates: Callable[[], _Candidates]
    ) -> Json:
        __tracebackhide__ = True
        start = self.tick
        event = self._wait(within, candidates, lambda last: self._move_along(scan, last))
        if event is not None:
            return event
        scan.check_seen(f"in ticks {start} to {self.tick}")
        raise ExpectationError(
            f"expected {what} of {scan} {self._not_found(start, within)}"
            + scan.explanation(self.tick)
        )

    def _contact_of(self, scan: PairScan) -> tuple[str, tuple[int, int]] | None:
        """What contact this tick has, in words, and between which actors."""
        for _, event in scan.events_3d(self._events or [], "hit", "overlap_begin"):
            return f"got {event['type']}", (event["a"]["actor"], event["b"]["actor"])
        contacts = self.read("query_contacts", **scan.selectors)
        for found in contacts["pairs"]:
            return "they are in contact", (found["a"]["actor"], found["b"]["actor"])
        for found in contacts["entered"] if self._events is not None else []:
            return "one crossed the other's trigger", (found["a"], found["b"])
        return None

    def _not_found(self, start: int, within: int) -> str:
        ended = f" before the world ends at tick {self.tick}" if self.tick < start + within else ""
        ticks = f"ticks {start + 1} to {start + within}" if within else f"tick {start}"
        return f"in {ticks}, but there is none{ended}"


def _keyed(events_2d: Iterator[Json]) -> _Candidates:
    return ((str(event), event) for event in events_2d)


def _in_closing(events: Iterator[tuple[int, Json]]) -> _Candidates:
    return ((("closing", index), event) for index, event in events)
