"""From spans to tags, and back."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from helpers.spans.schemes import check_tags, gap_between, scheme_named, spell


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
    return [Span(*span) for span in read_spans(tags, scheme, strict, "the sentence")]


def read_spans(tags: Sequence[str], scheme: str, strict: bool, where: str) -> list[tuple[str, int, int]]:
    """`to_spans` as plain tuples, with a name for the sentence to put in an error message."""
    scheme_named(scheme)
    if isinstance(tags, str):
        check_tags(tags, scheme, where)
    spans = []
    previous, label, start, well_opened = "O", None, 0, True
    try:
        for position, tag in enumerate([*tags, "O"]):
            if tag == previous == "O":
                continue
            gap = gap_between(previous, tag, scheme)
            if not gap.joined:
                if label is not None and (not strict or (well_opened and gap.may_end)):
                    spans.append((label, start, position))
                label, start, well_opened = gap.label_after, position, gap.may_start
            previous = tag
    except (TypeError, ValueError):
        check_tags(tags, scheme, where)  # it can say where in the sentence
        raise
    return spans
