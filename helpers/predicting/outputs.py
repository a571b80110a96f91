"""Where a file's results go, and the account that is given of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.files.exports import TABLE_WRITERS, ending_of
from helpers.files.formats import UserFile
from helpers.files.names import free_path
from helpers.files.own_table import OwnTable
from helpers.files.tables import LINES
from helpers.files.user_files import FilePath


class Written(NamedTuple):
    path: Path
    account: str
    notes: list[str]


def usual_ending(file: UserFile, table: OwnTable, otherwise: str) -> str:
    """An Excel that writes semicolons does not split at commas, so it gets XLSX back."""
    if table.summary.format.startswith("XLSX") or "semicolons" in table.summary.format:
        return ".xlsx"
    return file.ending if file.ending in TABLE_WRITERS else otherwise


def output_path(file: UserFile, out: FilePath | None, ending: str, endings: Iterable[str]) -> Path:
    if out is None:
        source = file.path.resolve()
        return free_path(source.with_name(f"{source.stem}-predictions{ending}"))
    if (target := Path(out).expanduser()).exists() and target.samefile(file.path):
        raise ValueError(
            f"{file.name} is the input, which is never overwritten. Name another file for the output."
        )
    ending_of(target, endings)
    return target


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def texts_read(texts: pd.Series, table: OwnTable) -> str:
    source = "" if table.summary.format == LINES else f" from the column {table.summary.text_column}"
    return counted(len(texts), "text") + source
