"""A trained scikit-learn pipeline, with what it takes to use it next week."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import joblib
import pandas as pd

from helpers.files.atomic import replacing
from helpers.files.user_files import FilePath, existing


@dataclass
class Classifier:
    """A text is flagged if the probability of the class `flag` reaches `threshold`."""

    pipeline: Any  # from raw texts to `predict_proba`
    flag: str | None = None
    threshold: float = 0.5
    text_columns: Sequence[str] = ()  # the headings that its texts came from

    def answers(self, texts: pd.Series) -> pd.DataFrame:
        """Each text's likeliest class, that class's probability, and its flag, under the texts' index."""
        rows = (
            self.pipeline.predict_proba(texts).round(9) if len(texts) else []
        )  # so ties fall alike anywhere
        table = pd.DataFrame(rows, index=texts.index, columns=self.pipeline.classes_, dtype=float)
        answers = {
            "predicted": table.idxmax(axis="columns"),
            "probability": table.max(axis="columns").round(3),
        }
        if self.flag is not None:
            answers[f"flagged as {self.flag}"] = table[self.flag] >= self.threshold
        return pd.DataFrame(answers)

    def save(self, path: FilePath) -> None:
        """The file holds the pipeline itself, so `joblib.load(path).predict(texts)` works too."""
        saved = copy(self.pipeline)
        saved.publius_ = {
            "flag": self.flag,
            "threshold": self.threshold,
            "text_columns": list(self.text_columns),
        }
        with replacing(path) as draft:
            joblib.dump(saved, draft)

    @classmethod
    def load(cls, path: FilePath) -> "Classifier":
        """Loading a joblib file runs whatever code its maker put in it: load only your own."""
        with (path := existing(path)).open("rb") as file:
            try:
                pipeline = joblib.load(file)
            except Exception as error:  # damage surfaces as almost any error
                raise ValueError(
                    f"{path.name} is damaged, or needs a package or version that is not installed here "
                    f"({type(error).__name__}: {error}). Train it again with lesson 20."
                ) from error
        if not (hasattr(pipeline, "predict_proba") and hasattr(pipeline, "classes_")):
            raise ValueError(f"{path.name} holds no trained classifier. Use the model that lesson 20 saves.")
        return cls(pipeline, **getattr(pipeline, "publius_", {}))
