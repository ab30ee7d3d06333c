"""What each assertion can express, and that it fails when it should.

tests/protocol/typescript/expectations.test.js has the same cases.
"""

import math

import pytest
from bitstep import BitstepError, CommandFailedError, ExpectationError, RpcError

BAD_COMMAND = {"op": "destroy", "id": 99}
FAR = [50, 0, 0]


def ball(name, channel="default", responses=None, **fields):
    shape = {"type": "sphere", "radius": 1}
    collider = {"shape": shape, "channel": channel, "responses": responses or {}}
    return {"name": name, "colliders": [collider], **fields}


def tile(name, x, y, body=None, **collider):
    collider = {"w": 8, "h": 8, **collider}
    actor = {"name": name, "position2d": {"x": x, "y": y}, "collider2d": collider}
    return actor if body is None else {**actor, "body": body}


def scene(*actors, **fields):
    return {"actors": list(actors), **fields}


def spawn(actor):
    return {"op": "spawn", "actor": actor}


ZONE = ball("zone", "zone", {"*": "overlap"})
WALL = ball("wall", "wall", {"*": "block"})
GATE = tile("gate", 20, 0, is_trigger=True)

CONTACTS = {
    "3D overlap": (scene(ZONE, ball("hero")), 0),
    "3D hit": (scene(WALL, ball("hero", position=[5.5, 0, 0], vars={"velocity": [-1, 0, 0]})), 4),
    "in a trigger": (scene(GATE, tile("hero", 20, 0)), 0),
    "in a solid": (scene(tile("block", 4, 0), tile("hero", 0, 0, {})), 0),
    "entering a trigger": (scene(GATE, tile("hero", 0, 0, {"vx": 4})), 4),
    "stopped by a solid": (scene(tile("block", 20, 0), tile("hero", 0, 0, {"vx": 5})), 3),
    "landing on a solid": (scene(tile("block", 0, 20), tile("hero", 0, 0, {"vy": 5})), 3),
    # The trigger's own outputs name only the lower id.
    "second through a trigger in one tick": (
        scene(
            tile("gate", 20, 0, is_trigger=True, h=99),
            tile("first", 0, 50, {"vx": 40}),
            tile("hero", 0, 0, {"vx": 40}),
        ),
        1,
    ),
}


@pytest.mark.parametrize("case", CONTACTS)
def test_no_contact_fails_on_every_kind_of_contact(play, case):
    content, tick = CONTACTS[case]
    world = play(content)
    with pytest.raises(ExpectationError, match=f"expected no contact .* at tick {tick}\n"):
        world.expect_no_contact(1, "hero", ticks=20)


@pytest.mark.parametrize(
    "content",
    [
        scene(ball("other"), ball("hero")),
        scene(GATE, tile("hero", 12, 0, {})),
        scene(tile("gate", 0, 0, is_trigger=True, mask=2), tile("hero", 0, 0, layer=1)),
        scene(tile("block", 8, 0, h=999), tile("hero", 0, 0, {"vy": 1})),
    ],
)
def test_no_contact_passes_on_what_ignores_or_only_borders(play, content):
    world = play(content)
    world.expect_no_contact(1, "hero", ticks=20)
    assert world.tick == 20


@pytest.mark.parametrize("op", ["resume", "pause"])
def test_no_contact_fails_on_an_open_overlap(play, op):
    world = play(scene(ZONE, ball("hero")), {"op": op})
    world.step(3)
    with pytest.raises(ExpectationError, match="in contact at tick 3"):
        world.expect_no_contact("zone", "hero", ticks=5)


@pytest.mark.parametrize("other", [99, "nobody", {"kind": "bal"}, {"channel": "zome"}, 1, "zone"])
def test_an_expectation_needs_two_actors_that_exist(play, other):
    world = play(scene(ZONE, {}), {"op": "destroy", "id": 2})
    with pytest.raises(LookupError):
        world.expect_no_contact("zone", other, ticks=3)
    for expect in (world.expect_hit, world.expect_overlap, world.expect_overlap_end):
        with pytest.raises(LookupError):
            expect(other, "zone", within=3)


def test_no_contact_refuses_an_actor_that_has_just_gone(play):
    world = play(scene(ZONE, ball("hero", position=FAR)), {"op": "destroy", "id": 2})
    world.step()
    with pytest.raises(LookupError):
        world.expect_no_contact("zone", "hero", ticks=3)


