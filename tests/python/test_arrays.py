"""Values against Python's integers, on every kind of array."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import any_integers, arrays, broadcasting, listed, moduli_to_2_128, objects, primes

import moduli

power = np.frompyfunc(pow, 3, 1)
gcd = np.frompyfunc(math.gcd, 2, 1)


@given(broadcasting(num_shapes=2, min_dims=1), moduli_to_2_128)
def test_arithmetic(kind, operands, m):
    a, b = map(objects, operands)
    x, y = map(kind.make, operands)
    assert kind.read(moduli.mod(x, m, **kind.options), m) == listed(a % m)
    for function, expected in ((moduli.addmod, a + b), (moduli.submod, a - b), (moduli.mulmod, a * b)):
        assert kind.read(function(x, y, m, **kind.options), m) == listed(expected % m)


@given(broadcasting(num_shapes=2, min_dims=1), moduli_to_2_128)
def test_powers_and_inverses(kind, operands, m):
    a, e = map(objects, operands)
    x, y = map(kind.make, operands)
    for call, exponent in (
        (lambda: moduli.powmod(x, y, m, **kind.options), e),
        (lambda: moduli.invmod(x, m, **kind.options), -1),
    ):
        if np.any((gcd(a, m) != 1) & (exponent < 0)):
            with pytest.raises(ValueError, match="has no inverse"):
                call()
        else:
            assert kind.read(call(), m) == listed(power(a, exponent, m))


@given(broadcasting(num_shapes=3, min_dims=1), any_integers)
def test_arrays_of_moduli_with_huge_numbers(kind, operands, huge):
    a, b, m = operands
    m = np.maximum(m, 1)
    x, y, z = map(kind.make, (a, b, m))
    assert kind.read(moduli.mulmod(x, y, z, **kind.options)) == listed(objects(a) * objects(b) % objects(m))
    assert kind.read(moduli.addmod(x, huge, m.tolist(), **kind.options)) == listed(
        (objects(a) + huge) % objects(m)
    )
    assert kind.read(moduli.powmod(x, abs(huge), z, **kind.options)) == listed(
        power(objects(a), abs(huge), objects(m))
    )


@given(st.lists(st.tuples(any_integers, any_integers, moduli_to_2_128), max_size=5), moduli_to_2_128)
def test_lists_and_integers_of_any_size(triples, one):
    a, b, m = ([triple[i] for triple in triples] for i in range(3))
    assert moduli.mulmod(a, b, m) == [x * y % n for x, y, n in triples]
    assert moduli.powmod(a, [abs(e) for e in b], m) == [pow(x, abs(e), n) for x, e, n in triples]
    assert moduli.sum(a, one) == sum(a) % one
    assert moduli.prod(a, m) == [math.prod(a) % n for n in m]
    for x, y, n in triples:
        assert moduli.submod(x, y, n) == (x - y) % n
        if math.gcd(x, n) == 1:
            assert moduli.powmod(x, y, n) == pow(x, y, n)


@given(st.lists(st.integers(-(2**31), 2**31), min_size=1), primes)
def test_square_roots(kind, roots, p):
    found = moduli.sqrtmod(kind.make(np.array(roots) ** 2), p, **kind.options)
    assert kind.read(found, p) == [min(x % p, -x % p) for x in roots]


@given(broadcasting(num_shapes=1, min_dims=1, max_dims=4), moduli_to_2_128, st.data())
def test_sums_and_products(kind, operands, m, data):
    a = objects(operands[0])
    axes = st.integers(-a.ndim, a.ndim - 1)
    axis = data.draw(st.none() | axes | st.lists(axes, unique_by=lambda k: k % a.ndim).map(tuple))
    x = kind.make(operands[0])
    assert kind.read(moduli.sum(x, m, axis, **kind.options), m) == listed(a.sum(axis) % m)
    assert kind.read(moduli.prod(x, m, axis, **kind.options), m) == listed(a.prod(axis) % m)


@given(st.lists(moduli_to_2_128 | any_integers.filter(lambda m: m > 0), max_size=4), any_integers)
def test_crt_of_integers(each, x):
    assert moduli.crt([x % m - m for m in each], each) == x % math.lcm(*each)


@given(st.lists(st.integers(1, 2**40), min_size=1, max_size=3), arrays((5,)))
def test_crt_of_arrays(kind, each, x):
    rows = np.array([objects(x) % m for m in each], np.int64)
    product = math.lcm(*each)
    for residues in (kind.make(rows), [kind.make(row) for row in rows]):
        assert kind.read(moduli.crt(residues, each, **kind.options), product) == listed(objects(x) % product)


def test_crt_of_two_words_that_are_two_numbers(kind):
    each = [2**61 - 1, 2**31 - 1]
    assert kind.read(moduli.crt(kind.make(np.array([[1, 2], [1, 2]], np.uint64)), each), math.prod(each)) == [
        1,
        2,
    ]


def test_primes(kind):
    n = np.arange(-5, 3000, dtype=np.int32)
    expected = [k > 1 and all(k % d for d in range(2, math.isqrt(k) + 1)) for k in n.tolist()]
    assert kind.read(moduli.is_prime(kind.make(n), **kind.options)) == expected


def test_number_theory():
    assert moduli.is_prime([2**89 - 1, 2**521 - 1, 2**523 - 1, -(2**521) + 1]) == [True, True, False, False]
    assert moduli.factor(2**128 - 1) == [
        (p, 1) for p in (3, 5, 17, 257, 641, 65537, 274177, 6700417, 67280421310721)
    ]
    assert moduli.order(np.array([2, 3, -1]), 7).tolist() == [3, 6, 2]
    assert moduli.order(3 + 7 * 10**50, 7) == 6
    assert moduli.primitive_root([2, 23, 41]) == [1, 5, 6]
    assert moduli.root_of_unity([2, 4], 13) == [12, 8]
    assert moduli.ntt_primes(8, 8, 2) == [241, 193]


@given(broadcasting(signature="(m?,k),(k,n?)->(m?,n?)", max_dims=2), moduli_to_2_128)
def test_matrix_products(kind, operands, m):
    a, b = map(objects, operands)
    assert kind.read(moduli.matmul(*map(kind.make, operands), m, **kind.options), m) == listed(a @ b % m)


def determinant(a):
    return (
        sum((-1) ** j * x * determinant(np.delete(a[1:], j, 1)) for j, x in enumerate(a[0])) if len(a) else 1
    )


@given(st.integers(1, 4).flatmap(lambda n: arrays((2, n, n))), primes, st.integers(0, 5))
def test_elimination_and_powers(kind, batch, p, e):
    a, x = objects(batch), kind.make(batch)
    identity = np.eye(a.shape[-1], dtype=int).astype(object)
    determinants = [determinant(matrix) % p for matrix in a]
    assert kind.read(moduli.det(x, p, **kind.options), p) == determinants
    assert [rank == len(identity) for rank in kind.read(moduli.rank(x, p, **kind.options))] == [
        d != 0 for d in determinants
    ]
    powers = [np.linalg.matrix_power(matrix, e) % p for matrix in a]
    assert kind.read(moduli.matpow(x, e, p, **kind.options), p) == listed(powers)
    assume(all(determinants))
    inverses = np.array(kind.read(moduli.matinv(x, p, **kind.options), p), object)
    assert listed(inverses @ a % p) == listed([identity, identity])
    assert kind.read(moduli.solve(x, x, p, **kind.options), p) == listed([identity, identity])


@given(
    arrays((4, 8)),
    st.sampled_from([17, 998244353, 2**64 - 2**32 + 1, 2**66 + 9]),
    st.sampled_from([0, 1, -1]),
)
def test_transforms(kind, a, p, axis):
    n = a.shape[axis]
    root = moduli.root_of_unity(n, p)
    matrix = np.array([[pow(3 * pow(root, k, p), j, p) for k in range(n)] for j in range(n)], object)
    transformed = moduli.ntt(kind.make(a), p, axis=axis, shift=3, **kind.options)
    assert kind.read(transformed, p) == listed(
        (matrix.T @ objects(a) if axis == 0 else objects(a) @ matrix) % p
    )
    back = moduli.intt(transformed, p, axis=axis, root=root, shift=3, **kind.options)
    assert (listed(back) if isinstance(back, np.ndarray) else kind.read(back, p)) == listed(objects(a) % p)


def test_a_prime_for_each_row(kind):
    a = np.arange(48).reshape(2, 3, 8) * 10**9
    each = [17, 998244353, 2**61 - 31]
    options = {"wrap": "negacyclic", "order": "bit_reversed"}
    expected = [
        [moduli.ntt(row.tolist(), p, **options) for row, p in zip(rows, each, strict=True)] for rows in a
    ]
    for given_primes in (each, [[p] for p in each], kind.make(np.array(each).reshape(1, 3, 1))):
        assert kind.read(moduli.ntt(kind.make(a), given_primes, **options, **kind.options)) == expected


def test_residue_systems(kind):
    base = [97, 193, 2**61 - 31]
    x = [0, 5, -7, 10**20]
    rows = kind.make(np.array([[value % q for value in x] for q in base]))
    assert kind.read(moduli.rns.convert_base(rows, base, [1000], method="centred", **kind.options)) == [
        [value % 1000 for value in x]
    ]
    assert kind.read(moduli.rns.rescale(rows, base, **kind.options)) == [[0, 0, 0, 43]] * 2
    assert kind.read(moduli.rns.automorphism(rows, -1, base, **kind.options)) == [
        [value % q for value in (0, -(10**20), 7, -5)] for q in base
    ]


def product(a, b, wrap):
    terms = [0] * (max(len(a), len(b)) if wrap else len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            terms[(i + j) % len(terms)] += -x * y if wrap == "negacyclic" and i + j >= len(terms) else x * y
    return terms


wraps = st.sampled_from([None, "cyclic", "negacyclic"])
polynomials = st.integers(1, 20).flatmap(lambda n: arrays((n,)))


@given(polynomials, polynomials, moduli_to_2_128, wraps)
def test_convolution(kind, a, b, m, wrap):
    expected = product(a.tolist(), b.tolist(), wrap)
    x, y = kind.make(a), kind.make(b)
    assert kind.read(moduli.convolve(x, y, m, wrap=wrap, **kind.options), m) == [
        term % m for term in expected
    ]
    assert moduli.convolve(x, y, wrap=wrap, **kind.options).tolist() == expected


@given(broadcasting(signature="(i),(j)->()", max_dims=2), moduli_to_2_128, wraps)
def test_batches_of_convolutions(kind, operands, m, wrap):
    expected = np.vectorize(
        lambda a, b: np.array(product(a, b, wrap), object), "O", signature="(i),(j)->(k)"
    )(*map(objects, operands))
    x, y = map(kind.make, operands)
    assert kind.read(moduli.convolve(x, y, m, wrap=wrap, **kind.options), m) == listed(expected % m)
    assert moduli.convolve(x, y, wrap=wrap, **kind.options).tolist() == listed(expected)


@given(st.integers(-2, 2), st.integers(0, 60_000), st.integers(0, 60_000))
def test_products_of_integers(sign, e, f):
    x, y = sign * 3**e, 1 - 2**f
    assert (moduli.multiply(x, y), moduli.square(y)) == (x * y, y * y)


@given(st.lists(any_integers, min_size=1, max_size=6), st.lists(any_integers, min_size=1, max_size=6), wraps)
def test_exact_convolution_of_huge_numbers(a, b, wrap):
    assert moduli.convolve(a, b, wrap=wrap) == product(a, b, wrap)


@pytest.mark.parametrize("p", [15 * 2**27 + 1, 2**64 - 2**32 + 1])
def test_extension_evaluates_each_column_on_the_coset(kind, p):
    coefficients = np.arange(1, 25, dtype=np.uint64).reshape(8, 3) ** 5
    points = [5 * pow(moduli.root_of_unity(24, p), k, p) for k in range(24)]
    expected = [
        [sum(int(c) * x**j for j, c in enumerate(column)) % p for column in coefficients.T] for x in points
    ]
    trace = kind.make(moduli.ntt(coefficients, p, axis=0))
    assert kind.read(moduli.extend(trace, p, 3, shift=5, axis=0, **kind.options)) == expected


def test_prepared_rows_keep_their_primes_and_their_own_copy(kind):
    primes = [97, moduli.ntt_primes(40, 16, 1)[0]]
    a, b = np.arange(-48, 48).reshape(3, 2, 16) ** 7, np.stack([np.arange(16) - 5] * 2)
    expected = [
        [
            [x % p for x in product(row.tolist(), b[0].tolist(), "negacyclic")]
            for row, p in zip(rows, primes, strict=True)
        ]
        for rows in a
    ]
    prepared = moduli.Prepared(kind.make(b), primes, wrap="negacyclic", **kind.options)
    b[:] = 0
    assert prepared.shape == (2, 16)
    assert kind.read(prepared.multiply(kind.make(a))) == expected
    assert prepared.multiply([2**200] + [0] * 15) == [[2**200 * x % p for x in range(-5, 11)] for p in primes]


def test_lazy_transforms_are_congruent(kind):
    (p,) = moduli.ntt_primes(60, 1024, 1)
    a = np.arange(1024) ** 5
    lazy = kind.read(moduli.ntt(kind.make(a), p, lazy=True, **kind.options))
    assert 0 <= min(lazy) <= max(lazy) < 4 * p
    assert [x % p for x in lazy] == moduli.ntt(a, p).tolist()
