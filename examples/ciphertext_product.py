"""Multiplies two CKKS-style ciphertexts in a residue number system, rescales, and decrypts.

The arithmetic is the example: the generator and the noise are not fit for real keys.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import moduli
from moduli import rns

Rows = NDArray[np.int64]
n, scale = 8192, 2**40
primes = moduli.ntt_primes(60, n, 2) + moduli.ntt_primes(40, n, 1)
random = np.random.default_rng(1)


def column(count: int) -> Rows:
    return np.array(primes[:count])[:, None]


def transform(rows: Rows, function: Callable[..., Rows] = moduli.ntt) -> Rows:
    return function(rows, primes[: rows.shape[-2]], wrap="negacyclic", order="bit_reversed")


key = transform(moduli.mod(random.integers(-1, 2, n), column(3)))


def encrypt(message: Rows) -> Rows:
    """Both parts, transformed: the first plus the key times the second is the message and a little noise."""
    mask = random.integers(0, column(3), (3, n))
    noisy = transform(moduli.mod(message * scale + random.integers(-8, 9, n), column(3)))
    return np.stack([moduli.submod(noisy, moduli.mulmod(mask, key, column(3)), column(3)), mask])


x, y = random.integers(-9, 10, (2, n))
a, b = encrypt(x), encrypt(y)

# The product's three parts go with 1, the key and its square.
pairs = moduli.mulmod(a[:, None], b, column(3))
parts = np.stack([pairs[0, 0], moduli.addmod(pairs[0, 1], pairs[1, 0], column(3)), pairs[1, 1]])
parts = transform(rns.rescale(transform(parts, moduli.intt), primes))

key_powers = moduli.powmod(key[:2], np.arange(3)[:, None, None], column(2))
plain = transform(moduli.sum(moduli.mulmod(parts, key_powers, column(2)), column(2), axis=0), moduli.intt)
signed = rns.convert_base(plain, primes[:2], [2**64], method="centred")[0].view(np.int64)
decrypted = np.rint(signed / (scale**2 / primes[-1]))

assert (decrypted == moduli.convolve(x.astype(np.int8), y.astype(np.int8), wrap="negacyclic")).all()
print(f"All {n} coefficients of the product decrypt exactly.")
