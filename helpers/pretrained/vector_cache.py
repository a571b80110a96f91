"""Vectors that are kept, so that a text is encoded once: in memory, and on disk only if the user asks.

On disk they are rows of an SQLite database, which makes an interrupted write, or two at once, harmless.
"""

import hashlib
import json
import os
import sqlite3
import warnings
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Lock

import diskcache
import numpy as np
from platformdirs import user_cache_path

FOLDER_VARIABLE, SIZE_VARIABLE = "PUBLIUS_VECTOR_CACHE", "PUBLIUS_VECTOR_CACHE_GB"
GIGABYTES = 2.0
MEMORY_BYTES = 500_000_000
_in_use = ContextVar("in_use", default=True)


class Memory:
    """The vectors that were used most lately, up to a number of bytes."""

    OVERHEAD = 300  # bytes, for an array's header and its key

    def __init__(self, limit: int) -> None:
        self._arrays: OrderedDict[str, np.ndarray] = OrderedDict()
        self._room, self._lock = limit, Lock()

    def read(self, keys: list[str]) -> dict[str, np.ndarray]:
        with self._lock:
            found = {each: self._arrays[each] for each in keys if each in self._arrays}
            for each in found:
                self._arrays.move_to_end(each)
        return found

    def write(self, arrays: Mapping[str, np.ndarray]) -> None:
        with self._lock:
            for each, array in arrays.items():
                if each not in self._arrays:
                    array.flags.writeable = False  # the next caller gets this very array
                    self._arrays[each] = array
                    self._room -= array.nbytes + self.OVERHEAD
            while self._room < 0:
                self._room += self._arrays.popitem(last=False)[1].nbytes + self.OVERHEAD


_memory = Memory(MEMORY_BYTES)


def keep_vectors() -> None:
    """From now on, keep vectors on disk too. They give away much of their text, so it should be public."""
    os.environ[FOLDER_VARIABLE] = str(folder())  # which any process that starts from this one inherits


def key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("publius") / "vectors").expanduser()


def size_limit() -> int:
    """On disk, in bytes. It is 0 until a folder is named."""
    typed = (os.environ.get(SIZE_VARIABLE) or GIGABYTES) if os.environ.get(FOLDER_VARIABLE) else 0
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
    """The float16 arrays of those keys that are there. They may have lost their shape."""
    if not _in_use.get():
        return {}
    found = _memory.read(keys)
    if size_limit() and (absent := [each for each in keys if each not in found]):
        with _troubles(), _opened() as cache:
            stored = {each: cache.get(each) for each in absent}
            found |= {each: np.frombuffer(its, np.float16) for each, its in stored.items() if its is not None}
    return found


def write(arrays: Mapping[str, np.ndarray]) -> None:
    """Keep float16 arrays, and drop the oldest ones if the cache is then over its size."""
    if not _in_use.get():
        return
    _memory.write(arrays)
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
