"""Tests and factors of the Mersenne numbers 2^p - 1, and the even perfect numbers.

The default `device` is the fastest for the job. A call that is given `dir` keeps checkpoints in that folder:
it resumes from them, saves when Ctrl-C stops it, and removes them when it has its result. With no `dir`
there are no files. `memory` is the bytes that the second stage of P-1 may take. `engine` is "exact"
or "doubles", by default the quicker: both give the same results.
"""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field

from . import _jobs, _native
from ._jobs import Fields, Folder
from ._journal import Journal
from ._operands import integer
from ._spread import spread

__all__ = ["Result", "perfect", "pm1", "scan", "test", "trial_factor"]


@dataclass(frozen=True)
class Result:
    """The fields of the command line's JSON."""

    exponent: int
    method: str
    """What gave the answer: exponent, trial-factor, pm1, prp or ll."""
    status: str
    """One of prime, probable-prime and composite, or partial after too few iterations."""
    iterations: int
    res64: str | None
    """The low 64 bits of the last residue, in hexadecimal."""
    exponent_factor: int | None
    """A composite exponent's least prime factor d: 2^d - 1 divides the number."""
    device: str
    length: int
    """Of the transform, or 0 if there was none."""
    seconds: float
    factors: list[str] = field(default_factory=list, hash=False)
    """The prime factors that were found, in decimal."""
    errors: int = 0
    """The checks that failed, after each of which the work was done again."""
    res2048: str | None = None
    """The low 2048 bits of a PRP test's residue."""
    isa: str | None = None
    """The instruction set of a transform on the CPU."""
    engine: str | None = None
    """The transform's arithmetic: exact or doubles."""


def test(
    p: int,
    *,
    method: str | None = None,
    iterations: int | None = None,
    device: str | None = None,
    dir: Folder | None = None,
    memory: int | None = None,
    engine: str | None = None,
) -> Result:
    """Decides whether 2^p - 1 is prime, for p from 2 to 2^31.

    The method is "ll" (Lucas-Lehmer), "prp", or None for the quickest sure way: factor a little, run PRP,
    and confirm a probable prime by Lucas-Lehmer. `iterations` stops after so many squarings, of
    Lucas-Lehmer unless the method is "prp", and uses no files.

    >>> test(9941).status
    'prime'
    >>> test(9973, method="ll").res64
    '18157db4bc99e72a'
    """
    settings = _jobs.settings(
        method=method, iterations=iterations, device=device, dir=dir, memory=memory, engine=engine
    )
    return Result(**_native.mersenne_test(_jobs.exponent(p), settings, False, None))


def scan(
    exponents: Iterable[int],
    *,
    executor: Executor | None = None,
    method: str | None = None,
    iterations: int | None = None,
    device: str | None = None,
    dir: Folder | None = None,
    memory: int | None = None,
    engine: str | None = None,
    on_result: Callable[[Result], object] | None = None,
    one_core_each: bool = True,
) -> list[Result]:
    """The result of `test` for each exponent, in order. A range is all its integers, prime or not.

    With no executor the tests share this machine's cores and GPUs. With one, each of its workers runs one
    test at a time, on a free GPU of its machine or on one core; with `one_core_each=False`, on all of them.
    An error or Ctrl-C cancels the tasks that are left.

    With `dir`, the results are kept there too, and the same call goes on from them after a stop.
    `on_result` is called with each result as soon as those before it are known.
    An exponent that is named twice is tested, and passed to it, once.

    >>> [result.exponent for result in scan(range(2, 100)) if result.status == "prime"]
    [2, 3, 5, 7, 13, 17, 19, 31, 61, 89]
    """
    settings = _jobs.settings(
        method=method, iterations=iterations, device=device, dir=dir, memory=memory, engine=engine
    )
    if isinstance(exponents, range) and exponents:
        _jobs.exponent(exponents[-1])  # Before a list of billions is made.
    asked = [_jobs.exponent(p) for p in exponents]
    if executor is not None and (hasattr(executor, "get_executor") or not hasattr(executor, "submit")):
        raise TypeError(
            f"{type(executor).__name__} is no concurrent.futures executor: for Dask, use its get_executor()"
        )
    unreported = deque(dict.fromkeys(asked))
    with Journal(unreported, settings) as journal:
        wanted = [p for p in unreported if p not in journal.results]

        def pass_on() -> None:
            while on_result is not None and unreported and unreported[0] in journal.results:
                on_result(Result(**journal.results[unreported.popleft()]))

        def report(fields: Fields) -> None:
            journal.add(fields)
            pass_on()

        pass_on()
        if executor is None:
            _native.mersenne_scan(wanted, settings, report, journal.add)
        else:
            spread(wanted, settings, executor, bool(one_core_each), report)
        return [Result(**journal.results[p]) for p in asked]


def perfect(p: int, *, device: str | None = None, dir: Folder | None = None) -> int | None:
    """The even perfect number 2^(p-1) (2^p - 1), or None if 2^p - 1 is composite.

    >>> perfect(7), perfect(11)
    (8128, None)
    """
    result = test(p, device=device, dir=dir)
    return ((1 << result.exponent) - 1) << (result.exponent - 1) if result.status == "prime" else None


def trial_factor(
    p: int, bits: int | tuple[int, int], *, device: str | None = None, dir: Folder | None = None
) -> list[int]:
    """Every prime factor of 2^p - 1 below 2^bits, smallest first. p is a prime below 2^32.

    A pair of bits (a, b) searches from 2^a to below 2^b, with b up to 95.

    >>> trial_factor(66362159, 49)
    [6901664537, 9157977943]
    """
    low, high = map(integer, bits if isinstance(bits, tuple | list) else (0, bits))
    if not 0 <= low <= high <= 95:
        raise ValueError("the bits are out of order or out of range: use 0 to 95")
    return _native.trial_factor(integer(p), 2**low, 2**high, _jobs.settings(device=device, dir=dir))


def pm1(
    p: int,
    b1: int,
    b2: int,
    *,
    device: str | None = None,
    dir: Folder | None = None,
    memory: int | None = None,
    engine: str | None = None,
) -> list[int]:
    """The prime factors of 2^p - 1 that Pollard's P-1 method finds, smallest first. p is a prime up to 2^31.

    It finds each 2kp + 1 whose k is a product of prime powers up to b1 and at most one prime up to b2.

    >>> pm1(12251, 1000, 30000)
    [150928672264751]
    """
    settings = _jobs.settings(device=device, dir=dir, memory=memory, engine=engine)
    return [int(factor) for factor in _native.pm1(integer(p), integer(b1), integer(b2), settings)]
