"""Precision, recall and F1 over spans that match exactly."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from helpers.spans.conversion import read_spans
from helpers.spans.schemes import Sentences

Spans = Iterable[Sequence[Any]]  # each begins with a label, a start and an end
_Triples = Collection[tuple[str, int, int]]


@dataclass(frozen=True)
class Counts:
    """Spans found, wrongly claimed and missed. A ratio with nothing to divide by is 0."""

    tp: int
    fp: int
    fn: int

    @property
    def precision(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)

    @property
    def recall(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)

    @property
    def f1(self) -> float:
        return 2 * self.tp / max(2 * self.tp + self.fp + self.fn, 1)


@dataclass(frozen=True, repr=False)
class Score(Counts):
    """Counts over all spans (the micro average), and for each type in gold or prediction."""

    by_type: dict[str, Counts]

    @property
    def macro_f1(self) -> float:
        return fmean([counts.f1 for counts in self.by_type.values()] or [0])

    def __repr__(self) -> str:
        if not self.by_type:
            return "No spans in gold or prediction: nothing to score, so precision, recall and F1 are 0."
        rows = [*((label or "(no type)", counts) for label, counts in self.by_type.items()), ("micro", self)]
        width = max(len(name) for name, _ in rows)
        lines = [f"{'':{width}}  precision  recall     F1     TP     FP     FN"]
        for name, c in rows:
            ratios = f"{c.precision:9.3f} {c.recall:7.3f} {c.f1:6.3f}"
            lines.append(f"{name:{width}}  {ratios} {c.tp:6} {c.fp:6} {c.fn:6}")
        lines.append(f"{'macro':{width}}  {self.macro_f1:24.3f}")
        if self.tp + self.fn == 0 or self.tp + self.fp == 0:
            lines.append(f"No spans in {'the prediction' if self.fn else 'gold'}.")
        return "\n".join(lines)


def score(gold: Sentences, predicted: Sentences, scheme: str = "BIO", strict: bool = True) -> Score:
    """Score predicted sentences of tags. A span is right only if its type, start and end all are."""
    gold, predicted = _as_many(gold, predicted)

    def pairs() -> Iterator[tuple[_Triples, _Triples]]:
        for i, (wanted, given) in enumerate(zip(gold, predicted, strict=True)):
            true_spans = read_spans(wanted, scheme, strict, f"gold sentence {i}")
            spans = read_spans(given, scheme, strict, f"predicted sentence {i}")
            if len(wanted) != len(given):
                raise ValueError(f"Sentence {i} has {len(wanted)} gold tags but {len(given)} predicted ones.")
            yield true_spans, spans

    return _counted(pairs())


def score_spans(gold: Iterable[Spans], predicted: Iterable[Spans]) -> Score:
    """The same, from each text's spans. They may count tokens or characters, if both sides agree."""
    sides = [[{tuple(span[:3]) for span in spans} for spans in side] for side in (gold, predicted)]
    return _counted(zip(*_as_many(*sides), strict=True))


def _as_many(gold: Iterable[Any], predicted: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    gold, predicted = list(gold), list(predicted)
    if len(gold) != len(predicted):
        raise ValueError(f"There are {len(gold)} gold sentences but {len(predicted)} predicted ones.")
    return gold, predicted


def _counted(pairs: Iterable[tuple[_Triples, _Triples]]) -> Score:
    wanted_labels, claimed_labels, found_labels = [], [], []
    for gold, predicted in pairs:
        wanted_labels += [label for label, _, _ in gold]
        claimed_labels += [label for label, _, _ in predicted]
        found_labels += [label for label, _, _ in set(gold).intersection(predicted)]
    wanted, claimed, found = Counter(wanted_labels), Counter(claimed_labels), Counter(found_labels)
    by_type = {
        label: Counts(found[label], claimed[label] - found[label], wanted[label] - found[label])
        for label in sorted(wanted + claimed)
    }
    tp = found.total()
    return Score(tp, claimed.total() - tp, wanted.total() - tp, by_type)
