"""Where a file's results go, and the account that is given of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.files.exports import ending_of
from helpers.files.formats import UserFile
from helpers.files.names import Output
from helpers.files.own_table import OwnTable
from helpers.files.tables import LINES


class Written(NamedTuple):
    path: Path
    account: str
    notes: list[str]


def output_path(file: UserFile, out: Output, ending: str, endings: Iterable[str]) -> Path:
    if out.asked:
        ending_of(out.asked, endings)
    return out.claim(file.path, f"-predictions{ending}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def texts_read(texts: pd.Series, table: OwnTable) -> str:
    source = "" if table.summary.format == LINES else f" from the column {table.summary.text_column}"
    return counted(len(texts), "text") + source
