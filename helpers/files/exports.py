"""Writing documents and tagged sentences, in forms that the readers take back."""

import csv
import json
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.files.atomic import replacing
from helpers.files.tables import FORMULA
from helpers.files.user_files import FilePath
from helpers.sentence import Sentence

_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767  # Excel's limits
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BREAKS_COLUMNS = re.compile(r"[\t\r\n]|\A\s|\s\Z|\A\Z|\A-DOCSTART-|\A# ")


def _draft(path: Path, suffixes: tuple[str, str]) -> AbstractContextManager[Path]:
    if path.suffix.lower() not in suffixes:
        raise ValueError(
            f"Cannot tell what format {path.name} should have: end it in {' or '.join(suffixes)}."
        )
    return replacing(path)


def write_documents(documents: pd.DataFrame, path: FilePath) -> Path:
    """Write every column, without the index, as .csv or .xlsx. No text becomes a formula."""
    path = Path(path).expanduser()
    cells = documents.astype(object).where(documents.notna(), None)
    rows = [list(map(str, documents.columns)), *cells.to_numpy().tolist()]
    with _draft(path, (".csv", ".xlsx")) as draft:
        (_write_csv if path.suffix.lower() == ".csv" else _write_sheet)(rows, draft)
    return path


def _write_csv(rows: list[list[Any]], path: Path) -> None:
    # Excel needs the byte-order mark to see UTF-8. Quotes keep a semicolon from starting a new cell.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
            for row in rows
        )


def _write_sheet(rows: list[list[Any]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def escaped(cell: Any) -> Any:
        return _NOT_IN_XML.sub(lambda code: f"_x{ord(code[0]):04X}_", cell) if isinstance(cell, str) else cell

    rows = [list(map(escaped, row)) for row in rows]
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


def write_tagged(sentences: Iterable[Sentence], path: FilePath) -> Path:
    """Write .conll (token, features and tag, between tabs) or .jsonl (a record for each sentence)."""
    path = Path(path).expanduser()
    spell = _as_columns if path.suffix.lower() == ".conll" else _as_record
    with _draft(path, (".conll", ".jsonl")) as draft:
        draft.write_text("".join(map(spell, sentences)), encoding="utf-8", newline="\n")
    return path


def _as_record(sentence: Sentence) -> str:
    fields = {key: value for key, value in vars(sentence).items() if value is not None}
    return json.dumps(fields, ensure_ascii=False) + "\n"


def _as_columns(sentence: Sentence) -> str:
    features = sentence.features or [()] * len(sentence.tokens)
    rows = [
        (token, *rest, tag) for token, rest, tag in zip(sentence.tokens, features, sentence.tags, strict=True)
    ]
    if unfit := [cell for row in rows for cell in row if _BREAKS_COLUMNS.search(cell)]:
        raise ValueError(f"{unfit[0]!r} would not read back from a column file. Write a .jsonl file.")
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"
