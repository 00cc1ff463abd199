"""The results of a scan that has not yet returned."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from ._jobs import Fields, Settings

# Below this a test takes under a second, so a power cut may cost its result.
_LEAST_EXPONENT_WORTH_A_SYNC = 50_000


class Journal:
    """With a folder they are in a file too, which is named after the scan, and removed when that succeeds."""

    def __init__(self, exponents: Iterable[int], settings: Settings) -> None:
        self.results: dict[int, Fields] = {}
        self._file: BinaryIO | None = None
        if settings.folder is None or settings.iterations is not None:
            return
        name = hashlib.sha256(repr((list(exponents), settings.method)).encode()).hexdigest()[:16]
        self._path = Path(os.fsdecode(settings.folder), f"scan-{name}.jsonl")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self._path.open("ab")
        for line in self._path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, KeyError, TypeError):  # A damaged line is tested again.
                fields = json.loads(line)
                self.results[fields["exponent"]] = fields

    def __enter__(self) -> "Journal":
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._file is not None:
            self._file.close()
            if error_type is None or not self.results:
                self._path.unlink(missing_ok=True)

    def add(self, fields: Fields) -> None:
        if self.results.setdefault(fields["exponent"], fields) is not fields or self._file is None:
            return
        # The newline comes first, to end a line that was cut short.
        self._file.write(b"\n" + json.dumps(fields).encode())
        self._file.flush()
        if fields["exponent"] >= _LEAST_EXPONENT_WORTH_A_SYNC and fields["exponent_factor"] is None:
            os.fsync(self._file.fileno())
