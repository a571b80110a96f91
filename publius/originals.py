"""A record of the files that the course wrote in a folder, so that no user's change is written over."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from helpers.files.atomic import write_whole

# A line for each file: the digest of what was written, and its name.
_RECORD = ".publius-originals"


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def read_record(folder: Path) -> dict[str, str]:
    """A file whose line is lost or damaged counts as changed, and so is kept."""
    record = folder / _RECORD
    lines = record.read_text(encoding="utf-8", errors="replace").splitlines() if record.exists() else []
    return {name: written for written, _, name in (line.partition(" ") for line in lines) if name}


def write_record(folder: Path, digests: Mapping[str, str]) -> None:
    write_whole(
        folder / _RECORD, "".join(f"{written} {name}\n" for name, written in digests.items()).encode()
    )
