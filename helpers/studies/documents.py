"""Testing a classifier on a user's documents, and then training it on all of them."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from helpers.classifier import Classifier, train_classifier
from helpers.classifier.folds import assign_folds
from helpers.classifier.scoring import as_table, macro_f1
from helpers.classifier.training import MOST_CLASSES, classes_of
from helpers.files import beside, check_classes, duplicate_groups, write_documents
from helpers.files.advice import AdviceError, Argument
from helpers.files.atomic import write_whole
from helpers.files.exports import usual_ending
from helpers.files.own_table import OwnTable
from helpers.files.user_files import FilePath
from helpers.model_card import model_card
from helpers.progress import progress
from helpers.studies.results import save_together
from helpers.studies.scores import Tested, f1_with_interval

N_FOLDS = 5
ENOUGH_TO_TEST = 2_000  # rows, after which the remaining folds are skipped
FEWEST_TO_TELL, FEWEST_OF_A_CLASS = 60, 10  # groups


@dataclass(frozen=True, repr=False)
class DocumentStudy:
    """`tested` has the rows that were held out, with the answers of a model that had not seen them."""

    own: OwnTable
    classifier: Classifier
    tested: pd.DataFrame
    probabilities: pd.DataFrame  # for those rows
    without_encoder: float | None = None  # the default classifier's macro F1 there, if this one is fine-tuned

    def __repr__(self) -> str:
        return "\n".join(self.report())

    @cached_property
    def _tables(self) -> tuple[np.ndarray, ...]:
        return tuple(
            as_table(self.tested[each].tolist(), self.classifier.classes) for each in ("label", "predicted")
        )

    @cached_property
    def score(self) -> Tested:
        (truth, guesses), groups = self._tables, self.tested["group"].to_numpy()
        parts = [pd.DataFrame(each).groupby(groups).sum() for each in (truth & guesses, truth, guesses)]
        shares = truth.mean(axis=0)[truth.any(axis=0)]
        # The best that can be done without reading: a random class, or with several labels, all of them.
        chance = np.mean(2 * shares / (1 + shares)) if self.classifier.model.several else 1 / len(shares)
        too_few = len(parts[0]) < max(FEWEST_TO_TELL, 5 * len(shares))
        rows = f"{len(truth):,} rows" + (
            f" of {len(parts[0]):,} groups" if 2 * len(parts[0]) < len(truth) else ""
        )
        # Folds share their training rows, so their scores are not independent (Nadeau and Bengio, 2003).
        trained_on = len(_labelled(self.own)) * (N_FOLDS - 1) / N_FOLDS
        overlap = 0 if "split" in self.tested or self.classifier.is_fine_tuned else len(truth) / trained_on
        found = f1_with_interval(np.stack(parts, axis=1), len(truth), more_variance=overlap)
        return Tested("macro F1", *found, rows, float(chance), "Guessing", too_few)

    @property
    def by_class(self) -> pd.DataFrame:
        """The weakest first."""
        found = precision_recall_fscore_support(*self._tables, zero_division=0)
        table = pd.DataFrame(found, ["precision", "recall", "F1", "rows"], self.classifier.classes).T
        return table.astype({"rows": int}).sort_values("F1", kind="stable")

    @property
    def mistakes(self) -> pd.DataFrame:
        """First those whose own label got the lowest probability."""
        truth, guesses = self._tables
        of_label = self.probabilities.where(truth).min(axis="columns").round(3)
        wrong = self.tested[["text", "label", "predicted"]].assign(**{"probability of label": of_label})
        return wrong[(truth != guesses).any(axis=1)].sort_values("probability of label", kind="stable")

    @property
    def conflicts(self) -> pd.DataFrame:
        """Copies of a text that have different labels."""
        rows = _labelled(self.own)
        copies = pd.Series(duplicate_groups(rows["text"]), rows.index)
        disagree = rows["label"].map(str).groupby(copies).transform("nunique") > 1
        return rows.loc[copies[disagree].sort_values(kind="stable").index, ["text", "label"]]

    def report(self) -> list[str]:
        rows, model = _labelled(self.own), self.classifier
        reads = f"words, letters and the vectors of {model.encoder}" if model.encoder else "words and letters"
        n_trained = len(rows) - len(self.tested) * model.is_fine_tuned
        made = f"A classifier for {self.own.summary.file}, with {len(model.classes)} classes, "
        made += f"trained on {n_trained:,} rows."
        if "by a model" in rows:
            made += f" A model labelled {rows['by a model'].sum():,} of them, and those were not scored."
        lines = [
            made,
            f"It is {model.encoder}, fine-tuned." if model.is_fine_tuned else f"It reads {reads}.",
            *self.score.sentences(),
        ]
        if self.without_encoder is not None:
            lines.append(f"The default classifier, with no encoder, scores {self.without_encoder:.2f} there.")
        if (scarce := (self.by_class["rows"] < FEWEST_OF_A_CLASS).sum()) and not self.score.too_few:
            lines.append(
                f"Classes with fewer than {FEWEST_OF_A_CLASS} tested rows, too few to judge: {scarce}."
            )
        return [*lines, "It has not been tested on text from any other source."]

    def save(self, folder: FilePath = "results") -> dict[str, Path]:
        """The model, the user's table with its answers, and the reports. Each run gets names of its own."""
        own, model, ending = self.own, self.classifier, usual_ending(self.own.summary.format, "", ".csv")
        mistakes = self.mistakes
        sheets = {
            "predictions": beside(own.rows, model.answers(own.documents["text"])),
            "mistakes": beside(own.rows.loc[mistakes.index], mistakes.iloc[:, 2:]),
            "conflicts": own.rows.loc[self.conflicts.index],
        }
        about: dict[str, Any] = {"file": own.summary.file, "encoder": model.encoder, "classes": model.classes}
        about |= {"flag": model.flag, "threshold": model.threshold, "test rows": len(self.tested)}
        about["test"] = {"macro F1": self.score.score, "from": self.score.low, "to": self.score.high}
        made, reads, *scores, limit = self.report()
        facts = {"The model": [reads], "Training data": [made], "Scores": scores}
        facts["Limits"] = [f"Its weakest class was {self.by_class.index[0]}.", limit]
        texts = {
            "about.json": json.dumps(about, ensure_ascii=False, indent=2),
            "model-card.txt": model_card(f"a classifier for {own.summary.file}", facts),
        }
        writers = {name + ending: partial(write_documents, sheet) for name, sheet in sheets.items()}
        notes = {name: partial(write_whole, content=text) for name, text in texts.items()}
        return save_together(folder, own.summary.file, {"model.npz": model.save, **writers, **notes})


