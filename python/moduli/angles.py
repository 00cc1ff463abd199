"""Angles in radians. Each lies in [-pi, pi] for all finite arguments.

Arguments and results are as in moduli.ieee.
"""

from typing import Any

from ._reals import Reals, apply

__all__ = ["delta_phi", "delta_r", "phi", "signed_angle", "wrap"]


def phi(x: Reals, y: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """The direction of the vector (x, y): atan2(y, x), within 2 ULP.

    >>> phi([1, -1], [1e-8, 0])
    [1e-08, 3.141592653589793]
    """
    return apply("phi", (x, y), out, device)


def wrap(phi: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """The angle less whole turns of the true 2 pi, within 1 ULP.

    >>> wrap([3, 1e20])
    [3.0, -0.7013521577153454]
    """
    return apply("wrap", (phi,), out, device)


def delta_phi(phi1: Reals, phi2: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """wrap(phi1 - phi2)

    >>> delta_phi(3, -3)
    -0.28318530717958645
    """
    return apply("delta_phi", (phi1, phi2), out, device)


def signed_angle(
    x1: Reals, y1: Reals, x2: Reals, y2: Reals, *, out: Any = None, device: str | None = None
) -> Any:
    """The angle that turns the first vector onto the second, within 4 ULP. A zero vector gives 0.

    >>> signed_angle(1, 0, 0, -1)
    -1.5707963267948966
    """
    return apply("signed_angle", (x1, y1, x2, y2), out, device)


def delta_r(
    eta1: Reals, phi1: Reals, eta2: Reals, phi2: Reals, *, out: Any = None, device: str | None = None
) -> Any:
    """hypot(eta1 - eta2, delta_phi(phi1, phi2))

    >>> delta_r(4, 3, 0, 0)
    5.0
    """
    return apply("delta_r", (eta1, phi1, eta2, phi2), out, device)
