"""Installing the course in .venv, for start.py. This needs nothing but Python itself.

pip fetches uv, which does the rest several times faster, and knows where PyTorch's CPU builds are.
If uv cannot be had or fails, pip does it all.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from scripts import pip_settings
from scripts.running import run

ROOM_NEEDED = 2.5e9  # bytes, for .venv and the downloads
NEARLY_FULL = 2e8  # bytes: a failed install frees what it had half written
LONGEST_PATH = 156  # characters, inside .venv on Windows
WINDOWS_LIMIT = 259
TORCH_INDEX = "PUBLIUS_TORCH_INDEX"
PINNED = ["--constraint", "constraints.txt"]
NO_CPU_BUILD = f"""
PyTorch's CPU build could not be fetched: the reason is above. The install carries on with the usual build,
which works as well, but brings about 5 GB of GPU libraries. To avoid that, press Ctrl-C, and start again
when PyTorch's site can be reached, or with the address of a mirror of it in {TORCH_INDEX}.
"""
IMPOSSIBLE = """
{reason}

The course cannot be installed here: a package that it needs is not to be had, as is explained above.
This is {python} on {system}. The course needs the usual 64-bit CPython, on one of:
  Windows for x86-64; macOS 14 or later on Apple silicon; Linux with glibc 2.28 or later, on x86-64 or Arm.
