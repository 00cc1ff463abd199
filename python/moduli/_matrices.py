"""Matrices modulo m. The last two axes are rows and columns, and any before them are a batch."""

from typing import Any

from . import _native
from ._call import NOTHING, Call, Operation
from ._operands import Integers, integer


def _with_two(operation: int, call: Call) -> Any:
    a, b = call.residues(0), call.residues(1)
    return call.result(
        _native.matmul_shape(a, b), lambda to: _native.run(operation, a, b, to, call.moduli, call.where)
    )


def _with_one(operation: int, call: Call, dtype: str | None = None) -> Any:
    a = call.residues(0)
    shape = a.shape if operation == Operation.matinv else a.shape[:-2]
    return call.result(
        shape, lambda to: _native.run(operation, a, NOTHING, to, call.moduli, call.where), dtype
    )


def matmul(a: Integers, b: Integers, m: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """a @ b modulo m, with NumPy's rules for vectors and batches. `out` may be one of the two.

    >>> matmul([[1, 2], [3, 4]], [5, 6], 7)
    [3, 4]
    """
    return _with_two(Operation.matmul, Call((a, b), m, out, device))


def matpow(a: Integers, e: int, m: int, *, out: Any = None, device: str | None = None) -> Any:
    """The square matrix a to the power e modulo m. A negative e needs an inverse, and a prime m.

    >>> matpow([[1, 1], [1, 0]], 10**18, 10**9 + 7)[0][1]  # A Fibonacci number.
    209783453
    """
    call = Call((a,), m, out, device)
    base = call.residues(0)
    return call.result(
        base.shape, lambda to: _native.matpow(base, integer(e), to, call.one_modulus(), call.where)
    )


def det(a: Integers, p: int, *, out: Any = None, device: str | None = None) -> Any:
    """The determinant modulo the prime p.

    >>> det([[1, 2], [3, 4]], 7)
    5
    """
    return _with_one(Operation.det, Call((a,), p, out, device))


def rank(a: Integers, p: int, *, out: Any = None, device: str | None = None) -> Any:
    """The rank modulo the prime p.

    >>> rank([[1, 2, 3], [4, 1, 5]], 7)
    1
    """
    return _with_one(Operation.rank, Call((a,), p, out, device), "i4")


def solve(a: Integers, b: Integers, p: int, *, out: Any = None, device: str | None = None) -> Any:
    """The x with a @ x = b modulo the prime p. b is one vector, or matrices. A singular a is a ValueError.

    >>> solve([[1, 2], [3, 4]], [3, 4], 7)
    [5, 6]
    """
    return _with_two(Operation.solve, Call((a, b), p, out, device))


def matinv(a: Integers, p: int, *, out: Any = None, device: str | None = None) -> Any:
    """The inverse modulo the prime p. A singular a is a ValueError.

    >>> matinv([[1, 2], [3, 4]], 7)
    [[5, 1], [5, 3]]
    """
    return _with_one(Operation.matinv, Call((a,), p, out, device))
