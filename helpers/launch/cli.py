"""The `publius` command."""

import argparse
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

from helpers.launch import predict
from helpers.launch.lab import FIRST_LESSON, USUAL_FOLDER, copy, lab
from helpers.troubles import in_plain_words, print_any_path

__all__ = ["FIRST_LESSON", "assign", "data", "lab", "main"]
NBGRADER = "nbgrader>=0.9.6,<0.10"


def assign(folder: Path, seed: int | None) -> None:
    """Write a course for nbgrader to release and mark."""
    if find_spec("nbgrader") is None:
        sys.exit(
            "Marking needs nbgrader, which comes with the course's `teach` extra. To install it, run\n"
            f'  "{sys.executable}" -m pip install "{NBGRADER}"\n'
            'or, from the repository, python -m pip install -c constraints.txt -e ".[teach]"'
        )
    from helpers.course.marking.course import SEED_FILE, write_course
    from helpers.course.notebook_files import BrokenNotebookError

    folder = folder.expanduser().resolve()
    try:
        write_course(folder, seed)
    except OSError as error:
        sys.exit(f"Cannot write the course in {folder}: {in_plain_words(error)}")
    except BrokenNotebookError as error:
        sys.exit(str(error))
    print(f"The course is in {folder}. Its README.md has the commands that release and mark a lab.")
    print(f"Keep {SEED_FILE} and source/ to yourself. Learners receive only what nbgrader puts in release/.")
    if seed is not None and abs(seed) < 10**12:
        print("A seed this short can be found by trial. Without --seed, a long one is drawn for you.")


def _interrupt(*_: object) -> None:
    # JupyterLab takes Ctrl-C twice, and the second must not cut the clearing up short.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def data(models: bool = False, conda: bool = True) -> None:
    """Fetch every corpus that is missing, and with `models` every pretrained model too."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        problems = [_corpora(conda), _models() if models else ""]
    except KeyboardInterrupt:
        what, command = ("", "data --models") if models else (" corpora", "data")
        print(f"\nStopped fetching{what}. `publius {command}` will finish the job.", file=sys.stderr)
        sys.exit(130)
    if any(problems):
        sys.exit("\n".join(filter(None, problems)) + " The lessons that need no download still work.")


def _corpora(conda: bool) -> str:
    from helpers.datasets.corpus_store import CORPORA, CorpusError, fetch_all

    try:
        fetch_all(conda)
    except CorpusError as error:
        return f"{error}\nSome corpora are missing."
    print(f"All {len(CORPORA)} corpora are installed.")
    return ""


def _models() -> str:
    from helpers.pretrained import MODELS, ModelError, require

    try:
        require(*MODELS)
    except ModelError as error:
        return f"{error}\nSome models are missing."
    print(f"All {len(MODELS)} pretrained models are installed.")
    return ""


def main(argv: list[str] | None = None) -> None:
    print_any_path()
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="publius", description="A course in labelling text.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "lab",
        help="open your own copies of the lessons and labs in JupyterLab",
        usage="publius lab [FOLDER] [--no-data] [JupyterLab's options]",
        description="Copy the lessons and labs to FOLDER (default: my-lessons), and open JupyterLab there. "
        "One that you have changed is never overwritten: rename it to get a fresh copy. "
        "Missing corpora are fetched meanwhile, unless --no-data is given.",
        allow_abbrev=False,
    )
    fetching = commands.add_parser("data", help="fetch every corpus that the lessons use")
    fetching.add_argument("--models", action="store_true", help="and Part IV's pretrained models (1.2 GB)")
    fetching.add_argument("--no-conda", action="store_true", help="never fall back on conda-forge's 500 MB")
    copying = commands.add_parser("copy", help="copy the lessons and labs, to open in a Jupyter of your own")
    copying.add_argument("folder", nargs="?", type=Path, default=USUAL_FOLDER, metavar="FOLDER")
    predict.describe(commands.add_parser("predict", help="label a file with a saved classifier or tagger"))
    course = commands.add_parser(
        "assign",
        help="write an nbgrader course, to set the labs and mark them",
        description="Write a course in FOLDER that nbgrader's own commands release, mark and export. "
        "A folder that holds submissions or marks, or a file that you have changed, is never overwritten.",
    )
    course.add_argument("folder", type=Path, metavar="FOLDER")
    course.add_argument(
        "--seed",
        type=int,
        metavar="N",
        help="decides the marking cases, the held-out data and the numbers in the written questions "
        "(default: the folder's present seed, or else a new one that cannot be guessed)",
    )
    try:
        if parser.parse_known_args(argv)[0].command == "lab":
            lab(argv[argv.index("lab") + 1 :])
        elif (arguments := parser.parse_args(argv)).command == "assign":
            assign(arguments.folder, arguments.seed)
        elif arguments.command == "copy":
            copy(arguments.folder.expanduser().resolve())
        elif arguments.command == "predict":
            predict.predict(arguments)
        else:
            data(arguments.models, conda=not arguments.no_conda)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
