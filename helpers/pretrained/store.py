"""Find a model in a folder or in the Hugging Face cache, and fetch it if it is in neither."""

import hashlib
import re
import tomllib
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from helpers.paths import DATA
from helpers.pretrained.refusals import why_not_fetched

MODELS = tomllib.loads((DATA / "models.toml").read_text(encoding="utf-8"))
WEIGHTS = ("model.safetensors", "model.safetensors.index.json")  # one file, or the list of its parts
# Nothing that can hold code is fetched: no .py, and no pickled .bin.
_WANTED = re.compile(r"[^/]+\.(json|txt|model|jinja)|model(-\d+-of-\d+)?\.safetensors")
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


class ModelError(ValueError):
    """A model cannot be had. A notebook shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Copy(NamedTuple):
    name: str  # on the Hub, or a folder's full path
    folder: Path
    revision: str  # a commit on the Hub, or a digest of a folder's files


def find(name: str | Path, revision: str | None = None) -> Copy:
    """The model, fetched if need be. It warns if that is not `revision`, by default the course's own."""
    if (folder := Path(name).expanduser()).is_dir():
        copy = _in_folder(folder.resolve())
    elif isinstance(name, str) and _HUB_NAME.fullmatch(name):
        revision = revision or MODELS.get(name, {}).get("revision")
        copy = _cached(name, revision) or _fetched(name, revision)
    else:
        raise ModelError(f"There is no folder {name}, and no model on the Hugging Face Hub has such a name.")
    if revision not in (None, copy.revision):
        warnings.warn(
            f"{copy.name} is at revision {copy.revision[:10]} here, and {revision!s:.10} was expected. "
            "If its weights have changed, the results will too.",
            stacklevel=1,
        )
    return copy


def missing(names: Iterable[str]) -> list[str]:
    """Those of the models that have no whole copy here. Uses no network."""
    absent = (name for name in names if not Path(name).expanduser().is_dir())
    return [name for name in absent if not _cached(name, MODELS.get(name, {}).get("revision"))]


def require(*names: str) -> None:
    """Fetch whichever of these models is missing, or stop with a message. Otherwise silent."""
    for name in names:
        find(name)


def _cached(name: str, revision: str | None) -> Copy | None:
    from huggingface_hub import try_to_load_from_cache

    for version in (revision, None):
        for file in WEIGHTS:
            if isinstance(path := try_to_load_from_cache(name, file, revision=version), str):
                return Copy(name, Path(path).parent, Path(path).parent.name)
    return None


def _in_folder(folder: Path) -> Copy:
    if not any((folder / file).exists() for file in WEIGHTS) or not (folder / "config.json").exists():
        raise ModelError(
            f"{folder} does not hold both config.json and model.safetensors. Name the folder that "
            "save_pretrained wrote. Weights in a .bin file are not read, since those can run code."
        )
    files = sorted(path for path in folder.iterdir() if _WANTED.fullmatch(path.name))
    return Copy(str(folder), folder, _digest(tuple((path, path.stat().st_mtime_ns) for path in files)))


@cache
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    whole = hashlib.sha256()
    for path, _ in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def _fetched(name: str, revision: str | None) -> Copy:
    from huggingface_hub.errors import RevisionNotFoundError

    try:
        try:
            return _download(name, revision)
        except RevisionNotFoundError:  # a mirror may hold only the newest
            return _download(name, None)
    except ModelError:
        raise
    except Exception as error:  # the errors of the Hub's client and of its HTTP library share no base
        raise ModelError(why_not_fetched(name, error)) from None


def _download(name: str, revision: str | None) -> Copy:
    """Only with calls that the client tries again when the Hub is busy, as it is for a whole class."""
    import huggingface_hub as hub

    def fetch(file: str) -> Path:
        return Path(hub.hf_hub_download(name, file, revision=revision))

    # This comes first, since it gives up on a silent network, and shows whether we may have the model.
    hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json", revision=revision), retry_on_errors=True)
    listed = hub.list_repo_tree(name, revision=revision)
    sizes = {each.path: each.size for each in listed if isinstance(each, hub.RepoFile)}
    files = [file for file in sizes if _WANTED.fullmatch(file)]
    if not set(files) & set(WEIGHTS):
        raise ModelError(f"{name} has no safetensors weights. Other kinds are not read: they can run code.")
    card = hub.metadata_load(fetch("README.md")) if "README.md" in sizes else None
    licence = (card or {}).get("license", "none stated")
    megabytes = sum(sizes[file] for file in files) / 1e6
    print(f"Fetching {name} ({megabytes:,.0f} MB; licence: {licence}).", flush=True)
    # The weights come last, so that a copy that has them is whole.
    for file in sorted(files, key=lambda file: file in WEIGHTS):
        folder = fetch(file).parent
    return Copy(name, folder, folder.name)
