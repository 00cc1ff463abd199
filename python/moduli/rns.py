"""Polynomials in a residue number system, as homomorphic encryption holds them.

The last axis is a polynomial's coefficients, and the one before it has a row for each modulus.
"""

from typing import Any

from . import _native
from ._call import Call
from ._native import Array
from ._operands import Integers, integer, listed_moduli

__all__ = ["automorphism", "convert_base", "rescale"]


def _rows_of(call: Call) -> Array:
    rows = call.exact(0)
    if rows is None or len(rows.shape) < 2:
        raise ValueError("give the residues as rows, one for each modulus, of numbers that fit 128 bits")
    return rows


def _in_other_base(
    a: Integers, base: list[int], other: list[int], out: Any, device: Any
) -> tuple[Call, Array, tuple[int, ...]]:
    call = Call((a,), max(other, default=1), out, device)
    call.reads_two_words = max(base, default=1) > 2**64
    rows = _rows_of(call)
    return call, rows, (*rows.shape[:-2], len(other), rows.shape[-1])


def convert_base(
    a: Integers,
    base: Integers,
    other: Integers,
    *,
    method: str = "exact",
    out: Any = None,
    device: str | None = None,
) -> Any:
    """The same numbers' residues in another base. The first base's moduli are coprime, with the product Q.

    The "exact" method takes the numbers from 0 to Q - 1, and "centred" those nearest 0. The "fast" one may
    add to each a multiple of Q, below the count of moduli.

    >>> convert_base([[2], [4]], [3, 5], [100], method="centred")
    [[99]]
    """
    source, target = listed_moduli(base), listed_moduli(other)
    call, rows, shape = _in_other_base(a, source, target, out, device)
    return call.result(shape, lambda to: _native.convert_base(rows, source, target, to, method, call.where))


def rescale(a: Integers, base: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """Divides by the last modulus and rounds to the nearest. The result lacks that modulus' row.

    >>> rescale([[40 % 11], [40 % 7]], [11, 7])
    [[6]]
    """
    source = listed_moduli(base)
    call, rows, shape = _in_other_base(a, source, source[:-1], out, device)
    return call.result(shape, lambda to: _native.rescale(rows, source, to, call.where))


def automorphism(
    a: Integers, g: int, m: Integers, *, order: str | None = None, out: Any = None, device: str | None = None
) -> Any:
    """a(x^g) modulo x^n + 1, for an odd g. m is one modulus, or one for each row.

    With an `order`, "natural" or "bit_reversed", a and the result are negacyclic transforms in that order.

    >>> automorphism([1, 2, 3, 4], 3, 17)
    [1, 4, 14, 2]
    """
    call = Call((a,), m, out, device)
    rows, moduli, _ = call.rows(-1)
    order = None if order is None else str(order)
    return call.result(
        rows.shape, lambda to: _native.automorphism(rows, integer(g) % 2**32, to, moduli, order, call.where)
    )
