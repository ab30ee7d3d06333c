"""Validation against the published documents."""

import json
from pathlib import Path
from typing import Any

from bitstep import Json
from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

ROOT = Path(__file__).parents[3]
DOCUMENTS: dict[str, Json] = {
    file.name: json.loads(file.read_text()) for file in (ROOT / "protocol/schemas").glob("*.json")
}


def _bundled(node: Any, document: str) -> Any:
    """Points references into the bundle, and closes every object.

    The published schemas of output are open to what later releases add. Closed, they show any key
    that this release sends and does not describe.
    """
    if isinstance(node, list):
        return [_bundled(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        file, _, pointer = node["$ref"].partition("#")
        return {"$ref": f"#/definitions/{file or document}{pointer}"}
    copy = {key: _bundled(value, document) for key, value in node.items()}
    if isinstance(copy.get("$schema"), str):
        del copy["$schema"]
    return {"additionalProperties": False, **copy} if "properties" in copy else copy


# One document needs no resolver, whose interface differs between releases of jsonschema.
BUNDLE: dict[str, Json] = {name: _bundled(content, name) for name, content in DOCUMENTS.items()}


def resolved(node: Json) -> Json:
    """What a node of the bundle refers to, or the node itself."""
    if "$ref" not in node:
        return node
    target: Json = BUNDLE
    for step in node["$ref"].split("/")[2:]:
        target = target[step]
    return target


def problem_with(instance: Any, schema: Json | str) -> str | None:
    """Why the instance fails a schema of the bundle or a whole document, if it does."""
    part = {"$ref": f"#/definitions/{schema}"} if isinstance(schema, str) else schema
    validator = Draft7Validator({"definitions": BUNDLE, "allOf": [part]})
    error = best_match(validator.iter_errors(instance))
    return None if error is None else f"{list(error.absolute_path)}: {error.message}"
