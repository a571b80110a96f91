"""Labelling a file's texts with a classifier."""

from collections.abc import Sequence

import pandas as pd

from helpers.classifier import Classifier
from helpers.files.exports import TABLE_WRITERS, beside, usual_ending, write_documents
from helpers.files.formats import UserFile
from helpers.files.names import Output
from helpers.predicting.inputs import Progress, read_texts
from helpers.predicting.outputs import Written, output_path, texts_read

TEXTS_AT_ONCE = 2_000


def classify_file(
    classifier: Classifier,
    file: UserFile,
    out: Output,
    text: Sequence[str | int] | None,
    progress: Progress,
) -> Written:
    table = read_texts(file, text, classifier.text_columns)
    target = output_path(file, out, usual_ending(table.summary.format, file.ending, ".csv"), TABLE_WRITERS)
    texts = table.documents["text"]
    starts = (i for i in progress(range(len(texts)), len(texts)) if i % TEXTS_AT_ONCE == 0)
    answers = pd.concat(classifier.answers(texts.iloc[i : i + TEXTS_AT_ONCE]) for i in starts)
    write_documents(beside(table.rows, answers), target)
    return Written(target, f"Labelled {texts_read(texts, table)}.", table.summary.notes)
