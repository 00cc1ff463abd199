"""Random streams that split and jump, with the same numbers on every device. None is for cryptography.

>>> generator = MRG32k3a(seed=1)  # As R's set.seed(1), with L'Ecuyer-CMRG.
>>> generator.stream(1).uniform(2).round(4)
array([0.3137, 0.928 ])
"""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.random.bit_generator import SeedlessSeedSequence
from numpy.typing import DTypeLike, NDArray

from ._native import Placement, Random
from ._operands import integer
from ._reals import writable
from ._site import Site

__all__ = ["LFSR113", "MRG31k3p", "MRG32k3a", "Philox4x32"]

Self = TypeVar("Self", bound="Stream")
Size = int | tuple[int, ...] | None

_ON_CPU = Placement(None, 0, False)
_REALS = ("f4", "f8")
_INTEGERS = ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")
_CODES = {np.dtype(code): code for code in _REALS + _INTEGERS}


class Stream(np.random.BitGenerator):
    """What the four generators share. Each is also a NumPy bit generator, for numpy.random.Generator.

    A draw's `n` is a count or a shape; with none, it gives one number. `out` is an array to fill instead,
    which may be on a GPU. `device` names a GPU that draws for a NumPy array. The numbers are the same.
    """

    _name: ClassVar[str]
    _native: Random

    def __init__(self, state: Iterable[int] | None = None, *, seed: int | None = None) -> None:
        """From the words of a state or from a seed. With neither, it has clRNG's default state."""
        self._adopt(self._made(state, seed))

    @classmethod
    def _made(cls, state: Iterable[int] | None, seed: int | None) -> Random:
        if state is not None and not isinstance(state, Iterable):
            raise TypeError(f"a state is a list of words, not {type(state).__name__}: give a number as seed=")
        # A word that is far out of range need only stay so.
        words = None if state is None else [max(-(2**62), min(integer(word), 2**62)) for word in state]
        return Random.make(cls._name, words, None if seed is None else integer(seed))

    def _adopt(self, native: Random) -> None:
        if hasattr(self, "_native"):  # NumPy may hold its address.
            self._native.assign(native)
            return
        super().__init__(SeedlessSeedSequence())  # type: ignore[arg-type, unused-ignore]
        self._native = native
        native.attach(self.capsule)

    @classmethod
    def _of(cls: type[Self], native: Random) -> Self:
        generator = cls.__new__(cls)
        generator._adopt(native)
        return generator

    @property  # type: ignore[override, unused-ignore]
    def state(self) -> Any:
        """The words of the current state, as a tuple. Setting it does not move the seed or the stream."""
        with self.lock:
            return tuple(self._native.words())

    @state.setter
    def state(self, words: Any) -> None:
        with self.lock:
            self._native.move_to(self._made(words, None))

    def save(self) -> str:
        """All of the generator, as a line of text for `load`. A pickle holds the same."""
        with self.lock:
            return self._native.save()

    @classmethod
    def load(cls: type[Self], text: str) -> Self:
        """The generator that `save` wrote."""
        return cls._of(cls._made(None, None).loaded(text))

    def __reduce__(self) -> Any:
        return type(self).load, (self.save(),), None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.state})"

    def stream(self: Self, i: int) -> Self:
        """A generator at the start of stream i, counted from the seed."""
        with self.lock:
            return self._of(self._native.stream(integer(i)))

    def substream(self: Self, j: int) -> Self:
        """A generator at the start of substream j, counted from the start of this one's stream."""
        with self.lock:
            return self._of(self._native.substream(integer(j)))

    def jumped_by(self: Self, n: int) -> Self:
        """A copy that is n raw draws further on. n may be negative, and of any size."""
        with self.lock:
            return self._of(self._native.jumped_by(integer(n)))

    def spawn(self: Self, n_children: int) -> list[Self]:
        """New generators whose ranges are apart from this one's draws, and from all others' at any depth."""
        if integer(n_children) < 0:
            raise ValueError("the number of children is negative: use 0 or more")
        with self.lock:
            parent = self._native.jumped_by(0)  # An error leaves this one as it was.
            children = [self._of(parent.spawn()) for _ in range(n_children)]
            self._native.assign(parent)
        return children

    def next_substream(self) -> None:
        """Moves to the start of the next substream."""
        with self.lock:
            self._native.next_substream()

    def rewind_substream(self) -> None:
        """Moves back to the start of the substream."""
        with self.lock:
            self._native.rewind_substream()

    def rewind_stream(self) -> None:
        """Moves back to the start of the stream."""
        with self.lock:
            self._native.rewind_stream()

    def raw(self, n: Size = None, device: str | None = None, *, out: Any = None) -> Any:
        """The generator's own draws, as uint32. An MRG's are not 32 uniform bits."""
        return self._draw(self._native.raw, n, np.uint32, _INTEGERS, device, out)

    def uniform(
        self, n: Size = None, dtype: DTypeLike = np.float64, device: str | None = None, *, out: Any = None
    ) -> Any:
        """Strictly between 0 and 1, from one draw each: clRNG's numbers, and R's runif."""
        return self._draw(self._native.reals, n, dtype, _REALS, device, out, False)

    def normal(
        self, n: Size = None, dtype: DTypeLike = np.float64, device: str | None = None, *, out: Any = None
    ) -> Any:
        """Standard normals, from two draws each: R's rnorm."""
        return self._draw(self._native.reals, n, dtype, _REALS, device, out, True)

    def integers(
        self,
        low: int,
        high: int,
        n: Size = None,
        dtype: DTypeLike | None = None,
        device: str | None = None,
        *,
        out: Any = None,
    ) -> Any:
        """From low to high - 1, each exactly as likely. They are int64 by default, or uint64 if need be."""
        low, high = integer(low), integer(high)
        if dtype is None:
            dtype = np.uint64 if high > 2**63 else np.int64
        return self._draw(self._native.integers, n, dtype, _INTEGERS, device, out, low, high)

    def clrng_integers(
        self, low: int, high: int, n: Size = None, device: str | None = None, *, out: Any = None
    ) -> Any:
        """clRNG's int32 from low to high, which is included. They are slightly biased."""
        if not -(2**31) <= integer(low) <= integer(high) < 2**31:
            raise ValueError(
                "clRNG's range is empty or too wide: give int32 bounds in order, or use integers()"
            )
        return self._draw(self._native.clrng_integers, n, np.int32, ("i4",), device, out, int(low), int(high))

    def states(self, count: int, spacing: int | None = None) -> NDArray[np.uint32]:
        """This state and those after it, one to a row. They are a stream apart, or `spacing` raw draws."""
        streams, stream_bits = self._native.streams()
        if spacing is None and count > streams:
            raise ValueError(f"there are only {streams} streams: use substreams, or another generator")
        with self.lock:
            rows = np.empty((count, len(self._native.words())), np.uint32)
            self._native.fill_states(rows, 2**stream_bits if spacing is None else integer(spacing))
        return rows

    @classmethod
    def uniform_across(
        cls,
        states: NDArray[np.uint32],
        n: int | None = None,
        dtype: DTypeLike = np.float64,
        device: str | None = None,
        *,
        out: Any = None,
    ) -> Any:
        """Row i has uniform draw i of each of the states, which move on in place."""
        if not (
            isinstance(states, np.ndarray)
            and states.dtype == np.uint32
            and states.ndim == 2
            and states.flags.writeable
        ):
            raise TypeError("the states must be rows of uint32 that may be written: make them with states()")
        kind = cls()
        shape = (len(states),) if n is None else (n, len(states))
        if out is not None and n is not None:
            raise ValueError("n and out are both given: leave n out")
        return kind._draw(
            kind._native.fill_across, shape if out is None else None, dtype, _REALS, device, out, states
        )

    def _draw(
        self,
        fill: Callable[..., None],
        n: Size,
        dtype: DTypeLike,
        types: tuple[str, ...],
        device: str | None,
        out: Any,
        *rest: Any,
    ) -> Any:
        if out is None:
            values = np.empty(() if n is None else n, dtype)
            if _CODES.get(values.dtype) not in types:
                raise TypeError(f"these draws cannot be of {values.dtype}: use {np.dtype(types[-1]).name}")
            where = _ON_CPU if device is None else Placement(device, 0, False)
            with self.lock:
                fill(values, where, *rest)
            return values.item() if n is None else values
        (target,) = writable(out, 1)
        site = Site([target.library], device, False)
        array = target.array(site, *types)
        if n is not None and array.shape != (n if isinstance(n, tuple) else (n,)):
            raise ValueError(f"out has the shape {array.shape}, and n is {n}: leave n out")
        with self.lock:
            fill(array, site.where, *rest)
        site.finish()
        return target.value


class MRG32k3a(Stream):
    """L'Ecuyer's generator, as in R. A state is 6 words, or R's .Random.seed. A seed is set.seed's."""

    _name = "mrg32k3a"

    def __init__(self, state: Iterable[int] | None = None, *, seed: int | None = None) -> None:
        super().__init__(state, seed=None if seed is None else integer(seed) % 2**32)

    @property
    def r_seed(self) -> list[int]:
        """The state as R's .Random.seed."""
        return [10407, *(word - (word >> 31 << 32) for word in self.state)]


class MRG31k3p(Stream):
    """L'Ecuyer and Touzin's generator, clRNG's default. A state is 6 words."""

    _name = "mrg31k3p"


class LFSR113(Stream):
    """L'Ecuyer's shift registers. A state is 4 words."""

    _name = "lfsr113"


class Philox4x32(Stream):
    """Philox-4x32-10. A state is 4 counter words, an index, and unless 0 the 2 words of the key, or seed."""

    _name = "philox"
