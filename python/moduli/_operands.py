"""Turns an argument into an array of integers that the native code can read."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._libraries import library_of

Integers = Any
"""An int, a nested list of them, or an array of them from NumPy or any library that speaks DLPack."""


def integer(value: Any) -> int:
    try:
        return int(value) if isinstance(value, np.bool_) else operator.index(value)
    except TypeError:
        raise TypeError(
            f"{type(value).__name__} {value!r:.40} is not an integer: convert it with int()"
        ) from None


def listed_moduli(moduli: Integers) -> list[int]:
    listed = np.array(moduli.tolist() if hasattr(moduli, "tolist") else moduli, object)
    each = [integer(m) for m in listed.ravel()]
    if listed.shape[:1] != (len(each),) or min(each, default=1) < 1:
        raise ValueError("the moduli must be a list of numbers from 1 up, one for each row of residues")
    return each


def as_ints(objects: NDArray[Any]) -> NDArray[Any]:
    """The same objects as plain ints."""
    items = objects.ravel().tolist()
    if any(isinstance(item, list | tuple | np.ndarray) for item in items):
        raise ValueError("a list's rows differ in length: give them all the same")
    return np.array([integer(item) for item in items], object).reshape(objects.shape)


def _checked(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind not in "iubO":
        raise TypeError(f"an array of {array.dtype} is not of integers: convert it to an integer type")
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _stacked(rows: Sequence[Any]) -> Any:
    library = library_of(rows[0])
    if library is not None:
        return library.namespace().stack(list(rows))
    arrays = [_checked(np.asarray(row) if hasattr(row, "dtype") else np.array(row, object)) for row in rows]
    # NumPy would take signed and unsigned 64-bit rows to floats.
    return np.stack(arrays, dtype=object if np.result_type(*arrays).kind == "f" else None)


class Operand:
    """An argument. `host` is an int, an array of integers or of objects, or None if `value` is on a GPU."""

    def __init__(self, value: Any) -> None:
        self.is_list = isinstance(value, list | tuple | range)
        self.is_mixed = False
        if self.is_list and len(value) > 0 and getattr(value[0], "ndim", 0) > 0:
            self.is_mixed = len({str(getattr(row, "dtype", None)) for row in value}) > 1
            value, self.is_list = _stacked(value), False
        self.value = value
        self.library = library_of(value)
        self.host: int | NDArray[Any] | None = None
        if self.is_list:
            self.host = np.array(value, object)
        elif self.library is not None:
            if self.library.gpu is None:
                self.host = _checked(np.from_dlpack(value))
        elif hasattr(value, "__array__") and not isinstance(value, np.generic):
            self.host = _checked(np.asarray(value))
        else:
            self.host = integer(value)

    @property
    def is_array(self) -> bool:
        return not self.is_list and not isinstance(self.host, int)

    @property
    def is_objects(self) -> bool:
        return isinstance(self.host, np.ndarray) and self.host.dtype.kind == "O"


def host_array(values: int | NDArray[Any]) -> _native.Array | None:
    """None if the numbers do not fit 128 bits."""
    if isinstance(values, int):
        return _native.Array.of(values) if -(2**127) <= values < 2**128 else None
    if values.dtype.kind != "O":
        return _native.Array.of(values.view(np.uint8) if values.dtype.kind == "b" else values)
    packed = _native.pack(np.asarray(values, order="C")) or _native.pack(as_ints(values))
    if packed is None:
        return None
    words, negative, bits = packed
    if bits + negative > 64:
        return _native.Array.of(words).joined(negative)
    return _native.Array.of(words[..., 0].view(np.int64 if negative else np.uint64))


def remainders(values: int | NDArray[Any], moduli: NDArray[Any]) -> _native.Array:
    """For numbers that do not fit 128 bits."""
    array = host_array(np.asarray(as_ints(np.asarray(values, object)) % moduli, object))
    assert array is not None
    return array


def to_host(array: _native.Array, where: _native.Placement) -> NDArray[Any]:
    """A copy from any device. 128-bit numbers become objects."""
    if not array.type.endswith("16"):
        values = np.empty(array.shape, array.type)
        _native.copy(array, _native.Array.of(values), where)
        return values
    words = np.empty((*array.shape, 2), np.uint64)
    _native.copy(array, _native.Array.of(words).joined(False), where)
    return _native.unpack(words, array.type == "i16")
