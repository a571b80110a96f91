"""Finding the texts in a file that is to be labelled."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from helpers.files import read_table
from helpers.files.formats import UserFile
from helpers.files.own_table import OwnTable

Progress = Callable[[Iterable[Any], int], Iterable[Any]]  # wraps the items, given their number


def read_texts(file: UserFile, asked: Sequence[str | int] | None, trained_on: Sequence[str]) -> OwnTable:
    """From the columns asked for, or those that the model learnt from, or else the one that stands out."""

    def read(columns: Sequence[str | int] | None) -> OwnTable:
        return read_table(file.path, columns, False, file.asked_encoding, sheet=file.sheet)

    if asked or not trained_on:
        return read(asked)
    try:
        return read(trained_on)
    except ValueError:
        table = read(None)
        if len(trained_on) > 1 and len(table.rows.columns) > 1:  # one column would be half of the evidence
            raise
        return table
