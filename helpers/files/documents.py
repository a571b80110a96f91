"""Reading a user's labelled documents. Each reader gives a part of what own_table.py finds."""

from collections.abc import Collection, Mapping

import pandas as pd

from helpers.files.groups_and_splits import stacked, with_groups_and_split
from helpers.files.own_table import Columns, OwnTable, one_table
from helpers.files.summaries import DocumentSummary
from helpers.files.table_headers import Column
from helpers.files.user_files import FilePath


def read_documents(
    path: FilePath,
    text: Columns = None,
    label: Column = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
    unlabelled: Collection[str] | None = None,
    separator: str | None = None,
) -> pd.DataFrame:
    """Columns text and label, from CSV, TSV, XLSX, JSON, Parquet, fastText or a folder for each label.

    `text` and `label` name the columns if those are unclear; a list of text columns is read as one text.
    The label is missing where it is empty, or is one of `unlabelled`. If any row has several labels, in a
    list or with `separator` between them, each labelled row has a list.
    """
    table = one_table(path, text, label, encoding, sheet, unlabelled, separator)
    table.summary.warn()
    return table.documents.reset_index(drop=True)


def read_documents_with_summary(
    path: FilePath,
    text: Columns = None,
    label: Column = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
    unlabelled: Collection[str] | None = None,
    separator: str | None = None,
) -> tuple[pd.DataFrame, DocumentSummary]:
    """What `read_documents` gives, and an account of how the file was read."""
    table = one_table(path, text, label, encoding, sheet, unlabelled, separator)
    return table.documents.reset_index(drop=True), table.summary


def read_table(
    path: FilePath,
    text: Columns = None,
    label: Column = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
    unlabelled: Collection[str] | None = None,
    separator: str | None = None,
    group: Column = None,
    split: Column | Mapping[str, FilePath] = None,
) -> OwnTable:
    """The documents that `read_documents` gives, beside the whole table, so that results can go back into it.

    They gain a `group`: a number shared by rows with one value in that column, or else by copies of a text.
    Given a column of train, dev and test, or the files `{"dev": ..., "test": ...}`, they gain a `split` too.
    """
    table = one_table(path, text, label, encoding, sheet, unlabelled, separator)
    if isinstance(split, Mapping):
        others = {
            part: one_table(each, text, label, encoding, sheet, unlabelled, separator)
            for part, each in split.items()
        }
        table, split = stacked(table, others)
    return with_groups_and_split(table, group, split)
