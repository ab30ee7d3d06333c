"""A blocking pair, and the assertions on its manifold."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bitstep.errors import ExpectationError
from bitstep.model import ColliderRef, Manifold, Vector
from bitstep.view import WorldView, explanation_text

# Not `None`: a bound that is `None` by mistake must not turn its check off.
_UNSET: Any = object()


@dataclass(frozen=True)
class Hit(Manifold):
    """A blocking pair. `a` is the actor that was named first, and `normal` points toward `b`."""

    a: ColliderRef
    b: ColliderRef
    tick: int
    _view: WorldView = field(repr=False, compare=False)

    def expect(
        self,
        *,
        normal: Sequence[float] = _UNSET,
        point: Sequence[float] = _UNSET,
        depth: float = _UNSET,
        max_depth: float = _UNSET,
        tolerance: float = 1e-3,
    ) -> Hit:
        """Asserts on the manifold. A vector may be off by a distance of `tolerance`."""
        __tracebackhide__ = True
        _check_bounds(normal=normal, point=point, depth=depth, max_depth=max_depth)
        if not 0 <= tolerance < math.inf:
            raise ValueError(f"tolerance must be finite and not negative, found {tolerance}")
        wrong = [
            f"the {name} is {got}, not {Vector.from_json(wanted)}"
            for name, got, wanted in (("normal", self.normal, normal), ("point", self.point, point))
            if wanted is not _UNSET and not math.dist(got, wanted) <= tolerance
        ]
        if depth is not _UNSET and not abs(self.depth - depth) <= tolerance:
            wrong.append(f"the depth is {self.depth}, not {depth}")
        if max_depth is not _UNSET and not self.depth <= max_depth:
            wrong.append(f"the depth is {self.depth}, more than {max_depth}")
        if wrong:
            a, b = self.a.actor, self.b.actor
            raise ExpectationError(
                f"in the hit of actor {a} and actor {b} at tick {self.tick}, {' and '.join(wrong)}"
                + explanation_text(self._view, [(a, b)], self.tick)
            )
        return self


def _check_bounds(**bounds: object) -> None:
    for name, bound in bounds.items():
        if bound is None:
            raise TypeError(f"{name} is None; give it a value or leave it out")
    if all(bound is _UNSET for bound in bounds.values()):
        raise TypeError(f"expect needs at least one of {', '.join(bounds)}")
