"""Tests and factors of the Mersenne numbers 2^p - 1."""

from dataclasses import dataclass

from . import _native
from ._operands import integer

__all__ = ["Result", "test", "trial_factor"]


@dataclass(frozen=True)
class Result:
    """The fields of the command line's JSON."""

    exponent: int
    method: str
    status: str
    """One of prime and composite, or partial after too few iterations."""
    iterations: int
    res64: str | None
    """The low 64 bits of the last residue, in hexadecimal."""
    exponent_factor: int | None
    """A composite exponent's least prime factor d: 2^d - 1 divides the number."""
    device: str
    length: int
    """Of the transform, or 0 if there was none."""
    seconds: float


def test(
    p: int, *, method: str | None = None, iterations: int | None = None, device: str | None = None
) -> Result:
    """Decides whether 2^p - 1 is prime, for p from 2 to 2^31. `iterations` stops it after so many squarings.

    The method is "ll", the Lucas-Lehmer test. The default device is the fastest for the job.

    >>> test(9941).status
    'prime'
    >>> test(9973, method="ll").res64
    '18157db4bc99e72a'
    """
    if method not in (None, "ll"):
        raise ValueError(f"unknown method {method!r}: use 'll'")
    limit = None if iterations is None else integer(iterations)
    fields = _native.lucas_lehmer(integer(p), limit, None if device is None else str(device))
    status, done, res64 = fields[:3]
    return Result(integer(p), "ll", status, done, None if res64 is None else f"{res64:016x}", *fields[3:])


def trial_factor(p: int, bits: int | tuple[int, int], *, device: str | None = None) -> list[int]:
    """Every prime factor of 2^p - 1 below 2^bits, smallest first. p is a prime below 2^32.

    A pair of bits (a, b) searches from 2^a to below 2^b, with b up to 95.

    >>> trial_factor(66362159, 49)
    [6901664537, 9157977943]
    """
    low, high = map(integer, bits if isinstance(bits, tuple | list) else (0, bits))
    if not 0 <= low <= high <= 95:
        raise ValueError("the bits are out of order or out of range: use 0 to 95")
    return _native.trial_factor(integer(p), 2**low, 2**high, None if device is None else str(device))
