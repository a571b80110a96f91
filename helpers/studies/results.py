"""Saving a run's files together, under the name of the file that they came from."""

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.files.names import claim_names
from helpers.files.user_files import FilePath


def save_together(
    folder: FilePath, file: str, writers: Mapping[str, Callable[[Path], object]]
) -> dict[str, Path]:
    """Write FILE-NAME for each name, or FILE-2-NAME and so on if any is taken. Nothing is replaced."""
    (folder := Path(folder).expanduser()).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".saving-") as drafts:
        for name, write in writers.items():
            write(Path(drafts, name))
        paths = claim_names(folder, Path(file).stem, [f"-{name}" for name in writers])
        for name, path in zip(writers, paths, strict=True):
            Path(drafts, name).replace(path)
    return dict(zip(writers, paths, strict=True))
