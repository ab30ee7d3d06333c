"""A scene as each kind of timeline: stepped, replayed and watched."""

import pytest

RECORDED_TICKS = 300


@pytest.fixture(params=["stepped", "replayed", "watched"])
def play(request, bitstep_client):
    """Gives a scene's timeline at tick 0. `commands` apply in tick 1."""

    def timeline_of(scene, *commands):
        world = bitstep_client.create_world(scene)
        if commands:
            world.command(*commands)
        if request.param == "stepped":
            return world
        bitstep_client.call("world_step", world=world.name, ticks=RECORDED_TICKS)
        if request.param == "replayed":
            return world.close()
        return bitstep_client.watch(world.name, from_tick=1)

    return timeline_of
