"""C's remainders and roundings, exact for every float32 and float64.

Arguments are floats, lists, or NumPy, CuPy, PyTorch and JAX arrays. They broadcast, and keep their type.
"""

from typing import Any

from ._reals import Reals, apply

__all__ = [
    "ceil",
    "fdim",
    "floor",
    "floor_mod",
    "fmod",
    "llrint",
    "llround",
    "lrint",
    "lround",
    "modf",
    "nearbyint",
    "remainder",
    "remquo",
    "rint",
    "round",
    "trunc",
]


def fmod(x: Reals, y: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """x - n y, with n = x / y rounded toward zero.

    >>> fmod([5.5, -5.5, 1e300], 7)
    [5.5, -5.5, 1.0]
    """
    return apply("fmod", (x, y), out, device)


def floor_mod(x: Reals, y: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """The remainder with y's sign, as Python's % and numpy.remainder give it.

    >>> floor_mod(-5.5, 2)
    0.5
    """
    return apply("floor_mod", (x, y), out, device)


def remainder(x: Reals, y: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """x - n y, with n = x / y rounded to the nearest, and a tie to the even one.

    >>> remainder([5.0, 7.0], 2)
    [1.0, -1.0]
    """
    return apply("remainder", (x, y), out, device)


def remquo(x: Reals, y: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """The remainder, and as int32 the quotient's sign times its magnitude modulo 8.

    >>> remquo(-29.0, 3)
    (1.0, -2)
    """
    return apply("remquo", (x, y), out, device)


def fdim(x: Reals, y: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """x - y if x is the larger, and else 0.

    >>> fdim([5.0, 1.0], 3)
    [2.0, 0.0]
    """
    return apply("fdim", (x, y), out, device)


def modf(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """The fraction and the whole part, both with x's sign.

    >>> modf(-2.75)
    (-0.75, -2.0)
    """
    return apply("modf", (x,), out, device)


def trunc(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """Rounds toward zero.

    >>> trunc([-0.5, 2.75])
    [-0.0, 2.0]
    """
    return apply("trunc", (x,), out, device)


def floor(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """Rounds down.

    >>> floor([-0.5, 2.75])
    [-1.0, 2.0]
    """
    return apply("floor", (x,), out, device)


def ceil(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """Rounds up.

    >>> ceil([-0.5, 2.75])
    [-0.0, 3.0]
    """
    return apply("ceil", (x,), out, device)


def round(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """Rounds to the nearest, and a tie away from zero.

    >>> round([2.5, 0.49999999999999994])
    [3.0, 0.0]
    """
    return apply("round", (x,), out, device)


def rint(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """Rounds to the nearest, and a tie to the even number.

    >>> rint([2.5, 3.5])
    [2.0, 4.0]
    """
    return apply("rint", (x,), out, device)


def lrint(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """rint, as int64. It saturates, and NaN gives 0.

    >>> lrint([2.5, 1e30])
    [2, 9223372036854775807]
    """
    return apply("lrint", (x,), out, device)


def lround(x: Reals, *, out: Any = None, device: str | None = None) -> Any:
    """round, as int64. It saturates, and NaN gives 0.

    >>> lround([2.5, float("nan")])
    [3, 0]
    """
    return apply("lround", (x,), out, device)


nearbyint = rint
llrint = lrint
llround = lround
