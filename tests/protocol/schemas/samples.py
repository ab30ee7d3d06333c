"""A scene and frames that use every key."""

from bitstep import Json

BODY: Json = {"vx": 1, "vy": 0, "gravity": 0.25, "max_fall": 4, "rx": 0.5, "ry": 0, "policy": 0}
BODY |= {"on_ground": False, "hit_wall": False, "hit_ceiling": False}
BODY |= {"kinematic": False, "drop": False, "squashed": False}
TRIGGER: Json = {"w": 8, "h": 8, "offx": 1, "offy": 1, "is_trigger": True, "one_way": False}
TRIGGER |= {"layer": 1, "mask": 1, "hit": 0, "entered": False, "exited": False}
FLOOR: Json = {
    "shape": {"type": "box", "half_extents": [9, 1, 9]},
    "offset": [0, -1, 0],
    "rotation": [0, 1, 0, 1],
    "enabled": True,
    "name": "top",
    "channel": "wall",
    "responses": {"*": "block"},
}
GATE: Json = {
    "shape": {"type": "capsule", "radius": 1, "half_height": 1},
    "responses": {"default": "overlap", "wall": "ignore"},
}

SCENE: Json = {
    "$schema": "scene.schema.json",
    "game": "sandbox",
    "game_version": 1,
    "rules": 2,
    "seed": "18446744073709551615",
    "tick_rate": 30,
    "max_pairs": 9,
    "vars": {},
    "templates": {"ball": {"colliders": [{"shape": {"type": "sphere", "radius": 0.5}}]}},
    "map": ["....", "#--#"],
    "solids": {"tile": 16, "wall": "#", "oneway": "-", "open_edges": ["bottom"]},
    "actors": [
        {"id": 1, "name": "floor", "rotation": [0, 0, 0, 1], "colliders": [FLOOR]},
        {"kind": "ball", "position": [0, 0.25, 0], "scale": [2, 2, 2], "vars": {"speed": 1e9}},
        {"colliders": [GATE], "destroyed": False},
        {"position2d": {"x": 2, "y": 2}, "body": BODY, "collider2d": {"w": 8, "h": 8}},
        {"collider2d": TRIGGER, "occupants": [4]},
    ],
}

FRAMES: list[Json] = [
    {
        "tick": 1,
        "joins": [{"seat": 0, "data": {"name": "Ada"}}],
        "inputs": [{"seat": 0, "buttons": 1, "axes": [1, 0], "actions": []}],
    },
    {
        "tick": 2,
        "commands": [
            {"op": "spawn", "actor": {"kind": "ball"}},
            {"op": "set", "id": 4, "body": None, "vars": {"speed": None}},
            {"op": "destroy", "id": 2},
            {"op": "set_vars", "vars": {}},
            {"op": "set_cell", "x": 9, "y": 0, "glyph": "é"},
            {"op": "pause"},
            {"op": "resume"},
        ],
        "leaves": [{"seat": 0, "reason": "left"}],
    },
]
