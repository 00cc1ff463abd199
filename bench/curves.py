"""Draws speed over length from the --json output of `moduli bench` and of bench_convolve.

Usage: python bench/curves.py PICTURE FILE...
A line of another library's, in the same form, is drawn dashed. It needs Matplotlib.
"""

import json
import math
import re
import sys
from collections import defaultdict
from pathlib import Path

from matplotlib import pyplot
from matplotlib.axes import Axes

Curves = dict[tuple[str, str], list[tuple[int, float]]]


def read(paths: list[str]) -> dict[str, Curves]:
    """For each panel, the points of each prime and side."""
    panels: dict[str, Curves] = defaultdict(lambda: defaultdict(list))
    for row in (json.loads(line) for path in paths for line in Path(path).read_text().splitlines()):
        name, side, seconds = row["benchmark"], row["side"], row["seconds"]
        if match := re.fullmatch(r"ntt/(cpu|cuda)[^/]*/([^/]+)/2\^(\d+)(?:x\d+)?", name):
            device, prime, levels = match[1], match[2], int(match[3])
            if side not in ("inverse", "natural order") and prime not in ("128-bit", "one-row"):
                height = seconds * 1e9 / (levels * 2 ** (levels - 1)) if device == "cpu" else seconds * 1e6
                panels[device][prime, side].append((2**levels, height))
        elif side.startswith("FLINT") and (match := re.fullmatch(r"convolve/([^/]+)/(\d+)", name)):
            panels["convolve"][f"modulo {match[1]}", "forward"].append((int(match[2]), row["ratio"]))
        elif side != "moduli" and (match := re.fullmatch(r"square/(\d+)-bit", name)):
            panels["square"][side.split()[0], "forward"].append((int(match[1]), row["ratio"]))
    return panels


def draw(axes: Axes, curves: Curves, title: str, across: str) -> None:
    colours = {prime: f"C{i}" for i, prime in enumerate(dict.fromkeys(prime for prime, _ in curves))}
    for (prime, side), points in curves.items():
        ours = side == "forward"
        label = prime if ours else f"{prime}, {side}"
        axes.plot(
            *zip(*sorted(points), strict=True), ".-" if ours else "--", color=colours[prime], label=label
        )
    axes.set_xscale("log", base=2)
    axes.set(title=title, xlabel=across, ylim=(0, 1.25 * axes.get_ylim()[1]))  # With room for the legend.
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", fontsize="small", ncols=math.ceil(len(curves) / 3))


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    panels = read(sys.argv[2:])
    figure, grid = pyplot.subplots(2, 2, figsize=(12, 8), layout="constrained")
    draw(grid[0, 0], panels["cpu"], "Forward transform, one thread: ns a butterfly", "points")
    draw(grid[0, 1], panels["cuda"], "Forward transform, GPU: us for 2^24 values", "points in a row")
    draw(grid[1, 0], panels["convolve"], "convolve: times as fast as FLINT", "terms in each factor")
    draw(grid[1, 1], panels["square"], "Integer squares: times as fast as", "bits")
    figure.savefig(sys.argv[1], dpi=90)


if __name__ == "__main__":
    main()
