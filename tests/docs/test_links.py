"""Every relative link in the Markdown files, and every page that the code names, exists."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = [path for path in ROOT.iterdir() if not path.name.startswith(("build", ".", "node_"))]
GENERATED = {"node_modules", "dist", "build", "__pycache__"}
FILES = [
    *ROOT.glob("*.md"),
    *(
        path
        for folder in FOLDERS
        for path in sorted(folder.rglob("*"))
        if path.is_file() and GENERATED.isdisjoint(path.relative_to(ROOT).parts)
    ),
]
PAGES = [path for path in FILES if path.suffix == ".md"]


def prose_of(page):
    return re.sub(r"(?ms)^ *(```+).*?^ *\1$", "", page.read_text())


def anchors_of(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    counts = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    without_code = re.sub(r"`[^`\n]*`", "", prose_of(page))
    links = re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", without_code)
    assert [link for link in links if not resolves(page, link)] == []


def test_pages_named_by_path_exist():
    named = {
        (str(path.relative_to(ROOT)), name.decode())
        for path in FILES
        for name in re.findall(rb"\bdocs/[\w/-]+\.md", path.read_bytes())
    }
    assert named
    assert sorted((path, name) for path, name in named if not (ROOT / name).exists()) == []
