"""The command line names the file for which memory runs out."""

import os
import resource
import subprocess

import pytest

PROGRAM = os.path.realpath(os.environ["BITSTEP"])
CAP = 256 << 20


@pytest.mark.parametrize(
    "args",
    [
        "run large --ticks 1",
        "run small --ticks 1 --inputs large",
        "render large -o -",
        "import large --solid a",
    ],
)
def test_a_file_that_does_not_fit(tmp_path, args):
    (tmp_path / "small").write_text("{}")
    with (tmp_path / "large").open("wb") as large:
        large.truncate(CAP)
    done = subprocess.run(
        [PROGRAM, *args.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )
    assert (done.returncode, done.stderr) == (2, "bitstep: error: large: out of memory\n")
