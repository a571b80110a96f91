"""The rules of each tag scheme. Spans, scores and constraints all follow from `Reading`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import count, pairwise
from operator import itemgetter, or_
from typing import NamedTuple

import numpy as np

Sentences = Sequence[Sequence[str]]


class Scheme(NamedTuple):
    """The prefix that a token gets in each place of a span."""

    first: str
    middle: str
    last: str
    alone: str
    divider: str | None = None  # opens a span only where that touches another of its type

    @property
    def prefixes(self) -> list[str]:
        return [prefix for prefix in "BIELSU" if prefix in self]


SCHEMES = {
    "BIO": Scheme("B", "I", "I", "B"),
    "BIOES": Scheme("B", "I", "E", "S"),
    "BILOU": Scheme("B", "I", "L", "U"),
    "IOB1": Scheme("I", "I", "I", "I", divider="B"),
}


def scheme_named(name: str) -> Scheme:
    if name not in SCHEMES:
        raise ValueError(f"Unknown scheme {name!r}: choose one of {', '.join(SCHEMES)}.")
    return SCHEMES[name]


def spell(prefix: str, label: str) -> str:
    return f"{prefix}-{label}" if label else prefix


def _is_tag(tag: object, scheme: str) -> bool:
    return isinstance(tag, str) and (
        tag == "O" or (tag[:1] in SCHEMES[scheme].prefixes and tag == spell(tag[0], tag[2:]))
    )


def _advice(tag: object) -> str:
    if fitting := [f'scheme="{name}"' for name in SCHEMES if _is_tag(tag, name)]:
        return f"Pass {' or '.join(fitting)}."
    if isinstance(tag, str):
        return "Span tags look like O, B-LOC and I-LOC. Score other tags, such as POS tags, by accuracy."
    return "A sentence is a flat list of strings such as 'B-LOC', with no tag numbers or padding."


def _faults(sentences: Sentences, scheme: str, name: str, offset: int) -> Iterator[str]:
    for index, sentence in enumerate(sentences, offset):
        where = f"{name} sentence {index}" if name else "the sentence"
        if isinstance(sentence, str) or not isinstance(sentence, Iterable):
            shape = "a list of sentences, even for one: [['B-LOC', 'O']]" if name else "['B-LOC', 'O']"
            yield f"Expected a list of tags, but {where} is {sentence!r}. Pass {shape}."
        for position, tag in enumerate(sentence):
            if not _is_tag(tag, scheme):
                yield f"{tag!r} at position {position} of {where} is not a {scheme} tag. {_advice(tag)}"
    yield "Each sentence must be a list of tags."


def _numbered(sentences: Sentences, scheme: str, name: str, offset: int) -> tuple[list[str], np.ndarray]:
    """The distinct tags, and each token's index among them, with an O before and after every sentence."""
    row = ["O"]
    characters: dict[str, str] = defaultdict(map(chr, count()).__next__)
    with suppress(TypeError):  # wrongly nested input, which _faults describes
        for sentence in sentences:
            row.extend(sentence)
            row.append("O")
        # Most of the time goes here. A character for each tag crosses into NumPy faster than an int.
        text = "".join(itemgetter(*row)(characters))
        flat = any(issubclass(kind, str) for kind in set(map(type, sentences)))
        if not flat and all(_is_tag(tag, scheme) for tag in characters):
            return list(map(str, characters)), np.frombuffer(text.encode("utf-32-le"), "<u4")
    raise ValueError(next(_faults(sentences, scheme, name, offset)))


def _among(prefixes: np.ndarray, *wanted: str | None) -> np.ndarray:
    matches = (prefixes == ord(prefix) for prefix in set(wanted) if prefix)
    return reduce(or_, matches, np.zeros(len(prefixes), bool))


