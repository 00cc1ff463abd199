"""What every floating function does: reads its arguments, and makes results of their kind and type."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._libraries import Jax, library_of
from ._native import Array, quick_reals, real_functions
from ._site import Site

Reals = Any
"""A float, a nested list of them, or an array of float32 or float64 from NumPy or a DLPack library."""


def _number(value: Any, dtype: str = "f8") -> float:
    if isinstance(value, float | np.float32):
        return float(value)
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{type(value).__name__} {value!r:.40} is not a float: convert it with float()")
    if abs(int(value)) > float(np.finfo(dtype).max) or float(np.array(float(value), dtype)) != int(value):
        raise ValueError(
            f"an int is too long for {np.dtype(dtype)} to hold: round it with float(), or use moduli.mod"
        )
    return float(value)


def _listed(values: Any) -> NDArray[Any]:
    array = np.array(values)
    # NumPy would round a long int without a word.
    if array.dtype.kind in "iu":
        array = array.astype(np.float64)
    if array.dtype == np.float64 and not (abs(array) >= 2.0**53).any():
        return array
    return np.array([_number(x) for x in np.array(values, object).ravel()]).reshape(array.shape)


class RealOperand:
    """An argument. `host` is a float, an array, or None if `value` is on a GPU."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.library = library_of(value)
        self.host: float | NDArray[Any] | None = None
        self.is_numpy = False
        if isinstance(value, list | tuple | range):
            self.host = _listed(value)
        elif self.library is not None:
            self.host = np.from_dlpack(value) if self.library.gpu is None else None
        elif hasattr(value, "__array__") and not isinstance(value, np.integer):
            array = np.asarray(value)
            self.host = array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
            self.is_numpy = True
        else:
            self.host = _number(value)

    def array(self, site: Site, *types: str) -> Array:
        if self.host is None:
            assert self.library is not None
            array = site.gpu_array(self.library, self.value)
            found = array.type
        else:
            found = np.asarray(self.host).dtype.str[1:]
        if found not in types:
            wanted = " or ".join(np.dtype(name).name for name in types)
            raise TypeError(f"an array of {np.dtype(found).name} cannot be used here: give one of {wanted}")
        return array if self.host is None else Array.of(self.host)


def writable(out: Any, count: int) -> list[RealOperand]:
    given = out if isinstance(out, tuple) else (out,)
    if len(given) != count:
        raise TypeError(
            f"out has {len(given)} arrays, and the call has {count} results: give a tuple of {count}"
        )
    for value in given:
        library = library_of(value)
        if isinstance(library, Jax) or (library is None and not isinstance(value, np.ndarray)):
            raise TypeError(
                f"out cannot be of type {type(value).__name__}: give an array that may be written"
            )
        if library is None and not (value.flags.writeable and value.dtype.isnative):
            raise ValueError("out is read-only, or in another byte order: give an array that may be written")
    return [RealOperand(value) for value in given]


def apply(name: str, arguments: tuple[Any, ...], out: Any, device: Any) -> Any:
    function = real_functions[name]
    result = quick_reals(function, arguments, out) if device is None else None
    return _apply_to_any(function, arguments, out, device) if result is None else result


def _apply_to_any(function: int, arguments: tuple[Any, ...], out: Any, device: Any) -> Any:
    operands = [RealOperand(argument) for argument in arguments]
    outputs = [] if out is None else writable(out, len(_native.real_results(function, [])))
    site = Site((each.library for each in operands + outputs), device, out is None)
    arrays = [operand.array(site, "f4", "f8") for operand in operands]
    types = _native.real_results(function, arrays)
    for argument in arguments:
        if types[0] == "f4" and isinstance(argument, numbers.Integral):
            _number(argument, "f4")
    if outputs:
        allowed = [["f4", "f8"] if name.startswith("f") else [name] for name in types]
        targets = [each.array(site, *names) for each, names in zip(outputs, allowed, strict=True)]
        _native.run_reals(function, arrays, targets, site.where)
        site.finish()
        return outputs[0].value if len(outputs) == 1 else out

    shape = _native.broadcast_shape(arrays)
    library = site.library
    results: list[Any]
    if library is not None and site.gpu is not None:
        results = [library.empty(shape, np.dtype(name)) for name in types]
        _native.run_reals(function, arrays, [site.gpu_array(library, each) for each in results], site.where)
        site.finish()
    else:
        results = [np.empty(shape, name) for name in types]
        _native.run_reals(function, arrays, [Array.of(each) for each in results], site.where)
        if library is not None:
            results = [library.adopt(each) for each in results]
        elif not any(operand.is_numpy for operand in operands):
            results = [each.tolist() for each in results]
        elif shape == ():
            results = [each[()] for each in results]
    return results[0] if len(results) == 1 else tuple(results)
