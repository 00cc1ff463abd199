"""The libraries whose arrays come through DLPack: their streams, and how to make an array of theirs."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

_CUDA_MEMORY = (2, 13)  # DLPack's numbers for a GPU's own memory, and for managed memory.


class Library:
    """Any library with the array API. Its stream is unknown, so a call on its arrays waits for the GPU."""

    shares_its_stream = False

    def __init__(self, example: Any) -> None:
        self.example = example
        self.gpu = self.find_gpu()

    def find_gpu(self) -> int | None:
        memory, index = self.example.__dlpack_device__()
        return int(index) if memory in _CUDA_MEMORY else None

    def capsule(self, value: Any, stream: int) -> object:
        """The library makes the stream wait for its own. To DLPack the default stream is 1."""
        return value.__dlpack__(stream=stream or 1)

    def stream(self) -> int:
        return 0

    def namespace(self) -> Any:
        return self.example.__array_namespace__() if hasattr(self.example, "__array_namespace__") else np

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        """On the GPU."""
        if self.namespace() is np:
            raise TypeError(f"cannot make a result of type {type(self.example).__name__}: give out=")
        return self.namespace().empty(shape, dtype=dtype, device=self.example.device)

    def adopt(self, array: NDArray[Any]) -> Any:
        """On the CPU."""
        return self.namespace().asarray(array)


class CuPy(Library):
    shares_its_stream = True

    def namespace(self) -> Any:
        return sys.modules["cupy"]

    def stream(self) -> int:
        with self.example.device:
            return int(self.namespace().cuda.get_current_stream().ptr)

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        with self.example.device:
            return self.namespace().empty(shape, dtype)


class Torch(Library):
    shares_its_stream = True
    _stream: int | None = None

    def namespace(self) -> Any:
        return sys.modules["torch"]

    # Its forms of the protocol's calls are written in Python, and take longer than a launch.
    def find_gpu(self) -> int | None:
        return self.example.get_device() if self.example.is_cuda else None

    def capsule(self, value: Any, stream: int) -> object:
        if stream != self.stream():
            return super().capsule(value, stream)
        return self.namespace().utils.dlpack.to_dlpack(value)

    def stream(self) -> int:
        if self._stream is None:
            self._stream = int(self.namespace().cuda.current_stream(self.gpu).cuda_stream)
        return self._stream

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        return self.example.new_empty(shape, dtype=getattr(self.namespace(), dtype.name))


class Jax(Library):
    def require_type(self, dtype: np.dtype[Any]) -> None:
        if dtype.itemsize == 8 and not sys.modules["jax"].config.jax_enable_x64:
            raise TypeError(
                "the result needs 64 bits, which JAX would cut to 32: use arrays of one type that holds the "
                "residues, or call jax.config.update('jax_enable_x64', True)"
            )

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        self.require_type(dtype)
        # A copy is never a constant that JAX shares with other arrays.
        fresh = super().empty(shape, dtype)
        return fresh.copy() if fresh.size <= 1 else fresh

    def adopt(self, array: NDArray[Any]) -> Any:
        self.require_type(array.dtype)
        return self.namespace().asarray(array, device=self.example.device)


def library_of(value: Any) -> Library | None:
    if isinstance(value, np.ndarray | np.generic) or not hasattr(value, "__dlpack__"):
        return None
    for name, array_class, library in (
        ("cupy", "ndarray", CuPy),
        ("torch", "Tensor", Torch),
        ("jax", "Array", Jax),
    ):
        if name in sys.modules and isinstance(value, getattr(sys.modules[name], array_class)):
            return library(value)
    return Library(value)
