"""What a reader found in a file. Summaries print as plain text, so users' markup shows as typed."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import islice

from helpers.files.advice import Advice, Spelling, in_python, spelt

_SHOWN = 12  # entries of a long listing


def tally(what: str, places: list[str]) -> list[str]:
    """A remark with its count and first few places, or none if it never applied."""
    more = "; …" if len(places) > 3 else ""
    return [Advice("{}: {} ({}{})", what, f"{len(places):,}", "; ".join(places[:3]), more)] if places else []


class Caution(Advice):
    """A note that rows or meaning are at stake. A reader that returns no summary warns of it."""


def caution(what: str, places: list[str]) -> list[str]:
    return [Caution("{}", remark) for remark in tally(what, places)]


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        entries = [f"{key} ({_shown(each)})" for key, each in islice(value.items(), _SHOWN)]
        return ", ".join(entries + [f"and {len(value) - _SHOWN:,} more"] * (len(value) > _SHOWN)) or "none"
    if isinstance(value, list):
        return ", ".join(map(repr, value))
    return f"{value:,}" if isinstance(value, int) else "none" if value is None else str(value)


@dataclass(frozen=True, repr=False)
class Summary:
    """`notes` lists whatever the reader skipped, inferred or changed."""

    file: str
    format: str
    encoding: str | None
    notes: list[str]

    def warn(self) -> None:
        for remark in self.notes:
            if isinstance(remark, Caution):
                warnings.warn(f"{self.file}: {remark}", stacklevel=3)

    def __repr__(self) -> str:
        return self.spelt(in_python)

    def spelt(self, spelling: Spelling) -> str:
        rows = [
            (each.name, _shown(getattr(self, each.name))) for each in fields(self) if each.name != "notes"
        ]
        rows += [("note", spelt(each, spelling)) for each in self.notes]
        return "\n".join(f"{name.replace('_', ' '):20}{value}" for name, value in rows)


@dataclass(frozen=True, repr=False)
class DocumentSummary(Summary):
    text_column: str | None
    label_column: str | None
    rows: int
    classes: dict[str, int]
    unlabelled: int
    empty_texts: int  # dropped
    duplicates: int  # rows that repeat an earlier text; kept
    conflicting_labels: int  # texts that have more than one label; kept
    merged_spellings: dict[str, list[str]]


@dataclass(frozen=True, repr=False)
class TagSummary(Summary):
    tag_column: str
    scheme: str
    sentences: int
    tokens: int
    longest_sentence: int
    features: int
    types: dict[str, int]  # spans of each type, or tokens with each plain tag
    duplicates: int  # sentences that repeat an earlier one's tokens; kept
    mended_tags: int  # spans that were badly opened or closed
    mended_offsets: int  # spans that were moved or trimmed
