"""Label a file with a saved classifier or tagger."""

import argparse
import sys
import warnings
from pathlib import Path

from helpers.files.advice import Argument, in_python, spelt

_OPTIONS = ("text", "sheet", "encoding", "encoder")
OWN_FILES_ONLY = "Opening a .joblib or .pkl file runs any code in it, so use only one that you made yourself."


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Label a file with a classifier from lesson 20 or a tagger from lesson 21. "
        f"FILE is never changed. {OWN_FILES_ONLY} A tagger's file runs no code."
    )
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a table, JSON, a folder, lines of text or tokens"
    )
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        help="ends in .csv, .xlsx, .tsv or .jsonl, or for a tagger .conll (default: a new file beside FILE)",
    )
    parser.add_argument(
        "--text",
        action="append",
        type=lambda name: int(name) if name.isdecimal() else name,
        metavar="COLUMN",
        help="the column of texts, by its heading or its number from 0; repeat it for several",
    )
    parser.add_argument("--sheet", help="the sheet of a workbook")
    parser.add_argument("--encoding", help="such as cp1251, if FILE is neither UTF-8 nor Windows-1252")
    parser.add_argument("--encoder", metavar="FOLDER", help="where a tagger's pretrained encoder now is")
    parser.add_argument("--gpu", action="store_true", help="run that encoder on a GPU, if there is one")


def run(given: argparse.Namespace) -> None:
    from tqdm import tqdm

    from helpers.predicting import load_model, predict_file
    from helpers.predicting.models import PICKLES
    from helpers.pretrained import vector_cache

    try:
        # These texts are read once, so their vectors are not kept.
        with vector_cache.unused(), warnings.catch_warnings(record=True) as caught:
            if given.out and given.out.expanduser().resolve() == given.model.expanduser().resolve():
                raise ValueError(f"{given.model.name} is the model. Name another file for the output.")
            written = predict_file(
                load_model(given.model, encoder=given.encoder, device="gpu" if given.gpu else "cpu"),
                given.file,
                given.out,
                text=given.text,
                sheet=given.sheet,
                encoding=given.encoding,
                progress=lambda items, total: tqdm(items, total=total, unit=" texts"),
            )
    except (ValueError, OSError) as problem:
        sys.exit(spelt(problem, _as_option))
    notes = [*written.notes, *dict.fromkeys(str(each.message) for each in caught)]
    for remark in notes + [OWN_FILES_ONLY] * (given.model.suffix.lower() in PICKLES):
        print("Note:", spelt(remark, _as_option), file=sys.stderr)
    print(written.account, f"The results are in {written.path}")


def _as_option(argument: Argument) -> str:
    if argument.name not in _OPTIONS:
        return in_python(argument)
    values = argument.value if isinstance(argument.value, list) else [argument.value]
    return " ".join(f"--{argument.name} {Argument(argument.name, each).literal}".strip() for each in values)
