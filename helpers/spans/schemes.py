"""The rules of each tag scheme. Spans, scores and constraints all follow from `gap_between`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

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


def check_tags(tags: Sequence[str], scheme: str, where: str = "the sentence") -> None:
    """Raise a ValueError that names the first fault, if there is one."""
    if isinstance(tags, str) or not isinstance(tags, Iterable):
        example = "['B-LOC', 'O']"
        shape = example if where == "the sentence" else f"a list of sentences, even for one: [{example}]"
        raise ValueError(f"Expected a list of tags, but {where} is {tags!r}. Pass {shape}.") from None
    for position, tag in enumerate(tags):
        if not _is_tag(tag, scheme):
            raise ValueError(
                f"{tag!r} at position {position} of {where} is not a {scheme} tag. {_advice(tag)}"
            ) from None


class Gap(NamedTuple):
    """What a scheme says of the place between two neighbouring tags."""

    joined: bool  # whether they belong to one span
    may_end: bool
    may_start: bool
    allowed: bool
    label_after: str | None  # None before an O


@lru_cache(2**16)
def gap_between(previous: str, tag: str, scheme: str) -> Gap:
    first, middle, last, alone, divider = scheme_named(scheme)
    check_tags([previous, tag], scheme)
    left, right = previous[0], tag[0]
    same_label = "O" not in (left, right) and previous[2:] == tag[2:]
    joined = same_label and left in (first, middle, divider) and right in (middle, last)
    may_end = left in ("O", last, alone, divider)
    may_start = right in ("O", first, alone) or (same_label and right == divider)
    label_after = None if tag == "O" else str(tag[2:])
    return Gap(joined, may_end, may_start, joined or (may_end and may_start), label_after)


def gaps(tags: Sequence[str], scheme: str) -> list[Gap]:
    """The gaps of one sentence, from before its first tag to after its last."""
    scheme_named(scheme)
    check_tags(tags := list(tags) if isinstance(tags, Iterator) else tags, scheme, "the sentence")
    return [gap_between(previous, tag, scheme) for previous, tag in pairwise(["O", *tags, "O"])]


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
