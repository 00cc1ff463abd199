"""Times the random generators on one thread, beside NumPy's."""

import statistics
import timeit
from collections.abc import Callable

import numpy as np

import moduli
from moduli.random import LFSR113, MRG31k3p, MRG32k3a, Philox4x32


def compare(title: str, n: int, sides: dict[str, Callable[[], object]]) -> None:
    """Sides take turns. A ratio is the first side's time over that side's."""
    number = max(1, 300_000 // n)
    turns = [[timeit.timeit(side, number=number) for side in sides.values()] for _ in range(15)]
    times = [statistics.median(column) / number / n * 1e9 for column in zip(*turns, strict=True)]
    cells = (
        f"{name} {time:.2f} ns ({times[0] / time:.1f}x)" for name, time in zip(sides, times, strict=True)
    )
    print(f"{title:8} {n:>9}", *cells, sep="  ")


def main() -> None:
    moduli.set_threads(1)
    default, philox = np.random.default_rng(), np.random.Generator(np.random.Philox())
    ours = {kind.__name__: kind() for kind in (MRG32k3a, MRG31k3p, LFSR113, Philox4x32)}
    for n in (300, 3000, 100_000, 10_000_000):
        uniforms = {name: lambda g=g, n=n: g.uniform(n) for name, g in ours.items()}
        normals = {name: lambda g=g, n=n: g.normal(n) for name, g in ours.items()}
        dice = {name: lambda g=g, n=n: g.integers(1, 7, n) for name, g in ours.items()}
        compare(
            "uniform",
            n,
            {
                "PCG64": lambda n=n: default.random(n),
                "NumPy's Philox": lambda n=n: philox.random(n),
                **uniforms,
            },
        )
        compare("normal", n, {"PCG64": lambda n=n: default.standard_normal(n), **normals})
        compare("dice", n, {"PCG64": lambda n=n: default.integers(1, 7, n), **dice})


if __name__ == "__main__":
    main()
