"""WebAssembly games in the stock server."""

import base64
import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from bitstep import Client, RpcError, Server
from race import BITSTEP, SCENE, bitstep, digest, race

OLD, NEW = race("race11"), race("race12")


@contextmanager
def serving_until_killed(data, *flags):
    words = [BITSTEP, "serve", "--listen", "127.0.0.1:0", "--data", data, "--seat-timeout", "600"]
    environment = {key: value for key, value in os.environ.items() if key != "BITSTEP_TOKEN"}
    with subprocess.Popen([*words, *flags], stdout=subprocess.PIPE, env=environment) as process:
        try:
            with Client(port=json.loads(process.stdout.readline())["port"]) as client:
                yield client
                process.kill()
        finally:
            process.kill()


@pytest.fixture
def server():
    with Server() as running:
        yield running


def reason_of(client, method, **params):
    with pytest.raises(RpcError) as refusal:
        client.call(method, **params)
    return refusal.value.reason


def encoded(content):
    return base64.b64encode(content).decode()


def laps(client, world):
    return client.call("world_state", world=world)["vars"]["laps"]


def play(client, world, ticks):
    """Sends the one player's lockstep inputs, and waits for their last tick."""
    client.call("subscribe", world=world)
    for tick in ticks:
        client.call("input", world=world, tick=tick, axes=[1])
    client.take(lambda note: note.method == "report" and note.params["tick"] == ticks[-1])
    client.call("unsubscribe", world=world)


@pytest.mark.parametrize("old_code", ["upload", "game file"])
def test_a_patch_and_a_kill_end_no_match(tmp_path, old_code):
    data, game_file = tmp_path / "data", tmp_path / "race.wasm"
    game_file.write_bytes(OLD)
    flags = ["--game-file", game_file] if old_code == "game file" else []
    match = {"scene": SCENE, "pacing": "lockstep", "seats": 1}
    with serving_until_killed(data, *flags) as client:
        if not flags:
            client.upload_game(game_file)
        assert client.call("world_create", world="old", **match)["module"] == digest(OLD)
        resume = client.call("join", world="old")["resume"]
        play(client, "old", range(1, 6))
        assert client.upload_game(NEW).module == digest(NEW)
        play(client, "old", range(6, 16))
    game_file.unlink()

    with serving_until_killed(data) as client:
        client.call("join", world="old", resume=resume)
        play(client, "old", range(16, 21))
        assert client.call("world_create", world="new", **match)["module"] == digest(NEW)
        client.call("join", world="new")
        play(client, "new", range(1, 21))
        assert (laps(client, "old"), laps(client, "new")) == (20, 31)
        replays = [data / client.call("world_close", world=name)["path"] for name in ("old", "new")]

    for replay, module in zip(replays, (OLD, NEW), strict=True):
        [found] = json.loads(bitstep("verify", "--json", replay).stdout)["files"]
        assert (found["outcome"], found["ticks"]) == ("passed", 20)
        assert found["code"] == {"source": "recording", "game_version": 1, "module": digest(module)}


def test_a_world_resumes_on_its_own_code_when_the_game_file_has_changed(tmp_path):
    game_file = tmp_path / "race.wasm"
    game_file.write_bytes(OLD)
    with serving_until_killed(tmp_path / "data", "--game-file", game_file) as client:
        client.create_world(SCENE, name="old").step(5)
    game_file.write_bytes(NEW)
    with serving_until_killed(tmp_path / "data", "--game-file", game_file) as client:
        client.create_world(SCENE, name="new").step(10)
        client.call("world_step", world="old", ticks=5)
        assert (laps(client, "old"), laps(client, "new")) == (10, 11)


def test_an_upload_hides_a_linked_game_from_new_worlds_only(tmp_path):
    module = race("pong12")
    pong = Path(__file__).parents[3] / "games/pong/scenes/demo.json"
    with serving_until_killed(tmp_path) as client:
        client.create_world(pong, name="linked").step(3)
        client.upload_game(module)
    with serving_until_killed(tmp_path) as client:
        assert [game.source for game in client.games() if game.name == "pong"] == ["upload"]
        client.create_world({"game": "pong"}, name="uploaded")
        client.remove_game("pong")
        client.create_world(pong, name="later")
        assert reason_of(client, "game_remove", name="pong") == "unknown_game"
        for world, expected in {"linked": None, "uploaded": digest(module), "later": None}.items():
            client.call("world_step", world=world)
            assert client.call("world_info", world=world).get("module") == expected


