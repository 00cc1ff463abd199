"""A scan of exponents on a concurrent.futures executor."""

import contextlib
import dataclasses
import os
import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures

from . import _native
from ._gpu_turns import free_gpu
from ._jobs import Fields, Settings

# Rough times on one core, which only set the size of a chunk.
_SECONDS_PER_SQUARED_BIT = 1e-10
_SECONDS_PER_TEST = 1e-4
# A task costs a cluster some milliseconds, and a chunk is the work that a dead worker loses.
_SHORTEST_CHUNK, _LONGEST_CHUNK = 0.02, 2.0
_CHUNKS_WANTED = 256
# From here a core is over twenty times slower than a GPU, so it is better to queue for one.
_LEAST_EXPONENT_TO_WAIT = 2_000_000


@dataclasses.dataclass(frozen=True)
class _Scan:
    """What each task is sent."""

    settings: Settings
    on_one_core: bool
    lifeline: str | None
    """A file that exists for as long as the results are wanted."""
    name: str = dataclasses.field(default_factory=lambda: uuid.uuid4().hex)
    """Dask would take equal tasks of two scans for one, and cancel both together."""

    def check(self) -> None:
        if self.lifeline is not None and not os.path.exists(self.lifeline):
            raise futures.CancelledError("the scan has ended")


def spread(
    exponents: Sequence[int],
    settings: Settings,
    executor: futures.Executor,
    on_one_core: bool,
    report: Callable[[Fields], None],
) -> None:
    """Reports each result when it is known. The first error ends it at once."""
    tasks: list[futures.Future[list[Fields]]] = []
    with _lifeline(executor) as lifeline:
        scan = _Scan(settings, on_one_core, lifeline)
        try:
            for chunk in chunks(exponents, settings):
                tasks.append(executor.submit(test_chunk, chunk, scan))
            for finished in futures.as_completed(tasks):
                for fields in finished.result():
                    report(fields)
        finally:
            # From the back, or a worker would start each task just before its turn to be cancelled.
            for task in reversed(tasks):
                task.cancel()


@contextlib.contextmanager
def _lifeline(executor: futures.Executor) -> Iterator[str | None]:
    # An executor cannot stop a task that has started. One on this machine can see a file vanish.
    if isinstance(executor, futures.ThreadPoolExecutor | futures.ProcessPoolExecutor):
        with tempfile.NamedTemporaryFile(prefix="moduli-scan-") as file:
            yield file.name
    else:
        yield None


def chunks(exponents: Sequence[int], settings: Settings) -> Iterator[list[int]]:
    """Runs of small exponents, and each large one alone."""

    def seconds(p: int) -> float:
        squarings = settings.squarings(p) if settings.iterations is not None or _native.is_prime(p) else 0
        return _SECONDS_PER_TEST + _SECONDS_PER_SQUARED_BIT * p * squarings

    costs = [seconds(p) for p in exponents]
    limit = min(max(sum(costs) / _CHUNKS_WANTED, _SHORTEST_CHUNK), _LONGEST_CHUNK)
    chunk: list[int] = []
    filled = 0.0
    for p, cost in zip(exponents, costs, strict=True):
        if chunk and filled + cost > limit:
            yield chunk
            chunk, filled = [], 0.0
        chunk.append(p)
        filled += cost
    if chunk:
        yield chunk


def test_chunk(exponents: list[int], scan: _Scan) -> list[Fields]:
    results = []
    for p in exponents:
        scan.check()
        with _device_for(p, scan) as device:
            settings = dataclasses.replace(scan.settings, device=device)
            results.append(_native.mersenne_test(p, settings, scan.on_one_core, scan.check))
    return results


@contextlib.contextmanager
def _device_for(p: int, scan: _Scan) -> Iterator[str]:
    named = scan.settings.device
    if named is None:
        has_squarings = scan.settings.iterations is not None or _native.is_prime(p)
        is_wanted = has_squarings and _native.is_worth_a_gpu(p, scan.settings.squarings(p))
    else:
        is_wanted = named != "cpu"
    choices = [gpu for gpu in _native.gpus() if named in (None, "cuda", gpu)] if is_wanted else []
    if not choices:
        yield named or "cpu"  # The test itself refuses a device that is missing.
        return
    with free_gpu(choices, named is not None or p >= _LEAST_EXPONENT_TO_WAIT, scan.check) as gpu:
        yield gpu or "cpu"
