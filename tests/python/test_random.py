"""The random generators against their definitions on Python's integers, against R, and inside NumPy."""

import copy
import pickle
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moduli.random import LFSR113, MRG31k3p, MRG32k3a, Philox4x32

M1, M2, N1, N2 = 4294967087, 4294944443, 2147483647, 2147462579
PERIODS = {
    MRG32k3a: (M1**3 - 1) * (M2**3 - 1) // 2,
    MRG31k3p: (N1**3 - 1) * (N2**3 - 1) // 2,
    LFSR113: (2**31 - 1) * (2**29 - 1) * (2**28 - 1) * (2**25 - 1),
    Philox4x32: 2**130,
}
every_generator = pytest.mark.parametrize("make", PERIODS)
seeds = st.integers(0, 2**64 - 1)


def defined_integer(generator, low, high):
    """As docs/random.md defines it, but for the replacement of a rejected number."""
    least, radix = {MRG32k3a: (1, M1), MRG31k3p: (1, N1)}.get(type(generator), (0, 2**32))
    width = high - low
    draws = next(d for d in (1, 2, 3) if radix**d % width * 2**20 < radix**d)
    number = 0
    for raw in generator.raw(draws).tolist():
        number = number * radix + raw - least
    return low + number % width


@every_generator
@given(seed=seeds, bounds=st.lists(st.integers(-(2**63), 2**63), min_size=2, max_size=2, unique=True))
def test_integers_follow_their_definition(make, seed, bounds):
    low, high = sorted(bounds)
    ours, model = make(seed=seed), make(seed=seed)
    assert ours.integers(low, high, 20).tolist() == [defined_integer(model, low, high) for _ in range(20)]
    assert ours.state == model.state


@given(seeds)
def test_seeds_follow_their_definition(seed):
    for make, ranges in [
        (MRG31k3p, [(1, N1)] * 3 + [(1, N2)] * 3),
        (LFSR113, [(least, 2**32) for least in (2, 8, 16, 128)]),
    ]:
        source = Philox4x32([1, 0, 2**32 - 1, 2**32 - 1, 0, seed % 2**32, seed >> 32])
        assert make(seed=seed).state == tuple(defined_integer(source, *bounds) for bounds in ranges)
    assert Philox4x32(Philox4x32(seed=seed).state).raw() == Philox4x32([1, 0, 0, 0, 0], seed=seed).raw()


def test_philox_has_random123s_block():
    words = [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344, 0, 0xA4093822, 0x299F31D0]
    assert Philox4x32(words).raw(4).tolist() == [0x24126EA1, 0x5001E420, 0x94FDCCEB, 0xD16CFE09]


@every_generator
@given(n=st.integers(-(2**200), 2**200))
def test_jumps_of_any_size(make, n):
    start = make(seed=3)
    assert start.jumped_by(n).raw(3).tolist() == start.jumped_by(n % PERIODS[make]).raw(3).tolist()
    assert start.jumped_by(n).jumped_by(5 - n).raw() == start.raw(6)[-1]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("seed", [1, -7, 2071, 2**31 - 1])
def test_matches_r(seed):
    script = f"""
        RNGkind("L'Ecuyer-CMRG"); set.seed({seed}); start <- .Random.seed
        show <- function(x) cat(sprintf("%a", as.numeric(x)), "\\n")
        show(start); show(runif(1000)); show(rnorm(30000)); show(.Random.seed)
        show(parallel::nextRNGStream(start)); show(parallel::nextRNGSubStream(start))
    """
    output = subprocess.run(["Rscript", "-"], input=script, text=True, capture_output=True, check=True).stdout
    start, uniforms, normals, end, stream, substream = (
        [float.fromhex(word) for word in line.split()] for line in output.splitlines()
    )
    generator = MRG32k3a(seed=seed)
    assert generator.state == MRG32k3a(map(int, start)).state
    assert generator.uniform(1000).tolist() == uniforms
    np.testing.assert_allclose(generator.normal(30000), normals, rtol=4e-15, atol=0)
    assert [each.r_seed for each in (generator, generator.stream(1), generator.substream(1))] == [
        end,
        stream,
        substream,
    ]


