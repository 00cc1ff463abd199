"""Tests, factors and scans of Mersenne numbers in one process."""

import os
import pickle
import signal
import threading
import time

import numpy as np
import pytest

from moduli import mersenne


def test_fields():
    result = mersenne.test(np.int32(8191), method="ll")
    assert (result.exponent, result.method, result.status) == (8191, "ll", "composite")
    assert (result.iterations, result.res64, result.res2048) == (8189, "c6e2b3249d960794", None)
    assert (result.factors, result.errors) == ([], 0)
    assert {pickle.loads(pickle.dumps(result))} == {result}
    assert mersenne.test(41, method="prp").res2048 == "6e82bdcff6".zfill(512)
    assert mersenne.test(127, method="prp").status == "probable-prime"
    assert mersenne.test(100003, method="prp", iterations=50).res64 == "c6d5394141db3ec8"
    assert mersenne.test(100003, iterations=50).res64 == "9e5cdecc01d8ea0e"
    assert mersenne.test(100237).factors[0] == "601423"
    assert mersenne.test(15).exponent_factor == 3


def test_perfect_numbers():
    assert [mersenne.perfect(p) for p in range(2, 8)] == [6, 28, None, 496, None, 8128]
    assert mersenne.perfect(np.uint8(127)) == 2**126 * (2**127 - 1)


@pytest.mark.parametrize("folder", [None, "new/folder"])
def test_a_finished_job_leaves_no_file(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert mersenne.pm1(2467, 1000, 1000, dir=folder)[-1] == 6997351828321
    assert mersenne.trial_factor(100003, 40, dir=folder) == [6400193]
    assert mersenne.test(9941, dir=folder).status == "prime"
    assert [result.status for result in mersenne.scan([9941, 9973], dir=folder)] == ["prime", "composite"]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_scan_keeps_the_order():
    seen = []
    results = mersenne.scan(iter([4099, 11, 4, 11, 2]), method="ll", on_result=seen.append)
    assert [result.exponent for result in results] == [4099, 11, 4, 11, 2]
    assert [result.res64 for result in results[:2]] == ["803da1c04d0b66ed", "00000000000006c8"]
    assert [result.exponent for result in seen] == [4099, 11, 4, 2]
    assert mersenne.scan([]) == []


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: mersenne.test(7, method="guess"), ValueError, "'prp'"),
        (lambda: mersenne.test(7, iterations=-1), ValueError, "iterations"),
        (lambda: mersenne.test(7, dir=__file__), (OSError, ValueError), "test_mersenne.py"),
        (lambda: mersenne.perfect(1), ValueError, "2 to 2"),
        (lambda: mersenne.pm1(15, 100, 100), ValueError, "prime"),
        (lambda: mersenne.pm1(11, 100.0, 100), TypeError, "integer"),
        (lambda: mersenne.scan([136279841, 1]), ValueError, "exponent 1 "),
        (lambda: mersenne.scan(range(2, 2**40)), ValueError, "2 to 2"),
        (lambda: mersenne.scan([7.0]), TypeError, "integer"),
        (lambda: mersenne.scan([7], device="cuda:99"), ValueError, "missing"),
        (lambda: mersenne.scan([7], executor=4), TypeError, "executor"),
        (lambda: mersenne.scan([7, 13466917], on_result=lambda _: 1 / 0), ZeroDivisionError, "zero"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "job",
    [
        lambda **options: mersenne.test(1257787, method="prp", **options),
        lambda **options: mersenne.scan([1257787, 1398269], method="ll", **options),
        lambda **options: mersenne.pm1(1257787, 10**7, 10**7, **options),
        lambda **options: mersenne.trial_factor(1257787, (80, 81), **options),
    ],
)
def test_ctrl_c_saves_a_job(job, tmp_path):
    def interrupt_once_it_runs():
        while not any(tmp_path.iterdir()):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_it_runs, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        job(dir=tmp_path, device="cpu")
    signal.signal(signal.SIGINT, previous)
    assert any(path.stat().st_size > 0 for path in tmp_path.iterdir())
