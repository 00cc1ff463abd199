"""Exact modular arithmetic at the speed of the hardware, with the same bits on every CPU and GPU.

Arguments are ints, lists, NumPy arrays of any integer type, or CuPy, PyTorch and JAX arrays. They broadcast,
and need not be reduced. A result is of the same kind, on the same device.

>>> import moduli
>>> moduli.mulmod([2**62, -1], 2**62, 2**63 - 25)
[2305843009213694102, 4611686018427387879]
"""

from . import angles, ieee, mersenne, random, rns
from ._arrays import addmod, crt, invmod, mod, mulmod, powmod, prod, sqrtmod, submod, sum
from ._matrices import det, matinv, matmul, matpow, rank, solve
from ._native import version as __version__
from ._numbers import factor, is_prime, ntt_primes, order, primitive_root, root_of_unity
from ._products import convolve, multiply, square
from ._settings import gpus, isa, set_threads, threads
from ._transforms import Prepared, extend, intt, ntt

__all__ = [
    "Prepared",
    "__version__",
    "addmod",
    "angles",
    "convolve",
    "crt",
    "det",
    "extend",
    "factor",
    "gpus",
    "ieee",
    "intt",
    "invmod",
    "is_prime",
    "isa",
    "matinv",
    "matmul",
    "matpow",
    "mersenne",
    "mod",
    "mulmod",
    "multiply",
    "ntt",
    "ntt_primes",
    "order",
    "powmod",
    "primitive_root",
    "prod",
    "random",
    "rank",
    "rns",
    "root_of_unity",
    "set_threads",
    "solve",
    "sqrtmod",
    "square",
    "submod",
    "sum",
    "threads",
]
