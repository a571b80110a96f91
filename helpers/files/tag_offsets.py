"""From spans counted in characters, as annotation tools export them, to tokens and BIO tags."""

from bisect import bisect_left
from itertools import accumulate
from sys import intern
from typing import Any, NamedTuple

import regex

from helpers.files.summaries import caution, tally
from helpers.sentence import Sentence
from helpers.text import normalize, typed_tokens

SPLIT_WORDS = "Spans that start or end inside a word, which was split there; check their offsets"
_INSIDE_WORD = regex.compile(r"(?<=\w)\w")
_COUNTED_OTHERWISE = regex.compile(r"[\r\U00010000-\U0010ffff]")


class Mark(NamedTuple):
    start: int
    end: int
    label: str
    quote: str | None = None  # the span's own text, if the export gives it


def marks_of(entry: Any) -> list[Mark]:
    """One entry of a list of spans. Label Studio's may carry several labels."""
    match entry:
        case [int(start), int(end), str(label)]:
            found = [Mark(start, end, label)]
        case {"start_offset": int(start), "end_offset": int(end), "label": str(label)} | {
            "start": int(start),
            "end": int(end),
            "label": str(label),
        }:
            found = [Mark(start, end, label, entry.get("text"))]
        case {"start": int(start), "end": int(end), "labels": [str(), *_] as labels}:
            found = [Mark(start, end, str(label), entry.get("text")) for label in labels]
        case _:
            found = []
    if not found or not all(mark.label.strip() and isinstance(mark.quote, str | None) for mark in found):
        raise ValueError(f'{str(entry)[:80]} is no span. Give whole numbers and a name, as in [2, 6, "LOC"].')
    return found


def _countings(text: str, marks: list[Mark]) -> list[list[Mark]]:
    """The marks as given, then as meant by a browser that counts an emoji as two, or CR LF as one."""
    countings = [marks]
    if _COUNTED_OTHERWISE.search(text):
        for emoji, line_end in ((2, 1), (1, 0), (2, 0)):
            sizes = (emoji if each > "\uffff" else line_end if each == "\r" else 1 for each in text)
            units = list(accumulate(sizes, initial=0))
            countings.append(
                [m._replace(start=bisect_left(units, m.start), end=bisect_left(units, m.end)) for m in marks]
            )
    return countings


def _trimmed(text: str, mark: Mark) -> Mark:
    inside = text[mark.start : mark.end]
    start = mark.start + len(inside) - len(inside.lstrip())
    return Mark(start, start + len(inside.strip()), mark.label.strip())


def cuts_a_word(text: str, mark: Mark) -> bool:
    return bool(_INSIDE_WORD.match(text, mark.start) or _INSIDE_WORD.match(text, mark.end))


def _by_quote(text: str, options: tuple[Mark, ...]) -> Mark:
    """The place that holds the span's text: where some counting puts it, or else its only occurrence."""
    mark, quote = options[0], str(options[0].quote)
    # Label Studio spells out line breaks.
    spellings = normalize(quote).split(), normalize(quote.replace("\\n", "\n")).split()
    for option in options:
        if option.start >= 0 and normalize(text[option.start : option.end]).split() in spellings:
            return option
    start = text.find(quote := quote.strip())
    if start >= 0 and start == text.rfind(quote):
        return mark._replace(start=start, end=start + len(quote))
    raise ValueError(
        f"offsets {mark.start} to {mark.end} hold {text[mark.start : mark.end][:80]!r}, not {quote[:80]!r}, "
        f"which occurs {text.count(quote)} times in the text. Correct the offsets, or mark the span again."
    )


def _by_word_edges(text: str, countings: list[list[Mark]]) -> list[Mark]:
    """With no span text to go by: the counting under which most spans fit whole words."""
    if len(countings) == 1:
        return countings[0]
    misfits = [
        sum(2 * (m.end > len(text) or cuts_a_word(text, m)) + (_trimmed(text, m)[:2] != m[:2]) for m in marks)
        for marks in countings
    ]
    best = [marks for marks, count in zip(countings, misfits, strict=True) if count == min(misfits)]
    if len({tuple(_trimmed(text, mark) for mark in marks) for marks in best}) > 1:
        raise ValueError(
            "tools count its emoji or line ends in different ways, and the spans fit more than one. Remove "
            'the record, or give each span its text: {"start": 2, "end": 6, "label": "LOC", "text": "Roma"}.'
        )
    return best[0]


def placed(text: str, marks: list[Mark]) -> list[Mark]:
    """Each mark at the characters that it was meant for, with no space at either end."""
    countings = _countings(text, marks)
    if all(mark.quote for mark in marks):
        meant = [_by_quote(text, options) for options in zip(*countings, strict=True)]
    else:
        meant = [_by_quote(text, (m,)) if m.quote else m for m in _by_word_edges(text, countings)]
    for mark in meant:
        if not 0 <= mark.start < mark.end <= len(text):
            raise ValueError(
                f"the {mark.label} span from {mark.start} to {mark.end} is empty or lies outside the text, "
                f"which has {len(text)} characters. Correct or remove it."
            )
    return [_trimmed(text, mark) for mark in meant]


def doubtful(text: str, given: list[Mark], marks: list[Mark], place: str) -> tuple[list[str], list[str]]:
    """The places of the spans that were moved, and of those that cut a word."""
    moved = [place for before, after in zip(given, marks, strict=True) if before[:2] != after[:2]]
    return moved, [f"{text[m.start : m.end][:40]!r}, {place}" for m in marks if cuts_a_word(text, m)]


def span_notes(moved: list[str], cut: list[str], bare: list[str]) -> list[str]:
    return (
        tally("Spans that were moved or trimmed", moved)
        + caution(SPLIT_WORDS, cut)
        + tally("Texts with no span count as all O; remove any not yet annotated", bare)
    )


def tagged_sentence(text: str, marks: list[Mark]) -> Sentence:
    """Tokenise inside and outside the spans separately, so that a span always ends where a token does."""
    tokens: list[str] = []
    tags: list[str] = []
    previous = Mark(0, 0, "")
    for mark in sorted(set(marks)):
        if mark.start < previous.end:
            pair = " overlaps ".join(f"{m.label} {text[m.start : m.end][:80]!r}" for m in (mark, previous))
            raise ValueError(f"{pair}. A token has only one tag, so keep one of the two spans.")
        before = typed_tokens(text[previous.end : mark.start])
        inside = typed_tokens(text[mark.start : mark.end])
        if not inside:
            raise ValueError(f"the {mark.label} span at {mark.start} holds only spaces. Remove it.")
        tokens += before + inside
        tags += ["O"] * len(before) + [f"B-{mark.label}"] + [f"I-{mark.label}"] * (len(inside) - 1)
        previous = mark
    tokens += typed_tokens(text[previous.end :])
    tags += ["O"] * (len(tokens) - len(tags))
    return Sentence(list(map(intern, tokens)), list(map(intern, tags)), text=text)
