"""From spans to tags, and back."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from helpers.spans.schemes import gaps, scheme_named, spell


class Span(NamedTuple):
    """The tokens `start` up to, but not including, `end`."""

    label: str
    start: int
    end: int


def to_tags(spans: Iterable[tuple[str, int, int]], length: int, scheme: str = "BIO") -> list[str]:
    """One tag for each of `length` tokens. The spans may come in any order, but may not overlap."""
    rules = scheme_named(scheme)
    if length < 0:
        raise ValueError(f"A sentence cannot have {length} tokens.")
    tags = ["O"] * length
    previous = None
    for span in sorted((Span(*span) for span in spans), key=lambda span: span.start):
        label, start, end = span
        if start >= end:
            raise ValueError(f"{span} is empty: its end is excluded, so it must be greater than its start.")
        if start < 0 or end > length:
            raise ValueError(f"{span} is out of range for a sentence of {length} tokens.")
        if previous and start < previous.end:
            raise ValueError(f"{span} overlaps {previous}: a token has only one tag, so keep one of them.")
        inner = end - start - 2
        prefixes = [rules.alone] if inner < 0 else [rules.first, *[rules.middle] * inner, rules.last]
        if rules.divider and previous and (previous.label, previous.end) == (label, start):
            prefixes[0] = rules.divider
        tags[start:end] = [spell(prefix, label) for prefix in prefixes]
        previous = span
    return tags


def to_spans(tags: Sequence[str], scheme: str = "BIO", strict: bool = True) -> list[Span]:
    """The spans in one sentence. Strict reading drops a badly opened or closed span; lenient keeps it."""
    breaks = [(position, gap) for position, gap in enumerate(gaps(tags, scheme)) if not gap.joined]
    return [
        Span(opening.label_after, start, end)
        for (start, opening), (end, closing) in pairwise(breaks)
        if opening.label_after is not None and (not strict or (opening.may_start and closing.may_end))
    ]
