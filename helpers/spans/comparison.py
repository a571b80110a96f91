"""What kind of mistake each span is."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from helpers.spans.conversion import Span, to_spans
from helpers.spans.schemes import Sentences
from helpers.spans.scoring import score

KINDS = ("exact", "boundary", "wrong type", "missed", "spurious")


class Match(NamedTuple):
    """A gold span and the prediction paired with it. One is None if the kind is missed or spurious."""

    kind: str
    gold: Span | None
    predicted: Span | None


def compare_spans(
    gold_spans: Iterable[tuple[str, int, int]], predicted_spans: Iterable[tuple[str, int, int]]
) -> list[Match]:
    """Pair one sentence's overlapping spans, using each once, and list the results from left to right.

    Exact pairs go first, then those of one type (boundary), then the others (wrong type, whatever their
    boundaries). Within a kind the longer overlap wins, then the leftmost. What remains is missed or spurious.
    """
    gold, predicted = {Span(*span) for span in gold_spans}, {Span(*span) for span in predicted_spans}
    candidates = [
        (0 if g == p else 1 if g.label == p.label else 2, -overlap, g.start, p.start, g, p)
        for g, p in _neighbours(gold, predicted)
        if (overlap := min(g.end, p.end) - max(g.start, p.start)) > 0
    ]
    matches = []
    for rank, *_, g, p in sorted(candidates):
        if g in gold and p in predicted:
            gold.remove(g)
            predicted.remove(p)
            matches.append(Match(KINDS[rank], g, p))
    matches += [Match("missed", span, None) for span in sorted(gold)]
    matches += [Match("spurious", None, span) for span in sorted(predicted)]
    return sorted(
        matches, key=lambda match: min(span.start for span in (match.gold, match.predicted) if span)
    )


def _neighbours(gold: set[Span], predicted: set[Span]) -> Iterator[tuple[Span, Span]]:
    """The pairs that may overlap, found in one pass from left to right."""
    waiting = sorted(predicted, key=lambda span: span.start, reverse=True)
    begun: list[Span] = []
    for wanted in sorted(gold, key=lambda span: span.start):
        while waiting and waiting[-1].start < wanted.end:
            begun.append(waiting.pop())
        begun = [span for span in begun if span.end > wanted.start]
        yield from ((wanted, span) for span in begun)


def error_kinds(
    gold: Sentences, predicted: Sentences, scheme: str = "BIO", strict: bool = True
) -> dict[str, int]:
    """How often each kind of `compare_spans` occurs in sentences of tags.

    TP = exact; FP = boundary + wrong type + spurious; FN = boundary + wrong type + missed.
    """
    gold, predicted = list(gold), list(predicted)
    score(gold, predicted, scheme, strict)  # for its input checks, which name the sentence
    counts = dict.fromkeys(KINDS, 0)
    for wanted, given in zip(gold, predicted, strict=True):
        for match in compare_spans(to_spans(wanted, scheme, strict), to_spans(given, scheme, strict)):
            counts[match.kind] += 1
    return counts
