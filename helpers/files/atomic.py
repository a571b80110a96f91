"""The one way in which the course writes a user's file: whole, or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.files.user_files import FilePath


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` if the block ends without an error."""
    path = Path(path).expanduser().resolve()
    if path.is_dir():
        raise IsADirectoryError(f"{path.name} is a folder. Give the name of a file.")
    # Only Windows stops us by itself. Elsewhere the program's next save would undo ours.
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.exists() and path.with_name(lock).exists():
            raise PermissionError(
                f"{path.name} is open in a spreadsheet program. Close it there, and try again. "
                f"If it is closed already, delete the hidden file {lock} beside it."
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
        yield (draft := Path(folder, path.name))
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)  # a private file stays private
        try:
            draft.replace(path)
        except PermissionError:
            raise PermissionError(
                f"{path.name} is open in a spreadsheet program, or is read-only. Close it, and try again."
            ) from None


def write_whole(path: FilePath, content: bytes | str) -> Path:
    """Write bytes, or text as UTF-8."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(path).expanduser()
