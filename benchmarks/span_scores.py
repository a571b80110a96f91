"""The span scorer beside seqeval, from lists of strings, with all input checks."""

import random
import tracemalloc
from collections.abc import Iterator
from functools import partial

from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

from benchmarks.timing import interleaved
from helpers.spans import score, tag_set

LABELS = ["LOC", "MISC", "ORG", "PER"]

Sentences = list[list[str]]


def corpus(sentences: int, mean_length: int) -> tuple[Sentences, Sentences]:
    """Gold tags with a span every 9 tokens or so, and predictions with one tag in 20 drawn at random."""
    rng = random.Random(0)
    tags = tag_set(LABELS)
    gold, predicted = [], []
    for _ in range(sentences):
        length = rng.randint(1, 2 * mean_length - 1)
        row: list[str] = []
        while len(row) < length:
            begin = rng.randrange(1, len(tags), 2)
            row += [tags[begin]] + [tags[begin + 1]] * rng.randrange(3) if rng.random() < 0.125 else ["O"]
        del row[length:]
        # Gold tags are separate string objects, as from a file; a model's come from one list of names.
        gold.append(" ".join(row).split())
        predicted.append([rng.choice(tags) if rng.random() < 0.05 else tag for tag in row])
    return gold, predicted


def rows() -> Iterator[tuple[str, str, float]]:
    """The work, what it is compared with, and how many times faster it is."""
    gold, predicted = corpus(40_000, 25)
    seconds = interleaved(
        {
            "lenient": lambda: score(gold, predicted, strict=False),
            "seqeval": lambda: f1_score(gold, predicted),
            "strict": lambda: score(gold, predicted),
            "seqeval strict": lambda: f1_score(gold, predicted, mode="strict", scheme=IOB2),
        },
        rounds=3,
    )
    lenient, strict = seconds["seqeval"] / seconds["lenient"], seconds["seqeval strict"] / seconds["strict"]
    yield "span scores, 1M tokens, lenient", "seqeval, default mode", lenient
    yield "span scores, 1M tokens, strict", "seqeval, strict mode", strict


def peak_bytes(gold: Sentences, predicted: Sentences) -> int:
    tracemalloc.start()
    score(gold, predicted)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth() -> Iterator[tuple[str, float, float]]:
    """What grew tenfold from 200,000 tokens, and how many times the time and the peak memory grew."""
    small = corpus(8_000, 25)
    for what, shape in (("sentences", (80_000, 25)), ("sentence length", (8_000, 250))):
        large = corpus(*shape)
        seconds = interleaved({"small": partial(score, *small), "large": partial(score, *large)}, rounds=5)
        yield (
            f"span scores: {what}",
            seconds["large"] / seconds["small"],
            peak_bytes(*large) / peak_bytes(*small),
        )