@every_generator
def test_fills_any_kind_of_array(kind, make):
    if kind.name.startswith("jax"):
        pytest.skip("JAX's arrays cannot be written")
    ours, plain = make(), make()
    out = kind.make(np.zeros((50, 40), np.float32))
    ours.uniform(out=out[:, ::2], **kind.options)
    assert kind.read(out[:, ::2]) == plain.uniform((50, 20), np.float32).tolist()
    dice = kind.make(np.zeros(999, np.int16))
    assert kind.read(ours.integers(1, 7, out=dice, **kind.options)) == [
        plain.integers(1, 7) for _ in range(999)
    ]
    assert ours.normal(300, **kind.options).tolist() == [plain.normal() for _ in range(300)]


@every_generator
def test_states_draw_across(make):
    seed = make(seed=9)
    states = seed.states(9000)
    rows = np.vstack([make.uniform_across(states, 2), make.uniform_across(states)])
    for s in (0, 1, 8999):
        assert rows[:, s].tolist() == seed.stream(s).uniform(3).tolist()
    assert make(seed.states(3, spacing=-8)[2]).raw() == seed.jumped_by(-16).raw()


@every_generator
def test_serves_numpy(make):
    numpy = np.random.Generator(make(seed=5))
    words = numpy.integers(0, 2**64, 4000, np.uint64)
    ones = np.unpackbits(words.view(np.uint8)).reshape(-1, 64).sum(axis=0)
    assert abs(ones.astype(int) - 2000).max() < 170
    assert numpy.random(2).tolist() == (make(seed=5).integers(0, 2**64, 4002)[-2:] // 2**11 / 2**53).tolist()
    child = numpy.spawn(3)[2]
    for original in (numpy, child):
        clone = pickle.loads(pickle.dumps(original))
        assert clone.normal(size=3).tolist() == original.normal(size=3).tolist()
        assert clone.spawn(1)[0].random() == original.spawn(1)[0].random()
    numpy.bit_generator.state = make().state
    assert numpy.random() == np.random.Generator(make()).random()


@every_generator
def test_spawns_the_same_in_any_steps(make):
    first, second = make(), make()
    children = first.spawn(2) + first.spawn(3)
    assert [child.state for child in children] == [child.state for child in second.spawn(5)]
    family = [first, *children, *(each for child in children for each in child.spawn(4))]
    assert len({copy.copy(each).integers(0, 2**64) for each in family}) == 26
    assert make.load(children[3].save()).save() == children[3].save()


def test_setting_the_state_keeps_the_stream():
    generator = MRG32k3a().stream(1)
    generator.state = generator.jumped_by(5).state
    assert generator.raw() == MRG32k3a().stream(1).raw(6)[5]
    assert generator.stream(1).state == MRG32k3a().stream(1).state


def test_threads_share_a_generator_without_repeats():
    shared = MRG32k3a()
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(shared.raw, [20_000] * 16))
    assert sorted(np.concatenate(parts)) == sorted(MRG32k3a().raw(320_000))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: MRG32k3a([0, 0, 0, 1, 1, 1]), ValueError, "must not all be 0"),
        (lambda: MRG32k3a([1, 1, 1, M2, 1, 1]), ValueError, "4294944442"),
        (lambda: MRG32k3a([1, 1, 1, 1, 1, 2**70]), ValueError, "4294944442"),
        (lambda: MRG32k3a([10403, 1, 1, 1, 1, 1, 1]), ValueError, "10407"),
        (lambda: MRG31k3p([-1, 1, 1, 1, 1, 1]), ValueError, "from 0"),
        (lambda: LFSR113([2, 8, 16, 127]), ValueError, "128"),
        (lambda: Philox4x32([0, 0, 0, 0, 4]), ValueError, "index"),
        (lambda: Philox4x32(seed=2**64), ValueError, "64 bits"),
        (lambda: LFSR113([2, 8, 16, 128], seed=1), ValueError, "both"),
        (lambda: MRG32k3a(42), TypeError, "seed="),
        (lambda: MRG32k3a(seed=1.5), TypeError, "not an integer"),
        (lambda: LFSR113().stream(2**23), ValueError, "past the period"),
        (lambda: LFSR113().states(2**23 + 1), ValueError, "8388608 streams"),
        (lambda: LFSR113().uniform(3, np.int32), TypeError, "int32"),
        (lambda: LFSR113().integers(-1, 2**64, 3), ValueError, "does not fit"),
        (lambda: LFSR113().integers(4, 4, 3), ValueError, "empty"),
        (lambda: LFSR113().raw(-1), ValueError, "negative"),
        (lambda: LFSR113.load("hello"), ValueError, "moduli-random"),
    ],
)
def test_refuses_with_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
