"""Where a call runs: the library whose arrays it returns, its device and its stream."""

from collections.abc import Iterable
from typing import Any

from . import _native
from ._libraries import Library


class Site:
    """`libraries` has that of each argument, or None. A `disposable` output is not read after an error."""

    def __init__(self, libraries: Iterable[Library | None], device: Any, disposable: bool) -> None:
        known = [library for library in libraries if library is not None]
        on_gpu = [library for library in known if library.gpu is not None]
        self.library: Library | None = next(iter(on_gpu + known), None)
        self.gpu = on_gpu[0].gpu if on_gpu else None
        self._stream = on_gpu[0].stream() if on_gpu else 0
        # Another library could free or overwrite its array while this stream still reads it.
        self._waits = any(
            type(other) is not type(self.library) or not other.shares_its_stream for other in on_gpu
        )
        if device is not None and self.gpu is not None:
            if str(device) not in ("cuda", f"cuda:{self.gpu}"):
                raise ValueError(
                    f"an array is on cuda:{self.gpu}, and the call is on {device}: copy it there"
                )
            device = None
        self.where = _native.Placement(None if device is None else str(device), self._stream, disposable)

    def gpu_array(self, library: Library, value: Any) -> _native.Array:
        return _native.Array.on_gpu(library.capsule(value, self._stream))

    def finish(self) -> None:
        """After the last of the work is queued."""
        if self._waits and self.gpu is not None:
            self.where.wait(self.gpu)
