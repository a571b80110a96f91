"""One file of a user's documents: its texts and labels, beside the table that they came in."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import pandas as pd

from helpers.files.advice import AdviceError, Argument
from helpers.files.classes import duplicate_groups
from helpers.files.formats import UserFile
from helpers.files.labels import missing_labels, one_spelling, several_labels
from helpers.files.names import free_name
from helpers.files.summaries import DocumentSummary, caution, tally
from helpers.files.table_headers import Column, Layout, Row, column_number, layout
from helpers.files.user_files import FilePath, nothing_in, unix_lines

Columns = Column | Sequence[str | int]


class OwnTable(NamedTuple):
    rows: pd.DataFrame  # every row and column of the file, under its own headings
    documents: pd.DataFrame  # the text and label of the rows that have a text, under the same index
    summary: DocumentSummary
    text_columns: list[str]
    label_column: str | None


def one_table(
    path: FilePath,
    text: Columns,
    label: Column,
    encoding: str | None,
    sheet: str | None,
    unlabelled: Collection[str] | None,
) -> OwnTable:
    asked = [] if text is None else [text] if isinstance(text, str | int) else list(text)
    file = UserFile(path, encoding, sheet=sheet, text=asked[0] if asked else None, label=label)
    if not (table := file.table()).rows:
        raise nothing_in(file.name, "documents")
    found = layout(table, file.name, file.text, label)
    body, row_notes = _even_rows(found, file.name)
    if not body:
        raise nothing_in(file.name, "documents")
    text_at = _text_columns(found, body, asked[1:], file.name)
    texts = _joined(body, text_at, file.name)
    labels = _joined(body, [] if found.label is None else [found.label], file.name)
    documents, merged = _documents(texts, labels, unlabelled, file.name)

    headings = _distinct(found.header or [""] * len(body[0][1]))
    rows = pd.DataFrame([cells for _, cells in body], columns=headings, dtype=object)
    label_column = None if found.label is None else headings[found.label]
    if label_column:  # annotation tools list even a single label
        is_list = rows[label_column].map(lambda cell: isinstance(cell, list))
        rows[label_column] = rows[label_column].where(~is_list, labels)

    empty = [place for (place, _), each in zip(body, texts, strict=True) if not each.strip()]
    notes = table.notes + found.notes + row_notes + caution("Rows with no text were left out", empty)
    counts = _counts(documents)
    notes += several_labels(counts["classes"]) + (
        missing_labels(counts["classes"]) if unlabelled is None else []
    )
    names = [(found.header and found.header[at]) or f"number {at}" for at in range(len(headings))]
    summary = DocumentSummary(
        file=file.name,
        format=table.format,
        encoding=file.encoding,
        notes=notes,
        text_column=" + ".join(names[at] for at in text_at),
        label_column=None if found.label is None else names[found.label],
        empty_texts=len(empty),
        merged_spellings=merged,
        **counts,
    )
    return OwnTable(rows, documents, summary, [headings[at] for at in text_at], label_column)


def _text_columns(found: Layout, body: list[Row], further: list[str | int], name: str) -> list[int]:
    columns = [found.text, *(column_number(found.header, body[0][1], "text", at, name) for at in further)]
    if found.label in columns:
        raise AdviceError(
            "In {}, one column is both a text and the label. Pass another as {}.", name, Argument("label")
        )
    return columns


def _joined(body: list[Row], columns: list[int], name: str) -> list[str]:
    """For each row, what these columns hold, a line to each."""
    return [
        "\n".join(filter(None, (_as_text(cells[at], name, place) for at in columns))) for place, cells in body
    ]


def _documents(
    texts: list[str], labels: list[str], unlabelled: Collection[str] | None, name: str
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """The rows that have a text, with one spelling of each label, and the spellings that were merged."""
    if not (kept := [i for i, each in enumerate(texts) if each.strip()]):
        raise AdviceError(
            "The text column of {} is empty. Pass {} if the texts are in another.",
            name,
            Argument("text", "..."),
        )
    blank = [unlabelled] if isinstance(unlabelled, str) else unlabelled or []
    spelling, merged = one_spelling((labels[i] for i in kept), blank)
    documents = pd.DataFrame({"text": texts, "label": list(map(spelling.get, labels))}, dtype="str")
    return documents.loc[kept], merged


def _counts(documents: pd.DataFrame) -> dict[str, Any]:
    labels_by_text = documents["label"].groupby(duplicate_groups(documents["text"])).nunique()
    return {
        "rows": len(documents),
        "classes": dict(Counter(documents["label"].dropna()).most_common()),
        "unlabelled": int(documents["label"].isna().sum()),
        "duplicates": len(documents) - len(labels_by_text),
        "conflicting_labels": int((labels_by_text > 1).sum()),
    }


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
    return rows, tally("Repeated headers were skipped", repeats) + tally("Rows with cells missing", short)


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
