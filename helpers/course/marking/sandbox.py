"""Where a submission runs: it can read Python and the course's helpers, and reach nothing else."""

import os
import shutil
import site
import socket
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.course.judging.parcel import Confinement
from helpers.paths import DATA, NOTEBOOKS, PACKAGE

_SCRATCH_BYTES = 100_000_000
_PYTHON = Path(sys.executable).resolve()
_LIBRARIES = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
_ADVICE = {
    "linux": "Install bubblewrap, as with `sudo apt install bubblewrap`. Ubuntu 24.04 must also be told to "
    "allow it, and WSL must be version 2: see docs/marking.md.",
    "darwin": "Mark in a Linux virtual machine that has bubblewrap.",
    "win32": "Windows has none that the course can use. Mark in WSL 2, with `sudo apt install bubblewrap`.",
}
# It must end with the two refusals, having imported what every answer needs.
_TRIAL = """
import socket, sys, numpy, helpers.course.judging.worker
for attempt in (lambda: open(sys.argv[1]), lambda: socket.create_connection(("127.0.0.1", sys.argv[2]), 5)):
    try:
        attempt()
    except OSError:
        print("refused")
"""


class NoSandboxError(Exception):
    pass


def confinement(own_files: Path, private: Sequence[Path], required: bool = True) -> Confinement:
    """A new sandbox, in which the folder `own_files` can be imported from, and `private` is out of sight.

    Where there is none, raise NoSandboxError. Unless `required`, give an ordinary process in its place.
    """
    if required:
        require_sandbox()
    if _problem():
        return Confinement([sys.executable], os.environ | {"PYTHONPATH": _search_path(own_files)})
    return _confined(own_files, private)


def require_sandbox() -> None:
    if problem := _problem():
        advice = _ADVICE.get(sys.platform, _ADVICE["darwin"])
        raise NoSandboxError(f"There is no sandbox to run a notebook's code in: {problem}\n{advice}")


@cache
def _problem() -> str:
    """Why there is no sandbox. One is trusted only after it has been seen to keep a file and a port out."""
    program = "sandbox-exec" if sys.platform == "darwin" else "bwrap"
    if not shutil.which(program):
        return f"{program} is not installed."
    with TemporaryDirectory() as own, socket.create_server(("127.0.0.1", 0)) as server:
        (inside := Path(own, "inside")).mkdir()
        (outside := Path(own, "outside")).touch()
        python, environment = _confined(inside, [])
        command = [*python, "-P", "-c", _TRIAL, str(outside), str(server.getsockname()[1])]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if done.stdout.split() == ["refused"] * 2:
        return ""
    return f"{program} failed its trial. {done.stderr.strip()[-300:]}".strip()


def _confined(own_files: Path, private: Sequence[Path]) -> Confinement:
    roots = dict.fromkeys(map(Path, ["/", "/usr", "/usr/local", sys.base_prefix]))
    system = [root / part for root in roots for part in ("bin", "lib", "lib64")]
    wanted = [*system, Path("/etc/ld.so.cache"), Path("/etc/alternatives"), _PYTHON, *map(Path, _LIBRARIES)]
    readable = [path for path in [*wanted, PACKAGE, DATA, own_files] if path.exists()]
    # A wheel keeps the solutions and the checks among the libraries.
    secrets = [path.resolve() for path in [NOTEBOOKS, PACKAGE.with_name("publius_checks"), *private]]
    hidden = [
        shown / secret.relative_to(shown.resolve())
        for secret in secrets
        for shown in readable
        if secret.is_dir() and secret.is_relative_to(shown.resolve())
    ]
    environment = {
        "PYTHONPATH": _search_path(own_files),
        "PYTHONUTF8": "1",
        "HOME": "/tmp",
        "USER": "learner",
    }
    if sys.platform == "darwin":
        (scratch := own_files / "scratch").mkdir(exist_ok=True)
        environment |= {"HOME": str(scratch), "TMPDIR": str(scratch)}
        return Confinement([*_seatbelt(readable, hidden, scratch), str(_PYTHON)], environment)
    return Confinement([*_bubblewrap(readable, hidden), str(_PYTHON)], environment)


def _search_path(own_files: Path) -> str:
    return os.pathsep.join([str(PACKAGE.parent), *_LIBRARIES, str(own_files)])


def _bubblewrap(readable: list[Path], hidden: list[Path]) -> list[str]:
    program = shutil.which("bwrap") or "bwrap"
    command = [program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    command += [*_size_limit(program), "--tmpfs", "/tmp", "--chdir", "/tmp"]
    for path in readable:
        command += ["--ro-bind", str(path), str(path)]
    for path in hidden:
        command += ["--tmpfs", str(path), "--remount-ro", str(path)]
    # The limit also covers the log, which is the one file outside that the process holds open.
    limit = [found, f"--fsize={_SCRATCH_BYTES}"] if (found := shutil.which("prlimit")) else []
    return [*limit, *command, "--remount-ro", "/"]


@cache
def _size_limit(program: str) -> list[str]:
    """Ubuntu 22.04's bubblewrap lacks the option."""
    options = subprocess.run([program, "--help"], capture_output=True, text=True).stdout
    return ["--size", str(_SCRATCH_BYTES)] if "--size" in options else []


def _seatbelt(readable: list[Path], hidden: list[Path], scratch: Path) -> list[str]:
    """macOS's sandbox. Of two rules for a path, the later one holds."""
    rules = ["(version 1)", "(deny default)", '(import "system.sb")', "(deny network*)"]
    rules += ["(allow process-exec sysctl-read file-read-metadata)"]
    paths = [("allow file-read*", path) for path in [*readable, Path(sys.base_prefix, "Python")]]
    paths += [("allow file-read*", Path(sys.base_prefix, "Resources")), ("allow file-write*", scratch)]
    paths += [("deny file-read*", path) for path in hidden]
    rules += [f'({rule} (subpath (param "P{number}")))' for number, (rule, _) in enumerate(paths)]
    values = [f"-DP{number}={path.resolve()}" for number, (_, path) in enumerate(paths)]
    return [shutil.which("sandbox-exec") or "sandbox-exec", *values, "-p", "\n".join(rules)]
