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
from helpers.troubles import certificate_advice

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
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    try:
        try:
            return _download(name, revision)
        except RevisionNotFoundError:  # a mirror may hold only the newest
            return _download(name, None)
    except ModelError:
        raise
    except RepositoryNotFoundError:
        raise ModelError(
            f"There is no folder {name}, and the Hugging Face Hub has no public model of that name."
        ) from None
    except Exception as error:  # the errors of the Hub's client and of its HTTP library share no base
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        advice = "Run this again when you are online"
        if name in MODELS:
            advice += ", or fetch the course's models ahead of time with `python start.py data --models`"
        raise ModelError(
            f"The model {name} is not on this computer, and could not be fetched ({reason}). {advice}."
            + certificate_advice(error)
        ) from None


def _download(name: str, revision: str | None) -> Copy:
    import huggingface_hub as hub

    about = hub.model_info(name, revision=revision, timeout=10)
    files = [each.rfilename for each in about.siblings or [] if _WANTED.fullmatch(each.rfilename)]
    if not set(files) & set(WEIGHTS):
        raise ModelError(f"{name} has no safetensors weights. Other kinds are not read: they can run code.")
    sizes = (hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision)).size for file in files)
    licence = getattr(about.card_data, "license", None) or "none stated"
    print(f"Fetching {name} ({sum(filter(None, sizes)) / 1e6:,.0f} MB; licence: {licence}).", flush=True)
    # The weights come last, so that a copy that has them is whole.
    for file in sorted(files, key=lambda file: file in WEIGHTS):
        folder = Path(hub.hf_hub_download(name, file, revision=revision)).parent
    return Copy(name, folder, folder.name)
