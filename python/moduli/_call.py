"""What every array function does: reads its arguments, finds its stream, and makes a result of their kind."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._libraries import Jax, Library
from ._native import Array
from ._operands import Operand, as_ints, host_array, integer, remainders, to_host
from ._site import Site

Shape = tuple[int, ...]
Operation = IntEnum(
    "Operation", "mod add sub mul pow invert sqrt is_prime sum prod matmul det rank solve matinv", start=0
)
NOTHING = Array.of(0)


class Call(Site):
    """Arguments are kept as operands, in order."""

    def __init__(self, arguments: tuple[Any, ...], m: Any, out: Any, device: Any) -> None:
        self.operands = [Operand(argument) for argument in arguments]
        self._modulus = Operand(m)
        if isinstance(out, tuple) and len(out) == 1:  # As NumPy takes it.
            (out,) = out
        if isinstance(out, list | tuple):
            raise TypeError(f"out cannot be a {type(out).__name__}: give one array")
        self._out = None if out is None else Operand(out)
        self._given = [*self.operands, self._modulus, *([self._out] if self._out else [])]
        super().__init__((operand.library for operand in self._given), device, out is None)
        self.reads_two_words = False
        self.moduli_array = NOTHING
        self.moduli = self._read_moduli()
        self.bound = self.moduli.bound
        self.reads_two_words = self.bound >= 2**64
        self._typed: list[Array] = []

    def _read_moduli(self) -> _native.Moduli:
        host = self._modulus.host
        if isinstance(host, np.ndarray) and host.ndim == 0:
            host = integer(host.item())
        if isinstance(host, int):
            return _native.Moduli.one(host)
        array = self._read(self._modulus)
        has_full = array is None
        if array is None:
            values = as_ints(np.asarray(host))
            if values.min() < 1 or values.max() > 2**128:
                raise ValueError("a modulus is out of range: use ones from 1 to 2^128")
            array = remainders(values, np.array(2**128, object))
        self.moduli_array = array
        return _native.Moduli.many(array, has_full, self.where)

    def _gpu_integers(self, library: Library, value: Any) -> Array:
        array = self.gpu_array(library, value)
        if array.type.startswith("f"):
            raise TypeError("an array is not of integers: convert it to an integer type")
        return array

    def _read(self, operand: Operand) -> Array | None:
        if operand.host is not None:
            return host_array(operand.host)
        assert operand.library is not None
        array = self._gpu_integers(operand.library, operand.value)
        is_wide = self.reads_two_words and array.type == "u8" and array.shape[-1:] == (2,)
        return array.joined(False) if is_wide else array

    def exact(self, index: int) -> Array | None:
        """An operand as it is, or None if that does not fit 128 bits."""
        operand = self.operands[index]
        array = self._read(operand)
        if array is not None and operand.is_array and not (operand.is_objects or operand.is_mixed):
            self._typed.append(array)
        return array

    def residues(self, index: int) -> Array:
        """An operand, or if that does not fit 128 bits its remainders."""
        return self.exact(index) or remainders(self.on_host(self.operands[index]), self.host_moduli())

    def rows(self, axis: int) -> tuple[Array, _native.Moduli, int]:
        """The first operand, a modulus for each of its rows along the axis, and that axis from the end.

        The moduli broadcast as in `mod` if they have the axis with size 1, and else over the other axes.
        """
        exact = self.exact(0)
        shape = np.asarray(self.operands[0].host).shape if exact is None else exact.shape
        axis = integer(axis)
        if not -len(shape) <= axis < len(shape):
            raise ValueError(f"an array of shape {shape} has no axis {axis} to work along")
        axis = axis % len(shape) - len(shape)
        given = self.moduli_array
        has_the_axis = len(given.shape) >= -axis and given.shape[axis] == 1
        each = given.at(axis, 0) if has_the_axis else given
        others = np.delete(shape, axis).tolist()
        if len(each.shape) > len(others) or any(
            size not in (1, rows) for size, rows in zip(each.shape[::-1], others[::-1], strict=False)
        ):
            raise ValueError(
                f"moduli of shape {given.shape} do not fit the shape {shape}: give one, or one for each row"
            )
        if exact is None:
            moduli = self.host_moduli()
            spread = moduli if has_the_axis or moduli.ndim < -axis else np.expand_dims(moduli, axis)
            exact = remainders(self.on_host(self.operands[0]), spread)
        return (
            exact,
            _native.Moduli.many(each, self.bound >> 127 != 0, self.where) if has_the_axis else self.moduli,
            axis,
        )

    def on_host(self, operand: Operand) -> NDArray[Any]:
        if operand.host is not None:
            host = np.asarray(operand.host, object if isinstance(operand.host, int) else None)
            return as_ints(host) if host.dtype.kind == "O" else host
        array = self._read(operand)
        assert array is not None
        return to_host(array, self.where)

    def host_moduli(self) -> NDArray[Any]:
        return self.on_host(self._modulus).astype(object)

    def one_modulus(self) -> int:
        if self.moduli_array.shape != ():
            raise ValueError("this call takes one modulus: give an integer")
        return self.bound + 1 if self.moduli_array is NOTHING else int(self.host_moduli())

    def shape(self, *arrays: Array) -> Shape:
        return np.broadcast_shapes(*(array.shape for array in arrays), self.moduli_array.shape)

    def result(self, shape: Shape, fill: Callable[[Array], None], dtype: str | None = None) -> Any:
        """Has `fill` write the result, into `out` if there is one. Without a dtype, it holds residues."""
        wide = dtype is None and self.bound >= 2**64
        if self._out is not None:
            self._fill_out(self._out, fill, wide)
            return self._out.value
        typed = self._typed or (
            [self.moduli_array] if self._modulus.is_array and self.moduli_array is not NOTHING else []
        )
        element = np.dtype(
            dtype or ("u8" if wide or self._wants_objects() else _native.result_type(typed, self.bound))
        )
        full_shape = (*shape, 2) if wide else shape
        if self.library is not None and self.gpu is not None:
            result = self.library.empty(full_shape, element)
            self._fill_on_gpu(self.library, result, fill, wide)
            return result
        values = np.empty(full_shape, element)
        array = host_array(values)
        assert array is not None
        fill(array.joined(False) if wide else array)
        if wide or (dtype is None and self._wants_objects()):
            values = _native.unpack(values, False) if wide else values.astype(object)
        return self.of_same_kind(values)

    def of_same_kind(self, values: NDArray[Any]) -> Any:
        """For a result on the host."""
        if self.library is not None and self.gpu is None and values.dtype.kind != "O":
            return self.library.adopt(values)
        is_array = values.ndim > 0 and any(operand.is_array for operand in self._given)
        return values if is_array else values.tolist()

    def deliver(self, values: NDArray[Any]) -> Any:
        """For a result that has been worked out on the host."""
        if self._out is None:
            return self.of_same_kind(values)
        out = self._out.value
        if not isinstance(out, np.ndarray) or not (out.dtype.kind == "O" or out.dtype == values.dtype):
            raise ValueError(f"out cannot hold the result: give a NumPy array of {values.dtype}")
        np.copyto(out, values)
        return out

    def _wants_objects(self) -> bool:
        arrays = [operand for operand in self.operands if operand.is_array]
        return (
            self.gpu is None
            and bool(arrays)
            and all(operand.is_objects and not operand.is_mixed for operand in arrays)
        )

    def _fill_on_gpu(self, library: Library, target: Any, fill: Callable[[Array], None], wide: bool) -> None:
        array = self._gpu_integers(library, target)
        if wide and (array.type != "u8" or array.shape[-1:] != (2,)):
            raise ValueError("above 64 bits, out needs a last axis of two uint64 words")
        fill(array.joined(False) if wide else array)
        self.finish()

    def _fill_out(self, out: Operand, fill: Callable[[Array], None], wide: bool) -> None:
        if not out.is_array or isinstance(out.library, Jax):
            raise TypeError(
                f"out cannot be of type {type(out.value).__name__}: give an array that may be written"
            )
        if out.library is not None and out.host is None:
            self._fill_on_gpu(out.library, out.value, fill, wide)
            return
        assert isinstance(out.host, np.ndarray)
        target = out.host if out.library is not None else np.asarray(out.value)
        if out.library is None and not target.flags.writeable:
            raise ValueError("out is read-only: give an array that may be written")
        if target.dtype.kind == "b" and self.bound > 1:
            raise ValueError("out is of bool, which cannot hold the residues: use an integer type")
        if out.is_objects:
            words = np.empty((*target.shape, 2), np.uint64)
            fill(Array.of(words).joined(False))
            target[...] = _native.unpack(words, False)
            return
        array = host_array(out.host)
        assert array is not None
        fill(array)
        if not target.dtype.isnative:
            target[...] = out.host
