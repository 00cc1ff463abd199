"""Kinds and types of results, outputs, errors, and how calls behave inside a process."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import moduli

P = 2**61 - 1


@pytest.mark.parametrize("device", [None, "cpu"])  # A named device takes the general path.
@pytest.mark.parametrize(
    ("first", "second", "m", "expected"),
    [
        ("i8", "i8", 2**63, "i8"),
        ("i8", "i8", 2**63 + 1, "u8"),
        ("u1", "u1", 256, "u1"),
        ("i1", "i1", 129, "u8"),
        ("u4", "i4", 7, "u8"),
        ("u4", None, 2**32, "u4"),
        (">i4", "<i4", 7, "i4"),
        ("u8", "u8", 2**64, "u8"),
        ("u8", "u8", 2**64 + 1, "O"),
        ("O", "O", 7, "O"),
    ],
)
def test_result_types(first, second, m, expected, device):
    result = moduli.mulmod(
        np.array([5, 6], first), -1 if second is None else np.array([5, 1], second), m, device=device
    )
    assert result.dtype == expected
    assert result.tolist() == ([m - 5, m - 6] if second is None else [25 % m, 6])


def test_result_kinds():
    assert type(moduli.mulmod(np.int8(3), 5, np.uint64(7))) is int
    assert type(moduli.sum(np.arange(5), 7)) is int
    assert moduli.mod((range(7, 9), [9, True]), 7) == [[0, 1], [2, 1]]
    assert moduli.mod([2**63, -1], P) == [4, P - 1]
    assert moduli.mod([], 7) == moduli.mod([], 2**100) == []
    assert moduli.det([[3]], np.array(7)) == moduli.mod(np.True_, 7) + 2
    for first in ("i8", "u8"):
        joined = moduli.crt([np.array([1, 2], first), np.array([-1, 0], "i4")], [3, 5])
        assert (joined.dtype, joined.tolist()) == (np.uint64, [4, 5])
    assert moduli.mod(10, np.array([3, 7], np.uint8)).dtype == np.uint8
    assert moduli.is_prime(np.arange(3)).dtype == bool
    assert moduli.convolve(np.ones(3, np.int16), np.ones(2, np.int32)).dtype == np.int64
    assert moduli.convolve(np.ones(3, np.int32), np.ones(2, np.int32)).dtype == object
    assert moduli.convolve(np.ones(2, "i1"), np.ones(2, "i1"), out=np.zeros(3, object)).tolist() == [1, 2, 1]
    assert moduli.mod(np.ones((2, 3), int).T, 7).flags.f_contiguous


@pytest.mark.parametrize("dtype", ["i8", "u2", ">u4", "O"])
def test_out_may_be_an_input(dtype):
    a = np.arange(1, 10).astype(dtype)
    assert moduli.mulmod(a, a[::-1], 100, out=(a,)) is a
    assert a.tolist() == [9, 16, 21, 24, 25, 24, 21, 16, 9]
    with pytest.raises(ValueError, match=r"25 \(element 4\) has no inverse"):
        moduli.invmod(a, 5, out=a)
    square = a.reshape(3, 3)
    expected = square.astype(object) @ square.astype(object) % 101
    moduli.matmul(square, square, 101, out=square)
    assert square.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "call",
    [
        lambda: moduli.mulmod(2.0, 3, 7),
        lambda: moduli.mulmod(2, 3, 7.0),
        lambda: moduli.mod([1, 2.0], 7),
        lambda: moduli.mod(np.ones(3), 7),
        lambda: moduli.mod(np.array([1, 0.5], object), 7),
        lambda: moduli.mod("12", 7),
        lambda: moduli.mod(3, None),
        lambda: moduli.powmod(2, 0.5, 7),
        lambda: moduli.is_prime(7.0),
        lambda: moduli.factor(6.0),
        lambda: moduli.order(2.0, 7),
        lambda: moduli.crt([1, 2], [3, 5.0]),
        lambda: moduli.matpow([[1]], 2.0, 7),
        lambda: moduli.ntt([1, 2], 17, root=16.0),
        lambda: moduli.convolve([1.0], [1]),
        lambda: moduli.mersenne.test(127.0),
        lambda: moduli.mod([1], 7, out=np.ones(1)),
        lambda: moduli.mod([1], 7, out=[np.zeros(1, int)]),
    ],
)
def test_wrong_types(call):
    with pytest.raises(TypeError):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: moduli.mod(1, 0), "0 or negative"),
        (lambda: moduli.mod(1, -7), "0 or negative"),
        (lambda: moduli.mod(1, [3, 0]), r"element 1\) is 0 or negative"),
        (lambda: moduli.mod(1, 2**128 + 1), "from 1 to 2"),
        (lambda: moduli.mod(1, [0, 2**128]), "from 1 to 2"),
        (lambda: moduli.mod([[1], [2, 3]], 7), "differ in length"),
        (lambda: moduli.addmod(np.arange(2), np.arange(3), 7), "broadcast"),
        (lambda: moduli.mod(np.arange(2), 7, out=np.broadcast_to(0, 2)), "read-only"),
        (lambda: moduli.mod([1], 300, out=np.zeros(1, np.uint8)), "wider"),
        (lambda: moduli.sqrtmod([4, 3], 17), r"3 \(element 1\) is not a square"),
        (lambda: moduli.powmod([3, 2], -(np.array([2**200], object)), 4), r"2 \(element 1\) has no inverse"),
        (lambda: moduli.sum([[1]], 7, axis=2), "axis 2"),
        (lambda: moduli.crt([1, 2], [4, 6]), "no solution"),
        (lambda: moduli.crt([1, 2], [2**200, 6]), "no solution"),
        (lambda: moduli.crt([1, 2], [5]), "each of the 1 moduli"),
        (lambda: moduli.det([[1, 2]], 7), "square"),
        (lambda: moduli.det([[1]], [7, 11]), "one modulus"),
        (lambda: moduli.matinv([[7]], 7), "singular"),
        (lambda: moduli.ntt([1, 2], 15), "not prime"),
        (lambda: moduli.extend([1, 2], 17, 0), "use 1 or more"),
        (lambda: moduli.extend([1, 2], 17, 2**70), "too long"),
        (lambda: moduli.Prepared([1, 2], 17).multiply([1]), "rows of one length"),
        (lambda: moduli.ntt([1, 2], 17, wrap="acyclic"), "negacyclic"),
        (lambda: moduli.ntt([1, 2], 17, wrap=None), "negacyclic"),
        (lambda: moduli.ntt([[1, 2]] * 2, [17, 13, 5], axis=np.uint8(1)), "one for each row"),
        (lambda: moduli.factor(2**128), "below 2"),
        (lambda: moduli.factor(-6), "negative"),
        (lambda: moduli.mod(1, 7, device="cuda:99"), "missing"),
        (lambda: moduli.mersenne.test(2**31 + 11), "2 to 2"),
    ],
)
def test_wrong_values(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_result_that_cannot_fit():
    column = np.broadcast_to(1, (2**24, 1))
    with pytest.raises(MemoryError):
        moduli.mulmod(column, column.T, 7)


def in_a_new_process(source):
    return subprocess.Popen(
        [sys.executable, "-c", "import moduli, numpy as np\n" + source],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize(
    "call",
    [
        "moduli.mersenne.test(13466917, device='cpu')",
        "moduli.powmod(np.arange(10**6), 10**100000, 101)",
        "moduli.prod(np.broadcast_to(3, 2**50), 101)",
        "moduli.matmul(wide := np.broadcast_to(3, (99, 2**40)), wide.T, 101)",
    ],
)
def test_other_threads_run_and_ctrl_c_ends_a_call(call):
    # The timer can print only if the call has let go of the interpreter.
    process = in_a_new_process(
        f"import threading\nthreading.Timer(0.3, lambda: print(flush=True)).start()\n{call}"
    )
    watchdog = threading.Timer(30, process.kill)
    watchdog.start()
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    errors = process.communicate()[1]
    watchdog.cancel()
    assert errors.endswith("KeyboardInterrupt\n")


def threaded_work(n):
    a = np.arange(n)
    return moduli.sum(moduli.ntt(moduli.mulmod(a, a, P), 998244353), 998244353)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_work_after_a_fork():
    moduli.set_threads(3)
    expected = threaded_work(2**19)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(threaded_work, [2**19] * 2).get(60) == [expected] * 2
    moduli.set_threads(0)


def test_work_keeps_the_order_of_the_current_stream(kind):
    if kind.name not in ("cupy gpu", "torch gpu"):
        pytest.skip("its arrays have no streams")
    library = kind.module
    stream = (
        library.cuda.Stream(non_blocking=True)
        if kind.name == "cupy gpu"
        else library.cuda.stream(library.cuda.Stream())
    )
    with stream:
        a = kind.make(np.zeros(2**24, np.int64))
        for _ in range(200):
            a += 1
        moduli.mulmod(a[::2], a[1::2], 2**40, out=a[::2])
        a += 1
        assert a[-4:].tolist() == [40001, 201] * 2
