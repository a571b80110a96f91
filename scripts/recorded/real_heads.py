"""Softmax, constrained softmax and the CRF on two real corpora, whole and in part, for lesson 17.

It makes three tables: each head's learning rates on dev, each run's test scores, and the counts behind
those scores in consecutive blocks of the test set, which the lesson bootstraps.
"""

from collections.abc import Iterator

import numpy as np

from helpers import spans
from helpers.datasets import Sentence, corpora
from helpers.tagger import Tagger, train_tagger
from scripts.recorded import record

SEEDS = range(5)
LEARNING_RATES = (0.003, 0.006, 0.012)
BLOCKS = 40

Row = dict[str, object]
Tags = list[list[str]]


def predictions(tagger: Tagger, sentences: list[Sentence]) -> dict[str, Tags]:
    decoders = {"CRF": False} if tagger.crf else {"softmax": False, "constrained softmax": True}
    return {name: tagger.predict(sentences, constrained) for name, constrained in decoders.items()}


def block_counts(gold: Tags, predicted: Tags) -> Iterator[Row]:
    for block, rows in enumerate(np.array_split(np.arange(len(gold)), BLOCKS)):
        score = spans.score([gold[i] for i in rows], [predicted[i] for i in rows])
        yield {"block": block, "tp": score.tp, "fp": score.fp, "fn": score.fn}


def compare(
    task: str, train: list[Sentence], dev: list[Sentence], test: list[Sentence], features: bool
) -> tuple[list[Row], list[Row], list[Row]]:
    """Choose each head's learning rate on dev with the first seed, then score every seed on test."""

    def trained(head: str, rate: float, seed: int) -> Tagger:
        return train_tagger(
            train, dev, seed, head=head, learning_rate=rate, features=features, progress=False
        )

    gold = [each.tags for each in test]
    tuning: list[Row] = []
    runs: list[Row] = []
    blocks: list[Row] = []
    for head in ("softmax", "crf"):
        tried = {rate: trained(head, rate, SEEDS[0]) for rate in LEARNING_RATES}
        dev_f1 = {rate: 100 * tagger.history["dev_f1"].max() for rate, tagger in tried.items()}
        tuning += [{"task": task, "head": head, "learning rate": r, "dev F1": dev_f1[r]} for r in tried]
        best = max(dev_f1, key=dev_f1.__getitem__)
        print(task, head, dev_f1, flush=True)
        for seed in SEEDS:
            tagger = tried[best] if seed == SEEDS[0] else trained(head, best, seed)
            for model, predicted in predictions(tagger, test).items():
                run: Row = {"task": task, "model": model, "seed": seed}
                scores: Row = {
                    "best epoch": tagger.best_epoch,
                    "strict F1": 100 * spans.score(gold, predicted).f1,
                    "lenient F1": 100 * spans.score(gold, predicted, strict=False).f1,
                    "invalid tags": sum(len(spans.invalid_positions(tags)) for tags in predicted),
                }
                runs.append(run | scores)
                blocks += [run | counts for counts in block_counts(gold, predicted)]
                print(runs[-1], flush=True)
    return tuning, runs, blocks


def main() -> None:
    spanish, news = corpora.conll2002(), corpora.conll2000()
    comparisons = [
        compare("names, all", spanish.train, spanish.dev, spanish.test, features=False),
        compare("chunks, all", news.train, news.dev, news.test, features=True),
        compare("names, a tenth", spanish.train[::10], spanish.dev[::4], spanish.test, features=False),
        compare("chunks, a tenth", news.train[::10], news.dev, news.test, features=True),
    ]
    tables = ("real_heads_tuning", "real_heads", "real_heads_blocks")
    for table, parts in zip(tables, zip(*comparisons, strict=True), strict=True):
        record(table, (row for part in parts for row in part))


if __name__ == "__main__":
    main()