def checked_documents(own: OwnTable) -> OwnTable:
    """The same table, unless a classifier cannot be trained and tested on it. This is quick."""
    if len(own.summary.classes) <= MOST_CLASSES:  # past the limit, that is the fault to name
        check_classes(own.documents, minimum=3)
    rows = own.documents.dropna(subset="label")
    classes = classes_of(rows["label"].tolist())
    learnt_from = rows[rows["split"] != "test"] if "split" in rows else rows
    in_groups = pd.DataFrame(as_table(learnt_from["label"].tolist(), classes)).groupby(
        learnt_from["group"].to_numpy()
    )
    for name, n_groups in zip(classes, in_groups.any().sum(), strict=True):
        if n_groups < (2 if "split" in rows else 3):
            raise ValueError(
                f"The class {name!r} is in too few of the groups to be both learnt and tested: {n_groups}. "
                "Add examples of it, from more groups, or clear that label."
            )
    return own


def study_documents(
    own: OwnTable,
    pretrained: bool | str | PathLike[str] = False,
    wanted: Any = None,
    costs: tuple[float, float] = (1, 5),
    seed: int = 0,
    *,
    fine_tune: bool = False,
    device: str = "cpu",
) -> DocumentStudy:
    """`own` is what `read_table` gives. `wanted` is a class to flag, at the costs of an alarm and a miss."""
    rows = _labelled(checked_documents(own))
    classes = classes_of(rows["label"].tolist())
    flag = None if wanted is None else {str(name): name for name in classes}.get(str(wanted))
    if flag is None and wanted is not None:
        raise AdviceError("{} is no class. The classes are {}.", Argument("wanted", wanted), classes)
    if min(costs) <= 0:
        raise ValueError("The costs of a false alarm and of a miss must both be above 0.")
    held_out = _held_out(rows, classes, seed)
    if pretrained is True and not fine_tune:
        from helpers.pretrained import encoder_for

        pretrained = encoder_for(rows["text"])

    def trained(part: pd.DataFrame, **options: Any) -> Classifier:
        return train_classifier(
            part["text"], part["label"], part["group"], seed=seed, device=device, **options
        )

    answers, probabilities, rival = [], [], None

    def tested_on(held: np.ndarray) -> Classifier:
        model = trained(rows[~held], pretrained=pretrained, fine_tune=fine_tune)
        answers.append(model.answers(rows["text"][held]))
        probabilities.append(model.probabilities(rows["text"][held]).reindex(columns=classes, fill_value=0))
        return model

    if fine_tune:  # which is too slow to repeat, so the model that is kept is the tested one
        model, test = tested_on(held_out[0]), rows[held_out[0]]
        guesses = trained(rows[~held_out[0]]).predict(test["text"])
        rival = macro_f1(as_table(test["label"].tolist(), classes), as_table(guesses, classes))
    else:
        for held in progress([*held_out, None], "Training"):
            model = trained(rows, pretrained=pretrained) if held is None else tested_on(held)
    # The probabilities are calibrated, so the cheapest threshold follows from the costs, with no tuning.
    model = replace(
        model, flag=flag, threshold=round(costs[0] / sum(costs), 3), text_columns=own.text_columns
    )
    tested = rows.join(pd.concat(answers), how="inner")
    return DocumentStudy(own, model, tested, pd.concat(probabilities).loc[tested.index], rival)


def _held_out(rows: pd.DataFrame, classes: list[Any], seed: int) -> list[np.ndarray]:
    """For each turn, which rows are tested: those of the file's own split, or else one fold's."""
    if "split" in rows:
        return [(rows["split"] == "test").to_numpy()]
    folds = assign_folds(as_table(rows["label"].tolist(), classes), rows["group"].to_numpy(), N_FOLDS, seed)
    return [folds == fold for fold in np.unique(folds) if (folds < fold).sum() < ENOUGH_TO_TEST]


def _labelled(own: OwnTable) -> pd.DataFrame:
    """Labels that were whole numbers in the file are numbers again, and so come back as numbers."""
    rows = own.documents.dropna(subset="label")
    cells = own.rows.loc[rows.index, own.label_column] if own.label_column else []
    were_numbers = own.summary.format.startswith("CSV") or not any(type(cell) is str for cell in cells)
    if were_numbers and all(
        isinstance(each, str) and re.fullmatch(r"0|-?[1-9]\d{0,9}", each) for each in rows["label"]
    ):
        return rows.assign(label=rows["label"].map(int).astype(object))
    return rows
