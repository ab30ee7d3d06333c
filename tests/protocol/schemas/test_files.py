"""The schemas of scenes, frames and reports say what the program does."""

import copy
import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from bitstep import Client, Json, RpcError, load_scene
from jsonschema import Draft7Validator
from samples import FRAMES, SCENE
from schemas import BUNDLE, DOCUMENTS, ROOT, problem_with


@pytest.mark.parametrize("name", ["scene", "frame", "report"])
def test_a_schema_is_valid(name: str) -> None:
    Draft7Validator.check_schema(DOCUMENTS[f"{name}.schema.json"])


def test_the_projects_scenes_are_valid() -> None:
    files = [*(ROOT / "games").rglob("*.json"), *(ROOT / "protocol/python").rglob("*.json")]
    assert files
    for file in files:
        assert problem_with(load_scene(file), "scene.schema.json") is None, file


def test_what_run_reads_and_prints_is_valid(tmp_path: Path) -> None:
    assert problem_with(SCENE, "scene.schema.json") is None
    assert [problem_with(frame, "frame.schema.json") for frame in FRAMES] == [None, None]
    (tmp_path / "scene").write_text(json.dumps(SCENE))
    (tmp_path / "frames").write_text("\n".join(map(json.dumps, FRAMES)))
    command = [os.environ["BITSTEP"], "run", "scene", "--ticks=3", "--inputs=frames", "--state"]
    lines = subprocess.check_output(command, cwd=tmp_path).splitlines()
    reports = [json.loads(line) for line in lines]
    assert [problem_with(report, "report.schema.json") for report in reports] == [None] * 4
    types = {event["type"] for report in reports for event in report["events"]}
    assert types == {"hit", "overlap_begin", "overlap_end", "command_failed"}


def test_a_report_may_have_keys_and_events_of_a_later_release() -> None:
    report = {"tick": 1, "hash": "0" * 16}
    assert "additionalProperties" not in json.dumps(DOCUMENTS["report.schema.json"])
    assert problem_with({**report, "events": [{"type": "rain"}]}, "report.schema.json") is None
    assert problem_with({**report, "events": [{"type": "hit"}]}, "report.schema.json")


def places_in(node: Any, place: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Every value with its place. What the game declares is no matter for a schema."""
    yield place, node
    if isinstance(node, dict | list) and place[-1:] not in (("vars",), ("data",)):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from places_in(child, (*place, step))


def changed(document: Json, place: tuple[Any, ...], value: Any) -> Json:
    result = parent = copy.deepcopy(document)
    for step in place[:-1]:
        parent = parent[step]
    parent[place[-1]] = value
    return result


def refusal_of(client: Client, document: Json) -> str | None:
    """What the server says to a scene, or to the commands of a frame."""
    try:
        if "commands" in document:
            client.create_world({}).command(*document["commands"])
        else:
            client.create_world(document).close()
    except RpcError as refusal:
        return str(refusal)
    return None


SAMPLES = [
    pytest.param(SCENE, "scene.schema.json", id="scene"),
    pytest.param({"tick": 1, "commands": FRAMES[1]["commands"]}, "frame.schema.json", id="frame"),
]


@pytest.mark.parametrize(("sample", "schema"), SAMPLES)
def test_both_refuse_a_wrong_type(bitstep_client: Client, sample: Json, schema: str) -> None:
    assert refusal_of(bitstep_client, sample) is None
    for place, value in places_in(sample):
        if place not in ((), ("tick",), ("commands",)):
            wrong = changed(sample, place, "1" if isinstance(value, int | float) else 1.5)
            assert problem_with(wrong, schema), place
            assert refusal_of(bitstep_client, wrong), place


def described_keys(node: Any) -> Iterator[frozenset[str]]:
    for _, value in places_in(node):
        if isinstance(value, dict) and "properties" in value:
            yield frozenset(value["properties"])


@pytest.mark.parametrize(("sample", "schema"), SAMPLES)
def test_both_know_the_same_keys(bitstep_client: Client, sample: Json, schema: str) -> None:
    """An unknown key's error lists the known ones, so a new field cannot be left out."""
    described = set(described_keys([BUNDLE["scene.schema.json"], BUNDLE["frame.schema.json"]]))
    for place, value in places_in(sample):
        is_map = place[-1:] in (("vars",), ("responses",), ("templates",))
        if isinstance(value, dict) and not is_map and (place or sample is SCENE):
            wrong = changed(sample, (*place, "unheard_of"), 1)
            assert problem_with(wrong, schema), place
            known = re.findall(r'"([^"]+)"', refusal_of(bitstep_client, wrong) or "")
            assert frozenset(known) in described, place
