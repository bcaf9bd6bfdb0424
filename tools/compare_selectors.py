#!/usr/bin/env python3
"""Sets each stage of spvisel beside LLVM's InstructionSelect pass, and draws docs/performance.svg's chart.

Usage: compare_selectors.py SPVISEL CHART.svg FILE.ll...
Files that llc cannot compile are left out for both. Times are the least of several rounds, without start-up.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ROUNDS = 3
PEER = "llc InstructionSelect"
BAR, ROW, LEFT = 420, 24, 160


def llc_seconds(path: str) -> float | None:
    command = ["llc-22", "-O0", "-time-passes", "--filetype=null", path]
    times = []
    for _ in range(ROUNDS):
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        wall = re.search(r"([\d.]+) \( *[\d.]+%\) +InstructionSelect$", done.stderr, re.MULTILINE)
        if done.returncode or not wall:
            return None
        times.append(float(wall[1]))
    return min(times)


def chart(rows: dict[str, float]) -> str:
    size = f'width="{LEFT + BAR + 80}" height="{ROW * len(rows) + 8}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for row, (name, seconds) in enumerate(rows.items()):
        top, width = 4 + ROW * row, BAR * seconds / max(rows.values())
        colour = "#999" if name == PEER else "#2a6fb0"
        parts += [
            f'<text x="{LEFT - 8}" y="{top + 14}" text-anchor="end">{name}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{width:.1f}" height="18" fill="{colour}"/>',
            f'<text x="{LEFT + width + 6:.1f}" y="{top + 14}">{seconds * 1e3:.1f} ms</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    spvisel, picture, *paths = sys.argv[1:]
    peer = {path: seconds for path in paths if (seconds := llc_seconds(path)) is not None}
    report = json.loads(subprocess.check_output([spvisel, "bench", "--json", "-j1", *peer]))
    rows = {stage["stage"]: stage["seconds"] for stage in report["stages"]} | {PEER: sum(peer.values())}
    Path(picture).write_text(chart(rows))
    print(f"{len(peer)} files")
    for stage in report["stages"]:
        rate = stage["instructions_per_second"] / 1e6
        print(f"| {stage['stage']} | {stage['instructions']:,} | {stage['seconds'] * 1e3:.1f} | {rate:.1f} | "
              f"{stage['allocations']:,} |")
    print(f"{PEER}: {rows[PEER] * 1e3:.1f} ms, {rows[PEER] / rows['select']:.1f} times `select`")


if __name__ == "__main__":
    main()
