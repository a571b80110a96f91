"""How each format is recognised and read. A new format is one entry in FORMATS, and its reading function."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from helpers.files import kinds, tables
from helpers.files.advice import AdviceError, Argument
from helpers.files.brat import annotation_files, brat_files
from helpers.files.cells import Tagged
from helpers.files.json_records import JSON_SUFFIXES, Record, json_records
from helpers.files.sheets import sheet_table
from helpers.files.table_headers import Column, Table
from helpers.files.tag_columns import barred_cells, column_cells, column_table, tagged_cells
from helpers.files.tag_records import has_lists, table_records, tagged_records
from helpers.files.treebank import is_treebank, treebank_file
from helpers.files.user_files import (
    FilePath,
    decode,
    existing,
    guess_notes,
    nothing_in,
    tidy_lines,
    unknown_format,
)
from helpers.files.webanno import webanno_file

# Files with any other ending, or none, are read if they hold text.
NOT_TEXT = ".xls .xlsb .ods .numbers .doc .docx .odt .rtf .pages .pdf .zip .gz .tgz .bz2 .xz .7z .rar .tar"
NOT_TEXT += " .spacy .arrow .feather .sav .dta .rds .npz .joblib .pkl .ipynb .xml .html .png .jpg"


class UserFile:
    """A file, and what its owner said about it. It is decoded and parsed once, when first needed."""

    def __init__(
        self,
        path: FilePath,
        encoding: str | None = None,
        *,
        sheet: str | None = None,
        text: Column = None,
        label: Column = None,
        column: Column = None,
        group: Column = None,
    ) -> None:
        self.path, self.asked_encoding = existing(path), encoding
        self.name, self.ending = self.path.name, self.path.suffix.lower()
        self.sheet, self.text, self.label, self.column, self.group = sheet, text, label, column, group
        self.encodings: set[str] = set()  # those that were used: a folder may have several

    @property
    def encoding(self) -> str | None:
        return ", ".join(sorted(self.encodings)) or None

    @property
    def notes(self) -> list[str]:
        return [] if self.asked_encoding else guess_notes(self.encodings)

    @cached_property
    def content(self) -> str:
        content, encoding = decode(self.path, self.asked_encoding)
        self.encodings.add(encoding)
        return tidy_lines(content)

    @cached_property
    def records(self) -> tuple[list[Record], str]:
        return json_records(self.content, self.name)

    @cached_property
    def format(self) -> "Format":
        if self.path.is_dir():
            return FOLDER
        if self.ending in NOT_TEXT.split():
            raise unknown_format(
                self.name, ".csv, .xlsx, .jsonl, or .conll (a token and its tag on each line)"
            )
        if annotation_files(self.path):
            return BRAT
        named = [each for each in FORMATS if self.ending in each.endings]
        begun = (each for each in FORMATS if each.beginning and re.match(each.beginning, self.content))
        return named[0] if named else next(begun, PLAIN_TEXT)

    @cached_property
    def table(self) -> Table:
        return self.format.table(self)

    def tagged(self) -> Tagged:
        return self.format.tagged(self)

    def holds(self) -> kinds.Holds:
        return self.format.holds(self)


class Format(NamedTuple):
    endings: tuple[str, ...]
    beginning: str | None  # a pattern that tells the format where the ending does not
    table: Callable[[UserFile], Table]
    tagged: Callable[[UserFile], Tagged]
    holds: Callable[[UserFile], kinds.Holds] = lambda file: kinds.table_holds(file.table)


def _from_table(file: UserFile) -> Tagged:
    """A row is a whole sentence if cells hold lists, and otherwise a token."""
    if not (table := file.table).rows:
        raise nothing_in(file.name, "tagged sentences")
    if not has_lists(table):
        return column_table(table, file.name, file.column, file.group)
    found = tagged_records(table_records(table), table.format, file.name, file.column, file.group)
    return found._replace(notes=table.notes + found.notes)


def _without_group(file: UserFile, found: Tagged) -> Tagged:
    if file.group is not None:
        raise AdviceError(
            "{} has no column of documents, as {}. Leave out {}.", file.name, found.format, Argument("group")
        )
    return found


def _columns(file: UserFile) -> Tagged:
    if is_treebank(file.content, file.name):
        return _without_group(file, treebank_file(file.content, file.name, file.column))
    cells = column_cells(file.content, file.name)
    del file.content  # with one emoji in it, the text takes four bytes a character
    return tagged_cells(*cells, file.column, file.group)


def _text_holds(file: UserFile) -> kinds.Holds:
    return kinds.TAGS if is_treebank(file.content, file.name) else kinds.text_holds(file.content, file.ending)


def _no_tags(file: UserFile) -> Tagged:
    raise kinds.not_tagged(file.name)


def _brat(file: UserFile) -> Tagged:
    found, file.encodings = brat_files(file.path, file.asked_encoding)
    return _without_group(file, found)


def _folder(file: UserFile) -> Table:
    table, file.encodings = tables.folder_table(file.path, file.asked_encoding)
    return table


def _delimited(file: UserFile) -> Table:
    with file.path.open("rb") as opened:
        exported = opened.read(4) == BOM_UTF8 + b'"'
    return tables.delimited_table(file.content, file.name, file.text, file.label, exported)


FOLDER = Format(
    (),
    None,
    _folder,
    lambda file: (_brat if annotation_files(file.path) else _no_tags)(file),
    lambda file: kinds.TAGS if annotation_files(file.path) else kinds.DOCUMENTS,
)
PLAIN_TEXT = Format((), None, _delimited, _columns, _text_holds)
JSON = Format(
    JSON_SUFFIXES,
    r'\s*+(?:\[\s*+){0,2}(?:\{\s*+"[^"\n]*+" *+:|"(?:[^"\\\n]|\\.)*+",\s*+\{)',
    lambda file: tables.json_table(*file.records, file.name),
    lambda file: tagged_records(*file.records, file.name, file.column, file.group),
    lambda file: kinds.records_hold(file.records[0]),
)
BRAT = Format((), r"T\d+\t\S+ \d+ \d+[\t;]", _delimited, _brat, lambda file: kinds.TAGS)
WEBANNO = Format(
    (),
    r"\s*+#FORMAT=WebAnno TSV 3",
    _delimited,
    lambda file: _without_group(file, webanno_file(file.content, file.name, file.column)),
    lambda file: kinds.TAGS,
)
BARRED = Format(
    (),
    r"\s*+(?:-DOCSTART-.*+\s*+)?(?:\S+\|(?:O|[BIELSU]-[^\s|]++)(?!\S) *+)++(?:\n|\Z)",
    _delimited,
    lambda file: tagged_cells(*barred_cells(file.content, file.name), file.column, file.group),
    lambda file: kinds.TAGS,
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
    BRAT,
    WEBANNO,
    BARRED,
    Format(
        (),
        r'(?:.*+\n){0,1000}? *+"?__label__\S',  # the first texts may have no label
        lambda file: tables.fasttext_table(file.content, file.name),
        _no_tags,
        lambda file: kinds.DOCUMENTS,
    ),
    Format((".csv",), r'(?i)(?:[^\t\n,;]*+[,;])*?"?(?:token|word)s?"?[,;]', _delimited, _from_table),
]
