"""Scans on threads, processes and a Dask cluster."""

import functools
import multiprocessing
import os
import signal
import tempfile
import threading
from concurrent import futures

import distributed
import pytest

from moduli import _gpu_turns, _native, mersenne

PRIMES = [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279, 2203, 2281, 3217, 4253, 4423]
ENDLESS = [13466917, 20996011, 24036583, 25964951, 30402457, 32582657]

processes = functools.partial(futures.ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))
local_executors = pytest.mark.parametrize("executor_type", [futures.ThreadPoolExecutor, processes])


def check_scan(results, exponents):
    assert [result.exponent for result in results] == list(exponents)
    assert sorted(result.exponent for result in results if result.status == "prime") == PRIMES


class Recorder(futures.Executor):
    """Holds its tasks, but for one that it fails."""

    def __init__(self, failing):
        self.failing = failing
        self.chunks = []
        self.tasks = []

    def submit(self, function, chunk, scan):
        self.chunks.append(chunk)
        self.tasks.append(futures.Future())
        if self.failing in chunk:
            self.tasks[-1].set_exception(MemoryError("a worker failed"))
        return self.tasks[-1]


@local_executors
def test_results_come_in_order(executor_type):
    exponents = range(5000, 1, -1)
    with executor_type(2) as executor:
        check_scan(mersenne.scan(exponents, executor=executor), exponents)
        assert mersenne.scan([4099], executor=executor, method="prp")[0].res64 == "81cfe712d7d461dc"
        with pytest.raises(ValueError, match="missing"):
            mersenne.scan([7], executor=executor, device="cuda:99")


def test_small_exponents_share_tasks_and_an_error_cancels_the_rest():
    executor = Recorder(failing=ENDLESS[-1])
    with pytest.raises(MemoryError):
        mersenne.scan([*range(2, 5000), *ENDLESS], executor=executor)
    assert len(executor.chunks) < 20
    assert executor.chunks[-len(ENDLESS) :] == [[p] for p in ENDLESS]
    assert all(task.cancelled() for task in executor.tasks[:-1])


@local_executors
def test_ctrl_c_ends_the_running_tasks_too(executor_type):
    def interrupt(result):
        signal.default_int_handler(signal.SIGINT, None)

    # Leaving the block waits for them.
    with executor_type(2) as executor, pytest.raises(KeyboardInterrupt):
        mersenne.scan([9941, *ENDLESS], executor=executor, method="ll", device="cpu", on_result=interrupt)


def test_a_stopped_scan_goes_on_from_its_results(tmp_path):
    exponents = [*range(2, 5000), *ENDLESS[:1]]

    def stop_at_the_last_small_one(result):
        if result.exponent == 4999:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mersenne.scan(exponents, device="cpu", dir=tmp_path, on_result=stop_at_the_last_small_one)
    executor = Recorder(failing=ENDLESS[0])
    passed = []
    with pytest.raises(MemoryError):
        mersenne.scan(exponents, executor=executor, dir=tmp_path, on_result=passed.append)
    assert executor.chunks == [ENDLESS[:1]]
    check_scan(passed, exponents[:-1])
    mersenne.scan([7, 11], dir=tmp_path / "whole")
    assert not list((tmp_path / "whole").iterdir())


def test_a_worker_starts_no_threads():
    with processes(1, initializer=_set_threads) as executor:
        before = executor.submit(_count_threads).result()
        mersenne.scan(ENDLESS[:1], executor=executor, iterations=2, device="cpu")
        assert executor.submit(_count_threads).result() == before
        mersenne.scan(ENDLESS[:1], executor=executor, iterations=2, device="cpu", one_core_each=False)
        assert executor.submit(_count_threads).result() > before


def _set_threads():
    _native.set_threads(4)


def _count_threads():
    return len(os.listdir("/proc/self/task"))


@pytest.fixture
def own_locks(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


def test_each_gpu_has_one_job(own_locks, monkeypatch):
    real_test = _native.mersenne_test
    busy = set()
    both_busy = threading.Barrier(2, timeout=60)

    def test_on_a_mock_gpu(p, settings, *rest):
        assert settings.device not in busy
        busy.add(settings.device)
        both_busy.wait()
        busy.remove(settings.device)
        return {**real_test(7, mersenne._jobs.settings(), *rest), "exponent": p, "device": settings.device}

    monkeypatch.setattr(_native, "gpus", lambda: {"cuda:0": "mock", "cuda:1": "mock"})
    monkeypatch.setattr(_native, "is_worth_a_gpu", lambda p, squarings: True)
    monkeypatch.setattr(_native, "mersenne_test", test_on_a_mock_gpu)
    with futures.ThreadPoolExecutor(5) as executor:
        results = mersenne.scan(ENDLESS, executor=executor)
    assert sorted(result.device for result in results) == ["cuda:0"] * 3 + ["cuda:1"] * 3


def test_a_card_is_the_same_under_another_number(own_locks, monkeypatch):
    take = functools.partial(_gpu_turns.free_gpu, ["cuda:0", "cuda:1"], False, lambda: None)
    with take() as first:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1,0")
        with take() as second, take() as third:
            assert (first, second, third) == ("cuda:0", "cuda:0", None)


def test_a_dask_cluster_outlives_a_worker(tmp_path):
    exponents = range(2, 5000)
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",  # Its plain HTTP server cannot be turned off.
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = client.run(os.getpid)
        executor = client.get_executor()
        submit = executor.submit
        # One task kills the worker that runs it, so that it is certain to die in mid-scan.
        executor.submit = lambda *task: submit(_die_once_at_2203, tmp_path / "died", *task)
        check_scan(mersenne.scan(exponents, executor=executor, dir=tmp_path / "checkpoints"), exponents)
        killed = int((tmp_path / "died").read_text())
        assert killed in workers.values()
        assert killed not in client.run(os.getpid).values()
        with pytest.raises(TypeError, match="get_executor"):
            mersenne.scan([7], executor=client)


def _die_once_at_2203(witness, function, chunk, scan):
    if 2203 in chunk and not witness.exists():
        witness.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return function(chunk, scan)
