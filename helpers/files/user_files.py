"""Opening a user's file: that it is there, is not too large, and decodes."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from helpers.files.advice import AdviceError, Argument

SIZE_LIMIT = 250_000_000  # bytes
ROW_LIMIT = 2_000_000  # of a table, or records of JSON: a short row takes far more memory than its bytes
_MOST_NULS = 0.05  # as a share of the characters: UTF-16 read as bytes has about half
OPENING = 100_000  # characters, from which a file's layout is judged
HALF_CHARACTER = re.compile("[\ud800-\udfff]")

FilePath = str | os.PathLike[str]
Item = TypeVar("Item")


def existing(path: FilePath) -> Path:
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {path}. Check its spelling and its ending, or give its full path "
            f'(on Windows, as r"C:\\folder\\file"). A short path starts from {Path.cwd()}.'
        )
    return path


def check_size(name: str, size: int) -> None:
    if size > SIZE_LIMIT:
        raise ValueError(
            f"{name} holds {size / 1e6:,.0f} MB, and the limit is {SIZE_LIMIT / 1e6:,.0f} MB. "
            "Save a part of it, and read that."
        )


def within_limit(rows: Iterable[Item], name: str) -> Iterator[Item]:
    for count, row in enumerate(rows):
        if count == ROW_LIMIT:
            raise ValueError(f"{name} has over {ROW_LIMIT:,} rows, which is the limit. Save a part of it.")
        yield row


def nothing_in(name: str, wanted: str) -> ValueError:
    return ValueError(f"{name} is empty: it has no {wanted}. Check that it was saved, or name another file.")


def unknown_format(name: str, formats: str) -> ValueError:
    return ValueError(f"{name} is in an unknown format. Save it as {formats}. Unpack an archive first.")


def decode(path: Path, encoding: str | None) -> tuple[str, str]:
    """The file's text, with `\\n` for every line end, and the name of its encoding."""
    from bs4 import UnicodeDammit

    check_size(path.name, path.stat().st_size)
    data = path.read_bytes()
    try:
        if encoding or not data.removeprefix(BOM_UTF8):
            text = data.decode(encoding := encoding or "utf-8")
        else:
            found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
            text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
            # Anything else is a statistical guess, and those change letters silently.
            if found.contains_replacement_characters or not encoding.startswith(("utf", "windows-1252")):
                raise UnicodeError("it is neither UTF-8 nor Windows-1252")
        if "\0\0\0" in text[:1000] or text.count("\0") > _MOST_NULS * len(text):
            raise UnicodeError("it is not plain text, or is UTF-16 with no byte-order mark")
    except (UnicodeError, LookupError) as problem:
        raise AdviceError(
            "Cannot decode {}: {}. Save it as UTF-8, or pass its encoding, such as {} or {}.",
            path.name,
            str(problem),
            Argument("encoding", "cp1251"),
            Argument("encoding", "utf-16-le"),
        ) from None
    # Files joined end to end keep a byte-order mark at each seam.
    return unix_lines(text).removeprefix("\ufeff").replace("\n\ufeff", "\n"), encoding


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
