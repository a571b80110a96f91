"""The logistic lab's last task: attributing Federalist blocks, against scikit-learn's score."""

from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss

from helpers.datasets.essay_blocks import AUTHORS, Blocks, split_blocks
from publius_checks.shared.challenge import Challenge, HeldOut, labels_like

_STRENGTHS = [0.0001, 0.0003, 0.001, 0.003, 0.01]
_MIN_DOCUMENTS = 3
_GAPS = {"within 7 points": 0.07, "within 4 points": 0.04, "within 2 points": 0.02}


def _shuffled(blocks: Blocks, seed: int) -> Blocks:
    """Without this, a block's place in the list would give its author away."""
    order = np.random.default_rng(seed).permutation(len(blocks.authors))
    return Blocks([blocks.documents[n] for n in order], [blocks.authors[n] for n in order])


@lru_cache(maxsize=64)  # a learner reruns the check on the same splits
def library_accuracy(seed: int) -> float:
    """The test accuracy of scikit-learn on this split, with the penalty that has the lowest dev loss."""
    train, dev, test = split_blocks(seed)
    vectorizer = CountVectorizer(analyzer=list, min_df=_MIN_DOCUMENTS, dtype=float)
    train_roots = vectorizer.fit_transform(train.documents).sqrt()
    dev_roots, test_roots = (vectorizer.transform(part.documents).sqrt() for part in (dev, test))
    models = [
        LogisticRegression(C=1 / (2 * len(train.authors) * strength), solver="newton-cg")
        for strength in _STRENGTHS
    ]
    fitted = [model.fit(train_roots, train.authors) for model in models]
    best = min(fitted, key=lambda model: log_loss(dev.authors, model.predict_proba(dev_roots)))
    return best.score(test_roots, test.authors)


def _held_out(rng: np.random.Generator) -> HeldOut:
    seed = int(rng.integers(2**62))
    train, dev, test = split_blocks(seed)
    test = _shuffled(test, seed)

    def accuracy(got: Any) -> float:
        return accuracy_score(test.authors, labels_like(got, test.authors, AUTHORS, each="new block"))

    tiers = {f"{near} of scikit-learn": library_accuracy(seed) - gap for near, gap in _GAPS.items()}
    return HeldOut({"train": train, "dev": dev, "new_documents": test.documents}, accuracy, tiers)


ATTRIBUTE_BLOCKS = Challenge(
    name="attribute_blocks", points=6, measure="accuracy", draw=_held_out, n_draws=8, seconds=30
)