def test_arguments_that_would_check_nothing_are_refused(bitstep_client):
    world = bitstep_client.create_world(scene(WALL, ball("hero")))
    for ticks in (0, -1, None, math.nan, 0.5, True):
        with pytest.raises((TypeError, ValueError), match="ticks"):
            world.expect_no_contact("wall", "hero", ticks=ticks)
    for within in (-1, None, math.inf):
        with pytest.raises((TypeError, ValueError), match="within"):
            world.expect_hit("wall", "hero", within=within)
    for actor in (None, True, "", {}, {"kind": None}, {"knid": "ball"}):
        with pytest.raises(TypeError):
            world.expect_hit("wall", actor)
    with pytest.raises(TypeError):
        world.expect_event(None)
    with pytest.raises(TypeError):
        world.expect_on_ground("hero", None)
    with pytest.raises(ValueError, match="separated"):
        world.expect_overlap_end("wall", "hero", reason="seperated")
    assert world.tick == 0

    hit = world.expect_hit("wall", "hero")
    for bounds in ({}, {"max_depth": None}, {"depth": 9, "tolerance": math.inf}, {"normal": [0]}):
        with pytest.raises((TypeError, ValueError)):
            hit.expect(**bounds)
    with pytest.raises(ExpectationError):
        hit.expect(max_depth=math.nan)


@pytest.mark.parametrize(
    "content",
    [
        scene(ZONE, ball("first"), ball("second")),
        scene(tile("zone", 0, 0, is_trigger=True), tile("first", 0, 0), tile("second", 0, 0)),
        scene(tile("zone", 0, 0), tile("first", 4, 0), tile("second", -4, 0)),
    ],
)
def test_each_event_of_a_tick_satisfies_one_expectation(play, content):
    world = play(content)
    world.expect_overlap("zone", "second")
    world.expect_overlap("first", "zone", within=0)
    assert world.tick == 1
    with pytest.raises(ExpectationError):
        world.expect_overlap("zone", "first", within=5)


def test_a_step_leaves_no_event_to_expect(play):
    world = play(scene(ZONE, ball("hero")))
    world.step()
    with pytest.raises(ExpectationError):
        world.expect_overlap("zone", "hero", within=3)


def test_a_command_makes_the_ticks_events_stale(bitstep_client):
    world = bitstep_client.create_world(scene(WALL, ball("first"), ball("second")))
    world.expect_hit("wall", "first")
    world.set("second", position=FAR)
    with pytest.raises(ExpectationError):
        world.expect_hit("wall", "second", within=3)


def test_steps_by_other_means_are_noticed(bitstep_client):
    world = bitstep_client.create_world(scene(ZONE, ball("first"), ball("second")))
    world.expect_overlap("zone", "first")
    bitstep_client.call("world_step", world=world.name, ticks=9)
    with pytest.raises(ExpectationError, match="in ticks 11 to 13"):
        world.expect_overlap("zone", "second", within=3)


def test_a_closed_or_faulted_world_satisfies_nothing(bitstep_client):
    crowd = [ZONE, ball("first"), ball("second"), ball("far", position=FAR)]
    world = bitstep_client.create_world(scene(*crowd))
    world.expect_overlap("zone", "first")
    world.close()
    with pytest.raises(RpcError):
        world.expect_overlap("zone", "second")

    world = bitstep_client.create_world(scene(*crowd, max_pairs=1))
    with pytest.raises(RpcError, match="max_pairs"):
        world.expect_no_contact("zone", "far", ticks=3)
    with pytest.raises(ExpectationError, match="the world ends"):
        world.close().expect_no_contact("zone", "far", ticks=3)


@pytest.mark.parametrize("actors", [(ZONE, ball("hero")), (GATE, tile("hero", 20, 0))])
def test_closing_ends_an_overlap_once(bitstep_client, actors):
    world = bitstep_client.create_world(scene(*actors))
    watcher = bitstep_client.watch(world.name)
    world.step(2)
    for timeline in (world.close(), watcher):
        with pytest.raises(ExpectationError):
            timeline.expect_overlap_end(1, "hero", within=1)
        with pytest.raises(ExpectationError):
            timeline.expect_overlap_end(1, "hero", reason="separated")
        assert timeline.expect_overlap_end(1, "hero")["reason"] == "closed"
        with pytest.raises(ExpectationError):
            timeline.expect_overlap_end(1, "hero")


def test_seeking_offers_the_events_again(bitstep_client):
    world = bitstep_client.create_world(scene(ZONE, ball("hero")))
    world.step()
    replay = world.close()
    for _ in range(2):
        replay.tick = 0
        replay.expect_overlap("zone", "hero")
        replay.expect_overlap_end("zone", "hero")


def test_an_actor_that_lives_for_one_tick_is_found(play):
    bullet = spawn(ball("shot", "bullets", kind="bullet", vars={"on_hit": "destroy"}))
    for selector in ("shot", {"kind": "bullet"}, {"channel": "bullets"}):
        assert play(scene(WALL), bullet).expect_hit(selector, "wall").a.actor == 2
        with pytest.raises(ExpectationError, match="got hit at tick 1"):
            play(scene(WALL), bullet).expect_no_contact(selector, "wall", ticks=5)


