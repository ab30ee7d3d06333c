"""The command line at each limit, just past it and far past it."""

import json
import os
import re
import subprocess

import pytest
from cases import ARENA, FRAMES, SCENES, cap, sphere

PROGRAM = os.path.realpath(os.environ["BITSTEP"])


@pytest.fixture
def bitstep(tmp_path):
    """Runs the program in a folder of its own, after writing each keyword there as a JSON file."""

    def run(args, **files):
        for name, content in files.items():
            (tmp_path / name).write_text(json.dumps(content))
        return subprocess.run(
            [PROGRAM, *args.split()],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            preexec_fn=lambda: cap(0),
        )

    return run


def assert_refused(done, limit):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert re.search(limit, done.stderr)
    assert len(done.stderr) < 500


@pytest.mark.parametrize("limit", SCENES.values(), ids=SCENES.keys())
def test_a_scene(bitstep, limit):
    done = bitstep("run scene --ticks 2 --record replay", scene=limit.build(limit.at))
    assert done.returncode == 0, done.stderr
    assert bitstep("verify replay").returncode == 0
    for value in limit.past:
        assert_refused(bitstep("run scene --ticks 2", scene=limit.build(value)), limit.named)


@pytest.mark.parametrize("limit", FRAMES.values(), ids=FRAMES.keys())
def test_a_frame(bitstep, limit):
    def play(value):
        args = "run scene --inputs frames --ticks 2 --record replay"
        return bitstep(args, scene=ARENA, frames={"tick": 1, **limit.build(value)})

    assert play(limit.at).returncode == 0
    assert bitstep("verify replay").returncode == 0
    for value in limit.past:
        assert_refused(play(value), limit.named)


@pytest.mark.parametrize("rows", [1025, 65_536])
def test_short_rows_count_as_the_cells_that_they_are_padded_to(bitstep, rows):
    scene = {"map": ["#" * 65_536] + [""] * (rows - 1)}
    assert_refused(bitstep("run scene --ticks 1", scene=scene), str(2**26))


@pytest.mark.parametrize(
    ("template", "fit", "limit"),
    [({"colliders": [sphere()] * 2000}, 2000, "4000000"), ({"name": "a" * 2**20}, 255, str(2**28))],
    ids=["colliders", "names"],
)
def test_what_a_template_multiplies_is_counted_before_it_is_built(bitstep, template, fit, limit):
    for copies in (fit + 1, 50_000):
        scene = {"templates": {"a": template}, "actors": [{"kind": "a"}] * copies}
        assert_refused(bitstep("run scene --ticks 1", scene=scene), limit)


@pytest.mark.parametrize(
    "command",
    [{"op": "set", "id": 1, "name": "a"}, {"op": "spawn", "actor": {"kind": "a", "colliders": []}}],
    ids=["set", "spawn"],
)
def test_a_command_does_not_go_through_colliders_that_it_leaves_alone(bitstep, command):
    scene = {"templates": {"a": {"colliders": [sphere()] * 40_000}}, "actors": [{"kind": "a"}]}
    frame = {"tick": 1, "commands": [command] * 50_000}
    done = bitstep("run scene --inputs frames --ticks 1", scene=scene, frames=frame)
    assert done.returncode == 0, done.stderr


def test_nesting_far_past_the_limit_does_not_overflow_the_stack(bitstep, tmp_path):
    (tmp_path / "deep").write_text('{"a":' * 1_000_000)
    for args in ("run deep", "run scene --inputs deep"):
        assert_refused(bitstep(f"{args} --ticks 1", scene={}), "limit of 64")
    assert_refused(bitstep("import deep --solid a"), "limit of 64")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            {"colliders": [sphere(responses={"other": "overlap"})]},
            {"colliders": [sphere(channel="other")]},
        ),
        ({"collider2d": {"w": 1, "h": 1, "is_trigger": True}}, {"collider2d": {"w": 1, "h": 1}}),
    ],
    ids=["3D", "2D"],
)
def test_pairs(bitstep, one, other):
    def meet(ones, others):
        scene = {"max_pairs": 100, "templates": {"one": one, "other": other}}
        scene["actors"] = [{"kind": "one"}] * ones + [{"kind": "other"}] * others
        return bitstep("run scene --ticks 1", scene=scene)

    assert meet(10, 10).returncode == 0
    # The last has more pairs than would fit under the cap.
    for done in (meet(1, 101), meet(15_000, 15_000)):
        assert done.returncode == 4
        assert re.search(r"max_pairs.* 100$", json.loads(done.stdout)["fault"])


def test_the_size_of_a_drawing(bitstep):
    assert bitstep("render scene -o - --size 16384x16", scene={}).returncode == 0
    for size in ("16385x16", "16x15", f"{10**30}x16"):
        assert_refused(bitstep(f"render scene -o - --size {size}"), "16 to 16384")


@pytest.mark.parametrize(("width", "height"), [(65_537, 1), (65_536, 1025), (2**31 - 1, 2**31 - 1)])
def test_a_level_is_measured_before_it_is_drawn(bitstep, width, height):
    level = {"type": "map", "orientation": "orthogonal", "tilewidth": 1, "tileheight": 1}
    level |= {"width": width, "height": height, "tilesets": []}
    level["layers"] = [{"type": "objectgroup", "name": "a", "objects": []}]
    assert_refused(bitstep("import level --solid a", level=level), "65536")
