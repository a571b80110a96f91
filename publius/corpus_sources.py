"""Fetching all the corpora: from NLTK's server or, where that cannot be reached, from conda-forge."""

import os
import shutil
import subprocess
from pathlib import Path

from helpers.datasets.corpus_store import (
    CORPORA,
    CorpusError,
    damage,
    describe,
    fetch_from_nltk,
    fresh_scratch,
    install,
    missing,
    scratch_folder,
)


def fetch_from_conda(names: list[str]) -> None:
    """Unpack conda-forge's nltk_data, keep these corpora, and drop the rest with its package cache."""
    tool = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if tool is None:
        raise CorpusError("The other source, conda-forge, needs micromamba, mamba or conda on the PATH.")
    print(
        f"Taking the corpora from conda-forge's nltk_data with {Path(tool).stem} instead: a download of "
        "500 MB, about 3 minutes, and 4.5 GB of disk until the rest is dropped.",
        flush=True,
    )
    with fresh_scratch() as scratch:
        if not (names := missing(names)):
            return
        prefix = scratch / "env"
        command = [tool, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
        command += ["--override-channels", "--channel", "conda-forge", "nltk_data"]
        settings = {"CONDA_PKGS_DIRS": str(scratch / "cache"), "CONDA_REGISTER_ENVS": "false"}
        result = subprocess.run(
            command, env=os.environ | settings, stdin=subprocess.DEVNULL, capture_output=True
        )
        source = next(prefix.glob("**/nltk_data/corpora"), None)
        if result.returncode or source is None:
            reason = (result.stderr or result.stdout).decode(errors="replace").strip()[-1000:]
            raise CorpusError(f"{Path(tool).stem} could not install nltk_data.\n{reason}")
        for name in names:
            install(name, source, scratch)
            print(f"Kept {describe(name)}", flush=True)


def fetch_all(conda: bool = True) -> None:
    """Fetch every missing corpus: from NLTK, or failing that, and if `conda` allows, from conda-forge."""
    if names := missing(CORPORA):
        for sentence in damage(names):
            print(sentence, flush=True)
        try:
            fetch_from_nltk(names)
        except CorpusError as error:
            if not conda:
                raise CorpusError(
                    f"{error}\n`python start.py data` or `publius data` can take the corpora from "
                    "conda-forge instead, which is a download of 500 MB."
                ) from None
            print(error, flush=True)
            fetch_from_conda(names)
    elif scratch_folder().exists():
        with fresh_scratch():
            print("Cleared what an earlier fetch left behind.", flush=True)
