"""One file of a user's documents: its texts and labels, beside the table that they came in."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from helpers.files.advice import AdviceError, Argument
from helpers.files.classes import duplicate_groups, label_column
from helpers.files.formats import UserFile
from helpers.files.kinds import TAGS, not_documents
from helpers.files.label_studio import path_notes, repeated_tasks
from helpers.files.labels import labels_in, missing_labels, near_twins, several_labels
from helpers.files.listed import listed
from helpers.files.names import free_name
from helpers.files.summaries import DocumentSummary, caution, tally
from helpers.files.table_headers import Column, Layout, Row, Table, column_number, layout, number_of
from helpers.files.tag_records import is_span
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
    separator: str | None,
) -> OwnTable:
    asked = [] if text is None else [text] if isinstance(text, str | int) else list(text)
    file = UserFile(path, encoding, sheet=sheet, text=asked[0] if asked else None, label=label)
    if text is None and label is None and file.holds() == TAGS:
        raise not_documents(file.name)
    if not (table := file.table).rows:
        raise nothing_in(file.name, "documents")
    found = layout(table, file.name, file.text, label)
    body, row_notes = _even_rows(found, file.name)
    if not body:
        raise nothing_in(file.name, "documents")
    text_at = _text_columns(found, body, asked[1:], file.name)
    if found.label is not None and {"id", "annotation_id"} <= set(found.header or ()):
        body, repeats = _one_for_each_task(found, body, file.name)
        row_notes += tally("Further annotations that agree with the first were left out", repeats)
    if label is False and table.empty:  # so that the answers line up with the user's rows
        body = _with_empty_rows(table, found, body)
    texts = _joined(body, text_at, file.name)
    labels = _labels(body, found.label, separator, file.name)
    documents, merged = _documents(texts, labels, unlabelled, file.name)

    headings = _distinct(found.header or [""] * len(body[0][1]))
    rows = pd.DataFrame([cells for _, cells in body], columns=headings, dtype=object)
    heading = None if found.label is None else headings[found.label]
    if heading and all(len(each) < 2 for each in labels):  # annotation tools list even a single label
        is_list = rows[heading].map(lambda cell: isinstance(cell, list))
        rows[heading] = rows[heading].where(~is_list, ["".join(each) for each in labels])

    empty = [place for (place, _), each in zip(body, texts, strict=True) if place and not each.strip()]
    notes = file.notes + table.notes + found.notes + row_notes
    notes += caution("Rows with no text were left out", empty) + path_notes(texts, file.name)
    counts = _counts(documents)
    notes += near_twins(counts["classes"])
    notes += several_labels(counts["classes"]) if separator is None else []
    notes += missing_labels(counts["classes"]) if unlabelled is None else []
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
    return OwnTable(rows, documents, summary, [headings[at] for at in text_at], heading)


def _text_columns(found: Layout, body: list[Row], further: list[str | int], name: str) -> list[int]:
    columns = [found.text, *(column_number(found.header, body[0][1], "text", at, name) for at in further)]
    if found.label in columns:
        raise AdviceError(
            "In {}, one column is both a text and the label. Pass another as {}.", name, Argument("label")
        )
    return columns


def _one_for_each_task(found: Layout, body: list[Row], name: str) -> tuple[list[Row], list[str]]:
    """Label Studio's CSV and JSON-MIN have a row for each annotation. Also gives the places left out."""
    at, labels = (found.header or []).index("id"), _labels(body, found.label, None, name)
    tasks = ((place, cells[at], set(each)) for (place, cells), each in zip(body, labels, strict=True))
    left_out = set(repeats := repeated_tasks(tasks, name))
    return [row for row in body if row[0] not in left_out], repeats


def _with_empty_rows(table: Table, found: Layout, body: list[Row]) -> list[Row]:
    """Those below the header, put back. They have no place, since they are no fault to report."""
    header = number_of(table.rows[-len(found.body) - 1][0]) if found.header else 0
    rows = {number: ("", [""] * len(body[0][1])) for number in table.empty if number > header}
    rows |= {number_of(row[0]): row for row in body}
    return [rows[number] for number in sorted(rows)]


def _labels(body: list[Row], at: int | None, separator: str | None, name: str) -> list[list[str]]:
    in_text = cache(lambda cell: labels_in(cell, separator))  # a column has few different cells
    rows = []
    for place, cells in body:
        cell = None if at is None else cells[at]
        labels = in_text(cell) if cell is None or isinstance(cell, str) else labels_in(cell, separator)
        if labels is None:
            if isinstance(entries := listed(cell), list) and any(map(is_span, entries)):
                raise not_documents(name)
            raise ValueError(f"{name}, {place}: expected a label or a list of labels, not {str(cell)[:80]}.")
        rows.append(labels)
    lengths = {len(row) for row in rows if any(row)}
    if len(lengths) == 1 and lengths != {1} and {each for row in rows for each in row} <= {"0", "1", ""}:
        raise ValueError(f"In {name}, each row has a 0 or 1 for every class. List its labels' names instead.")
    return rows


def _joined(body: list[Row], columns: list[int], name: str) -> list[str]:
    """For each row, what these columns hold, a line to each."""
    return [
        "\n".join(filter(None, (_as_text(cells[at], name, place) for at in columns))) for place, cells in body
    ]


def _documents(
    texts: list[str], labels: list[list[str]], unlabelled: Collection[str] | None, name: str
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """The rows that have a text, with one spelling of each label, and the spellings that were merged."""
    if not (kept := [i for i, each in enumerate(texts) if each.strip()]):
        raise AdviceError(
            "The text column of {} is empty. Pass {} if the texts are in another.",
            name,
            Argument("text", "..."),
        )
    blank = [unlabelled] if isinstance(unlabelled, str) else unlabelled or []
    column, merged = label_column([labels[i] for i in kept], blank)
    documents = pd.DataFrame({"text": texts}, dtype="str").loc[kept]
    return documents.assign(label=column.set_axis(documents.index)), merged


def _counts(documents: pd.DataFrame) -> dict[str, Any]:
    answers = documents["label"].map(lambda each: frozenset(each) if isinstance(each, list) else each)
    labels_by_text = answers.groupby(duplicate_groups(documents["text"])).nunique()
    return {
        "rows": len(documents),
        "classes": dict(Counter(documents["label"].explode().dropna()).most_common()),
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
        raise ValueError(f"{name}, {place}: expected one text, but found {str(value)[:80]}.")
    return "" if pd.isna(value) else unix_lines(str(value))


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for at, heading in enumerate(header):
        names.append(free_name(heading or f"column {at}", names))
    return names
