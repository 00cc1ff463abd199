"""The floating functions against NumPy and the math module, on every kind of array."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moduli import angles, ieee

AS_NUMPY = {
    ieee.fmod: np.fmod,
    ieee.floor_mod: np.remainder,
    ieee.trunc: np.trunc,
    ieee.floor: np.floor,
    ieee.ceil: np.ceil,
    ieee.rint: np.rint,
    ieee.nearbyint: np.rint,
}


def type_name(array):
    return str(array.dtype).removeprefix("torch.")


def texts(values):
    """repr tells the zeros apart, and no NaN from another."""
    return [repr(float(value)) for value in values]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@given(data=st.data())
def test_matches_numpy(kind, dtype, data):
    floats = st.floats(width=np.dtype(dtype).itemsize * 8)
    pair = np.array(data.draw(st.lists(st.tuples(floats, floats), min_size=1, max_size=70)), dtype).T
    for ours, theirs in AS_NUMPY.items():
        result = ours(*map(kind.make, pair[: theirs.nin]), **kind.options)
        assert type_name(result) == dtype
        with np.errstate(all="ignore"):
            assert texts(kind.read(result)) == texts(theirs(*pair[: theirs.nin]))


@given(st.floats(allow_infinity=False), st.floats().filter(bool))
def test_numbers_match_the_math_module(x, y):
    assert texts([ieee.remainder(x, y), *ieee.modf(x)]) == texts([math.remainder(x, y), *math.modf(x)])
    assert angles.phi(x, y) == pytest.approx(math.atan2(y, x), rel=5e-16, abs=1e-323, nan_ok=True)


def test_results_have_their_own_types(kind):
    x = kind.make(np.array([[-29], [7]], np.float32))
    rest, quotient = ieee.remquo(x, kind.make(np.array([3, 2], np.float32)), **kind.options)
    assert (type_name(rest), type_name(quotient)) == ("float32", "int32")
    assert (kind.read(rest), kind.read(quotient)) == ([[1, -1], [1, -1]], [[-2, -6], [2, 4]])
    assert type_name(ieee.lround(x, **kind.options)) == "int64"
    assert type_name(ieee.fmod(x, 0.1, **kind.options)) == "float32"
    mixed = ieee.fmod(x, kind.make(np.array([0.1])), **kind.options)
    assert kind.read(mixed) == [[math.fmod(-29, 0.1)], [math.fmod(7, 0.1)]]


def test_results_are_of_the_arguments_kind():
    for x, result in [
        (2.5, 3.0),
        (3, 3.0),
        (2**1023, 2.0**1023),
        ([np.float32(2.5)], [3.0]),
        ((2.5, 1), [3.0, 1.0]),
        ([], []),
        (np.float32(2.5), np.float32(3)),
        (np.float64(2.5), np.float64(3)),
        (np.array(2.5), np.float64(3)),
        (np.array([2.5], ">f4"), np.array([3], np.float32)),
    ]:
        assert repr(ieee.round(x)) == repr(result)
    assert repr(ieee.llrint(-2.5)) == "-2"


def test_writes_into_out(kind):
    if kind.name.startswith("jax"):
        pytest.skip("JAX's arrays cannot be written")
    x = kind.make(np.arange(8.0) * 1.25)
    fraction = kind.make(np.zeros(4))
    ieee.modf(x[::2], out=(fraction, x[1::2]), **kind.options)
    assert (kind.read(fraction), kind.read(x[1::2])) == ([0, 0.5, 0, 0.5], [0, 2, 5, 7])
    assert ieee.ceil(fraction, out=fraction, **kind.options) is fraction
    assert kind.read(fraction) == [0, 1, 0, 1]
    with pytest.raises(TypeError, match="int64"):
        ieee.lrint(x, out=x, **kind.options)
    with pytest.raises(TypeError, match="float32 or float64"):
        ieee.rint(kind.make(np.arange(3)), **kind.options)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: ieee.fmod(2**53 + 1, 2), ValueError, "too long"),
        (lambda: ieee.fmod([0.5, 2**53 + 1], 2), ValueError, "too long"),
        (lambda: ieee.fmod(10**400, 2), ValueError, "too long"),
        (lambda: ieee.fmod(np.ones(2, np.float32), 2**24 + 1), ValueError, "too long for float32"),
        (lambda: ieee.fmod("1.5", 2), TypeError, "not a float"),
        (lambda: ieee.fmod([None], 2), TypeError, "not a float"),
        (lambda: ieee.rint(np.ones(2, np.float16)), TypeError, "float16"),
        (lambda: ieee.rint(np.ones(2, complex)), TypeError, "complex"),
        (lambda: ieee.fmod(np.ones(2), np.ones(3)), ValueError, "do not broadcast"),
        (lambda: ieee.rint(np.ones(2), out=np.ones(2, np.float32)), ValueError, "float64"),
        (lambda: ieee.rint(np.ones(2), out=np.broadcast_to(0.0, 2)), ValueError, "read-only"),
        (lambda: ieee.rint(np.ones(2), out=[0, 0]), TypeError, "list"),
        (lambda: ieee.modf(np.ones(2), out=np.ones(2)), TypeError, "tuple of 2"),
        (lambda: angles.wrap(1.0, device="tpu"), ValueError, "tpu"),
    ],
)
def test_refuses_with_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
