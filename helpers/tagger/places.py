"""Between spans that count characters, tokens, and pieces of tokens."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from helpers.sentence import Sentence
from helpers.spans import Span, to_spans, to_tags
from helpers.text import Token


class Found(NamedTuple):
    """A predicted span, and the probability that the model gives to exactly that span."""

    label: str
    start: int
    end: int
    confidence: float


AnySpan = TypeVar("AnySpan", Span, Found)


def gold_spans(sentence: Sentence) -> list[Span]:
    """The spans of a sentence's BIO tags, in characters of its text."""
    tokens, spans = sentence.located()[1], to_spans(sentence.tags, strict=False)
    return [Span(label, tokens[first].start, tokens[after - 1].end) for label, first, after in spans]


def tags_over(tokens: Sequence[Token], spans: Iterable[Span | Found]) -> list[str]:
    """The BIO tags of these tokens, for the spans that fit them. The spans count characters."""
    firsts = {token.start: i for i, token in enumerate(tokens)}
    afters = {token.end: i + 1 for i, token in enumerate(tokens)}
    fitting = [span for span in spans if span.start in firsts and span.end in afters]
    return to_tags([(span.label, firsts[span.start], afters[span.end]) for span in fitting], len(tokens))


def widened(spans: Iterable[AnySpan], owners: Sequence[int]) -> list[AnySpan]:
    """Spans of pieces as spans of the tokens that they came from. Of two in one token, the first stays."""
    kept: list[AnySpan] = []
    for span in spans:
        start, end = max(owners[span.start], kept[-1].end if kept else 0), owners[span.end - 1] + 1
        if start < end:
            kept.append(span._replace(start=start, end=end))
    return kept


def widened_tags(tags: list[str], owners: Sequence[int]) -> list[str]:
    if not owners or owners[-1] + 1 == len(owners):
        return tags
    return to_tags(widened(to_spans(tags, strict=False), owners), owners[-1] + 1)
