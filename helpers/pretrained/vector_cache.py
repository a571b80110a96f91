"""Vectors kept on disk, so that a text is encoded once.

They are rows of an SQLite database, which is what makes an interrupted write, or two at once, harmless.
"""

import hashlib
import json
import os
import sqlite3
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import diskcache
import numpy as np
from platformdirs import user_cache_path

FOLDER_VARIABLE, SIZE_VARIABLE = "PUBLIUS_VECTOR_CACHE", "PUBLIUS_VECTOR_CACHE_GB"
GIGABYTES = 2.0
_in_use = ContextVar("in_use", default=True)


def key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("publius") / "vectors").expanduser()


def size_limit() -> int:
    """In bytes. With 0, nothing is kept."""
    typed = (os.environ.get(SIZE_VARIABLE) or GIGABYTES) if _in_use.get() else 0
    try:
        return max(int(float(typed) * 1e9), 0)
    except (ValueError, OverflowError):
        raise ValueError(f"{SIZE_VARIABLE} must be a number, such as 0.5, not {typed!r}.") from None


@contextmanager
def unused() -> Iterator[None]:
    """Neither read nor keep vectors inside the block."""
    before = _in_use.set(False)
    try:
        yield
    finally:
        _in_use.reset(before)


def read(keys: list[str]) -> dict[str, np.ndarray]:
    """The flat float16 arrays of those keys that are there."""
    found = {}
    if size_limit():
        with _troubles(), _opened() as cache:
            found = {each: cache.get(each) for each in keys}
    return {each: np.frombuffer(stored, np.float16) for each, stored in found.items() if stored is not None}


def write(arrays: Mapping[str, np.ndarray]) -> None:
    """Keep float16 arrays, and drop the oldest ones if the cache is then over its size."""
    if size_limit():
        with _troubles(), _opened() as cache:
            with cache.transact(retry=True):
                for each, array in arrays.items():
                    cache[each] = array.tobytes()
            cache.cull(retry=True)


def _opened() -> diskcache.Cache:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)  # vectors give away much of their text
    # No value is large enough to get a file of its own, outside the database's protection.
    return diskcache.Cache(folder(), size_limit=size_limit(), disk_min_file_size=2**40, cull_limit=0)


@contextmanager
def _troubles() -> Iterator[None]:
    """A cache that cannot be used costs time, and must cost nothing else."""
    try:
        yield
    except (sqlite3.Error, OSError, diskcache.Timeout) as error:
        warnings.warn(
            f"Vectors are not being kept in {folder()} ({error}). It is safe to delete that folder, "
            f"or to name another in {FOLDER_VARIABLE}.",
            stacklevel=1,
        )