def test_a_name_follows_an_actor_that_is_spawned_again(play):
    world = play(
        scene(ZONE, ball("hero", position=FAR)), {"op": "destroy", "id": 2}, spawn(ball("hero"))
    )
    with pytest.raises(ExpectationError, match="got overlap_begin"):
        world.expect_no_contact("zone", "hero", ticks=5)


def test_a_channel_selects_colliders_and_a_kind_selects_actors(play):
    hero = ball("hero", "body", kind="player")
    hero["colliders"].append({**hero["colliders"][0], "channel": "sword", "offset": FAR})
    world = play(scene(ZONE, hero, ball("rival", kind="player")))
    assert world.select({"kind": "player"}) == [2, 3]
    found = [world.expect_overlap({"kind": "player"}, "zone")["b"]["actor"] for _ in range(2)]
    assert found == [2, 3]
    world.expect_no_contact({"channel": "sword"}, {"channel": "zone"}, ticks=3)


def test_a_failed_command_raises_from_whatever_steps(play):
    content = scene(WALL, ball("hero"), ball("far", position=FAR), tile("crate", 0, 0, {}))
    for move in (
        lambda world: world.step(5),
        lambda world: world.expect_hit("wall", "hero"),
        lambda world: world.expect_no_contact("wall", "far", ticks=5),
        lambda world: world.expect_event("goal"),
        lambda world: world.expect_on_ground("crate", False),
        lambda world: world.expect_command_failed("another cause"),
    ):
        world = play(content, BAD_COMMAND)
        with pytest.raises(CommandFailedError, match=r"tick 1: /commands/0/id"):
            move(world)
        world.step()
        assert world.tick == 2


def test_a_failed_command_can_be_expected_or_allowed(play):
    world = play(scene(ZONE, ball("hero")), BAD_COMMAND, BAD_COMMAND, BAD_COMMAND)
    assert world.expect_command_failed("/commands/1").startswith("/commands/1/id")
    world.expect_overlap("zone", "hero", within=0)
    world.expect_command_failed()
    with pytest.raises(CommandFailedError, match="/commands/2"):
        world.step()
    with pytest.raises(ExpectationError, match="a failed command in ticks 2 to 4"):
        world.expect_command_failed(within=3)

    world = play({}, BAD_COMMAND)
    world.allow_failed_commands = True
    world.step(3)
    assert world.tick == 3


def test_step_until_raises_on_a_failure_that_it_did_not_ask_for(bitstep_client):
    world = bitstep_client.create_world({})
    for event_filter in ({}, {"type": "hit"}):
        world.command(BAD_COMMAND)
        with pytest.raises(BitstepError, match="a command failed"):
            world.step_until(within=5, **event_filter)


@pytest.mark.parametrize(("speed", "begin", "end"), [(4, 4, 7), (40, 1, 1)])
def test_a_body_passes_through_a_trigger(play, speed, begin, end):
    world = play(scene(GATE, tile("hero", 0, 0, {"vx": speed})))
    assert world.expect_overlap("hero", "gate")["is_2d"]
    assert world.tick == begin
    assert world.expect_overlap_end("hero", "gate")["reason"] == "separated"
    assert world.tick == end
    with pytest.raises(ExpectationError, match="apart: in 2D"):
        world.expect_overlap_end("hero", "gate", within=5)
    world.expect_no_contact("hero", "gate", ticks=5)


def test_a_2d_overlap_ends_with_its_actor(bitstep_client):
    world = bitstep_client.create_world(scene(GATE, tile("hero", 20, 0)))
    world.step(2)
    world.command({"op": "destroy", "id": 1})
    world.expect_overlap_end("gate", "hero", reason="destroyed", within=1)


def test_squashed(play):
    press = tile("press", 0, 0, {"vx": 4, "kinematic": True})
    world = play(scene(press, tile("hero", 12, 0, {"policy": 1}), tile("wall", 24, 0)))
    assert world.expect_squashed("hero")["position2d"]["x"] == 16
    assert world.tick == 3


def test_body_flags(play):
    room = {"map": ["...."] * 4, "solids": {"tile": 16, "wall": "#"}}
    world = play(scene(tile("hero", 40, 8, {"vx": 4, "vy": -6, "gravity": 1}), {}, **room))
    with pytest.raises(ExpectationError, match="on_ground = True for 'hero'"):
        world.expect_on_ground("hero", within=1)
    assert world.expect_hit_ceiling("hero")["position2d"] == {"x": 48, "y": 0}
    world.expect_on_ground("hero", False, within=0)
    assert world.expect_hit_wall("hero")["position2d"]["x"] == 56
    assert world.expect_on_ground("hero")["position2d"]["y"] == 56
    for expect in (world.expect_hit_wall, world.expect_hit_ceiling):
        with pytest.raises(ExpectationError):
            expect("hero", within=5)
    with pytest.raises(ExpectationError, match="there is no 2D body"):
        world.expect_on_ground(2, False, within=2)
    with pytest.raises(LookupError):
        world.expect_on_ground("nobody", False, within=2)
