"""The example at the end of each subcommand's --help works."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from bitstep import Server

BITSTEP = str(Path(os.environ["BITSTEP"]).resolve())
ROOT = Path(__file__).parents[3]


def help_of(*words: str) -> str:
    return subprocess.check_output([BITSTEP, *words, "--help"], text=True)


def example_of(command: str) -> list[str]:
    _, *words = shlex.split(help_of(command).split("Example:")[1])
    assert words[0] == command
    return [BITSTEP, *words]


COMMANDS = re.findall(r"^  (\w+)  ", help_of().lower().split("subcommands:")[1], re.MULTILINE)
SERVERS = ["serve", "view"]


def int_grid(name: str, values: list[int]) -> dict[str, object]:
    size = {"__cWid": len(values), "__cHei": 1, "__gridSize": 8}
    return {"__identifier": name, "__type": "IntGrid", **size, "intGridCsv": values}


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The files that the examples name. The replay is the one that the example of `run` makes."""
    made = tmp_path_factory.mktemp("examples")
    shutil.copy(ROOT / "protocol/python/examples/drop.json", made / "scene.json")
    for source in ("race.cpp", "race.hpp"):
        shutil.copy(ROOT / "tests/support/race" / source, made)
    (made / "frames.jsonl").write_text('{"tick": 9, "commands": [{"op": "destroy", "id": 2}]}')
    layers = [int_grid("Collisions", [1, 3, 0]), int_grid("Ledges", [0, 0, 1])]
    cave = {"identifier": "Cave", "pxWid": 24, "pxHei": 8, "layerInstances": layers}
    (made / "world.ldtk").write_text(json.dumps({"levels": [cave]}))
    subprocess.run(example_of("run"), cwd=made, check=True, stdout=subprocess.DEVNULL)
    (made / "recordings").mkdir()
    for name in ("server.replay", "client.replay", "recordings/a.replay"):
        shutil.copy(made / "match.replay", made / name)
    return made


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {*SERVERS}))
def test_an_example_succeeds(
    command: str, folder: Path, tmp_path: Path, bitstep_server: Server
) -> None:
    own = shutil.copytree(folder, tmp_path / "own")
    words = [re.sub(r":\d{4}$", f":{bitstep_server.port}", word) for word in example_of(command)]
    environment = {**os.environ, "BITSTEP_TOKEN": bitstep_server.token}
    done = subprocess.run(words, cwd=own, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", SERVERS)
def test_an_example_serves_until_it_is_stopped(command: str, folder: Path) -> None:
    assert command in COMMANDS
    words = [re.sub(r":\d{4}$", ":0", word) for word in example_of(command)]
    free_port = ["--listen", "127.0.0.1:0"] if command == "serve" else []
    with subprocess.Popen(
        words + free_port, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        ready = process.stdout.readline()
        process.terminate()
        log = process.stderr.read()
    if "built without the viewer" in log:
        pytest.skip("the viewer is left out of this build")
    assert "http" in ready, log
    assert process.returncode == 0
