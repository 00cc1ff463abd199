"""Number-theoretic transforms."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._call import NOTHING, Call
from ._native import Array
from ._operands import Integers, integer


def _to_end(array: Array, axis: int) -> Array:
    if len(array.shape) < -axis:
        raise ValueError(f"an array of shape {array.shape} has no axis {axis} to transform")
    order = list(range(len(array.shape)))
    order.append(order.pop(axis))
    return array.transposed(order)


def _options(
    call: Call, root: int | None, shift: int, wrap: str, order: str, lazy: bool = False
) -> _native.NttOptions:
    root, shift = (None if root is None else integer(root)), integer(shift)
    if call.moduli_array is NOTHING:
        root, shift = (None if root is None else root % (call.bound + 1)), shift % (call.bound + 1)
    return _native.NttOptions(root, shift, str(wrap), str(order), bool(lazy), call.where)


def _transform(
    native: Callable[..., None], call: Call, options: _native.NttOptions, axis: int, blowup: int = 1
) -> Any:
    a, moduli, axis = call.rows(axis)
    shape = list(a.shape)
    shape[axis] *= blowup
    if shape[axis] > 2**30:
        raise ValueError(f"a transform of length {shape[axis]} is too long: use at most 2^30")
    return call.result(
        tuple(shape), lambda to: native(_to_end(a, axis), _to_end(to, axis), moduli, options, call.where)
    )


def ntt(
    a: Integers,
    p: Integers,
    *,
    root: int | None = None,
    shift: int = 1,
    wrap: str = "cyclic",
    order: str = "natural",
    axis: int = -1,
    lazy: bool = False,
    out: Any = None,
    device: str | None = None,
) -> Any:
    """The sums of a[j] (s w^k)^j modulo the prime p, for each k along the axis.

    p may be an array, with a prime for each row. A cyclic transform has w = root, of order n, and s = shift.
    A negacyclic one has s = root, of order 2n, and w = s^2. `order` is that of the result: "natural" or
    "bit_reversed". A `lazy` result may be anywhere below 4p.

    >>> ntt([1, 2, 3, 4, 5, 6, 7, 8], 17)
    [2, 1, 12, 3, 13, 6, 14, 8]
    """
    call = Call((a,), p, out, device)
    return _transform(_native.ntt, call, _options(call, root, shift, wrap, order, lazy), axis)


def intt(
    a: Integers,
    p: Integers,
    *,
    root: int | None = None,
    shift: int = 1,
    wrap: str = "cyclic",
    order: str = "natural",
    axis: int = -1,
    out: Any = None,
    device: str | None = None,
) -> Any:
    """Undoes `ntt` with the same arguments, the factor 1 / n included.

    >>> intt([2, 1, 12, 3, 13, 6, 14, 8], 17)
    [1, 2, 3, 4, 5, 6, 7, 8]
    """
    call = Call((a,), p, out, device)
    return _transform(_native.intt, call, _options(call, root, shift, wrap, order), axis)


def extend(
    a: Integers,
    p: Integers,
    blowup: int,
    *,
    root: int | None = None,
    shift: int = 1,
    order: str = "natural",
    axis: int = -1,
    out: Any = None,
    device: str | None = None,
) -> Any:
    """Low-degree extension: from polynomials' values at the n-th roots of unity, to `blowup` times as many.

    The result is their `ntt` of that length with these options, so `shift` moves it to a coset.

    >>> extend(ntt([1, 2], 17), 17, 4, shift=3) == ntt([1, 2, 0, 0, 0, 0, 0, 0], 17, shift=3)
    True
    """
    blowup = integer(blowup)
    if blowup < 1:
        raise ValueError(f"the blowup is {blowup}: use 1 or more")
    call = Call((a,), p, out, device)
    return _transform(_native.extend, call, _options(call, root, shift, "cyclic", order), axis, blowup)


class Prepared:
    """Polynomials along the last axis of b, transformed once to be multiplied often, modulo the prime p.

    p may be an array, with a prime for each row. The ring is x^n - shift^n, or if negacyclic x^n + 1.
    It holds its own copy of b, on b's GPU or the `device`.

    >>> x = Prepared([0, 1, 0, 0], 17, wrap="negacyclic")
    >>> x.multiply([[1, 2, 3, 4], [0, 0, 0, 1]])
    [[13, 1, 2, 3], [16, 0, 0, 0]]
    """

    def __init__(
        self, b: Integers, p: Integers, *, shift: int = 1, wrap: str = "cyclic", device: str | None = None
    ) -> None:
        call = Call((b,), p, None, device)
        rows, moduli, _ = call.rows(-1)
        self._native = _native.Prepared(
            rows, moduli, _options(call, None, shift, wrap, "natural"), call.where
        )
        primes = call.host_moduli()
        self._primes = (primes if primes.shape[-1:] in ((), (1,)) else primes[..., None]).tolist()

    @property
    def shape(self) -> tuple[int, ...]:
        return self._native.shape

    def multiply(self, a: Integers, *, out: Any = None) -> Any:
        """The products with the rows of a. The other axes broadcast."""
        call = Call((a,), self._primes, out, None)
        rows = call.residues(0)
        if rows.shape[-1:] != self.shape[-1:]:
            raise ValueError(f"the shapes are {rows.shape} and {self.shape}: give both rows of one length")
        shape = np.broadcast_shapes(rows.shape, self.shape)
        return call.result(shape, lambda to: self._native.multiply(rows, to, call.where))
