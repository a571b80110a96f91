"""Writing documents and tagged sentences, in forms that the readers take back."""

import csv
import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.files.atomic import replacing, write_whole
from helpers.files.names import free_name
from helpers.files.sheets import CellText
from helpers.files.tables import FORMULA
from helpers.files.user_files import HALF_CHARACTER, FilePath
from helpers.sentence import Sentence

_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767  # Excel's limits
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BREAKS_COLUMNS = re.compile(r"[\t\r\n]|\A\s+\S|\S\s+\Z|\A\Z|\A-DOCSTART-|\A# ")


def beside(rows: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Every row of a user's table, with the results of the same index in columns of new names."""
    return rows.join(results.rename(columns=lambda name: free_name(name, rows.columns)))


def ending_of(path: Path, endings: Iterable[str]) -> str:
    if path.suffix.lower() not in (endings := list(endings)):
        raise ValueError(
            f"Cannot tell what format {path.name} should have: end it in {' or '.join(endings)}."
        )
    return path.suffix.lower()


def usual_ending(read_as: str, ending: str, otherwise: str) -> str:
    """For a table's results. An Excel that writes semicolons does not split at commas, so it gets XLSX."""
    if read_as.startswith("XLSX") or "semicolons" in read_as:
        return ".xlsx"
    return ending if ending in TABLE_WRITERS else otherwise


def write_documents(documents: pd.DataFrame, path: FilePath) -> Path:
    """Write every column, without the index, as .csv, .xlsx, .tsv or .jsonl. No text becomes a formula."""
    path = Path(path).expanduser()
    write = TABLE_WRITERS[ending_of(path, TABLE_WRITERS)]
    cells = documents.astype(object).where(documents.notna(), None)
    rows = [list(map(str, documents.columns)), *cells.to_numpy().tolist()]
    for number, row in enumerate(rows):
        _check_characters("".join(map(str, row)), f"Row {number}")
    with replacing(path) as draft:
        write(rows, draft)
    return path


def _check_characters(text: str, place: str) -> str:
    if half := HALF_CHARACTER.search(text):
        raise ValueError(f"{place} holds half of an emoji, {half[0]!a}, which no file can store. Remove it.")
    return text


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _flat(cell: Any) -> Any:
    return _json(cell) if isinstance(cell, list | tuple | dict) else cell


def _typed(cell: Any) -> Any:
    return cell.value if isinstance(cell, CellText) else cell


def _write_records(rows: list[list[Any]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_json(dict(zip(rows[0], map(_typed, row), strict=True))) + "\n" for row in rows[1:])


def _write_csv(rows: list[list[Any]], path: Path, separator: str = ",") -> None:
    # Excel needs the byte-order mark to see UTF-8. Quotes keep a semicolon from starting a new cell.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else _flat(cell) for cell in row]
            for row in rows
        )


def _write_sheet(rows: list[list[Any]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def storable(cell: Any) -> Any:
        cell = _flat(_typed(cell))
        # A sheet has no time zones, and would round a long ID to 15 digits.
        if (
            getattr(cell, "tzinfo", None)
            or isinstance(cell, bytes)
            or (isinstance(cell, int) and abs(cell) >= 1e15)
        ):
            return str(cell)
        if isinstance(cell, str):
            return _NOT_IN_XML.sub(lambda code: f"_x{ord(code[0]):04X}_", cell) or None
        return cell

    rows = [list(map(storable, row)) for row in rows]
    if len(rows) > _SHEET_ROWS or any(len(str(cell)) > _CELL_LENGTH for row in rows for cell in row):
        raise ValueError(
            f"A sheet holds at most {_SHEET_ROWS:,} rows, and {_CELL_LENGTH:,} characters in a cell. "
            "Write a .csv file, which loses nothing."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("documents")
    for row in rows:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"
        sheet.append(cells)
    book.save(path)


TABLE_WRITERS: dict[str, Callable[[list[list[Any]], Path], None]] = {
    ".csv": _write_csv,
    ".xlsx": _write_sheet,
    ".tsv": partial(_write_csv, separator="\t"),
    ".jsonl": _write_records,
}


def write_tagged(sentences: Iterable[Sentence], path: FilePath) -> Path:
    """Write .conll (token, features and tag, between tabs) or .jsonl (a record for each sentence)."""
    path = Path(path).expanduser()
    spell = _as_columns if ending_of(path, (".conll", ".jsonl")) == ".conll" else _as_record
    parts = (_check_characters(spell(each), f"Sentence {i}") for i, each in enumerate(sentences, 1))
    return write_whole(path, "".join(parts))


def _as_record(sentence: Sentence) -> str:
    features = {} if sentence.features is None else {"features": sentence.features}
    return _json({"tokens": sentence.tokens, "tags": sentence.tags} | features) + "\n"


def _as_columns(sentence: Sentence) -> str:
    features = sentence.features or [()] * len(sentence.tokens)
    rows = [
        (token, *rest, tag) for token, rest, tag in zip(sentence.tokens, features, sentence.tags, strict=True)
    ]
    if unfit := [cell for row in rows for cell in row if _BREAKS_COLUMNS.search(cell)]:
        raise ValueError(f"{unfit[0]!r} would not read back from a column file. Write a .jsonl file.")
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"
