"""Names for a new column or a new file, which take nothing's place."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

from helpers.files.advice import AdviceError, Argument
from helpers.files.user_files import FilePath


def _numbered(name: str, joint: str) -> Iterator[str]:
    return (name if number == 1 else f"{name}{joint}{number}" for number in count(1))


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, or else the first of `name 2`, `name 3` and so on that is not taken."""
    return next(each for each in _numbered(name, " ") if each not in taken)


def free_path(wanted: Path, content: bytes | None = None) -> Path:
    """`wanted`, or else the first of `wanted-2` and so on that is free, or holds this content already."""
    paths = map(wanted.with_stem, _numbered(wanted.stem, "-"))
    return next(path for path in paths if not path.exists() or _holds(path, content))


def _holds(path: Path, content: bytes | None) -> bool:
    return content is not None and path.is_file() and path.read_bytes() == content


def claim_names(folder: Path, stem: str, endings: Sequence[str]) -> list[Path]:
    """Empty files for `stem` with each ending, or else for `stem-2` and so on. No other run can get them."""
    for numbered in _numbered(stem, "-"):
        paths = [folder / (numbered + ending) for ending in endings]
        if not any(path.exists() for path in paths):
            with suppress(FileExistsError):
                for path in paths:
                    path.touch(exist_ok=False)
                break
    return paths


class Output:
    """The file that a command will write. If the block fails, a name that was claimed is given up again."""

    def __init__(self, asked: FilePath | None, replace: bool) -> None:
        self.asked = None if asked is None else Path(asked).expanduser()
        self._replace, self._claimed = replace, list[Path]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for path in self._claimed if failure else []:
            path.unlink(missing_ok=True)

    def claim(self, source: Path, ending: str) -> Path:
        """The path that was asked for, or else a new one beside the source, with this after its stem."""
        if self.asked is None:
            stem, dot, suffix = f"{source.resolve().stem}{ending}".rpartition(".")
            self._claimed = claim_names(source.resolve().parent, stem, [dot + suffix])
            return self._claimed[0]
        if self.asked.exists() and self.asked.samefile(source):
            raise ValueError(
                f"{source.name} is the input, which is never overwritten. Name another file for the output."
            )
        self.asked.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.asked.touch(exist_ok=False)
            self._claimed = [self.asked]
        except FileExistsError:
            if not self._replace:
                advice = "{} exists already. Name another file, or pass {}."
                raise AdviceError(advice, self.asked, Argument("replace", True)) from None
        return self.asked
