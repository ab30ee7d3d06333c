"""A server at each limit and past it. A refusal leaves the connection and other worlds working."""

import os
import socket
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from bitstep import Client, RpcError, Server
from cases import ARENA, SCENES, cap, count, length, sphere, whole

MEBIBYTE = 1 << 20


@pytest.fixture(scope="module")
def server():
    with Server(flags=["--threads", "2"]) as started:
        cap(started.process.pid)
        yield started


@pytest.fixture
def owner(server):
    with server.connect() as client:
        client.create_world({}, name="other")
        client.create_world(ARENA, name="w", seats=1)
        yield client
        assert client.call("world_step", world="other")["tick"] == 1
        for world in client.call("world_list")["worlds"]:
            client.call("world_close", world=world["world"])


@contextmanager
def refused(limit):
    with pytest.raises(RpcError, match=limit) as refusal:
        yield
    assert len(str(refusal.value)) < 500


def request(method, **params):
    return method, {"world": "w", **params}


def create(**params):
    return request("world_create", **{"world": "new", "scene": {}, "pacing": "manual", **params})


def cast(radius):
    ray = {"origin": [0, 0, 0], "direction": [1, 0, 0], "max_distance": 1}
    return request("query_sphere_cast", radius=radius, **ray)


REQUESTS = {
    "world name": count(lambda n: create(world="a" * n), 64),
    "save name": count(lambda n: request("world_save", name="a" * n), 64),
    "seats": whole(lambda n: create(seats=n), 256),
    "ticket": whole(lambda n: request("ticket_issue", seconds=n), 30 * 24 * 3600),
    "chunk": whole(lambda n: request("world_snapshot", length=n), 4 * MEBIBYTE),
    "ticks ahead": whole(lambda n: request("input", tick=n), 600),
    "axes": count(lambda n: request("input", axes=[1] * n), 8),
    "axis": length(lambda n: request("input", axes=[n]), 1_000_000),
    "actions": count(lambda n: request("input", actions=[{"name": "menu"}] * n), 64, 10_000),
    "cast radius": length(cast, 16_384),
    **{
        name: limit._replace(build=lambda n, build=limit.build: create(scene=build(n)))
        for name, limit in SCENES.items()
        if name in ("position", "channels", "map width")
    },
}


@pytest.mark.parametrize("limit", REQUESTS.values(), ids=REQUESTS.keys())
def test_a_request(owner, limit):
    owner.call("join", world="w")
    for value in limit.past:
        method, params = limit.build(value)
        with refused(limit.named):
            owner.call(method, **params)
    method, params = limit.build(limit.at)
    owner.call(method, **params)
    assert owner.call("world_step", world="w")["tick"] == 1


def test_a_guests_message(server, owner):
    ticket = owner.call("ticket_issue", world="w")["ticket"]
    envelope = len('{"jsonrpc":"2.0","id":2,"method":"ping","params":{"":0}}')
    with Client(port=server.port, token=ticket) as guest:
        with refused("unknown key"):
            guest.call("ping", **{"a" * (65_536 - envelope): 0})
        for size in (65_537, 16 * MEBIBYTE):
            with refused("65536 bytes"):
                guest.call("ping", **{"a" * (size - envelope): 0})
        assert guest.call("ping") == {}


def test_the_items_of_a_list(owner):
    numbers = [0] * (2**22 - 1)
    with refused("unknown key"):
        owner.call("ping", a=[*numbers, None, 0])
    with refused(str(2**22)):
        owner.call("ping", a=[*numbers, 0, None])


def test_the_sockets_of_a_port():
    with Server(flags=["--max-connections", "1"]) as server, ExitStack() as sockets:
        owner = sockets.enter_context(server.connect())

        def count_sockets():
            files = Path(f"/proc/{server.process.pid}/fd").iterdir()
            return sum(os.path.realpath(file).count("socket:") for file in files)

        before = count_sockets()
        for _ in range(200):
            another = socket.create_connection(("127.0.0.1", server.port), owner.timeout)
            assert b"too_many_connections" in sockets.enter_context(another).recv(1000)
        # The socket that made room for the last one may still be closing.
        assert count_sockets() <= before + 64 + 1
        assert owner.call("ping") == {}


def test_explained_pairs(owner):
    actors = [{"colliders": [sphere()] * size} for size in (256, 256, 257, 10_000, 10_000)]
    owner.create_world({"actors": actors}, name="many")
    assert len(owner.call("explain_pair", world="many", a=1, b=2)["pairs"]) == 65_536
    for a, b in [(1, 3), (4, 5)]:
        with refused("65536"):
            owner.call("explain_pair", world="many", a=a, b=b)


def test_a_channel_too_many_is_added_to_a_live_world(owner):
    world = owner.create_world(SCENES["channels"].build(256))
    newcomer = {"colliders": [sphere(channel="another")]}
    owner.call("world_command", world=world.name, commands=[{"op": "spawn", "actor": newcomer}])
    with refused("256 channels"):
        owner.call("world_step", world=world.name)
    assert "256 channels" in owner.call("world_info", world=world.name)["fault"]
