"""Gives each GPU of a machine to one job at a time, among all of a user's threads and processes."""

import contextlib
import fcntl
import os
import tempfile
import time
import urllib.parse
from collections.abc import Callable, Iterator, Sequence


@contextlib.contextmanager
def free_gpu(devices: Sequence[str], wait: bool, check: Callable[[], None]) -> Iterator[str | None]:
    """Holds one of the devices, or gives None if all are held and `wait` is false.

    While it waits it calls `check`, which may raise. A process that dies lets go of its GPU.
    """
    while True:
        for device in devices:
            with open(_lock_path(device), "a", opener=_open_no_link) as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                yield device
                return
        if not wait:
            yield None
            return
        check()
        time.sleep(0.05)


def _lock_path(device: str) -> str:
    # Workers may each see other cards, or the same ones in another order.
    card = device.removeprefix("cuda:")
    if visible := os.environ.get("CUDA_VISIBLE_DEVICES"):
        card = urllib.parse.quote(visible.split(",")[int(card)].strip(), safe="")
    return os.path.join(tempfile.gettempdir(), f"moduli-{os.getuid()}-gpu-{card}.lock")


def _open_no_link(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)
