"""How each format is recognised and read. A new format is one entry in FORMATS, and its reading function."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from helpers.files import tables
from helpers.files.cells import Tagged
from helpers.files.json_records import JSON_SUFFIXES
from helpers.files.sheets import sheet_table
from helpers.files.table_headers import TOP, Column, Table
from helpers.files.tag_columns import column_cells, column_table, tagged_cells
from helpers.files.tag_records import record_file, record_table
from helpers.files.treebank import is_treebank, treebank_file
from helpers.files.user_files import FilePath, decode, existing, nothing_in, unknown_format

# Files with any other ending, or none, are read if they hold text.
NOT_TEXT = ".xls .xlsb .ods .numbers .doc .docx .odt .rtf .pages .pdf .zip .gz .tgz .bz2 .xz .7z .rar .tar"
NOT_TEXT += " .spacy .arrow .feather .sav .dta .rds .npz .joblib .pkl .ipynb .xml .html .png .jpg"


class UserFile:
    """A file, and what its owner said about it. Its text is decoded once, when first needed."""

    def __init__(
        self,
        path: FilePath,
        encoding: str | None = None,
        *,
        sheet: str | None = None,
        text: Column = None,
        label: Column = None,
        column: Column = None,
    ) -> None:
        self.path, self.asked_encoding = existing(path), encoding
        self.name, self.ending = self.path.name, self.path.suffix.lower()
        self.sheet, self.text, self.label, self.column = sheet, text, label, column
        self.encoding: str | None = None  # the one that was used

    @cached_property
    def content(self) -> str:
        content, self.encoding = decode(self.path, self.asked_encoding)
        return content

    @cached_property
    def format(self) -> "Format":
        if self.path.is_dir():
            return FOLDER
        if self.ending in NOT_TEXT.split():
            raise unknown_format(
                self.name, ".csv, .xlsx, .jsonl, or .conll (a token and its tag on each line)"
            )
        named = [each for each in FORMATS if self.ending in each.endings]
        begun = (each for each in FORMATS if each.beginning and re.match(each.beginning, self.content))
        return named[0] if named else next(begun, PLAIN_TEXT)

    def table(self) -> Table:
        return self.format.table(self)

    def tagged(self) -> Tagged:
        return self.format.tagged(self)


class Format(NamedTuple):
    endings: tuple[str, ...]
    beginning: str | None  # a pattern that tells the format where the ending does not
    table: Callable[[UserFile], Table]
    tagged: Callable[[UserFile], Tagged]


def _from_table(file: UserFile) -> Tagged:
    """A row is a whole sentence if cells hold lists, and otherwise a token."""
    if not (table := file.table()).rows:
        raise nothing_in(file.name, "tagged sentences")
    cells = [cell for _, row in table.rows[:TOP] for cell in row]
    listed = any(
        isinstance(cell, list) or re.fullmatch(r"(?s)\[(\s*['\"{\[(].+)\]", str(cell)) for cell in cells
    )
    return (record_table if listed else column_table)(table, file.name, file.column)


def _columns(file: UserFile) -> Tagged:
    if is_treebank(file.content, file.name):
        return treebank_file(file.content, file.name, file.column)
    cells = column_cells(file.content, file.name)
    del file.content  # with one emoji in it, the text takes four bytes a character
    return tagged_cells(*cells, file.column)


def _no_tags(file: UserFile) -> Tagged:
    raise ValueError(
        f"{file.name} holds whole documents, as a folder or in fastText's form, and no tags for their words. "
        "Use read_documents, or name one file of tagged sentences."
    )


def _folder(file: UserFile) -> Table:
    table, file.encoding = tables.folder_table(file.path, file.asked_encoding)
    return table


def _delimited(file: UserFile) -> Table:
    return tables.delimited_table(file.content, file.name, file.text, file.label)


FOLDER = Format((), None, _folder, _no_tags)
PLAIN_TEXT = Format((), None, _delimited, _columns)
JSON = Format(
    JSON_SUFFIXES,
    r'\s*+(?:\[\s*+){0,2}(?:\{\s*+"[^"\n]*+" *+:|"(?:[^"\\\n]|\\.)*+",\s*+\{)',
    lambda file: tables.json_table(file.content, file.name),
    lambda file: record_file(file.content, file.name, file.column),
)
FORMATS = [
    Format(
        (".xlsx", ".xlsm"),
        None,
        lambda file: sheet_table(file.path, file.text, file.label, file.sheet),
        _from_table,
    ),
    Format((".parquet",), None, lambda file: tables.parquet_table(file.path), _from_table),
    JSON,
    Format((), r"\s*+__label__\S", lambda file: tables.fasttext_table(file.content, file.name), _no_tags),
    Format((".csv",), r'(?i)(?:[^\t\n,;]*+[,;])*?"?(?:token|word)s?"?[,;]', _delimited, _from_table),
]
