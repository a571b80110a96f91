"""Delimited text, Excel workbooks and JSON records as rows of cells. Nothing is turned into a number."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from helpers.files import user_files
from helpers.files.json_records import json_records
from helpers.files.table_headers import TOP, Column, Row, Table, folded, named_header
from helpers.files.user_files import check_size

# What a spreadsheet would run: a plain number is harmless. Exports put an apostrophe before it.
FORMULA = re.compile(r"'*(?![+-]\d+(?:\.\d+)?\Z)[=+\-@\t\r]")
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}


def _rows(content: str, name: str, separator: str, **dialect: Any) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(content), delimiter=separator, **dialect), 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield f"line {line}", cells
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"{name}, line {line}: a quotation mark opens a cell and does not close it. "
            'Put the whole text in quotes, and double those inside it: "a ""good"" film".'
        ) from None


def delimited_table(content: str, name: str, text: Column, label: Column) -> Table:
    csv.field_size_limit(user_files.SIZE_LIMIT)
    content = re.sub(r'\A"?sep=.*', "", content)  # Excel's hint
    sample = content[:1_000_000]
    tops = {each: list(islice(_rows(sample, name, each), TOP)) for each in _SEPARATORS}

    def fit(separator: str) -> tuple[int, int]:
        """The column names that this separator brings out, and the rows that it cuts alike."""
        known, first = named_header(top := tops[separator], text, label)
        widths = Counter(len(cells) for _, cells in top if known or len(cells) > 1)
        return known, widths[len(top[first][1])] if known else max(widths.values(), default=0)

    separator = max(_SEPARATORS, key=fit)
    header = next(
        (cells for _, cells in tops[separator][named_header(tops[separator], text, label)[1] :]), []
    )
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    rows, lines = None, [line for line in content.split("\n") if line.strip()]
    if separator == "\t" and len({line.count("\t") for line in lines} - {0}) == 1:
        # Many programs write TSV with no quoting: there a quotation mark is part of the text.
        with suppress(ValueError):
            rows = list(_rows(content, name, separator, strict=True))
        if rows is None or (len(rows) < len(lines) and all("\t" in line for line in lines)):
            rows = list(_rows(content, name, separator, quoting=csv.QUOTE_NONE))
    rows = rows or list(_rows(content, name, separator, strict=True, skipinitialspace=spaced))
    guarded = [(cells, i) for _, cells in rows for i, cell in enumerate(cells) if FORMULA.match(cell)]
    notes = []
    if guarded and all(cells[i].startswith("'") for cells, i in guarded):
        for cells, i in guarded:
            cells[i] = cells[i][1:]
        notes.append(f"Apostrophes that kept cells from running as formulas were removed: {len(guarded):,}")
    return Table(f"CSV, separated by {_SEPARATORS[separator]}", rows, notes)


def _cell_text(cell: Any) -> str:
    if isinstance(cell.value, str):  # Excel spells a control character as _x000D_
        return re.sub(r"_x(00[01][0-9A-F]|005F)_", lambda code: chr(int(code[1], 16)), cell.value)
    if type(cell.value) is int and set(cell.number_format) == {"0"}:
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else str(cell.value).removesuffix(" 00:00:00")


def _sheets(path: Path) -> dict[str, list[Row]]:
    """Each visible sheet's rows. A formula gives its stored result, or else its own text."""
    from openpyxl import load_workbook

    def cells(results: bool) -> Iterator[tuple[str, int, tuple[Any, ...]]]:
        with closing(load_workbook(path, read_only=True, data_only=results)) as book:
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs understate them
                    yield from ((sheet.title, line, row) for line, row in enumerate(sheet.iter_rows(), 1))

    grid, formulas = {}, False
    for title, line, row in cells(results=False):
        if any(texts := [_cell_text(cell) for cell in row]):
            grid[title, line] = texts
            formulas = formulas or any(cell.data_type == "f" for cell in row)
    for title, line, row in cells(results=True) if formulas else ():
        for i, cell in enumerate(row if (title, line) in grid else ()):
            if cell.value is not None or cell.data_type != "n":
                grid[title, line][i] = _cell_text(cell)
    sheets: dict[str, list[Row]] = {}
    for (title, line), texts in grid.items():
        if "".join(texts).strip():
            sheets.setdefault(title, []).append((f"row {line}", texts))
    return sheets


def sheet_table(path: Path, text: Column, label: Column, sheet: str | None) -> Table:
    check_size(path.name, path.stat().st_size)
    try:
        with ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        with warnings.catch_warnings(action="ignore"):  # about styles and drop-down lists
            sheets = _sheets(path) if unpacked <= user_files.SIZE_LIMIT else {}
    except PermissionError:
        raise ValueError(f"{path.name} is locked. Close it in Excel, and try again.") from None
    except Exception as problem:  # damage surfaces as almost any error of zipfile, zlib or the XML parser
        raise ValueError(
            f"{path.name} is empty, damaged or locked by a password, or is no XLSX file ({problem}). "
            "Open it in a spreadsheet, and save it again as XLSX or CSV."
        ) from problem
    check_size(f"{path.name}, unpacked,", unpacked)
    if not sheets:
        return Table("XLSX", [], [])
    if sheet is not None:
        fitting = [title for title in sheets if folded(title) == folded(sheet)]
    else:
        fitting = [
            title for title in sheets if len(sheets) == 1 or named_header(sheets[title], text, label)[0]
        ]
    if len(fitting) != 1:
        raise ValueError(f'{path.name} has the sheets {list(sheets)}. Pass sheet="..." with one of them.')
    rows = sheets.pop(fitting[0])
    width = max(len(cells) for _, cells in rows)
    rows = [(place, cells + [""] * (width - len(cells))) for place, cells in rows]
    notes = [f"Other sheets were not read: {list(sheets)}. To choose, pass sheet=."] if sheets else []
    return Table(f"XLSX, sheet {fitting[0]!r}", rows, notes)


def json_table(content: str, name: str) -> Table:
    records, kind = json_records(content, name)
    keys = list(dict.fromkeys(key for record in records for key in record.fields))
    spellings = {folded(key): key for key in reversed(keys)}
    header = [key for key in keys if spellings[folded(key)] == key]
    names = {key: spellings[folded(key)] for key in keys}
    rows: list[Row] = [("the keys", header)] if keys else []
    for place, fields, _ in records:
        if len(renamed := {names[key]: value for key, value in fields.items()}) < len(fields):
            raise ValueError(f"{name}, {place}: two keys differ only in case or spacing. Rename one.")
        rows.append((place, [renamed.get(key, "") for key in header]))
    return Table(kind, rows if keys else [], [], named=True)
