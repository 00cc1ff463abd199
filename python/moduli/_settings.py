"""Threads and devices."""

import operator

from . import _native


def threads() -> int:
    """The CPU threads that one call may use: MODULI_THREADS, or the cores that the process may run on.

    >>> threads() >= 1
    True
    """
    return _native.threads()


def set_threads(n: int) -> None:
    """Lets each call use up to n threads. 0 restores the default.

    >>> set_threads(3); threads()
    3
    >>> set_threads(0)
    """
    if not 0 <= operator.index(n) < 2**31:
        raise ValueError(f"cannot use {n} threads: use 1 or more, or 0 for the default")
    _native.set_threads(operator.index(n))


def isa() -> str:
    """The instruction set in use: the CPU's best, unless MODULI_ISA caps it.

    >>> isa() in ("scalar", "avx2", "avx512f", "avx512ifma")
    True
    """
    return _native.isa()


def gpus() -> dict[str, str]:
    """The usable GPUs' names, by device. There are none in a build without CUDA.

    >>> all(device.startswith("cuda:") for device in gpus())
    True
    """
    return _native.gpus()
