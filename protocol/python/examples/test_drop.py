"""A validator. Run it with pytest, or by itself with python."""

from pathlib import Path

from bitstep import Client, Server, Timeline

SCENE = Path(__file__).with_name("drop.json")


def check_the_drop(world: Timeline) -> None:
    world.expect_overlap("gate", "ball", within=60)
    hit = world.expect_hit("floor", "ball", within=60)
    hit.expect(normal=(0, 1, 0), max_depth=0.15)
    print(f"tick {hit.tick}: the ball is {hit.depth} deep in the floor at {hit.point}")


def test_the_ball_lands(bitstep_client: Client) -> None:
    world = bitstep_client.create_world(SCENE)
    check_the_drop(world)
    check_the_drop(world.close())  # The same assertions on the recording.


if __name__ == "__main__":
    with Server() as server, server.connect() as client:
        test_the_ball_lands(client)
