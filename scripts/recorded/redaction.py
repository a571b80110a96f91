"""Lesson 18's tagger of Spanish names, from several seeds.

The runs whose `capitals` are "removed" never see a capital, in training or in use.
"""

from collections.abc import Iterator

import numpy as np

from helpers.datasets import corpora
from scripts.lesson_code import definitions
from scripts.recorded import record

SEEDS = {"kept": range(5), "removed": range(3)}


def runs() -> Iterator[dict[str, object]]:
    lesson = definitions(18, "THRESHOLDS", "PATTERNS")
    parts = [[lesson.people_only(sentence) for sentence in part] for part in corpora.conll2002()]
    for capitals, seeds in SEEDS.items():
        train, dev, test = parts if capitals == "kept" else map(lesson.lowered, parts)
        seen, lower = lesson.seen_in(train, test), lesson.lowered(test)
        for seed in seeds:
            tagger = lesson.train_small_tagger(train, dev, seed)
            curve = lesson.sweep(dev, lesson.risks_of(tagger, dev), lesson.THRESHOLDS)
            threshold = lesson.highest_threshold(curve)
            risks = lesson.risks_of(tagger, test)
            hidden = lesson.lowest_risks(test, risks) >= threshold
            hidden_in_lower_case = lesson.lowest_risks(lower, lesson.risks_of(tagger, lower)) >= threshold
            yield {
                "capitals": capitals,
                "seed": seed,
                "threshold": threshold,
                **lesson.sweep(test, risks, [threshold]).loc[threshold],
                "recall, seen": np.mean(hidden[seen]),
                "recall, unseen": np.mean(hidden[~seen]),
                "recall, lower case": np.mean(hidden_in_lower_case),
            }


if __name__ == "__main__":
    record("redaction", runs())