class Reading:
    """Sentences laid end to end, with an O before and after each, and the rules applied at every gap.

    Gap `i` lies just before token `i` of the first sentence, so a span runs from one gap to another.
    `name` and `offset` tell an error message what to call the sentences and where their numbering starts.
    """

    def __init__(self, sentences: Sentences, scheme: str, name: str = "", offset: int = 0) -> None:
        first, middle, last, alone, divider = scheme_named(scheme)
        tags, codes = _numbered(sentences, scheme, name, offset)
        self.labels = sorted({tag[2:] for tag in tags if tag != "O"})
        label_number = {label: i for i, label in enumerate(self.labels)}
        label = np.array([-1 if tag == "O" else label_number[tag[2:]] for tag in tags], np.int32).take(codes)
        prefix = np.array([ord(tag[0]) for tag in tags], np.uint8).take(codes)
        left, right, same_label = prefix[:-1], prefix[1:], label[:-1] == label[1:]

        self.label_after = label[1:]
        self.span_before, self.span_after = left != ord("O"), right != ord("O")
        self.joined = same_label & _among(left, first, middle, divider) & _among(right, middle, last)
        self.may_end = _among(left, "O", last, alone, divider)
        self.may_start = _among(right, "O", first, alone) | (same_label & _among(right, divider))

    def spans(self, strict: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Label numbers, starts and ends. Every joined run is a span; if strict, only the well formed."""
        starts = np.flatnonzero(self.span_after & ~self.joined)
        ends = np.flatnonzero(self.span_before & ~self.joined)
        if strict:
            well_formed = self.may_start[starts] & self.may_end[ends]
            starts, ends = starts[well_formed], ends[well_formed]
        return self.label_after[starts], starts, ends

    def allowed(self) -> np.ndarray:
        """For each gap, whether the tag after it may follow the tag before it."""
        return self.joined | (self.may_end & self.may_start)


class Gap(NamedTuple):
    """What `Reading` finds between two neighbouring tags."""

    joined: bool
    may_end: bool
    may_start: bool
    allowed: bool
    label_after: str | None  # None before an O


@lru_cache(2**16)
def _gap(previous: str, tag: str, scheme: str) -> Gap:
    reading = Reading([[previous, tag]], scheme)
    return Gap(
        joined=bool(reading.joined[1]),
        may_end=bool(reading.may_end[1]),
        may_start=bool(reading.may_start[1]),
        allowed=bool(reading.allowed()[1]),
        label_after=tag[2:] if reading.span_after[1] else None,
    )


def gaps(tags: Sequence[str], scheme: str) -> list[Gap]:
    """The gaps of one sentence. On so few tokens, remembering each pair is far quicker than NumPy."""
    scheme_named(scheme)
    with suppress(TypeError, ValueError):  # _faults can say where in the sentence
        if not isinstance(tags, str):
            return [_gap(previous, tag, scheme) for previous, tag in pairwise(["O", *tags, "O"])]
    raise ValueError(next(_faults([tags], scheme, "", 0)))


def tag_set(labels: Iterable[str], scheme: str = "BIO") -> list[str]:
    """Every tag for these span types: O, then each type's tags, in the order given."""
    if isinstance(labels, str):
        raise ValueError(f"Expected a list of labels, such as [{labels!r}], not one string.")
    prefixes = scheme_named(scheme).prefixes
    return ["O", *(spell(prefix, label) for label in dict.fromkeys(labels) for prefix in prefixes)]


def is_allowed(previous: str | None, tag: str | None, scheme: str = "BIO") -> bool:
    """Whether `tag` may follow `previous`. None stands for the start or the end of the sentence."""
    pair = ["O" if each is None else each for each in (previous, tag)]
    return gaps(pair, scheme)[1].allowed


def invalid_positions(tags: Sequence[str], scheme: str = "BIO") -> list[int]:
    """The positions of tags that may not follow the one before. `len(tags)` means a span left open."""
    return [position for position, gap in enumerate(gaps(tags, scheme)) if not gap.allowed]
