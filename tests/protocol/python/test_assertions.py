"""Every assertion, on a world that is stepped, one that is replayed and one that is watched."""

from collections.abc import Callable
from pathlib import Path

import pytest
from bitstep import BitstepError, Client, ExpectationError, Json, Timeline, load_scene

ROOT = Path(__file__).parents[3]
LANDING_TICK = 48

Play = Callable[[Json], Timeline]


@pytest.fixture
def scene() -> Json:
    return load_scene(ROOT / "protocol/python/examples/drop.json")


def test_assertions_move_from_event_to_event(play: Play, scene: Json) -> None:
    world = play(scene)
    assert world.expect_overlap("ball", "gate")["a"]["channel"] == "trigger"
    assert world.expect_overlap_end("gate", "ball")["reason"] == "separated"
    hit = world.expect_hit("floor", "ball")
    assert hit.tick == world.tick == LANDING_TICK
    hit.expect(normal=(0, 1, 0), point=(0, 0, 0), depth=0.0045, max_depth=0.005)
    assert world.actor("ball")["position"] == [0, 0.5, 0]
    world.expect_no_contact("ball", "gate", ticks=10)
    assert world.tick == LANDING_TICK + 10


def test_a_normal_points_away_from_the_actor_named_first(play: Play, scene: Json) -> None:
    hit = play(scene).expect_hit("ball", 1)
    assert (hit.a.channel, hit.b.channel, hit.normal) == ("ball", "wall", (0, -1, 0))


def test_a_missing_hit_is_explained_by_the_responses(play: Play, scene: Json) -> None:
    scene["actors"][0]["colliders"][0]["responses"] = {"bal": "block"}
    with pytest.raises(ExpectationError) as failure:
        play(scene).expect_hit("floor", "ball", within=50)
    heading, source, reason = str(failure.value).splitlines()
    assert heading == (
        "expected hit of 'floor' (actor 1) and 'ball' (actor 3) in ticks 1 to 50, but there is none"
    )
    assert source == "explain_pair after tick 50:"
    assert reason.startswith("  ignored: collider 0 of actor 1 answers ignore to 'ball'")
    assert "the shapes penetrate by 0.33" in reason


def test_a_missing_hit_is_explained_by_the_gap(play: Play, scene: Json) -> None:
    with pytest.raises(ExpectationError, match=r"apart: .* the shapes are 3\.49\d* apart"):
        play(scene).expect_hit("floor", "ball", within=1)


def test_a_missing_hit_is_explained_when_an_actor_has_gone(play: Play, scene: Json) -> None:
    scene["actors"][2]["vars"]["on_overlap"] = "destroy"
    with pytest.raises(ExpectationError, match="no actor 3"):
        play(scene).expect_hit("floor", "ball", within=60)


def test_a_wrong_manifold_is_named_and_explained(play: Play, scene: Json) -> None:
    world = play(scene)
    hit = world.expect_hit("floor", "ball")
    world.step(3)
    wrong: list[tuple[Json, str]] = [
        ({"normal": (1, 0, 0)}, "the normal is (0, 1, 0), not (1, 0, 0)"),
        ({"point": (0, 1, 0)}, "not (0, 1, 0)"),
        ({"depth": 1}, "not 1"),
        ({"depth": float("nan")}, "not nan"),
        ({"max_depth": 0.001}, "more than 0.001"),
    ]
    for expected, words in wrong:
        with pytest.raises(ExpectationError) as failure:
            hit.expect(**expected)
        assert words in str(failure.value)
        assert f"explain_pair after tick {LANDING_TICK}:" in str(failure.value)


def test_an_unwanted_contact_fails(play: Play, scene: Json) -> None:
    with pytest.raises(ExpectationError, match=r"(?s)got overlap_begin at tick 31.*pair: "):
        play(scene).expect_no_contact("ball", "gate", ticks=60)


def test_a_game_event_gives_its_data(play: Play) -> None:
    pong = play(load_scene(ROOT / "games/pong/scenes/demo.json"))
    assert pong.expect_event("goal")["score"] == 1


def test_a_missing_game_event_fails(play: Play, scene: Json) -> None:
    with pytest.raises(ExpectationError, match="the event 'goal' in ticks 1 to 60"):
        play(scene).expect_event("goal", within=60)


def test_a_shape_cast_gives_its_distance_or_its_penetration(play: Play, scene: Json) -> None:
    world = play(scene)
    cast: Json = {"shape": {"type": "sphere", "radius": 1}, "direction": (0, -1, 0)}
    cast |= {"max_distance": 20, "responses": {"*": "block"}, "channels": ["ball"]}
    [hit] = world.query("shape_cast_all", position=(0, 9, 0), **cast)
    assert hit.distance == pytest.approx(3.5, abs=2e-4)
    assert hit.penetration is None
    [inside] = world.query("shape_cast", position=(0, 5, 0), **cast)
    assert inside.penetration
    assert inside.penetration.depth == 0.5


def test_queries_see_the_current_tick(play: Play, scene: Json) -> None:
    world = play(scene)
    down: Json = {"origin": (0, 9, 0), "direction": (0, -1, 0), "max_distance": 20}
    assert world.query("ray", **down, responses={"ball": "block"})[0].distance == 4.5
    world.step(LANDING_TICK)
    assert world.query("ray", **down, responses={"ball": "block"})[0].distance == 8


def test_a_name_must_be_that_of_one_actor(play: Play) -> None:
    world = play({"actors": [{"name": "twin"}, {"name": "twin"}]})
    with pytest.raises(LookupError, match="2 actors have the name 'twin'"):
        world.id_of("twin")
    with pytest.raises(LookupError, match="0 actors have the name 'ball'"):
        world.expect_hit("ball", 1, within=5)


def test_a_replay_that_ends_too_soon_proves_nothing(bitstep_client: Client, scene: Json) -> None:
    world = bitstep_client.create_world(scene)
    world.step(5)
    replay = world.close()
    with pytest.raises(ExpectationError, match="the world ends at tick 5"):
        replay.expect_no_contact("ball", "floor", ticks=6)
    replay.tick = 0
    with pytest.raises(ExpectationError, match="before the world ends at tick 5"):
        replay.expect_hit("ball", "floor")
    with pytest.raises(BitstepError, match="ends at tick 5"):
        replay.step()
