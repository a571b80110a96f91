"""Work on many texts, a bounded amount at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """The items in order, about `limit` in size at a time, so that memory does not grow with their number."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        if (total := total + size(item) + 1) >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def by_length(lengths: Sequence[int], tokens: int, order: Sequence[int] | None = None) -> list[list[int]]:
    """Sentences of like length, up to `tokens` a batch with its padding. A longer sentence goes alone."""
    batches: list[list[int]] = []
    for index in sorted(order or range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > tokens:
            batches.append([])
        batches[-1].append(index)
    return batches