def test_saves_and_replays_open_on_a_server_that_lacks_the_game(server, bitstep_client):
    with server.connect() as client:
        client.upload_game(race(padding=2_500_000))
        world = client.create_world(SCENE)
        client.remove_game("race")
        world.step(12)
        snapshot = world.snapshot()
        save = client.call("world_save", world=world.name, name="s")["path"]
        assert (server.data / save).read_bytes() == snapshot
        replay = client.call("world_close", world=world.name)["path"]
        assert client.call("world_state", path=replay, tick=7)["vars"]["laps"] == 7
        assert client.call("world_info", path=save)["module"] == digest(race(padding=2_500_000))

    from_replay = bitstep_client.restore_world(server.data / replay, tick=12)
    for restored in (bitstep_client.restore_world(snapshot), from_replay):
        restored.step(3)
        assert laps(bitstep_client, restored.name) == 15


def test_a_restore_keeps_the_saved_code_unless_it_upgrades(server):
    with server.connect() as client:
        client.upload_game(OLD)
        client.call("world_save", world=client.create_world(SCENE).name, name="s")
        client.upload_game(race("race22"))
        for upgrade, expected in ((False, 10), (True, 11)):
            world = client.restore_world("s", upgrade=upgrade)
            world.step(10)
            assert laps(client, world.name) == expected


@pytest.mark.parametrize(
    ("module", "cause"),
    [(b"", "refused"), (OLD[:-9], "refused"), (race(padding=4 << 20), "limit")],
    ids=["empty", "cut", "large"],
)
def test_a_bad_upload_is_refused_and_changes_nothing(server, module, cause):
    with server.connect() as client:
        client.upload_game(NEW)
        before = client.games()
        with pytest.raises(RpcError, match=cause) as refusal:
            client.upload_game(module)
        assert refusal.value.reason == "bad_module"
        assert client.games() == before


def test_a_guest_reads_only_its_own_worlds_module(server):
    with server.connect() as owner:
        owner.upload_game(OLD)
        owner.create_world(SCENE, name="w")
        owner.upload_game(NEW)
        ticket = owner.call("ticket_issue", world="w")["ticket"]
    with Client(port=server.port, token=ticket) as guest:
        assert guest.call("game_read", module=digest(OLD))["data"] == encoded(OLD)
        assert guest.call("world_snapshot", world="w", with_module=False)["size"] < 300
        assert "race" not in [game["name"] for game in guest.server_info["games"]]
        for other in (digest(NEW), "0" * 64):
            assert reason_of(guest, "game_read", module=other) == "forbidden"
        assert reason_of(guest, "game_upload", data="") == "forbidden"
        assert reason_of(guest, "game_remove", name="race") == "forbidden"
        assert reason_of(guest, "game_list") == "forbidden"


def test_a_desync_bundle_opens_alone_and_a_reported_module_never_runs(server):
    def report(snapshot):
        client.call("report_hash", world="w", tick=10, hash="0" * 16)
        return client.call("desync_report", world="w", data=encoded(snapshot))

    def snapshot_of(variant, name):
        game = client.upload_game(race(variant)).name
        world = client.create_world({"game": game}, name=name)
        world.step(10)
        return world.snapshot()

    with server.connect() as client:
        snapshot_of("race11", "w")
        with pytest.raises(RpcError, match="the world has another game"):
            report(snapshot_of("walk11", "other"))
        stem = report(snapshot_of("race12", "astray"))["path"].removesuffix(".json")
    sides = [server.data / f"{stem}.{side}.snapshot" for side in ("server", "peer")]
    assert "vars/laps" in bitstep("diff", *sides, code=1).stdout
    assert json.loads(bitstep("inspect", sides[1]).stdout)["module"] == digest(OLD)
