"""Reading what a learner types into a box. It is taken as typed, or the part that is unclear is named."""

from collections.abc import Sequence, Sized
from fractions import Fraction
from itertools import pairwise

import regex

from helpers.spans import Span
from helpers.spans.schemes import scheme_named

_NUMBER = regex.compile(r"[+-]?(\d+/\d+|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?)")
_POSITION = r"([-−]?\d{1,9})"
_SPAN = regex.compile(
    rf"([^\s,;()]+)(?|\s+{_POSITION}\s+{_POSITION}|\s*\(\s*{_POSITION}[,\s]+{_POSITION}\s*\))"
)
_TAG_PREFIX = regex.compile(r"[BIESLU]-")
_CHANGE = regex.compile(rf"{_POSITION}:?\s+([^\s,;]+)")


class NotUnderstoodError(ValueError):
    """Its message is in a learner's words. An explorer shows it as it is."""


def quoted(text: str) -> str:
    text = text.strip()
    return f"“{text if len(text) <= 40 else text[:40] + '…'}”"


def number(text: str) -> Fraction:
    """A whole number, a decimal or a fraction, in the digits of any script."""
    spelt = regex.sub(r"\s*([/+-])\s*", r"\1", text.replace("−", "-").strip())
    if len(spelt) < 100 and _NUMBER.fullmatch(spelt) and not ("/" in spelt and int(spelt.split("/")[1]) == 0):
        return Fraction(spelt)
    fault = f"{quoted(text)} is not a number that this box can read." if spelt else "The box is empty."
    raise NotUnderstoodError(f"{fault} Type a number such as 1200, 0.25 or 1/4, with no comma and no % sign.")


def spans(text: str, n_tokens: int) -> list[Span]:
    """Spans such as `DIST 0 1, PROD(1, 4)`, which must fit the sentence and may not overlap."""
    advice = "Type a label, the first token's number, and the number after the last token's, as in PROD 1 4."
    found = [Span(label, _whole(start), _whole(end)) for label, start, end in _entries(_SPAN, text, advice)]
    for span in found:
        if span.label == "O" or _TAG_PREFIX.match(span.label):
            raise NotUnderstoodError(
                f"{quoted(span.label)} is a tag. A span takes only the label, as in PROD 1 4, "
                "and its tags are worked out from that."
            )
        if span.start >= span.end:
            fault = "covers no token. The second number is left out, so it must be the larger."
            raise NotUnderstoodError(f"{_spelt(span)} {fault}")
        if span.start < 0 or span.end > n_tokens:
            raise NotUnderstoodError(f"{_spelt(span)} does not fit. {_numbering(n_tokens)}")
    for left, right in pairwise(sorted(found, key=lambda span: span.start)):
        if right.start < left.end:
            raise NotUnderstoodError(
                f"{_spelt(left)} and {_spelt(right)} overlap, and a token has only one tag."
            )
    return found


def changes(text: str, n_tokens: int, scheme: str = "BIO") -> dict[int, str]:
    """New tags by position, from such as `1 O, 6 I-PRICE`."""
    prefixes = scheme_named(scheme).prefixes
    found: dict[int, str] = {}
    for place, tag in _entries(_CHANGE, text, "Type a token's number and then its new tag, as in 1 O."):
        position, (prefix, _, label) = _whole(place), tag.partition("-")
        if not 0 <= position < n_tokens:
            raise NotUnderstoodError(f"There is no token {place}. {_numbering(n_tokens)}")
        if tag != "O" and (prefix not in prefixes or not label):
            raise NotUnderstoodError(
                f"{quoted(tag)}, for token {place}, is not a {scheme} tag. Type the letter O, "
                f"or one of {', '.join(prefixes)} with a dash and a label, as in I-PROD."
            )
        if _TAG_PREFIX.match(label):
            raise NotUnderstoodError(f"{quoted(tag)}, for token {place}, has two prefixes. A tag takes one.")
        if found.setdefault(position, tag) != tag:
            raise NotUnderstoodError(f"Token {place} is changed twice, to {found[position]} and to {tag}.")
    return found


def tags(text: str, tokens: Sequence[str], allowed: Sequence[str]) -> list[str]:
    """One of the allowed tags for each token, in capitals or not, with spaces or commas between."""
    typed, known = text.replace(",", " ").split(), {tag.upper(): tag for tag in allowed}
    for token, tag in zip(tokens, typed, strict=False):
        if tag.upper() not in known:
            raise NotUnderstoodError(
                f"{quoted(tag)}, for {quoted(token)}, is not a tag. Choose from {' '.join(allowed)}."
            )
    if len(typed) < len(tokens):
        raise NotUnderstoodError(
            f"That is {len(typed)} of {len(tokens)} tags. The next is for {quoted(tokens[len(typed)])}."
        )
    if extra := typed[len(tokens) :]:
        raise NotUnderstoodError(
            f"There are only {len(tokens)} tokens, so {quoted(' '.join(extra))} is left over."
        )
    return [known[tag.upper()] for tag in typed]


def at_most(items: Sized, limit: int, what: str) -> None:
    """Refuse more than an explorer can show, rather than cut it short unasked."""
    if len(items) > limit:
        raise NotUnderstoodError(f"That is {len(items):,} {what}, and this explorer takes up to {limit:,}.")


def _entries(pattern: regex.Pattern[str], text: str, advice: str) -> list[tuple[str, ...]]:
    found, rest = [], text
    while rest := regex.sub(r"^[\s,;]+", "", rest):
        match = pattern.match(rest)
        if not match or regex.match(r"[^\s,;]", rest[match.end() :]):
            unclear = regex.match(r"(\([^)]*\)?|[^,;(])*", rest)
            raise NotUnderstoodError(f"{quoted(unclear[0] if unclear else rest)} is not clear. {advice}")
        found.append(match.groups())
        rest = rest[match.end() :]
    return found


def _whole(text: str) -> int:
    return int(text.replace("−", "-"))


def _spelt(span: Span) -> str:
    return quoted(f"{span.label} {span.start} {span.end}")


def _numbering(n_tokens: int) -> str:
    return f"The tokens are numbered from 0 to {n_tokens - 1}." if n_tokens else "The sentence is empty."
