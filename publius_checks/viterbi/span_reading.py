"""Tasks of the Viterbi lab: from tags to spans, and span F1. seqeval is the reference."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.metrics.v1 import precision_recall_fscore_support
from seqeval.scheme import IOB2, Tokens

from helpers.course.judging.tasks import Case, Task

Rows = Sequence[Sequence[str]]
_LABELS = ["DIST", "PROD", "PRICE"]


def _draw_tags(rng: np.random.Generator, length: int, labels: Sequence[str] = _LABELS) -> list[str]:
    """Mostly valid BIO, with a stray I now and then."""
    tags: list[str] = []
    for _ in range(length):
        label, roll = str(rng.choice(labels)), rng.random()
        if roll < 0.4 and tags and tags[-1] != "O":
            tags.append("I" + tags[-1][1:])
        else:
            tags.append(str(rng.choice(["O", f"B-{label}", f"I-{label}"], p=[0.3, 0.55, 0.15])))
    return tags


def _tag_cases(rng: np.random.Generator) -> Iterator[Case]:
    one, other = (str(label) for label in rng.choice(_LABELS, 2, replace=False))
    yield Case("This sentence is empty.", tags=[])
    for tags in ("O", "B-x", "I-x", "B-x B-x", "B-x I-x", "B-x I-y", "O I-x I-x", "B-x O I-x", "B-x I-y I-x"):
        yield Case(tags=tags.replace("-x", f"-{one}").replace("-y", f"-{other}").split())
    yield Case(
        "This label has a hyphen of its own.",
        tags=["O", "B-ORG-PUB", "I-ORG-PUB", "I-ORG", "B-ORG", "I-ORG-PUB"],
    )
    yield Case("These are other labels than the shop's.", tags=_draw_tags(rng, 12, ["BOOK", "ISLAND", "O"]))
    for length in [*rng.integers(2, 9, 24), 60]:
        yield Case(tags=_draw_tags(rng, length))


def read_strictly(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    return [(found.tag, found.start, found.end) for found in Tokens(list(tags), IOB2).entities]


def _read_leniently(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    return [(label, first, last + 1) for label, first, last in get_entities(list(tags))]


def _ignoring_types(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    untyped = [tag if tag == "O" else f"{tag[0]}-X" for tag in tags]
    return [(tags[start][2:], start, end) for _, start, end in read_strictly(untyped)]


def _merging_neighbours(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    joins = {start for label, start, _ in read_strictly(tags) if start and tags[start - 1][2:] == label}
    return read_strictly(["I" + tag[1:] if place in joins else tag for place, tag in enumerate(tags)])


READ_SPANS = Task(
    name="read_spans",
    points=2,
    cases=_tag_cases,
    reference=read_strictly,
    tidy=lambda spans: sorted(spans, key=lambda span: span[1]) if isinstance(spans, list) else spans,
    mistakes=[
        (
            "Your spans end on their last token. The end is the position after it.",
            lambda tags: [(label, start, end - 1) for label, start, end in read_strictly(tags)],
        ),
        (
            "A span that runs to the end of the sentence is lost. After the loop, one may still be open.",
            lambda tags: [span for span in read_strictly(tags) if span[2] < len(tags)],
        ),
        (
            "That is the lenient reading. In the strict one, an I with nothing to continue opens no span.",
            _read_leniently,
        ),
        ("An I continues a span only if it has the same label.", _ignoring_types),
        ("A B always opens a new span, even straight after a span with the same label.", _merging_neighbours),
        (
            "A label may hold a hyphen. Take everything after the first two characters of the tag.",
            lambda tags: read_strictly(["-".join(tag.split("-")[:2]) for tag in tags]),
        ),
        (
            "The label should not keep the B- of its tag.",
            lambda tags: [(f"B-{label}", start, end) for label, start, end in read_strictly(tags)],
        ),
    ],
)


def _pair_cases(rng: np.random.Generator) -> Iterator[Case]:
    begin = f"B-{rng.choice(_LABELS)}"
    yield Case("There are no sentences at all.", gold=[], predicted=[])
    yield Case("Neither side has a span.", gold=[["O"]], predicted=[["O"]])
    yield Case("No span is predicted.", gold=[[begin]], predicted=[["O"]])
    yield Case("There is no gold span.", gold=[["O"]], predicted=[[begin]])
    yield Case("No predicted span is right.", gold=[[begin, "O"]], predicted=[["O", begin]])
    yield Case(gold=[[begin], ["O"]], predicted=[["O"], [begin]])
    yield Case(gold=[[begin], [begin], [begin]], predicted=[[begin], [begin], ["O"]])
    yield Case(gold=[[begin], ["I" + begin[1:]], []], predicted=[[begin], ["O"], []])
    for n_sentences in [1] * 6 + [2] * 6 + [3] * 4 + [8, 20]:
        gold = [_draw_tags(rng, length) for length in rng.integers(2, 7, n_sentences).tolist()]
        others = [_draw_tags(rng, len(tags)) for tags in gold]
        predicted = [
            [tag if rng.random() < 0.7 else other for tag, other in zip(*rows, strict=True)]
            for rows in zip(gold, others, strict=True)
        ]
        yield Case(gold=gold, predicted=predicted)


def _seqeval(gold: Rows, predicted: Rows) -> tuple[float, ...]:
    rows = [[*map(list, side), ["O"]] for side in (gold, predicted)]  # it refuses an empty list
    scores = precision_recall_fscore_support(*rows, average="micro", scheme=IOB2, zero_division=0)
    return tuple(map(float, scores[:3]))


def _from_sets(gold: set[Any], predicted: set[Any]) -> tuple[float, float, float]:
    right = len(gold & predicted)
    return (
        right / (len(predicted) or 1),
        right / (len(gold) or 1),
        2 * right / (len(gold) + len(predicted) or 1),
    )


def _without_sentence_numbers(*sides: Rows) -> tuple[float, float, float]:
    return _from_sets(*({span for tags in side for span in read_strictly(tags)} for side in sides))


def _without_labels(*sides: Rows) -> tuple[float, float, float]:
    places = (
        {(n, *span[1:]) for n, tags in enumerate(side) for span in read_strictly(tags)} for side in sides
    )
    return _from_sets(*places)


def _sentence_by_sentence(gold: Rows, predicted: Rows) -> Any:
    each = [
        _from_sets(*(set(read_strictly(tags)) for tags in pair)) for pair in zip(gold, predicted, strict=True)
    ]
    return np.mean(each or [(0, 0, 0)], axis=0)


def _with_plain_mean(gold: Rows, predicted: Rows) -> tuple[float, float, float]:
    precision, recall, _ = _seqeval(gold, predicted)
    return precision, recall, (precision + recall) / 2


SPAN_F1 = Task(
    name="span_f1",
    points=2,
    cases=_pair_cases,
    reference=_seqeval,
    mistakes=[
        (
            "Precision and recall are swapped. Precision divides by the number of predicted spans.",
            lambda gold, predicted: _seqeval(predicted, gold),
        ),
        (
            "Spans from different sentences are being taken for the same span. Compare sentence by sentence.",
            _without_sentence_numbers,
        ),
        (
            "The sentences were joined into one, so a span can run on from one into the next.",
            lambda *sides: _seqeval(*([[tag for tags in side for tag in tags]] for side in sides)),
        ),
        (
            "You averaged the sentences' scores. Add up the counts first, and divide once.",
            _sentence_by_sentence,
        ),
        ("A span is right only if its label matches too.", _without_labels),
        ("F1 is the harmonic mean of precision and recall, and not their ordinary mean.", _with_plain_mean),
    ],
)
