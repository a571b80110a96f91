"""Delimited text, JSON, Parquet, fastText and folders as rows of cells. No text is turned into a number."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from helpers.files import user_files
from helpers.files.json_records import Record, answer_names, record_notes
from helpers.files.summaries import caution
from helpers.files.table_headers import TOP, Column, Row, Table, folded, named_header, number_of
from helpers.files.user_files import (
    check_size,
    check_width,
    decode,
    files_in,
    nothing_in,
    tidy_lines,
    within_limit,
)

# What a spreadsheet would run: a plain number is harmless. Exports put an apostrophe before it.
FORMULA = re.compile(r"'*(?![+-]\d+(?:\.\d+)?\Z)[=+\-@\t\r]")
LINES = "a text on each line"
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}


def _rows(content: str, name: str, separator: str, **dialect: Any) -> Iterator[Row]:
    """An empty row has no cells."""
    lines = (match[0] for match in re.finditer(".*\n|.+", content))
    reader, line = csv.reader(lines, delimiter=separator, **dialect), 1
    try:
        for cells in within_limit(reader, name):
            yield f"line {line}", cells if "".join(cells).strip() else []
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"{name}, line {line}: a quotation mark opens a cell and does not close it. "
            'Put the whole text in quotes, and double those inside it: "a ""good"" film".'
        ) from None


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row[1])


def _table(kind: str, rows: list[Row], named: bool = False) -> Table:
    empty = [number_of(place) for place, cells in rows if not cells]
    return Table(kind, list(_filled(rows)), [], named, empty=empty)


def delimited_table(content: str, name: str, text: Column, label: Column, exported: bool) -> Table:
    """`exported` says that the file begins as those of `write_documents` do."""
    csv.field_size_limit(user_files.SIZE_LIMIT)
    content = re.sub(r'\A"?sep=.*', "", content)  # Excel's hint
    sample = content[:1_000_000]
    tops = {each: list(islice(_filled(_rows(sample, name, each)), TOP)) for each in _SEPARATORS}

    def fit(separator: str) -> tuple[int, int]:
        """The column names that this separator brings out, and the rows that it cuts alike."""
        known, first = named_header(top := tops[separator], text, label)
        widths = Counter(len(cells) for _, cells in top if known or len(cells) > 1)
        return known, widths[len(top[first][1])] if known else max(widths.values(), default=0)

    separator = max(_SEPARATORS, key=fit)
    known, first = named_header(tops[separator], text, label)
    top = [cells for _, cells in tops[separator][first:]]
    if label is False and _is_prose(sample, name, separator, text, top if known and not first else []):
        return _lines_table(content, name)
    check_width(name, len(header := top[0] if top else []))
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    rows, lines = None, [line for line in content.split("\n") if line.strip()] if separator == "\t" else []
    if separator == "\t" and len({line.count("\t") for line in lines} - {0}) == 1:
        # Many programs write TSV with no quoting: there a quotation mark is part of the text.
        with suppress(ValueError):
            rows = list(_rows(content, name, separator, strict=True))
        if rows is None or (len(list(_filled(rows))) < len(lines) and all("\t" in line for line in lines)):
            rows = list(_rows(content, name, separator, quoting=csv.QUOTE_NONE))
    rows = rows or list(_rows(content, name, separator, strict=True, skipinitialspace=spaced))
    table = _table(f"CSV, separated by {_SEPARATORS[separator]}", rows)
    return table._replace(notes=_unguard(table.rows, exported))


def _unguard(rows: list[Row], exported: bool) -> list[str]:
    """Remove the apostrophes that an export put before formulas, but not those that open a quotation."""
    guarded = [(cells, i) for _, cells in rows for i, cell in enumerate(cells) if FORMULA.match(cell)]
    quoted = not exported and all(cells[i].rstrip().endswith("'") for cells, i in guarded)
    if not guarded or quoted or not all(cells[i].startswith("'") for cells, i in guarded):
        return []
    for cells, i in guarded:
        cells[i] = cells[i][1:]
    return [f"Apostrophes that kept cells from running as formulas were removed: {len(guarded):,}"]


def _is_prose(sample: str, name: str, separator: str, text: Column, headed: list[list[str]]) -> bool:
    """In a plain text file, a comma is punctuation, unless there is a header or a column was asked for."""
    if name.lower().endswith((".csv", ".tsv", ".tab")):
        return False
    if headed:  # "Message, from the depot" only begins like a header
        runs_on = [cell for cell in headed[0][1:] if cell.startswith(" ")]
        return bool(runs_on) and (
            len(set(map(len, headed))) > 1 or any(" " in each.strip() for each in runs_on)
        )
    if isinstance(text, str):
        return False
    return text is None or separator not in sample or (text == 0 and f"{separator} " in sample)


def _lines(content: str, name: str) -> Iterator[Row]:
    lines = within_limit(re.finditer("^.*", content.removesuffix("\n"), re.M), name)
    return ((f"line {number}", [line[0]] if line[0].strip() else []) for number, line in enumerate(lines, 1))


def _lines_table(content: str, name: str) -> Table:
    return _table(LINES, [("", ["text"]), *_lines(content, name)], named=True)


def fasttext_table(content: str, name: str) -> Table:
    """Lines such as `__label__pos good fun`. doccano writes them as a CSV of one column."""
    csv.field_size_limit(user_files.SIZE_LIMIT)
    quoted = re.search('^"__label__', content, re.M)
    rows: list[Row] = [("", ["text", "label"])]
    for place, cells in _rows(content, name, ",", strict=True) if quoted else _lines(content, name):
        labels = re.findall(r"(?<!\S)__label__(\S+)", line := ",".join(cells))
        rows.append((place, cells and [re.sub(r"(?<!\S)__label__\S+\s*", "", line).strip(), labels]))
    return _table("fastText", rows, named=True)


def json_table(records: list[Record], kind: str, name: str) -> Table:
    keys = list(dict.fromkeys(key for record in records for key in record.fields))
    check_width(name, len(keys))
    spellings = {folded(key): key for key in reversed(keys)}
    header = [key for key in keys if spellings[folded(key)] == key]
    names = {key: spellings[folded(key)] for key in keys}
    rows: list[Row] = [("the keys", header)] if keys else []
    for place, fields, *_ in records:
        if len(renamed := {names[key]: value for key, value in fields.items()}) < len(fields):
            raise ValueError(f"{name}, {place}: two keys differ only in case or spacing. Rename one.")
        rows.append((place, [renamed.get(key, "") for key in header]))
    answers = tuple(names[each] for each in answer_names(records))
    return Table(kind, rows if keys else [], record_notes(records), named=True, answers=answers)


def parquet_table(path: Path) -> Table:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise ValueError(
            f"Reading {path.name} needs pyarrow. Run `%pip install pyarrow` in a cell, or save it as CSV."
        ) from None
    try:
        with parquet.ParquetFile(path) as file:
            check_width(path.name, len(file.schema_arrow.names))
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_size(f"{path.name}, unpacked,", sum(group.total_byte_size for group in groups))
            records = (record for batch in file.iter_batches() for record in batch.to_pylist())
            rows: list[Row] = [("row 0", file.schema_arrow.names)]
            rows += [
                (f"row {i}", list(each.values()))
                for i, each in enumerate(within_limit(records, path.name), 1)
            ]
    except (ArrowException, OSError) as problem:
        raise ValueError(
            f"{path.name} is damaged, or is no Parquet file ({problem}). Export it again."
        ) from None
    return Table("Parquet", rows, [], named=True)


def folder_table(folder: Path, encoding: str | None) -> tuple[Table, set[str]]:
    inside = files_in(folder)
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
        (file.as_posix(), [tidy_lines(content).strip(), file.parent.name, file.as_posix()])
        for file, (content, _) in zip(files, contents, strict=True)
    ]
    notes = caution(
        "Files that are not text were skipped", sorted(map(Path.as_posix, set(inside) - set(files)))
    )
    table = Table("a folder for each label", [("", ["text", "label", "file"]), *rows], notes, named=True)
    return table, {name for _, name in contents}
