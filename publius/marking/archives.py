"""Reading the files of a zip or a folder. Nothing is unpacked, so no entry decides where a file lands."""

import lzma
import re
import time
import unicodedata
import zlib
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

MOST_FILES = 20_000
MOST_BYTES = 2_000_000_000
MOST_BYTES_A_FILE = 25_000_000
_CLUTTER = re.compile(
    r"\._.*|\.(?!.*(?:\.ipynb$|_assignsubmission_)).*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|.*\.before-upgrade(-\d+)?\.ipynb"
)
_ZIP_ERRORS = (
    BadZipFile,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    zlib.error,
    lzma.LZMAError,
)


class UploadError(Exception):
    pass


class File(NamedTuple):
    parts: tuple[str, ...]  # its path
    content: bytes | None  # None if it is too large to be read
    time: float = 0  # when it was saved, or when the platform made the zip

    @property
    def name(self) -> str:
        return self.parts[-1]


def read_upload(path: Path) -> list[File]:
    if path.is_dir():
        # A link could lead to the seed or the solutions.
        paths = [each for each in sorted(path.rglob("*")) if each.is_file() and not each.is_symlink()]
        named = {each: parts for each in paths if (parts := _parts(each.relative_to(path).as_posix()))}
        _check_size([each.stat().st_size for each in named], MOST_BYTES)
        return [File(parts, read_file(each), each.stat().st_mtime) for each, parts in named.items()]
    if not path.exists():
        raise UploadError("there is no such file or folder.")
    if path.suffix.lower() == ".ipynb":
        return [File((path.name,), read_file(path), path.stat().st_mtime)]
    with path.open("rb") as file:
        return _read_zip(file, MOST_BYTES)


def inside(file: File) -> list[File]:
    """The files in a learner's own zip. Any other file, or a zip that cannot be read, stands for itself."""
    if file.content and file.name.lower().endswith(".zip"):
        try:
            return _read_zip(BytesIO(file.content), 2 * MOST_BYTES_A_FILE) or [file]
        except UploadError:
            pass
    return [file]


def read_file(path: Path) -> bytes | None:
    return path.read_bytes() if path.stat().st_size <= MOST_BYTES_A_FILE else None


def _read_zip(file: IO[bytes], most_bytes: int) -> list[File]:
    try:
        try:
            archive = ZipFile(file, metadata_encoding="utf-8")  # many programs write UTF-8 without saying so
        except UnicodeDecodeError:
            archive = ZipFile(file)
        entries = archive.infolist()
        _check_size([entry.file_size for entry in entries], most_bytes)
        return [
            File(
                parts,
                archive.open(entry).read(entry.file_size + 1)
                if entry.file_size <= MOST_BYTES_A_FILE
                else None,
                time.mktime((*entry.date_time, 0, 0, -1)),
            )
            for entry in entries
            if not entry.is_dir() and (parts := _parts(entry.filename))
        ]
    except (*_ZIP_ERRORS, OSError) as error:
        raise UploadError(
            f"it is damaged, has a password, or is no zip ({error!s:.100}). Download it again."
        ) from None


def _check_size(sizes: list[int], most_bytes: int) -> None:
    if len(sizes) > MOST_FILES or sum(sizes) > most_bytes:
        raise UploadError(
            f"it holds {len(sizes):,} files of {sum(sizes) / 1e6:,.0f} MB in all, and the limits are "
            f"{MOST_FILES:,} files and {most_bytes / 1e6:,.0f} MB. Mark the class in parts."
        )


def _parts(name: str) -> tuple[str, ...]:
    """Empty for what a system or an editor leaves behind."""
    name = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", unicodedata.normalize("NFC", name))
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
    return () if any(map(_CLUTTER.fullmatch, parts)) else parts
