#!/usr/bin/env python3
"""Draws the pass benchmarks as SVG: scripts/bench --json passes | tools/bench/chart.py > out.svg"""

import json
import sys
from typing import Any
from xml.etree import ElementTree

LIBRARIES = [
    ("Bitstep", "ms", "#0b6bcb"),
    ("Jolt", "jolt_ms", "#e08a1e"),
    ("FCL", "fcl_ms", "#3f9b63"),
    ("Bullet", "bullet_ms", "#8c8c96"),
]
WIDTH, LEFT, RIGHT, TOP, BAR, GAP = 760, 110, 190, 48, 14, 14


def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: Any) -> None:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    ElementTree.SubElement(parent, tag, named).text = text


def draw_scene(svg: ElementTree.Element, row: dict[str, Any], y: int, scale: float) -> int:
    """Returns the height that it took."""
    add(svg, "text", row["name"], x=LEFT - 10, y=y + BAR - 3, text_anchor="end", font_weight="bold")
    present = [(name, row[key], colour) for name, key, colour in LIBRARIES if key in row]
    for place, (name, ms, colour) in enumerate(present):
        speed = row[row["peer"].lower() + "_ms"] / ms
        top, length = y + place * BAR, round(speed * scale, 1)
        add(svg, "rect", x=LEFT, y=top, width=length, height=BAR - 2, fill=colour)
        rounded = float(f"{ms:.3g}")
        label = f"{name} {speed:.1f}\N{MULTIPLICATION SIGN}, {rounded:g} ms"
        add(svg, "text", label, x=round(LEFT + length + 6, 1), y=top + BAR - 4, font_size=11)
    return len(present) * BAR + GAP


def main() -> int:
    rows = [row for row in map(json.loads, sys.stdin) if "peer" in row]
    if not rows:
        print("chart.py: the input has no benchmark that ran beside a peer", file=sys.stderr)
        return 2
    svg = ElementTree.Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "13"},
    )
    add(svg, "rect", width="100%", height="100%", fill="white")
    title = "Speed as a multiple of the fastest other library (longer is faster)"
    add(svg, "text", title, x=LEFT, y=TOP // 2 + 4, font_size=15)
    scale = (WIDTH - LEFT - RIGHT) / max(1, *(row["ratio"] for row in rows))
    y = TOP
    for row in rows:
        y += draw_scene(svg, row, y, scale)
    svg.attrib.update(width=str(WIDTH), height=str(y), viewBox=f"0 0 {WIDTH} {y}")
    ElementTree.indent(svg)
    print(ElementTree.tostring(svg, encoding="unicode"))
    return 0


if __name__ == "__main__":
    sys.exit(main())
