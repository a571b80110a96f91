"""The `publius` command."""

import argparse
import os
import signal
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from helpers.launch import predict

FIRST_LESSON = "00_start_here.ipynb"
# The copy that pip installs stays as it was when a checkout is updated, so this one comes first.
EXTENSIONS = Path(__file__).resolve().parents[1] / "visuals"
NBGRADER = "nbgrader>=0.9.6,<0.10"


def lab(arguments: list[str]) -> None:
    """Lay out the lessons and run JupyterLab on them, fetching corpora meanwhile."""
    from jupyterlab.labapp import LabApp

    from helpers.launch.workspace import lay_out

    options = [argument for argument in arguments if argument != "--no-data"]
    # Only the first argument can be the folder: a later one may be an option's value.
    named = bool(options) and not options[0].startswith("-")
    folder = Path(options.pop(0) if named else "my-lessons").expanduser().resolve()
    try:
        changes = lay_out(folder)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {folder}: {error}")
    print(
        f"Your lessons and labs are in {folder} ({len(changes.added)} new, {len(changes.updated)} updated)."
    )
    if changes.outdated:
        print("These have a newer version, but you have worked in them, so they are kept:")
        print(*(f"  {name}" for name in changes.outdated), sep="\n")
    print("For a fresh copy of one, rename yours and start again.", flush=True)

    # This environment's kernel and commands come before any that the user has elsewhere.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    fetch = None
    if "--no-data" not in arguments:
        command = [sys.executable, "-P", "-m", "helpers.launch.cli", "data"]
        fetch = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    try:
        start = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
        start.append(f"--LabApp.extra_labextensions_path={EXTENSIONS}")
        LabApp.launch_instance([*start, *options])
    finally:
        if fetch:
            fetch.terminate()
            fetch.wait()


def assign(folder: Path, seed: int | None) -> None:
    """Write a course for nbgrader to release and mark."""
    if find_spec("nbgrader") is None:
        sys.exit(
            "Marking needs nbgrader, which comes with the course's `teach` extra. To install it, run\n"
            f'  "{sys.executable}" -m pip install "{NBGRADER}"\n'
            'or, from the repository, python -m pip install -c constraints.txt -e ".[teach]"'
        )
    from helpers.course.marking.course import SEED_FILE, write_course

    folder = folder.expanduser().resolve()
    try:
        write_course(folder, seed)
    except OSError as error:
        sys.exit(f"Cannot write the course in {folder}: {error}")
    print(f"The course is in {folder}. Its README.md has the commands that release and mark a lab.")
    print(f"Keep {SEED_FILE} and source/ to yourself. Learners receive only what nbgrader puts in release/.")
    if seed is not None and abs(seed) < 10**12:
        print("A seed this short can be found by trial. Without --seed, a long one is drawn for you.")


def _interrupt(*_: object) -> None:
    # JupyterLab takes Ctrl-C twice, and the second must not cut the clearing up short.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def data(models: bool = False) -> None:
    """Fetch every corpus that is missing, and with `models` every pretrained model too."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        problems = [_corpora(), _models() if models else ""]
    except KeyboardInterrupt:
        what, command = ("", "data --models") if models else (" corpora", "data")
        print(f"\nStopped fetching{what}. `publius {command}` will finish the job.", file=sys.stderr)
        sys.exit(130)
    if any(problems):
        sys.exit("\n".join(filter(None, problems)) + " The lessons that need no download still work.")


def _corpora() -> str:
    from helpers.datasets.corpus_store import CORPORA, CorpusError, fetch_all

    try:
        fetch_all()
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
        elif arguments.command == "predict":
            predict.predict(arguments)
        else:
            data(arguments.models)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
