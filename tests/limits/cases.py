"""The documented limits that are cheap to reach, and the caps that they are tried under."""

import resource
from collections.abc import Callable
from typing import Any, NamedTuple

STEP = 2**-16


def cap(pid: int) -> None:
    """Kills a process that does the work which it should refuse."""
    for kind, most in [
        (resource.RLIMIT_AS, 2 << 30),
        (resource.RLIMIT_CPU, 60),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.prlimit(pid, kind, (most, most))


class Limit(NamedTuple):
    build: Callable[[Any], Any]
    at: float
    #: Just past it, and far past it.
    past: tuple[float, float]
    #: How a refusal spells it, if not as Python does.
    spelled: str = ""

    @property
    def named(self) -> str:
        return rf"(?<![\d.]){self.spelled or self.at}(?![\d.])"


def count(build, most, far=100_000):
    return Limit(build, most, (most + 1, far))


def whole(build, most):
    return count(build, most, most * 10**12)


def length(build, most):
    return Limit(build, most, (most + (STEP if most > 0 else -STEP), most * 1e30))


def scalable(build):
    """Beyond 2^30 it would meet the limit before scaling instead."""
    return Limit(build, 16_384, (16_384 + STEP, 2**30))


def actor(**fields):
    return {"actors": [fields]}


def sphere(radius=1, **fields):
    return {"shape": {"type": "sphere", "radius": radius}, **fields}


def shaped(**shape):
    return actor(colliders=[{"shape": shape}])


def speed(field):
    return Limit(lambda n: actor(body={field: n}), 32768 - STEP, (32768, 1e30), "32767.99998")


def seat(**fields):
    return {"inputs": [{"seat": 0, **fields}]}


SCENES = {
    "position": length(lambda n: actor(position=[0, n, 0]), 1_000_000),
    "negative position": length(lambda n: actor(position=[n, 0, 0]), -1_000_000),
    "radius": scalable(lambda n: shaped(type="sphere", radius=n)),
    "half extent": scalable(lambda n: shaped(type="box", half_extents=[1, 1, n])),
    "half height": scalable(lambda n: shaped(type="capsule", radius=1, half_height=n)),
    "scaled radius": scalable(lambda n: actor(scale=[1, n, 1], colliders=[sphere()])),
    "least radius": Limit(
        lambda n: shaped(type="sphere", radius=n), 1 / 64, (1 / 64 - STEP, STEP), "(1/64|0.01563)"
    ),
    "offset": scalable(lambda n: actor(colliders=[sphere(offset=[n, 0, 0])])),
    "scale": length(lambda n: actor(scale=[n, 1, 1]), 2**30),
    "position2d": whole(lambda n: actor(position2d={"x": n}), 2**30),
    "2D size": whole(lambda n: actor(collider2d={"w": n, "h": 1}), 2**30),
    "2D offset": whole(lambda n: actor(collider2d={"w": 1, "h": 1, "offy": n}), 2**30),
    **{field: speed(field) for field in ("vx", "vy", "gravity", "max_fall")},
    "tile": whole(lambda n: {"solids": {"tile": n, "wall": "#"}}, 16_384),
    "id": whole(lambda n: actor(id=n), 2**32 - 1),
    "seed": whole(lambda n: {"seed": n}, 2**64 - 1),
    "tick rate": whole(lambda n: {"tick_rate": n}, 1000),
    "channels": count(
        lambda n: actor(colliders=[sphere(channel=f"c{i}") for i in range(n)]), 256, 10_000
    ),
    "map width": count(lambda n: {"map": ["#" * n]}, 65_536, 1_000_000),
    "map height": count(lambda n: {"map": ["#"] * n}, 65_536, 200_000),
}

FRAMES = {
    "seat": whole(lambda n: {"joins": [{"seat": n}]}, 255),
    "buttons": whole(lambda n: seat(buttons=n), 2**32 - 1),
    "axes": count(lambda n: seat(axes=[1] * n), 8),
    "axis": length(lambda n: seat(axes=[n]), 1_000_000),
    "actions": count(lambda n: seat(actions=[{"name": "menu"}] * n), 64, 10_000),
    "commanded position": length(
        lambda n: {"commands": [{"op": "spawn", "actor": {"position": [n, 0, 0]}}]}, 1_000_000
    ),
}

# The only stock game that has an action.
ARENA = {"game": "arena", "vars": {"spawn_points": [[0, 0, 0]]}}
