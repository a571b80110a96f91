"""Lesson 6's softmax regression on dev data: each C on the lesson's split, and C = 10 on four others."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from helpers.datasets import corpora
from helpers.text import token_offsets, tokenize
from scripts.recorded import record
from scripts.recorded.fasttext_questions import pool_and_test, words

LANGUAGES = ["Italian", "Corsican", "French", "Spanish", "Galician", "Portuguese", "English", "German"]
LANGUAGES += ["Danish", "Norwegian", "Hindi", "Marathi", "Bangla"]


def with_bigrams(text: str) -> list[str]:
    return words(text) + [" ".join(pair) for pair in pairwise(["<start>", *words(text), "<end>"])]


def with_shape(text: str) -> list[str]:
    marks = [f"<mark {token.text}>" for token in token_offsets(text) if not tokenize(token.text)]
    return [*with_bigrams(text), f"<length {min(len(words(text)), 15)}>", *marks]


def characters(text: str) -> list[str]:
    marked = "_" + "_".join(tokenize(text)) + "_"
    return [marked[start : start + n] for n in (1, 2, 3) for start in range(len(marked) - n + 1)]


def snippets(paragraphs: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (" ".join(tokens[start : start + 3]), label)
        for tokens, label in zip(paragraphs["text"].map(tokenize), paragraphs["label"], strict=True)
        for start in range(0, len(tokens) - 2, 3)
    ]
    return pd.DataFrame(rows, columns=["text", "label"])


def accuracy(analyzer: Callable[[str], list[str]], train: pd.DataFrame, dev: pd.DataFrame, c: float) -> float:
    vectorizer = CountVectorizer(analyzer=analyzer, dtype=float)
    model = LogisticRegression(C=c, solver="newton-cg", tol=1e-7)
    model.fit(vectorizer.fit_transform(train["text"]), train["label"])
    return float(model.score(vectorizer.transform(dev["text"]), dev["label"]))


def runs() -> Iterator[dict[str, object]]:
    pool, _ = pool_and_test()
    analyzers = {"words": words, "words + bigrams": with_bigrams, "words + bigrams + shape": with_shape}
    for split in range(5):
        train, dev = train_test_split(pool, test_size=1000, stratify=pool["label"], random_state=split)
        for name, analyzer in analyzers.items():
            for c in [1, 10, 100] if split == 0 else [10]:
                score = accuracy(analyzer, train, dev, c)
                yield {"task": "questions", "features": name, "split": split, "C": c, "accuracy": score}

    paragraphs = corpora.udhr(LANGUAGES)
    place = paragraphs.groupby("label").cumcount(ascending=False)
    train, dev = snippets(paragraphs[place >= 24]), snippets(paragraphs[place.between(12, 23)])
    for strength in [0.1, 1, 10]:
        score = accuracy(characters, train, dev, strength)
        yield {"task": "languages", "features": "characters", "split": 0, "C": strength, "accuracy": score}


if __name__ == "__main__":
    record("softmax_settings", runs())
