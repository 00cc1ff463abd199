"""Products of polynomials and of integers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call
from ._native import Array
from ._operands import Integers, integer


def _largest_of_type(array: Array) -> int:
    bits = 8 * int(array.type[1:])
    return int(2 ** (bits - 1) if array.type[0] == "i" else 2**bits - 1)


def _bits_of(values: NDArray[Any]) -> int:
    return max(int(values.max(initial=0)), ~int(values.min(initial=0))).bit_length()


def _shape_of(a: NDArray[Any], b: NDArray[Any], wrap: str | None) -> tuple[int, ...]:
    first, second = (Array.of(np.broadcast_to(0, values.shape)) for values in (a, b))
    return _native.convolve_shape(first, second, wrap)


def _exact_product(
    a: NDArray[Any], b: NDArray[Any], wrap: str | None, where: _native.Placement
) -> NDArray[Any]:
    """As objects."""
    bits = max(_bits_of(a), _bits_of(b))
    if bits > 127:
        return _product_by_limbs(a.astype(object), b.astype(object), wrap, where)

    def signed(values: NDArray[Any]) -> Array:
        if bits <= 63:
            return Array.of(np.ascontiguousarray(values, np.int64))
        packed = _native.pack(np.ascontiguousarray(values, object))
        assert packed is not None
        return Array.of(packed[0]).joined(True)

    return _native.unpack(_native.convolve_exact(signed(a), signed(b), wrap, where), True)


def _product_by_limbs(
    a: NDArray[Any], b: NDArray[Any], wrap: str | None, where: _native.Placement
) -> NDArray[Any]:
    """Each coefficient becomes a run of limbs, with room for its products before the next."""
    limb = 120
    counts = [_bits_of(values) // limb + 1 for values in (a, b)]
    run = counts[0] + counts[1] - 1
    (size,) = _shape_of(a, b, wrap)

    def spread(values: NDArray[Any], count: int) -> NDArray[Any]:
        limbs = np.zeros((len(values), run), object)
        for k in range(count):
            limbs[:, k] = values >> k * limb if k == count - 1 else values >> k * limb & 2**limb - 1
        return limbs.ravel()

    terms = _exact_product(spread(a, counts[0]), spread(b, counts[1]), wrap, where)[: size * run].reshape(
        size, run
    )
    return np.asarray(terms @ np.array([1 << k * limb for k in range(run)], object), object)


def convolve(
    a: Integers,
    b: Integers,
    m: int | None = None,
    *,
    wrap: str | None = None,
    out: Any = None,
    device: str | None = None,
) -> Any:
    """The product of two polynomials, constant terms first: modulo any m, or with no m exactly.

    They lie along the last axis, and any other axes broadcast.

    `wrap` is "cyclic" or "negacyclic" for the product modulo x^n - 1 or x^n + 1, where n is the longer
    length. An exact product of arrays is of int64 where their types and lengths ensure that it fits, and else
    of objects.

    >>> convolve([1, 2, 3], [4, 5], 10)
    [4, 3, 2, 5]
    >>> convolve([10**20, -1], [10**20, 1], wrap="negacyclic")
    [10000000000000000000000000000000000000001, 0]
    """
    call = Call((a, b), 2**64 if m is None else m, out, device)
    wrap = None if wrap is None else str(wrap)
    typed = all(operand.is_array and not operand.is_objects for operand in call.operands)
    if m is not None or (typed and getattr(out, "dtype", None) is not np.dtype(object)):
        x, y = call.residues(0), call.residues(1)
        shape = _native.convolve_shape(x, y, wrap)
        if m is not None:
            return call.result(
                shape, lambda to: _native.convolve(x, y, to, call.one_modulus(), wrap, call.where)
            )

        def fill(to: Array) -> None:
            if to.type != "i8":
                raise ValueError("out cannot hold the exact product: give an array of int64")
            # Modulo 2^64, a term is its own two's complement.
            _native.convolve(x, y, to.unsigned(), 2**64, wrap, call.where)

        if _largest_of_type(x) * _largest_of_type(y) * min(x.shape[-1], y.shape[-1]) < 2**63:
            return call.result(shape, fill, "i8")
    where = call.where if call.gpu is None else _native.Placement(f"cuda:{call.gpu}", 0, True)
    first, second = (call.on_host(operand) for operand in call.operands)
    shape = _shape_of(first, second, wrap)
    first, second = (np.broadcast_to(values, shape[:-1] + values.shape[-1:]) for values in (first, second))
    products = np.empty(shape, object)
    for row in np.ndindex(shape[:-1]):
        products[row] = _exact_product(first[row], second[row], wrap, where)
    return call.deliver(products)


def multiply(x: int, y: int, *, device: str | None = None) -> int:
    """x y, for integers of up to 2^36 bits together.

    >>> multiply(3**100_000, -(7**100_000)) == -(21**100_000)
    True
    """
    x, y = integer(x), integer(y)
    # Below this, converting them takes longer than Python's own product.
    if device is None and min(x.bit_length(), y.bit_length()) < 2000:
        return x * y
    return _native.multiply(x, y, _native.Placement(None if device is None else str(device), 0, True))


def square(x: int, *, device: str | None = None) -> int:
    """x^2, in about two thirds of a product's time.

    >>> square(10**1000 + 1) == 10**2000 + 2 * 10**1000 + 1
    True
    """
    x = integer(x)
    return multiply(x, x, device=device)
