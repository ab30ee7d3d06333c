"""Commands that are misspelt, and failed commands that a test's end must not lose."""

import subprocess
import sys

import pytest
from bitstep import CommandFailedError, RpcError, Server

BAD_COMMANDS = [{"op": "destroy", "id": 98}, {"op": "destroy", "id": 99}]


def on(channel, responses=None):
    shape = {"type": "sphere", "radius": 1}
    return {"colliders": [{"shape": shape, "channel": channel, "responses": responses or {}}]}


def spawn(**actor):
    return {"op": "spawn", "actor": actor}


SCENE = {
    "templates": {"ball": on("rubber")},
    "actors": [{"kind": "floor", **on("stone", {"bullet": "block"})}],
}


@pytest.mark.parametrize(
    ("command", "place", "given", "known"),
    [
        (spawn(kind="Ball"), "actor/kind", "Ball", "ball"),
        (spawn(kind="floor "), "actor/kind", "floor ", "floor"),
        ({"op": "set", "id": 1, "kind": "BALL"}, "kind", "BALL", "ball"),
        (spawn(**on("Rubber")), "actor/colliders/0/channel", "Rubber", "rubber"),
        (spawn(**on("Bullet")), "actor/colliders/0/channel", "Bullet", "bullet"),
        (spawn(**on("a", {" *": "block"})), "actor/colliders/0/responses/ *", " *", "*"),
        (
            {"op": "set", "id": 1, **on("a", {"Stone": "block"})},
            "colliders/0/responses/Stone",
            "Stone",
            "stone",
        ),
    ],
)
def test_a_misspelt_command_is_refused_with_its_batch(bitstep_client, command, place, given, known):
    world = bitstep_client.create_world(SCENE)
    with pytest.raises(RpcError) as refusal:
        world.command(spawn(kind="ball"), command)
    assert refusal.value.reason == "invalid_params"
    assert f'/commands/1/{place}: "{given}" differs from the ' in str(refusal.value)
    assert f' "{known}" only in letter case' in str(refusal.value)
    world.step()
    assert world.report().spawned == []


def test_a_new_name_is_known_while_it_is_queued_or_in_use(bitstep_client):
    world = bitstep_client.create_world(SCENE)
    lower, upper = spawn(kind="coin", **on("gold")), spawn(kind="Coin", **on("Gold"))
    with pytest.raises(RpcError, match="letter case"):
        world.command(lower, upper)
    world.command(lower)
    for _ in range(2):
        with pytest.raises(RpcError, match="letter case"):
            world.command(upper)
        world.step()
    world.command({"op": "destroy", "id": 2})
    world.step()
    world.command(upper)
    world.step()
    assert world.select({"kind": "Coin", "channel": "Gold"}) == [3]


def expect_one_of_two_failures(client):
    world = client.create_world({})
    world.command(*BAD_COMMANDS)
    world.expect_command_failed("98")
    return world


def test_closing_a_client_raises_the_failure_that_is_left(bitstep_server):
    with pytest.raises(CommandFailedError, match="99"), bitstep_server.connect() as client:
        expect_one_of_two_failures(client)
    with bitstep_server.connect() as client:
        expect_one_of_two_failures(client).expect_command_failed("99")
        expect_one_of_two_failures(client).allow_failed_commands = True


def test_stopping_a_server_raises_it_for_a_client_that_is_open():
    with Server() as server, server.connect() as client:
        expect_one_of_two_failures(client)
        with pytest.raises(CommandFailedError, match="99"):
            server.stop()
        assert not server.data.exists()


def test_a_seek_raises_it(bitstep_client):
    world = expect_one_of_two_failures(bitstep_client)
    world.expect_command_failed("99")
    replay = world.close()
    replay.expect_command_failed("98")
    with pytest.raises(CommandFailedError, match="99"):
        replay.tick = 0


def test_pytest_fails_the_test_that_leaves_it(tmp_path):
    (tmp_path / "test_it.py").write_text(f"""
def test_it(bitstep_client):
    world = bitstep_client.create_world({{}})
    world.command(*{BAD_COMMANDS})
    world.expect_command_failed("98")
""")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "bitstep.pytest_plugin"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "CommandFailedError" in run.stdout
    assert run.stdout.splitlines()[-1].startswith("1 failed in ")
