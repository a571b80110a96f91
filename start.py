"""Set up the course in .venv, then run it.

python start.py [--no-data] [JupyterLab's options]     open the lessons
python start.py test [--no-data] [pytest's options]    run every check
python start.py test --quick [pytest's options]        run all but the slow ones
python start.py data [--models]                        fetch the corpora, and the pretrained models
python start.py predict MODEL FILE [-o OUT]            label a file with a saved model
python start.py assign FOLDER [--seed N]               write a course for marking the labs
"""

# Even Python 2 must be able to parse this file, so that the version check can speak.
# ruff: noqa: ANN001, ANN201, RUF005, UP031
import sys

if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit(
        "Publius needs Python 3.11 to 3.14, and this is %d.%d. " % sys.version_info[:2]
        + "Get one from https://www.python.org/downloads/ and start again with it."
    )

import hashlib
import os
import shutil
import signal
import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
STAMP = VENV / "publius-installed"
LEARNERS, TEACHERS = "test", "test,teach"  # extras; nbgrader would add its menus to a learner's JupyterLab
LINUX_NOTE = """On Linux, pip's usual PyTorch brings about 5 GB of GPU libraries that the course never uses.
For the small CPU build, press Ctrl-C and see "Linux" in docs/install.md, which follows
PyTorch's own instructions at https://pytorch.org/get-started/locally/"""


def say(message):
    # type: (str) -> None
    sys.stdout.write(message + "\n")
    sys.stdout.flush()


def run(command, failure=None):
    # type: (list[str], str | None) -> int
    """Run a command to its end. Ctrl-C reaches it too, and it decides when to stop."""
    interrupts = []
    previous = signal.signal(signal.SIGINT, lambda number, frame: interrupts.append(number))
    status = subprocess.call(command, cwd=ROOT)
    signal.signal(signal.SIGINT, previous)
    if status and interrupts:
        raise KeyboardInterrupt
    if status and failure:
        sys.exit(failure)
    return status


def install(extras):
    # type: (str) -> None
    # The folder counts too, since an editable install does not survive a move.
    recipe = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    fingerprint = hashlib.sha256(recipe).hexdigest()
    enough = [fingerprint + " " + installed for installed in (extras, TEACHERS)]
    if Path(PYTHON).exists() and STAMP.exists() and STAMP.read_text() in enough:
        return
    STAMP.unlink(missing_ok=True)
    say("Installing the course in %s. This takes a few minutes, once." % VENV)
    if sys.platform == "linux" and not any(VENV.glob("lib/*/site-packages/torch-*.dist-info")):
        say(LINUX_NOTE)
    # pip writes INSTALLER last, yet takes a package that was cut short before then for a whole one.
    for packages in ("lib/*/site-packages", "Lib/site-packages"):
        for record in list(VENV.glob(packages + "/*.dist-info")):
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)
    pip = [PYTHON, "-m", "pip"]
    made = Path(PYTHON).exists() and (VENV / "pyvenv.cfg").exists()
    if not made or subprocess.run(pip + ["--version"], capture_output=True).returncode:
        try:
            venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
        except subprocess.CalledProcessError:
            sys.exit("Could not make .venv. On Debian or Ubuntu, install the python3-venv package first.")
    failure = "The install failed: pip's reason is above. Run the same command again to carry on."
    run(pip + ["install", "--constraint", "constraints.txt", "--editable", ".[%s]" % extras], failure)
    STAMP.write_text(fingerprint + " " + extras)


def test(options):
    # type: (list[str]) -> None
    for check in ("ruff check", "ruff format --check", "mypy"):
        say("Running " + check)
        run([PYTHON, "-m"] + check.split(), "Failed: " + check)
    selection = ["-m", "not slow"] if "--quick" in options else []
    if not selection and "--no-data" not in options:
        run(
            [PYTHON, "-m", "helpers.launch.cli", "data", "--models"]
        )  # pytest reports whatever is still missing
    options = selection + [option for option in options if option not in ("--no-data", "--quick")]
    # The two workers fill two cores; more threads would only get in their way.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    run([PYTHON, "-m", "pytest", "--numprocesses", "2"] + options, "Failed: pytest")


def main(arguments):
    # type: (list[str]) -> int
    if arguments in (["-h"], ["--help"]):
        say(__doc__)
        return 0
    install(TEACHERS if arguments[:1] in (["test"], ["assign"]) else LEARNERS)
    if arguments[:1] == ["test"]:
        test(arguments[1:])
        return 0
    if arguments[:1] == ["data"]:
        return run([PYTHON, "-m", "helpers.launch.cli"] + arguments)
    if arguments[:1] in (["assign"], ["predict"]):  # their paths count from where the user is
        return subprocess.call([PYTHON, "-m", "helpers.launch.cli"] + arguments)
    lab = [PYTHON, "-m", "helpers.launch.cli", "lab", str(ROOT / "my-lessons")]
    return run(lab + arguments, "JupyterLab could not run: the reason is above.")


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        say("\nStopped. Run the same command again to carry on.")
        sys.exit(130)
    except OSError as error:
        sys.exit("Cannot go on: %s" % error)
