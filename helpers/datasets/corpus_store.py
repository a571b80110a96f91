"""Find the corpora on NLTK's search path, and fetch the ones that are not there.

NLTK is imported late, since it is slow to load and most lessons never need it.
"""

import os
import shutil
import tomllib
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from filelock import FileLock

from helpers.launch.system_errors import certificate_advice, in_plain_words, is_busy
from helpers.paths import DATA

CATALOGUE = tomllib.loads((DATA / "corpora.toml").read_text(encoding="utf-8"))
CORPORA = CATALOGUE["corpora"]
_DAMAGED = "is damaged, or is another edition: its contents do not match their checksum."


class CorpusError(Exception):
    """A corpus cannot be had. A notebook shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def _copies(name: str, folders: Iterable[Path] | None = None) -> list[Path]:
    import nltk.data

    if name not in CORPORA:
        raise ValueError(f"Unknown corpus {name!r}. The course uses: {', '.join(CORPORA)}.")
    folders = folders or [Path(root, "corpora") for root in nltk.data.path]
    places = [folder / file for folder in folders for file in (f"{name}.zip", name)]
    return [place for place in places if os.access(place, os.R_OK)]


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file())


def _digest(copy: Path) -> str:
    """Of the files' contents, in the order of their names. A zip's own bytes depend on who packed it."""
    files = _files(copy) if copy.is_dir() else [copy]
    return _digest_of(copy, tuple((stat.st_mtime_ns, stat.st_size) for stat in map(Path.stat, files)))


@cache
def _digest_of(copy: Path, _version: object) -> str:
    try:
        return sha256(b"".join(_contents(copy).values())).hexdigest()
    except (zipfile.BadZipFile, zlib.error, EOFError):
        return ""


def _sound_copy(name: str) -> Path | None:
    return next((copy for copy in _copies(name) if _digest(copy) == CORPORA[name]["sha256"]), None)


def missing(names: Iterable[str]) -> list[str]:
    """Those of the corpora that have no copy with the right contents. Uses no network."""
    return [name for name in names if _sound_copy(name) is None]


def damage(names: Iterable[str]) -> list[str]:
    """A sentence on each copy that lies on the search path for these missing corpora."""
    return [f"{copy} {_DAMAGED}" for name in names for copy in _copies(name)]


def read(name: str) -> dict[str, bytes]:
    """Every file of an installed corpus, by its path inside the corpus, in sorted order."""
    copy = _sound_copy(name)
    if copy is None:
        raise CorpusError(f"The corpus {name} is not installed.")
    return _contents(copy)


def _contents(copy: Path) -> dict[str, bytes]:
    if copy.is_dir():
        found = {path.relative_to(copy).as_posix(): path.read_bytes() for path in _files(copy)}
    else:
        with zipfile.ZipFile(copy) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            found = {member.filename.partition("/")[2]: archive.read(member) for member in members}
    return dict(sorted(found.items()))


def scratch_folder() -> Path:
    from nltk.downloader import Downloader

    return Path(Downloader().default_download_dir(), ".publius-scratch")


@contextmanager
def fresh_scratch() -> Iterator[Path]:
    """An empty folder beside the corpora, held by one process at a time and removed afterwards."""
    scratch = scratch_folder()
    root = scratch.parent
    try:
        for folder in (root, root / "corpora"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(root / ".publius.lock"):
            shutil.rmtree(scratch, ignore_errors=True)  # left by a process that was killed
            scratch.mkdir(mode=0o700)
            try:
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise CorpusError(f"Cannot install corpora in {root}: {in_plain_words(error)}") from None


def install(name: str, source: Path, scratch: Path) -> None:
    """Pack the corpus as one private file, so that a single rename installs it whole."""
    copies = _copies(name, [source])
    if not copies:
        raise CorpusError(f"The download does not hold {name}.")
    if _digest(copies[0]) != CORPORA[name]["sha256"]:
        raise CorpusError(f"The download of {name} {_DAMAGED}")
    packed = scratch / f"{name}.zip"
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in _contents(copies[0]).items():
            archive.writestr(f"{name}/{file}", content)
    packed.chmod(0o600)
    packed.replace(scratch.parent / "corpora" / packed.name)


def describe(name: str) -> str:
    return "{name} ({credit}; {megabytes} MB; terms: {terms})".format(name=name, **CORPORA[name])


def fetch_from_nltk(names: list[str]) -> None:
    """Fetch with NLTK's downloader, from its own server or the index in PUBLIUS_NLTK_INDEX."""
    from nltk.downloader import Downloader, ErrorMessage, ProgressMessage

    index = os.environ.get("PUBLIUS_NLTK_INDEX") or Downloader.DEFAULT_URL
    try:
        # Where a firewall stays silent, NLTK itself would wait two minutes.
        urlopen(index, timeout=10).close()
    except HTTPError as error:
        answer = "is too busy" if is_busy(error.code) else "refused the request"
        raise CorpusError(f"NLTK's server {answer} (HTTP {error.code}).") from None
    except (OSError, ValueError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise CorpusError(f"NLTK's server does not answer ({reason}).{certificate_advice(error)}") from None
    with fresh_scratch() as scratch:
        downloader = Downloader(index, str(scratch))
        for name in missing(names):  # another process may have fetched some while this one waited
            line, shown = f"Fetching {describe(name)}", 0
            for message in downloader.incr_download(name, str(scratch)):
                if isinstance(message, ErrorMessage):
                    print(end="\n" if shown else "")
                    raise CorpusError(f"NLTK's downloader failed: {' '.join(message.message.split())}")
                if isinstance(message, ProgressMessage) and message.progress >= shown + 5:
                    shown = int(message.progress)
                    print(f"\r{line} {shown}%", end="", flush=True)
            print(f"\r{line} 100%", flush=True)
            install(name, scratch / "corpora", scratch)
