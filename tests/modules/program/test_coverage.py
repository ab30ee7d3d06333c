"""The guest library, the tour and the reference page keep up with `World` and with the host."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[3]
# They need a second world, which a module cannot have.
HOST_ONLY = {"create", "closing_report"}


def code_in(pattern):
    return re.sub(r"//.*", "", "".join(path.read_text() for path in ROOT.glob(pattern)))


def world_methods():
    """How often each name is declared in the class without a body."""
    header = code_in("sim/include/bitstep/world/world.hpp")
    header = header.replace("= {}", "")
    declared = re.findall(r"^    [^\s(][^(\n]* (\w+)\([^;{]*?\)(?: const)?;", header, re.MULTILINE)
    return Counter(name for name in declared if name not in HOST_ONLY | {"World"})


def host_costs():
    found = re.findall(r'bind<.*?, (\d+)>\(\s*imports,\s*"(\w+)"', code_in("modules/src/*.cpp"))
    return {name: int(cost) for cost, name in found}


def test_every_method_of_world_has_a_guest_version():
    defined = Counter(re.findall(r"World::(\w+)\(", code_in("modules/guest/src/*.cpp")))
    assert len(world_methods()) > 60
    assert world_methods() - defined == Counter()


def test_the_tour_calls_every_public_method():
    private = code_in("sim/include/bitstep/world/world.hpp").split("private:")[1]
    public = {name for name in world_methods() if f" {name}(" not in private}
    called = re.findall(r"world\.(\w+)\(", code_in("tests/modules/guests/tour.cpp"))
    assert public - set(called) == set()


def test_the_header_and_the_reference_list_every_import():
    header = code_in("modules/guest/include/bitstep/guest/imports.h")
    assert set(re.findall(r"BS_IMPORT\([\w*]+, (\w+)\)\(", header)) == set(host_costs())

    page = (ROOT / "docs/reference/modules.md").read_text().split("### Costs")[1]
    rows = re.findall(r"^\| ([\d,]+) \| (`.*`) \|", page, re.MULTILINE)
    listed = {
        name: int(cost.replace(",", ""))
        for cost, names in rows
        for name in re.findall(r"`(\w+)`", names)
    }
    assert listed == host_costs()
