"""Lesson 6's fastText on the questions: every setting on the dev set, and the chosen one on the test set."""

import zlib
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
import pandas as pd
import torch
from sklearn.model_selection import train_test_split
from torch import nn

from helpers.datasets import corpora
from helpers.text import normalize, tokenize
from scripts.recorded import record

CLASSES = ["ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM"]
BUCKETS = [0, 1_000, 10_000, 100_000]
LEARNING_RATES = [4, 8, 16, 32]
EPOCHS, WIDTH = 15, 10

Encoded = tuple[list[torch.Tensor], torch.Tensor]


def words(text: str) -> list[str]:
    return tokenize(normalize(text).replace("'", " "))


def prepare(examples: pd.DataFrame, row_of: dict[str, int], n_buckets: int) -> Encoded:
    texts = []
    for tokens in map(words, examples["text"]):
        rows = [row_of[word] for word in tokens if word in row_of]
        for pair in pairwise(["<start>", *tokens, "<end>"]) if n_buckets else []:
            rows.append(len(row_of) + zlib.crc32(" ".join(pair).encode()) % n_buckets)
        texts.append(torch.tensor(rows, dtype=torch.long))
    return texts, torch.tensor([CLASSES.index(label) for label in examples["label"]])


def accuracy(train: Encoded, held_out: Encoded, n_rows: int, learning_rate: float, seed: int) -> float:
    """Train as the lesson does, drawing the same random numbers in the same order."""
    torch.manual_seed(seed)
    table = nn.EmbeddingBag(n_rows, WIDTH, mode="mean", sparse=True)
    layer = nn.Linear(WIDTH, len(CLASSES))
    nn.init.uniform_(table.weight, -0.1, 0.1)

    def logits(texts: list[torch.Tensor]) -> torch.Tensor:
        offsets = np.cumsum([0] + [len(rows) for rows in texts[:-1]])
        result: torch.Tensor = layer(table(torch.cat(texts), torch.tensor(offsets)))
        return result

    texts, labels = train
    optimiser = torch.optim.SGD([*table.parameters(), *layer.parameters()], lr=learning_rate)
    for epoch in range(EPOCHS):
        optimiser.param_groups[0]["lr"] = learning_rate * (1 - epoch / EPOCHS)
        for batch in torch.randperm(len(texts)).split(64):
            optimiser.zero_grad()
            loss = nn.functional.cross_entropy(logits([texts[i] for i in batch.tolist()]), labels[batch])
            torch.autograd.backward(loss)
            optimiser.step()
    return float((logits(held_out[0]).argmax(dim=1) == held_out[1]).numpy().mean())


def pool_and_test() -> tuple[pd.DataFrame, pd.DataFrame]:
    questions = corpora.questions()
    official, test = (questions[questions["split"] == split] for split in ["train", "test"])
    return official[~official["text"].isin(test["text"])].drop_duplicates("text"), test


def number_words(examples: pd.DataFrame) -> dict[str, int]:
    vocabulary = sorted({word for text in examples["text"] for word in words(text)})
    return {word: row for row, word in enumerate(vocabulary)}


def runs() -> Iterator[dict[str, object]]:
    pool, test = pool_and_test()
    train, dev = train_test_split(pool, test_size=1000, stratify=pool["label"], random_state=0)
    row_of = number_words(train)

    totals: dict[tuple[int, int], float] = dict.fromkeys(product(BUCKETS, LEARNING_RATES), 0.0)
    for buckets in BUCKETS:
        train_set, dev_set = prepare(train, row_of, buckets), prepare(dev, row_of, buckets)
        for rate, seed in product(LEARNING_RATES, range(3)):
            score = accuracy(train_set, dev_set, len(row_of) + buckets, rate, seed)
            totals[buckets, rate] += score
            yield {"split": "dev", "buckets": buckets, "learning rate": rate, "seed": seed, "accuracy": score}

    buckets, rate = max(totals, key=totals.__getitem__)
    row_of = number_words(pool)
    pool_set, test_set = prepare(pool, row_of, buckets), prepare(test, row_of, buckets)
    for seed in range(5):
        score = accuracy(pool_set, test_set, len(row_of) + buckets, rate, seed)
        yield {"split": "test", "buckets": buckets, "learning rate": rate, "seed": seed, "accuracy": score}


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("fasttext_questions", runs())
