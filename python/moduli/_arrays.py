"""Arithmetic element by element, sums and products along axes, and the Chinese remainder theorem."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import NOTHING, Call, Operation
from ._native import Array, quick
from ._operands import Integers, integer, listed_moduli, remainders

# Looking a member up takes a tenth as long as a whole call on a few numbers.
_MOD, _ADD, _SUB, _MUL, _POW, _INVERT, _SQRT = range(Operation.is_prime)


def _elementwise(operation: int, a: Integers, b: Integers, m: Integers, out: Any, device: Any) -> Any:
    call = Call((a, b), m, out, device)
    x, y = call.residues(0), call.residues(1)
    return call.result(call.shape(x, y), lambda to: _native.run(operation, x, y, to, call.moduli, call.where))


def mod(a: Integers, m: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """a modulo m, in [0, m).

    >>> mod([-1, 10**30], 7)
    [6, 1]
    """
    result = quick(_MOD, a, 0, m, out) if device is None else None
    return _elementwise(_MOD, a, 0, m, out, device) if result is None else result


def addmod(a: Integers, b: Integers, m: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """a + b modulo m.

    >>> addmod([5, 6], 4, [7, 9])
    [2, 1]
    """
    result = quick(_ADD, a, b, m, out) if device is None else None
    return _elementwise(_ADD, a, b, m, out, device) if result is None else result


def submod(a: Integers, b: Integers, m: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """a - b modulo m.

    >>> submod(0, np.arange(3), 7)
    array([0, 6, 5])
    """
    result = quick(_SUB, a, b, m, out) if device is None else None
    return _elementwise(_SUB, a, b, m, out, device) if result is None else result


def mulmod(a: Integers, b: Integers, m: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """a b modulo m, with no overflow.

    >>> a = np.array([2**40, 3])
    >>> mulmod(a, a, 2**61 - 1)
    array([524288,      9])
    """
    result = quick(_MUL, a, b, m, out) if device is None else None
    return _elementwise(_MUL, a, b, m, out, device) if result is None else result


def powmod(a: Integers, e: Integers, m: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """a to the power e modulo m. An exponent may have any size; a negative one needs an inverse.

    >>> powmod(3, [2, -1, 10**100], 7)
    [2, 5, 4]
    """
    result = quick(_POW, a, e, m, out) if device is None else None
    if result is not None:
        return result
    call = Call((a, e), m, out, device)
    x, exponents = call.residues(0), call.exact(1)
    if exponents is not None:
        return call.result(
            call.shape(x, exponents), lambda to: _native.run(_POW, x, exponents, to, call.moduli, call.where)
        )
    long = call.on_host(call.operands[1])
    if long.ndim == 0:
        return call.result(
            call.shape(x), lambda to: _native.long_power(x, long.item(), to, call.moduli, call.where)
        )
    # This names the first base that lacks an inverse which it needs.
    powmod(call.on_host(call.operands[0]), np.where(long < 0, -1, 0), call.host_moduli())
    each = np.frompyfunc(powmod, 3, 1)(
        call.on_host(call.operands[0]).astype(object), long, call.host_moduli()
    )
    powers = Call((each,), m, None, None).residues(0)
    return call.result(
        powers.shape, lambda to: _native.run(_MOD, powers, NOTHING, to, call.moduli, call.where)
    )


def invmod(a: Integers, m: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """1 / a modulo m. A ValueError names the first element that has no inverse.

    >>> invmod([3, 7], 10)
    [7, 3]
    """
    result = quick(_INVERT, a, 0, m, out) if device is None else None
    return _elementwise(_INVERT, a, 0, m, out, device) if result is None else result


def sqrtmod(a: Integers, p: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """The smaller square root of a modulo the prime p. A ValueError names the first element that has none.

    >>> sqrtmod([2, -1], 17)
    [6, 4]
    """
    result = quick(_SQRT, a, 0, p, out) if device is None else None
    return _elementwise(_SQRT, a, 0, p, out, device) if result is None else result


def _fold(
    operation: int, a: Integers, m: Integers, axis: int | tuple[int, ...] | None, out: Any, device: Any
) -> Any:
    call = Call((a,), m, out, device)
    exact = call.exact(0)
    sizes = np.asarray(call.operands[0].host).shape if exact is None else exact.shape
    given = range(len(sizes)) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    folded = {integer(k) % len(sizes) for k in given if -len(sizes) <= integer(k) < len(sizes)}
    if len(folded) != len(given):
        raise ValueError(f"cannot fold axis {axis} of an array of shape {sizes}: name each axis once")
    kept = [k for k in range(len(sizes)) if k not in folded]
    shape = np.broadcast_shapes(tuple(sizes[k] for k in kept), call.moduli_array.shape)
    # The folded axes go first, and far enough out that no axis of the moduli meets them.
    order, gap = [*folded, *kept], range(len(folded), len(folded) + len(shape) - len(kept))
    if exact is None:
        terms = remainders(
            np.expand_dims(call.on_host(call.operands[0]).transpose(order), tuple(gap)), call.host_moduli()
        )
    else:
        terms = exact.transposed(order)
        for _ in gap:
            terms = terms.with_axis(len(kept))

    def fill(to: Array) -> None:
        if to.shape != shape:
            raise ValueError(f"out has the shape {to.shape}: give it {shape}")
        _native.run(operation, terms, NOTHING, to, call.moduli, call.where)

    return call.result(shape, fill)


def sum(
    a: Integers,
    m: Integers,
    axis: int | tuple[int, ...] | None = None,
    *,
    out: Any = None,
    device: str | None = None,
) -> Any:
    """The sum of a modulo m, over all of it or along axes. Moduli broadcast against the result.

    >>> sum([[1, 2], [3, 4]], 5, axis=0)
    [4, 1]
    """
    return _fold(Operation.sum, a, m, axis, out, device)


def prod(
    a: Integers,
    m: Integers,
    axis: int | tuple[int, ...] | None = None,
    *,
    out: Any = None,
    device: str | None = None,
) -> Any:
    """The product of a modulo m, over all of it or along axes. Moduli broadcast against the result.

    >>> prod(np.arange(1, 101), 101)
    100
    """
    return _fold(Operation.prod, a, m, axis, out, device)


def _long_crt(rows: NDArray[Any], moduli: list[int]) -> NDArray[Any]:
    """With Python's integers, for a result above 128 bits."""
    x, joined = np.zeros(rows.shape[1:], object), 1
    for row, m in zip(rows.astype(object), moduli, strict=True):
        shared = math.gcd(joined, m)
        gap = (row - x) % m
        if shared > 1 and np.any(gap % shared):
            raise ValueError(
                f"there is no solution: residues differ modulo {shared}, which divides two of the moduli"
            )
        x = x + gap // shared * pow(joined // shared, -1, m // shared) % (m // shared) * joined
        joined *= m // shared
    return np.asarray(x, object)


def crt(residues: Integers, moduli: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """The least x with x = residues[i] modulo moduli[i], for each i. residues[i] may be an array.

    The moduli may have any size, and may share factors if the residues agree.

    >>> crt([2, 3, 2], [3, 5, 7])
    23
    >>> crt([[1, 0], [1, 2]], [4, 6])
    [1, 8]
    """
    each = listed_moduli(moduli)
    product = math.lcm(*each)
    call = Call((residues,), min(product, 2**128), out, device)
    call.reads_two_words = max(each, default=1) > 2**64
    rows = call.residues(0)
    if rows.shape[:1] != (len(each),):
        raise ValueError(
            f"the residues have the shape {rows.shape}: give a row for each of the {len(each)} moduli"
        )
    if product > 2**128:
        return call.deliver(_long_crt(call.on_host(call.operands[0]), each))
    return call.result(rows.shape[1:], lambda to: _native.crt(rows, each, to, call.where))
