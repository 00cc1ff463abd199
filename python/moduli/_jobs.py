"""The checked arguments of a job on a Mersenne number."""

import os
from dataclasses import dataclass
from typing import Any

from . import _native
from ._operands import integer

Folder = str | os.PathLike[str]
Fields = dict[str, Any]
"""Those of a mersenne.Result."""


@dataclass(frozen=True)
class Settings:
    method: str | None
    iterations: int | None
    device: str | None
    folder: bytes | None
    memory: int | None
    engine: str | None

    def squarings(self, p: int) -> int:
        return p if self.iterations is None else min(p, self.iterations)


def settings(
    *,
    method: str | None = None,
    iterations: int | None = None,
    device: str | None = None,
    dir: Folder | None = None,
    memory: int | None = None,
    engine: str | None = None,
) -> Settings:
    if method not in (None, "ll", "prp"):
        raise ValueError(f"unknown method {method!r}: use 'll', 'prp', or None for the quickest sure way")
    if engine not in (None, "exact", "doubles"):
        raise ValueError(f"unknown engine {engine!r}: use 'exact', 'doubles', or None for the quickest")
    folder = None if dir is None else os.fsencode(dir)
    if folder is not None and b"\0" in folder:
        raise ValueError("dir has a null character: use the name of a folder")
    return Settings(
        method,
        _count(iterations, "iterations"),
        None if device is None else str(device),
        folder,
        _count(memory, "memory"),
        engine,
    )


def exponent(p: int) -> int:
    if not 2 <= (value := integer(p)) <= _native.max_exponent:
        raise ValueError(f"the exponent {value} is out of range: use 2 to 2^31")
    return value


def _count(value: int | None, name: str) -> int | None:
    if value is None:
        return None
    if not 0 <= (count := integer(value)) < 2**64:
        raise ValueError(f"{name} is {count}: use 0 to 2^64 - 1")
    return count
