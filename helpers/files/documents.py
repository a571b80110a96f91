"""A user's labelled documents: as a table of text and label, and as the table that they came in."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.files.formats import UserFile
from helpers.files.labels import missing_labels, one_spelling, several_labels
from helpers.files.names import free_name
from helpers.files.summaries import DocumentSummary, caution, note
from helpers.files.table_headers import Column, Layout, Row, column_number, layout
from helpers.files.user_files import FilePath, nothing_in, unix_lines
from helpers.text import normalize

Columns = Column | Sequence[str | int]


class OwnTable(NamedTuple):
    rows: pd.DataFrame  # every row and column of the file, under its own headings
    documents: pd.DataFrame  # the text and label of the rows that have a text, under the same index
    summary: DocumentSummary
    text_columns: list[str]
    label_column: str | None


def read_documents(
    path: FilePath,
    text: Columns = None,
    label: Column = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
    unlabelled: Collection[str] | None = None,
) -> pd.DataFrame:
    """Columns text and label, from CSV, TSV, XLSX, JSON, Parquet, fastText or a folder for each label.

    `text` and `label` name the columns if those are unclear; a list of text columns is read as one text.
    The label is missing where it is empty, or is one of `unlabelled`.
    """
    table = one_table(path, text, label, encoding, sheet, unlabelled)
    table.summary.warn()
    return table.documents.reset_index(drop=True)


def read_documents_with_summary(
    path: FilePath,
    text: Columns = None,
    label: Column = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
    unlabelled: Collection[str] | None = None,
) -> tuple[pd.DataFrame, DocumentSummary]:
    """What `read_documents` gives, and an account of how the file was read."""
    table = one_table(path, text, label, encoding, sheet, unlabelled)
    return table.documents.reset_index(drop=True), table.summary


def one_table(
    path: FilePath,
    text: Columns,
    label: Column,
    encoding: str | None,
    sheet: str | None,
    unlabelled: Collection[str] | None,
) -> OwnTable:
    asked = [] if text is None else [text] if isinstance(text, str | int) else list(text)
    first = asked[0] if asked else None
    file = UserFile(path, encoding, sheet=sheet, text=first, label=label)
    if not (table := file.table()).rows:
        raise nothing_in(file.name, "documents")
    found = layout(table, file.name, first, label)
    body, notes = _even_rows(found, file.name)
    if not body:
        raise nothing_in(file.name, "documents")
    text_at = [
        found.text,
        *(column_number(found.header, body[0][1], "text", at, file.name) for at in asked[1:]),
    ]
    if found.label in text_at:
        raise ValueError(f"In {file.name}, one column is both a text and the label. Pass another as label=.")
    texts = [
        "\n".join(filter(None, (_as_text(cells[at], file.name, place) for at in text_at)))
        for place, cells in body
    ]
    typed = [
        "" if found.label is None else _as_text(cells[found.label], file.name, place) for place, cells in body
    ]
    if not (kept := [i for i, each in enumerate(texts) if each.strip()]):
        raise ValueError(
            f'The text column of {file.name} is empty. Pass text="..." if the texts are in another.'
        )
    blank = [unlabelled] if isinstance(unlabelled, str) else unlabelled or []
    spelling, merged = one_spelling((typed[i] for i in kept), blank)
    documents = pd.DataFrame({"text": texts, "label": list(map(spelling.get, typed))}, dtype="str").loc[kept]
    classes = dict(Counter(documents["label"].dropna()).most_common())

    empty = [place for (place, _), each in zip(body, texts, strict=True) if not each.strip()]
    notes += caution("Rows with no text were left out", empty) + several_labels(classes)
    notes += missing_labels(classes) if unlabelled is None else []
    headings = _distinct(found.header or [""] * len(body[0][1]))
    names = [(found.header and found.header[at]) or f"number {at}" for at in range(len(headings))]
    labels_by_text = documents["label"].groupby(duplicate_groups(documents["text"])).nunique()
    summary = DocumentSummary(
        file=file.name,
        format=table.format,
        encoding=file.encoding,
        notes=table.notes + found.notes + notes,
        text_column=" + ".join(names[at] for at in text_at),
        label_column=None if found.label is None else names[found.label],
        rows=len(documents),
        classes=classes,
        unlabelled=int(documents["label"].isna().sum()),
        empty_texts=len(empty),
        duplicates=len(documents) - len(labels_by_text),
        conflicting_labels=int((labels_by_text > 1).sum()),
        merged_spellings=merged,
    )
    rows = pd.DataFrame([cells for _, cells in body], columns=headings, dtype=object)
    label_column = None if found.label is None else headings[found.label]
    if label_column:  # annotation tools list even a single label
        rows[label_column] = rows[label_column].where(
            ~rows[label_column].map(lambda cell: isinstance(cell, list)), typed
        )
    return OwnTable(rows, documents, summary, [headings[at] for at in text_at], label_column)


def duplicate_groups(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, shared by those that differ only in case, spacing or Unicode spelling."""
    numbers: dict[str, int] = {}
    return np.array(
        [numbers.setdefault(" ".join(normalize(each).split()), len(numbers)) for each in texts], int
    )


def check_classes(documents: pd.DataFrame, minimum: int = 2) -> None:
    """Refuse documents that no classifier can be tested on. Copies of a text count as one example."""
    groups = pd.Series(duplicate_groups(documents["text"]))
    sizes = groups.groupby(documents["label"].to_numpy()).nunique()
    if sizes.empty:
        raise ValueError('No row has a label. Label some examples of each class, or pass label="...".')
    if len(sizes) == 1:
        raise ValueError(
            f"There is only one class, {sizes.index[0]!r}, and a classifier chooses between two or more. "
            'Add examples of another class, or pass label="..." if the wrong column was read.'
        )
    if rare := [f"{name!r} has {size}" for name, size in sizes.items() if size < minimum]:
        raise ValueError(
            f"Each class needs at least {minimum} different examples, to learn from and to test on, but "
            f"{', '.join(rare[:10])}{', and so on' * (len(rare) > 10)}. If a label is misspelt, correct it. "
            "Otherwise add examples, merge it with another class, or clear that label."
        )


def _even_rows(found: Layout, name: str) -> tuple[list[Row], list[str]]:
    """Each row with a cell for every column, once it is seen to fit the table."""
    widths = Counter(len(cells) for _, cells in found.body)
    usual = min(widths, key=lambda width: (-widths[width], width), default=0)
    width = len(found.header) if found.header else max(usual, found.text + 1, (found.label or 0) + 1)
    rows, repeats, short = [], [], []
    for place, cells in found.body:
        if len(cells) > width and (len(cells) > usual or "".join(cells[width:]).strip()):
            raise ValueError(
                f"{name}, {place}: {len(cells)} cells, but the table has {width} columns. "
                "If a text holds the separator, put that text in double quotes."
            )
        if cells == found.header and len(cells) > 1:
            repeats.append(place)
            continue
        if len(cells) < width:
            short.append(place)
        rows.append((place, cells if len(cells) == width else (cells + [""] * width)[:width]))
    return rows, note("Repeated headers were skipped", repeats) + note("Rows with cells missing", short)


def _as_text(value: Any, name: str, place: str) -> str:
    if isinstance(value, list) and len(value) < 2:
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise ValueError(
            f"{name}, {place}: expected one text and one label, but found {str(value)[:80]}. "
            "Keep one label for each document, or use read_tagged if these are spans."
        )
    return "" if pd.isna(value) else unix_lines(str(value))


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for at, heading in enumerate(header):
        names.append(free_name(heading or f"column {at}", names))
    return names
