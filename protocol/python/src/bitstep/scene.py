"""Scene files, read as the server reads them."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any

from bitstep.connection import BitstepError
from bitstep.model import Json

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/', re.DOTALL)


def load_scene(path: str | os.PathLike[str]) -> Json:
    """Reads a scene, which may have a byte order mark and comments."""
    try:
        text = _STRING_OR_COMMENT.sub(_blank_comment, Path(path).read_text(encoding="utf-8-sig"))
        scene: Json = json.loads(text, object_pairs_hook=_refuse_duplicates)
    except UnicodeDecodeError:
        raise BitstepError(f"{path}: the text is not UTF-8; save the file as UTF-8") from None
    except ValueError as error:
        raise BitstepError(f"{path}: {error}") from None
    return scene


def _blank_comment(match: re.Match[str]) -> str:
    # Spaces keep the lines and columns of errors right.
    return match[0] if match[0].startswith('"') else re.sub(r"[^\n]", " ", match[0])


def _refuse_duplicates(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key {key!r} appears twice")
        members[key] = value
    return members
