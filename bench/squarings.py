"""Draws the time of a squaring over p from the --json output of bench_mersenne and of `moduli bench`.

Usage: python bench/squarings.py PICTURE FILE...
Another program's lines, in the same form, are drawn dashed. It needs Matplotlib.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from matplotlib import pyplot

OURS = ("one thread", "two threads", "moduli", "exact")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    panels: dict[str, dict[str, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
    for row in (json.loads(line) for path in sys.argv[2:] for line in Path(path).read_text().splitlines()):
        _, device, exponent = row["benchmark"].split("/")
        panels[device][row["side"]].append((int(exponent), row["seconds"] * 1e6))
    figure, grid = pyplot.subplots(1, len(panels), figsize=(6 * len(panels), 4.5), squeeze=False)
    for axes, (device, curves) in zip(grid[0], panels.items(), strict=True):
        for side, points in curves.items():
            axes.loglog(*zip(*sorted(points), strict=True), ".-" if side in OURS else ".--", label=side)
        axes.set(title=f"A squaring modulo 2^p - 1, {device}: us", xlabel="p")
        axes.grid(alpha=0.3, which="both")
        axes.legend(fontsize="small")
    figure.tight_layout()
    figure.savefig(sys.argv[1], dpi=90)


if __name__ == "__main__":
    main()
