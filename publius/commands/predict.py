"""Label a file with a saved classifier or tagger."""

import argparse
import re
import sys
import warnings
from pathlib import Path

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

    from helpers.predicting import PICKLES, load_model, predict_file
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
        sys.exit(_with_flags(str(problem)))
    notes = [*written.notes, *dict.fromkeys(str(each.message) for each in caught)]
    for remark in notes + [OWN_FILES_ONLY] * (given.model.suffix.lower() in PICKLES):
        print("Note:", _with_flags(remark), file=sys.stderr)
    print(written.account, f"The results are in {written.path}")


def _with_flags(message: str) -> str:
    """The readers' advice, as a command line spells it."""

    def flags(match: re.Match[str]) -> str:
        values = re.findall(r"""'[^']*'|"[^"]*"|\d+""", match[2]) or [""]
        return " ".join(f"--{match[1]} {value}".strip() for value in values)

    return re.sub(r"""\b(text|sheet|encoding|encoder)=(\[[^\]]*\]|'[^']*'|"[^"]*"|\d*)""", flags, message)
