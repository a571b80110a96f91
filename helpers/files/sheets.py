"""Excel workbooks as rows of cells, each as the text that it shows."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from helpers.files import user_files
from helpers.files.advice import Advice, AdviceError, Argument
from helpers.files.table_headers import Column, Row, Table, folded, named_header, number_of
from helpers.files.user_files import check_size, check_width


class CellText(str):
    """The text of a number or a date, which remembers its value so that it can be written back as one."""

    value: Any


def _cell_text(cell: Any) -> str:
    if isinstance(cell.value, str):  # Excel spells a control character as _x000D_
        return re.sub(r"_x(00[01][0-9A-F]|005F)_", lambda code: chr(int(code[1], 16)), cell.value)
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format):  # an ID, such as 007
        return str(cell.value).zfill(len(cell.number_format))
    if cell.value is None:
        return ""
    text = CellText(str(cell.value).removesuffix(" 00:00:00"))
    is_day = isinstance(cell.value, datetime) and cell.value.time() == time()
    text.value = cell.value.date() if is_day else cell.value
    return text


def _used_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """Without the cells at the end that are only formatted. It stops at a row that is too wide to read."""
    sheet.reset_dimensions()  # some programs understate them
    for line, row in enumerate(map(list, sheet.iter_rows()), 1):
        while row and row[-1].value is None and row[-1].data_type == "n":
            row.pop()
        yield line, row
        if len(row) > user_files.COLUMN_LIMIT:
            return


def _sheets(path: Path) -> dict[str, list[Row]]:
    """Each visible sheet's rows. A formula gives its stored result, or else its own text."""
    from openpyxl import load_workbook

    def cells(results: bool) -> Iterator[tuple[str, int, list[Any]]]:
        with closing(load_workbook(path, read_only=True, data_only=results)) as book:
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    yield from ((sheet.title, line, row) for line, row in _used_rows(sheet))

    grid, formulas = {}, False
    for title, line, row in cells(results=False):
        if any(texts := [_cell_text(cell) for cell in row]):
            grid[title, line] = texts
            formulas = formulas or any(cell.data_type == "f" for cell in row)
    for title, line, row in cells(results=True) if formulas else ():
        for i, cell in enumerate(row[: len(grid.get((title, line), ()))]):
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
        raise AdviceError(
            "{} has the sheets {}. Pass {} with one of them.",
            path.name,
            list(sheets),
            Argument("sheet", "..."),
        )
    rows = sheets.pop(fitting[0])
    check_width(path.name, width := max(len(cells) for _, cells in rows))
    rows = [(place, cells + [""] * (width - len(cells))) for place, cells in rows]
    unread = Advice("Other sheets were not read: {}. To choose, pass {}.", list(sheets), Argument("sheet"))
    empty = sorted(set(range(1, number_of(rows[-1][0]))) - {number_of(place) for place, _ in rows})
    return Table(f"XLSX, sheet {fitting[0]!r}", rows, [unread] if sheets else [], empty=empty)
