"""Lesson 14's ablations. One run makes the tables bilstm_parts_tuning and bilstm_parts.

Each design's setting is chosen on the lesson's own dev set. Each repeat then has a fresh draw of the orders.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers.datasets import Sentence, bangla_orders
from helpers.tagger import Vocabulary
from scripts.lesson_code import definitions
from scripts.recorded import record

WINDOW = "window of five words"
LEARNING_RATES, WINDOW_CS = [0.003, 0.01, 0.03, 0.1], [1, 10, 100, 1000]
TUNING_SEEDS, SEEDS = range(3), range(1, 11)


def window_guesses(lesson: Any, dev: Sequence[Sentence], c: float) -> list[list[str]]:
    """Lesson 12's logistic regression, given the networks' vocabulary, in which all numerals are one word."""

    def windows(order: Sentence) -> list[dict[str, str]]:
        word_at = dict(enumerate(lesson.vocabulary.encode(order.tokens)))
        return [{f"{offset:+}": str(word_at.get(t + offset)) for offset in range(-2, 3)} for t in word_at]

    model = make_pipeline(DictVectorizer(), LogisticRegression(C=c, solver="newton-cg"))
    model.fit(
        [window for order in lesson.train for window in windows(order)],
        [tag for order in lesson.train for tag in order.tags],
    )
    return [model.predict(windows(order)).tolist() for order in dev]


def run(lesson: Any, design: str, setting: float, seed: int, draw: int) -> dict[str, Any]:
    """The setting is a network's learning rate, or the window tagger's C."""
    lesson.train, dev, _ = bangla_orders(seed=draw, test=0)
    lesson.vocabulary = Vocabulary(order.tokens for order in lesson.train)
    if design == WINDOW:
        guesses = window_guesses(lesson, dev, setting)
    else:
        model, _ = lesson.fit(seed, setting, **lesson.designs[design])
        guesses = lesson.predict(model, dev)
    return {"design": design, "setting": setting, "seed": seed, **lesson.measure(guesses, dev)}


def main() -> None:
    lesson = definitions(14, "tags", "IGNORE", "designs")
    trials = [
        run(lesson, design, rate, seed, draw=0)
        for design in lesson.designs
        for rate in LEARNING_RATES
        for seed in TUNING_SEEDS
    ]
    trials += [run(lesson, WINDOW, c, seed=0, draw=0) for c in WINDOW_CS]
    record("bilstm_parts_tuning", trials)

    means = pd.DataFrame(trials).pivot_table("span F1", index="setting", columns="design")
    chosen: dict[Any, Any] = means.idxmax()[[*lesson.designs, WINDOW]].to_dict()
    record(
        "bilstm_parts",
        (
            run(lesson, design, setting, seed, draw=seed)
            for design, setting in chosen.items()
            for seed in SEEDS
        ),
    )


if __name__ == "__main__":
    main()
