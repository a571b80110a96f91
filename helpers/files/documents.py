"""A user's labelled documents as a table of text and label."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.files.json_records import JSON_SUFFIXES
from helpers.files.summaries import DocumentSummary, note
from helpers.files.table_headers import Column, Layout, Table, layout
from helpers.files.tables import delimited_table, json_table, sheet_table
from helpers.files.user_files import (
    FilePath,
    check_size,
    decode,
    existing,
    nothing_in,
    unix_lines,
    unknown_format,
)
from helpers.text import normalize


def read_documents(
    path: FilePath,
    text: Column = None,
    label: Column = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Columns text and label, from CSV, TSV, XLSX, JSON Lines or a folder for each label.

    The label is missing in unlabelled rows. `text` and `label` name the columns if those are unclear.
    """
    return read_documents_with_summary(path, text, label, encoding, sheet=sheet)[0]


def read_documents_with_summary(
    path: FilePath,
    text: Column = None,
    label: Column = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, DocumentSummary]:
    """What `read_documents` gives, and an account of how the file was read."""
    path = existing(path)
    suffix = path.suffix.lower()
    if path.is_dir():
        table, encoding = _folder_table(path, encoding)
    elif suffix in (".xlsx", ".xlsm"):
        table, encoding = sheet_table(path, text, label, sheet), None
    elif suffix in JSON_SUFFIXES:
        content, encoding = decode(path, encoding)
        table = json_table(content, path.name)
    elif suffix in (".csv", ".tsv", ".tab", ".txt"):
        content, encoding = decode(path, encoding)
        table = delimited_table(content, path.name, text, label)
    else:
        raise unknown_format(
            path.name, ".csv, .tsv, .xlsx or .jsonl, or as a folder of .txt files for each label"
        )
    if not table.rows:
        raise nothing_in(path.name, "documents")
    found = layout(table, path.name, text, label)
    pairs, notes = _pairs(found, path.name)
    if not (kept := [pair for pair in pairs if pair[0].strip()]):
        raise nothing_in(path.name, "documents")
    texts, typed = zip(*kept, strict=True)
    spelling, merged = _one_spelling(typed)
    documents = pd.DataFrame({"text": texts, "label": [spelling.get(each) for each in typed]}, dtype="str")
    labels_by_text = documents["label"].groupby(duplicate_groups(texts)).nunique()
    text_column, label_column = (
        None if at is None else (found.header and found.header[at]) or f"number {at}"
        for at in (found.text, found.label)
    )
    return documents, DocumentSummary(
        file=path.name,
        format=table.format,
        encoding=encoding,
        notes=table.notes + found.notes + notes,
        text_column=text_column,
        label_column=label_column,
        rows=len(documents),
        classes=dict(Counter(documents["label"].dropna()).most_common()),
        unlabelled=int(documents["label"].isna().sum()),
        empty_texts=len(pairs) - len(kept),
        duplicates=len(documents) - len(labels_by_text),
        conflicting_labels=int((labels_by_text > 1).sum()),
        merged_spellings=merged,
    )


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


def _folder_table(folder: Path, encoding: str | None) -> tuple[Table, str]:
    inside = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    inside = [file for file in inside if not any(part.startswith((".", "__MACOSX")) for part in file.parts)]
    files = [file for file in inside if file.suffix.lower() in (".txt", ".md", "")]
    if not files:
        raise nothing_in(folder.name, ".txt files")
    if deep := [file for file in files if len(file.parts) > 2]:
        raise ValueError(
            f"{deep[0]} lies two folders deep in {folder.name}, so its label is unclear. "
            "Name the folder that holds one folder for each label."
        )
    check_size(folder.name, sum((folder / file).stat().st_size for file in files))
    contents = [decode(folder / file, encoding) for file in files]
    rows = [
        (file.as_posix(), [content.strip(), file.parent.name])
        for file, (content, _) in zip(files, contents, strict=True)
    ]
    notes = note("Files that are not text were skipped", sorted(map(Path.as_posix, set(inside) - set(files))))
    table = Table("a folder for each label", [("", ["text", "label"]), *rows], notes, named=True)
    return table, ", ".join(sorted({name for _, name in contents}))


def _pairs(found: Layout, name: str) -> tuple[list[tuple[str, str]], list[str]]:
    """Each row's text and label as typed, once the row is seen to fit the table."""
    widths = Counter(len(cells) for _, cells in found.body)
    usual = min(widths, key=lambda width: (-widths[width], width), default=0)
    width = len(found.header) if found.header else usual
    pairs, repeats, short = [], [], []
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
        text, label = (
            cells[at] if at is not None and at < len(cells) else "" for at in (found.text, found.label)
        )
        pairs.append((_as_text(text, name, place), _as_text(label, name, place)))
    return pairs, note("Repeated headers were skipped", repeats) + note("Rows with cells missing", short)


def _as_text(value: Any, name: str, place: str) -> str:
    if isinstance(value, list) and len(value) < 2:  # annotation tools list even a single label
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise ValueError(
            f"{name}, {place}: expected one text and one label, but found {str(value)[:80]}. "
            "Keep one label for each document, or use read_tagged if these are spans."
        )
    return "" if pd.isna(value) else unix_lines(str(value))


def _one_spelling(labels: Iterable[str]) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each label's commonest spelling, and the spellings that were merged into it."""
    kin = defaultdict(list)
    for label, _ in Counter(labels).most_common():
        if label.strip():
            kin[normalize(label).casefold().strip()].append(label)
    spelling = {label: group[0].strip() for group in kin.values() for label in group}
    return spelling, {group[0].strip(): group for group in kin.values() if len(group) > 1}
