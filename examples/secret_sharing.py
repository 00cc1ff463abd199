"""Shamir's scheme on a million secrets at once: any three of five shares give them back.

The arithmetic is the example. Real secrets need constant-time code and a secure generator.
"""

import numpy as np

import moduli

p = 2**61 - 1
polynomials = np.random.default_rng(1).integers(0, p, (3, 1_000_000))
secrets = polynomials[0]

powers = moduli.powmod(np.arange(1, 6)[:, None], np.arange(3), p)
shares = moduli.matmul(powers, polynomials, p)

present = [0, 2, 4]
recovered = moduli.matmul(moduli.matinv(powers[present], p)[0], shares[present], p)
assert (recovered == secrets).all()
print(f"Shares {present} give back all {len(recovered)} secrets.")
