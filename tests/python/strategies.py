import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

dtypes = st.sampled_from([np.dtype(sign + size) for sign in "iu" for size in "8421"])
edges = st.builds(
    lambda bits, step: 2**bits + step, st.sampled_from([8, 31, 32, 50, 63, 64, 127]), st.integers(-3, 2)
)
moduli_to_2_128 = (
    st.integers(1, 50) | edges | st.integers(1, 2**64) | st.integers(1, 2**128) | st.just(2**128)
)
primes = st.sampled_from([2, 3, 17, 998244353, 2**61 - 1, 2**64 - 2**32 + 1, 2**127 - 1])
any_integers = st.integers(-(2**70), 2**70) | st.integers(-(2**300), 2**300) | edges


@st.composite
def arrays(draw, shape):
    """Of any integer type, with any strides."""
    dtype = draw(dtypes)
    # On a GPU, above 64 bits, a last axis of two uint64 would be one number.
    if dtype == np.uint64 and shape[-1:] == (2,):
        dtype = np.dtype(np.int64)
    array = draw(npst.arrays(dtype, shape))
    if not shape:
        return array
    layout = draw(st.sampled_from(["rows", "columns", "reversed", "spaced"]))
    if layout == "columns":
        return np.asfortranarray(array)
    if layout == "reversed":
        return array[::-1].copy()[::-1]
    return np.repeat(array, 3, axis=-1)[..., ::3] if layout == "spaced" else array


@st.composite
def broadcasting(draw, **limits):
    shapes = draw(npst.mutually_broadcastable_shapes(max_side=6, **limits))
    return [draw(arrays(shape)) for shape in shapes.input_shapes]


def objects(values):
    return np.asarray(values).astype(object)


def listed(values):
    return np.asarray(values, object).tolist()
