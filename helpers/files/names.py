"""Names for a new column or a new file, which take nothing's place."""

from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path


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
