"""A frozen encoder as the first step of a scikit-learn pipeline."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from helpers.pretrained.encoder import FrozenEncoder
from helpers.pretrained.names import MULTILINGUAL


class TextVectors(TransformerMixin, BaseEstimator):
    """Turns texts into vectors of length 1. A saved pipeline holds the model's name, and not its weights."""

    def __init__(self, model: str = MULTILINGUAL) -> None:
        self.model = model

    def fit(self, texts: Iterable[str], labels: Any = None) -> "TextVectors":
        """It learns nothing from the texts, so nothing can leak from one fold to another."""
        self.encoder_ = FrozenEncoder.named(self.model)
        return self

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        return self.encoder_.text_vectors(texts)
