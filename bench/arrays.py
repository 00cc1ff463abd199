"""mulmod from Python on one thread, beside NumPy's a * b % m; and on a GPU beside a copy and CuPy's own."""

import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import moduli

M = 2**31 - 1


def seconds(*sides: Callable[[], object], finish: Callable[[], object] = int) -> list[float]:
    """The sides take turns. `finish` waits for a GPU."""
    repeats = max(timeit.Timer(lambda: (sides[-1](), finish())).autorange()[0] // 20, 3)

    def once(side: Callable[[], object]) -> float:
        return (timeit.timeit(side, number=repeats) + timeit.timeit(finish, number=1)) / repeats

    turns = [[once(side) for side in sides] for _ in range(9)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def plain(a: Any, b: Any) -> Any:
    return a * b % M


def on_the_cpu() -> None:
    moduli.set_threads(1)
    for n in (16, 300, 10**4, 3 * 10**4, 10**6, 3 * 10**7):
        a, b = np.random.default_rng(n).integers(0, M, (2, n))
        assert (moduli.mulmod(a, b, M) == plain(a, b)).all()
        ours, theirs = seconds(partial(moduli.mulmod, a, b, M), partial(plain, a, b))
        print(f"cpu {n:>9} elements  {ours * 1e6:10.2f} us  {theirs / ours:5.1f}x NumPy")


def on_a_gpu() -> None:
    import cupy

    for dtype, m in (("uint32", M), ("int64", M), ("uint64", 2**64 - 59)):
        a, b, out = cupy.asarray(np.random.default_rng(1).integers(0, m, (3, 2**27), dtype))
        ours, copy, theirs = seconds(
            partial(moduli.mulmod, a, b, m, out=out),
            partial(cupy.copyto, out, a),
            partial(plain, a, b),
            finish=cupy.cuda.Device().synchronize,
        )
        # A product moves three arrays, and a copy two.
        rate = 1.5 * copy / ours
        print(f"gpu {dtype:>6}  {ours * 1e6:6.0f} us  {rate:.0%} of a copy's rate  {theirs / ours:.1f}x CuPy")


if __name__ == "__main__":
    on_the_cpu()
    if moduli.gpus():
        on_a_gpu()
