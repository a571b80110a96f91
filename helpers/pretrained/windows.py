"""Cutting a sequence that is too long for an encoder into windows that overlap."""

from itertools import pairwise
from typing import NamedTuple


class Window(NamedTuple):
    """The encoder reads `start` to `end`. Only its vectors from `keep_start` to `keep_end` are used."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def windows(length: int, size: int) -> list[Window]:
    """Neighbours overlap by a quarter or more, and hand over in the middle of what they share."""
    starts = [*range(0, length - size, size - size // 4), max(length - size, 0)]
    borders = [0, *((before + size + after) // 2 for before, after in pairwise(starts)), length]
    return [
        Window(start, min(start + size, length), *kept)
        for start, kept in zip(starts, pairwise(borders), strict=True)
    ]
