"""scripts/setup against a stand-in for apt, and scripts/notices against this machine's packages."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
LIBRARY = "usr/lib/any/libprometheus-cpp-core.so"

# Installing a package of the file `conflicts` removes another, unless --no-remove makes it fail.
FAKES = {
    "sudo": 'exec "$@"',
    "dpkg-query": 'grep -qxF -- "${*: -1}" "$STATE/missing" || echo installed',
    "apt-cache": 'echo "  Depends: libprometheus-cpp-core1.0"',
    "dpkg-deb": f"""mkdir -p usr/include/prometheus usr/lib/any
                    touch usr/include/prometheus/labels.h
                    ln -s libprometheus-cpp-core.so.1.0 {LIBRARY}""",
    "apt-get": """[[ " $* " = *" install "* ]] || exit 0
                  if printf '%s\\n' "$@" | grep -qxFf "$STATE/conflicts"; then
                      [[ " $* " != *" --no-remove "* ]] || exit 100
                      touch "$STATE/removed"
                  fi
                  [ "$1" = --simulate ] || printf '%s\\n' "$@" >>"$STATE/installed" """,
}


def run_setup(folder, missing, conflicts):
    """The exit code, and the packages that were installed."""
    for name, body in FAKES.items():
        (folder / name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        (folder / name).chmod(0o755)
    for name, lines in {"missing": missing, "conflicts": conflicts, "installed": []}.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
    places = {"STATE": str(folder), "BITSTEP_SETUP_ROOT": str(folder)}
    environment = {**os.environ, **places, "PATH": f"{folder}:{os.environ['PATH']}"}
    done = subprocess.run([SCRIPTS / "setup", "build"], env=environment, check=False)
    assert not (folder / "removed").exists()
    words = (folder / "installed").read_text().split()
    return done.returncode, {word for word in words if word[0] != "-" and word != "install"}


def test_only_what_is_missing_is_installed(tmp_path):
    missing = {"cmake", "prometheus-cpp-dev"}
    assert run_setup(tmp_path, missing, []) == (0, missing)
    assert not (tmp_path / "usr/local").exists()


def test_a_conflict_is_an_error_and_removes_nothing(tmp_path):
    assert run_setup(tmp_path, ["libssl-dev"], ["libssl-dev"]) == (1, set())


def test_prometheus_is_unpacked_beside_another_libcurl(tmp_path):
    wanted = ["prometheus-cpp-dev"]
    core = "libprometheus-cpp-core1.0"
    assert run_setup(tmp_path, [*wanted, "cmake"], wanted) == (0, {"cmake", core})
    assert (tmp_path / "usr/local/include/prometheus/labels.h").exists()

    # The library is not there yet, as after an upgrade of the system.
    assert run_setup(tmp_path, wanted, wanted) == (0, {core})
    library = tmp_path / f"{LIBRARY}.1.0"
    library.parent.mkdir(parents=True)
    library.touch()
    assert (tmp_path / "usr/local/lib/libprometheus-cpp-core.so").samefile(library)
    assert run_setup(tmp_path, wanted, wanted) == (0, set())


@pytest.mark.skipif(not shutil.which("dpkg"), reason="the notices come from Debian's packages")
def test_notices_are_those_of_the_installed_packages(tmp_path):
    subprocess.run([SCRIPTS / "notices", tmp_path, "server"], check=True)
    for library in ("asio", "cli11", "llhttp", "nlohmann-json", "pugixml", "xxhash", "zstd"):
        assert "Copyright" in (tmp_path / f"{library}.txt").read_text()
    assert "Apache License" in (tmp_path / "common-licenses/Apache-2.0").read_text()


def test_a_missing_notice_is_an_error(tmp_path):
    (tmp_path / "scripts").mkdir()
    script = shutil.copy(SCRIPTS / "notices", tmp_path / "scripts")
    done = subprocess.run(
        [script, tmp_path / "out", "viewer"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 1
    assert "no licence notice for three" in done.stderr
