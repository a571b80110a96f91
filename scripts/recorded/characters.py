"""Taggers with and without a character CNN, on the orders and on real Bangla, for lesson 17.

It makes two tables: one row for each run on the orders, and the errors in consecutive blocks of each
held-out fold of the Bangla POS corpus.
"""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np

from helpers import spans
from helpers.datasets import Sentence, bangla_orders, corpora, gloss
from helpers.tagger import Tagger, Vocabulary, train_tagger
from scripts.lesson_code import definitions
from scripts.recorded import record

SEEDS = range(5)
FOLDS, BLOCKS_IN_A_FOLD, DEV_SENTENCES = 5, 8, 86
MODELS: dict[str, dict[str, Any]] = {
    "words": {"characters": False},
    "characters, word dropout": {"disguise": 0, "word_dropout": 0.2},
    "characters, augmented": {},
}
REST_OF_ORDER = ["শাড়ি", "৮০০", "টাকা", "হলে", "পাঠান"]

Row = dict[str, object]


def share_right(tagger: Tagger, words: list[str], tag: str) -> float:
    paths = tagger.predict([[word, *REST_OF_ORDER] for word in words])
    return fmean(path[0] == tag for path in paths)


def on_orders() -> Iterator[Row]:
    shop = bangla_orders(seed=0)
    vocabulary = Vocabulary(order.tokens for order in shop.train)
    tagged = {pair for order in shop.test for pair in zip(order.tokens, order.tags, strict=True)}
    new = [(word, tag, gloss([word])[0]) for word, tag in tagged if word not in vocabulary]
    districts = sorted({word for word, tag, means in new if tag == "B-DIST" and means.startswith("in ")})
    colours = sorted({word for word, _, means in new if means in ("pink", "purple", "maroon", "golden")})
    for model, options in MODELS.items():
        for seed in SEEDS:
            tagger = train_tagger(shop.train, shop.dev, seed, progress=False, **options)
            score = spans.score([order.tags for order in shop.test], tagger.predict(shop.test))
            yield {
                "model": model,
                "seed": seed,
                "dev F1": 100 * tagger.history["dev_f1"].max(),
                "test F1": 100 * score.f1,
                "districts": share_right(tagger, districts, "B-DIST"),
                "colours": share_right(tagger, colours, "B-PROD"),
            }


def count_errors(tagger: Tagger, sentences: list[Sentence]) -> dict[str, int]:
    counts = dict.fromkeys(["known", "known wrong", "unknown", "unknown wrong"], 0)
    for sentence, path in zip(sentences, tagger.predict(sentences), strict=True):
        for token, gold, guess in zip(sentence.tokens, sentence.tags, path, strict=True):
            kind = "known" if token in tagger.vocabulary else "unknown"
            counts[kind] += 1
            counts[f"{kind} wrong"] += gold != guess
    return counts


def on_real_bangla(models: dict[str, dict[str, Any]]) -> Iterator[Row]:
    """Lesson 13's folds. Each has a seed of its own, which the models share."""
    bangla = definitions(13).without_faults(corpora.bangla_pos())
    cuts = np.linspace(0, len(bangla), FOLDS + 1).astype(int)
    for fold, (first, last) in enumerate(pairwise(cuts)):
        rest = bangla[:first] + bangla[last:]
        train, dev = rest[:-DEV_SENTENCES], rest[-DEV_SENTENCES:]
        for model, options in models.items():
            tagger = train_tagger(train, dev, fold, progress=False, **options)
            for block, rows in enumerate(np.array_split(np.arange(first, last), BLOCKS_IN_A_FOLD)):
                run: Row = {"model": model, "fold": fold, "block": fold * BLOCKS_IN_A_FOLD + block}
                yield {**run, **count_errors(tagger, [bangla[i] for i in rows])}


if __name__ == "__main__":
    record("characters", on_orders())
    record("characters_bangla", on_real_bangla({"words": {"characters": False}, "characters": {}}))
