"""The changelog's upgrade steps, applied to what a release's transcripts give to the program."""

import json
import re
from pathlib import Path
from typing import Any

#: A scene gets the newest rules and game unless it pins the ones that it was written for.
PINNED_VERSIONS = {"1.0.0": {"rules": 1, "game_version": 1}}


def upgrade_scene_files(release: Path, folder: Path) -> None:
    """Pins the versions in the copies, in `folder`, of the release's scenes."""
    keys = json.dumps(PINNED_VERSIONS.get(release.name, {}))[1:-1]
    for scene in release.glob("inputs/*.json") if keys else ():
        # As text, so that the scene keeps its comments and its spelling of numbers.
        text = re.sub(r"(?m)^\{", f"{{{keys},", scene.read_text(encoding="utf-8"), count=1)
        (folder / scene.name).write_text(text, encoding="utf-8")


def upgraded_step(release: Path, step: Any) -> Any:
    """The step with the versions pinned in each scene that it sends."""
    if isinstance(step, list):
        return [upgraded_step(release, item) for item in step]
    if not isinstance(step, dict):
        return step
    if isinstance(step.get("scene"), dict):
        return {**step, "scene": {**PINNED_VERSIONS.get(release.name, {}), **step["scene"]}}
    return {key: upgraded_step(release, item) for key, item in step.items()}
