"""Lesson 6's fastText on the questions: every setting on the dev set, and the chosen one on the test set."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd
import torch
from sklearn.model_selection import train_test_split

from scripts.lesson_code import definitions
from scripts.recorded import record

BUCKETS = [0, 1_000, 10_000, 100_000]
LEARNING_RATES = [4, 8, 16, 32]


def lesson_6() -> Any:
    return definitions(6, "questions", "official", "test", "wants", "classes", "pool", "languages")


def train_and_dev(pool: pd.DataFrame, split: int) -> list[pd.DataFrame]:
    """Split 0 is the lesson's."""
    return list(train_test_split(pool, test_size=1000, stratify=pool["label"], random_state=split))


def runs() -> Iterator[dict[str, object]]:
    lesson = lesson_6()
    train, dev = train_and_dev(lesson.pool, 0)

    totals: dict[tuple[int, int], float] = dict.fromkeys(product(BUCKETS, LEARNING_RATES), 0.0)
    for buckets, rate, seed in product(BUCKETS, LEARNING_RATES, range(3)):
        score = lesson.network_right(lesson.train_fasttext(train, buckets, rate, seed), dev).mean()
        totals[buckets, rate] += score
        yield {"split": "dev", "buckets": buckets, "learning rate": rate, "seed": seed, "accuracy": score}

    buckets, rate = max(totals, key=totals.__getitem__)
    for seed in range(5):
        network = lesson.train_fasttext(lesson.pool, buckets, rate, seed)
        score = lesson.network_right(network, lesson.test).mean()
        yield {"split": "test", "buckets": buckets, "learning rate": rate, "seed": seed, "accuracy": score}


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("fasttext_questions", runs())
