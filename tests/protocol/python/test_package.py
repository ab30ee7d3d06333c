"""The package as a user gets it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[3] / "protocol/python"


def test_it_installs_outside_the_checkout_and_runs_its_example(tmp_path: Path) -> None:
    source, site = shutil.copytree(PACKAGE, tmp_path / "source"), tmp_path / "site"
    environment = {**os.environ, "PYTHONPATH": str(site)}
    environment.pop("PYTEST_DISABLE_PLUGIN_AUTOLOAD", None)

    def python(*arguments: str | Path) -> str:
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    python("-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", site, source)
    examples = shutil.move(source / "examples", tmp_path)
    shutil.rmtree(source)
    assert (site / "bitstep/py.typed").exists()

    version = python("-c", "from importlib.metadata import version; print(version('bitstep'))")
    banner = subprocess.check_output([os.environ["BITSTEP"], "--version"], text=True)
    assert banner.startswith(f"bitstep {version.strip()} ")

    # -S leaves out every other installed package.
    assert python("-S", Path(examples, "test_drop.py")).count("tick 48: the ball is") == 2
    assert "1 passed" in python("-m", "pytest", examples)
