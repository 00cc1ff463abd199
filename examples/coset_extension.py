"""Extends each column of a trace to a coset four times its size, as a STARK prover does, over BabyBear."""

import numpy as np

import moduli

p, rows, columns, blowup, shift = 15 * 2**27 + 1, 2**16, 20, 4, 31
trace = np.random.default_rng(1).integers(0, p, (rows, columns), np.uint32)

extended = moduli.extend(trace, p, blowup, shift=shift, axis=0)

# Row k holds the columns' polynomials at the shift times the k-th root of unity.
k = 123_456
coefficients = moduli.intt(trace, p, axis=0)
point = shift * pow(moduli.root_of_unity(blowup * rows, p), k, p)
assert (moduli.matmul(moduli.powmod(point, np.arange(rows), p), coefficients, p) == extended[k]).all()
print(f"Extended {trace.shape} to {extended.shape}.")
