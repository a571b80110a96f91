"""Taggers over pretrained encoders, on whole corpora. It fetches two larger models."""

import os
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from typing import Any

from helpers.datasets import corpora
from helpers.pretrained import MULTILINGUAL, FrozenEncoder
from helpers.pretrained.vector_cache import FOLDER_VARIABLE
from helpers.spans import score
from helpers.tagger import seeded, train_tagger
from scripts.recorded import record

CHUNKING, SPANISH = "CoNLL-2000 chunking", "CoNLL-2002 Spanish"
# Spanish goes without its POS column, so that the tagger can read raw text.
TASKS = {CHUNKING: (corpora.conll2000, True), SPANISH: (corpora.conll2002, False)}
SEEDS = [0, 1, 2]
# For each task the default, and then the encoder and layers that did best on dev data.
SETTINGS = [
    (CHUNKING, MULTILINGUAL, (3, 6)),
    (CHUNKING, "FacebookAI/roberta-base", (4, 8)),
    (SPANISH, MULTILINGUAL, (3, 6)),
    (SPANISH, "FacebookAI/xlm-roberta-base", (6, 12)),
]


def run(task: str, name: str, layers: tuple[int, ...], seed: int, cache: str) -> dict[str, Any]:
    """In a process of its own, so that the peak memory is this run's. That needs Linux."""
    os.environ[FOLDER_VARIABLE] = cache
    load, features = TASKS[task]
    train, dev, test = load()
    with seeded(seed):
        began = time.process_time()
        FrozenEncoder.named(name, layers).word_vectors(each.tokens for each in train + dev + test)
        encoded = time.process_time()
        tagger = train_tagger(train, dev, seed, features=features, pretrained=name, layers=layers)
        predicted, gold = tagger.predict(test), [sentence.tags for sentence in test]
    return {
        "task": task,
        "encoder": name,
        "layers": " and ".join(map(str, layers)),
        "seed": seed,
        "dev F1": 100 * tagger.history["dev_f1"].max(),
        "F1": 100 * score(gold, predicted, strict=False).f1,
        "strict F1": 100 * score(gold, predicted).f1,
        "encoding minutes": (encoded - began) / 60,
        "training minutes": (time.process_time() - encoded) / 60,
        "GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9,
    }


def seeds_of(task: str, name: str, layers: tuple[int, ...], cache: str) -> Iterator[dict[str, Any]]:
    """The first seed encodes the corpus, and the others find it in the cache."""
    for seed in SEEDS:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            yield process.submit(run, task, name, layers, seed, cache).result()


def runs() -> Iterator[dict[str, Any]]:
    for setting in SETTINGS:
        with TemporaryDirectory() as cache:
            yield from seeds_of(*setting, cache)


if __name__ == "__main__":
    record("pretrained_scores", runs())
