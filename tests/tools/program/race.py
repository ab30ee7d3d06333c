"""The test game of tests/support/race, which the program does not link."""

import hashlib
import os
import subprocess
from pathlib import Path

BITSTEP = str(Path(os.environ["BITSTEP"]).resolve())
SCENE = {"game": "race", "templates": {"ball": {}}}


def race(variant="race11", padding=0):
    """The module with another name, version and stride, and with a custom section of that size."""
    module = Path(os.environ["BITSTEP_RACE_MODULE"]).read_bytes()
    assert module.count(b"@race11") == 1
    module = module.replace(b"@race11", b"@" + variant.encode())
    if not padding:
        return module
    size = bytes(
        (padding >> shift) & 0x7F | (0x80 if shift < 28 else 0) for shift in range(0, 29, 7)
    )
    return module + b"\0" + size + bytes(padding)


def digest(module):
    return hashlib.sha256(module).hexdigest()


def bitstep(*words, code=0):
    done = subprocess.run([BITSTEP, *map(str, words)], capture_output=True, text=True, timeout=300)
    assert done.returncode == code, done.stdout + done.stderr
    return done
