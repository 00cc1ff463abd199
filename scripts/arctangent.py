"""Prints the coefficients of include/moduli/core/floating/arctangent.hpp. Needs mpmath.

P(z) approximates (atan(t) / t - 1) / z, with z = t^2 in [0, 1], by least squares on the relative error at
Chebyshev's nodes. Each coefficient is rounded in turn, and the later ones make up for its error.
"""

import mpmath as mp


def coefficients(count: int, digits: int) -> list[float]:
    nodes = [mp.cos(mp.pi * (i + 0.5) / 400) for i in range(200)]
    errors = [1 - t / mp.atan(t) for t in nodes]
    columns = [[t ** (2 * k + 3) / mp.atan(t) for t in nodes] for k in range(count)]
    found = []
    for k in range(count):
        best = mp.qr_solve(mp.matrix(columns[k:]).T, mp.matrix(errors))[0][0]
        rounded = mp.fadd(best, 0, prec=digits)
        errors = [error - rounded * term for error, term in zip(errors, columns[k], strict=True)]
        found.append(float(rounded))
    print(f"// {digits} digits: within {float(max(map(abs, errors)) * 2**digits):.3f} ULP")
    return found


if __name__ == "__main__":
    mp.mp.prec = 400
    for terms, precision in ((9, 24), (20, 53)):
        hexadecimal = (value.hex().split("p") for value in coefficients(terms, precision))
        print(", ".join(f"{digits.rstrip('0')}p{power}" for digits, power in hexadecimal))