If that is what you have, the cause is in pip's settings, which `python -m pip config debug` lists:
an index that lacks the package, or a constraint that forbids it."""
FAILED = (
    "The install failed: pip's reason is above. If it is a lost connection, the same command will carry on "
    "once you are online. Any other cause has to be put right first."
)


class Installer:
    def __init__(self, root: Path) -> None:
        self.root, self.venv = root, root / ".venv"
        self.python = str(self.venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
        self.settings: dict[str, str] = {}  # pip's
        self._stamp = self.venv / "publius-installed"  # a fingerprint, and then the extras

    def install(self, extras: set[str]) -> None:
        """Do nothing if the course is there already, as it is now, with these extras."""
        fingerprint = self._fingerprint()
        stamp = self._stamp.read_text().split() if self._stamp.exists() else []
        had = set(stamp[1:]) if stamp[:1] == [fingerprint] and self._runs("-c", "import helpers") else None
        if had is not None and extras <= had:
            return
        print(f"Installing the course in {self.venv}. This takes a minute or a few, once.")
        self._make_venv()
        self._stamp.unlink(missing_ok=True)
        self.settings = pip_settings.read(self.python, self.root)
        self.install_packages(["--editable", f".[{','.join(sorted(extras))}]" if extras else "."])
        self._stamp.write_text(" ".join([fingerprint, *sorted(extras | (had or set()))]))

    def install_packages(self, course: list[str]) -> None:
        pip = [self.python, "-m", "pip", "install", "--no-user", *PINNED]
        takes_cpu_build = sys.platform == "linux" and not self.settings.keys() & pip_settings.SOURCES
        if not run([*pip, "--quiet", "uv"], self.root):
            if takes_cpu_build and not self._uv_installs(["torch", "--no-deps", *_cpu_builds()]):
                self._stop_if_impossible(course)
                print(NO_CPU_BUILD)
            if self._uv_installs([*course, "--reinstall-package", "publius-course"]):
                return
            self._stop_if_impossible(course)
        elif takes_cpu_build:  # only uv knows where that is
            print(NO_CPU_BUILD)
        print("Trying pip instead, which is slower.")
        if run([*pip, *course], self.root):
            self._check_room(NEARLY_FULL)
            sys.exit(FAILED)

    def _uv(self, wanted: list[str]) -> list[str]:
        options = ["--python", self.python, *pip_settings.uv_options(self.settings), *PINNED]
        if sys.dont_write_bytecode:  # otherwise each module is compiled when it is first used
            options.append("--compile-bytecode")
        if sys.platform == "win32":  # OneDrive refuses uv's hard links, and Documents is often in OneDrive
            options.append("--link-mode=copy")
        return [self.python, "-m", "uv", "pip", "install", *options, *wanted]

    def _uv_installs(self, wanted: list[str]) -> bool:
        return not run(self._uv(wanted), self.root, environment=pip_settings.uv_environment(self.settings))

    def _stop_if_impossible(self, course: list[str]) -> None:
        """Tell a package that does not exist for this computer from one that did not arrive."""
        trial = subprocess.run(
            self._uv(["--dry-run", *course]),
            cwd=self.root,
            env=pip_settings.uv_environment(self.settings),
            capture_output=True,
        )
        # An index that wants credentials may yet answer pip, which has more ways to find them.
        if b"No solution found" in trial.stderr and b"credentials" not in trial.stderr:
            threading = "free-threaded " * bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
            sys.exit(
                IMPOSSIBLE.format(
                    reason=trial.stderr.decode(errors="replace").strip(),
                    python=f"{threading}{platform.python_implementation()} {platform.python_version()} "
                    f"({sysconfig.get_platform()})",
                    system=platform.platform(),
                )
            )

    def _runs(self, *arguments: str) -> bool:
        """Whether .venv's Python does this without an error. It may have been upgraded or removed."""
        try:
            return not subprocess.run([self.python, "-I", *arguments], capture_output=True).returncode
        except OSError:
            return False

    def _fingerprint(self) -> str:
        # The folder counts, since .venv does not survive a move. So does the JupyterLab extension,
        # which is copied.
        extension = sorted(self.root.glob("helpers/visuals/publius-access/*.*"))
        files = [self.root / "pyproject.toml", self.root / "constraints.txt", *extension]
        return hashlib.sha256(bytes(self.root) + b"".join(file.read_bytes() for file in files)).hexdigest()

    def _make_venv(self) -> None:
        # pip writes INSTALLER last, yet takes a package that was cut short before then for a whole one.
        places = ("lib/*/site-packages", "Lib/site-packages")
        for record in [each for place in places for each in self.venv.glob(f"{place}/*.dist-info")]:
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)
        if (self.venv / "pyvenv.cfg").exists():
            if not (fault := self._venv_fault()):
                return
            if os.name == "nt" and Path(sys.prefix) == self.venv:  # Windows cannot delete a running program
                sys.exit(
                    f"{fault}, so .venv must be made afresh. Start with the computer's Python: py start.py"
                )
            print(f"{fault}, so .venv is made afresh. Any package that you added must be added again.")
            venv.EnvBuilder().clear_directory(self.venv)
        self.venv.mkdir(exist_ok=True)
        self._check_room(ROOM_NEEDED)
        self._check_path()
        try:
            venv.create(self.venv.resolve(), clear=True, symlinks=os.name != "nt", with_pip=True)
        except subprocess.CalledProcessError:
            sys.exit("Could not make .venv. On Debian or Ubuntu, install the python3-venv package first.")

    def _venv_fault(self) -> str:
        """Why .venv cannot be used as it is. pyvenv.cfg tells where it was made, and by which Python."""
        made = (self.venv / "pyvenv.cfg").read_text(encoding="utf-8")
        if not self._runs("-m", "pip", "--version"):
            return "The environment's Python or pip no longer runs"
        if "\ncommand = " not in made:  # another tool made it, and tells neither
            return ""
        if not any(f" {place}" in made for place in (self.venv, self.venv.resolve())):
            return "The folder has moved"  # activate, pip and every other command hold the old path
        if self._stamp.exists() or Path(sys.prefix) == self.venv:
            return ""
        is_same = f"executable = {os.path.realpath(sys.executable)}\n" in made
        return "" if is_same else "Another Python began the install"

    def _check_room(self, least: float) -> None:
        if (free := shutil.disk_usage(self.venv).free) < least:
            sys.exit(
                f"The disk is too full: the install needs {ROOM_NEEDED / 1e9} GB, "
                f"and {free / 1e9:.1f} GB is free. Make room, and start again."
            )

    def _check_path(self) -> None:
        if (excess := len(str(self.venv)) + LONGEST_PATH - WINDOWS_LIMIT) > 0 and _limits_paths():
            sys.exit(
                f"Windows limits the length of a path, and that of {self.root} is {excess} characters "
                "too long for some of the files to be installed. Move the folder to a place such as "
                r"C:\publius, and start again."
            )


def _cpu_builds() -> list[str]:
    mirror = os.environ.get(TORCH_INDEX)
    return ["--default-index", mirror] if mirror else ["--torch-backend", "cpu"]


def _limits_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(
                winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem"
            ) as key:
                return not winreg.QueryValueEx(key, "LongPathsEnabled")[0]
        except OSError:
            return True
    return False
