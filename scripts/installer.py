"""Installing the course in .venv, for start.py. This needs nothing but Python itself.

pip fetches uv, which does the rest several times faster, and knows where PyTorch's CPU builds are.
If uv cannot be had or fails, pip does it all.
"""

import ast
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from scripts.running import run

ROOM_NEEDED = 2.5e9  # bytes, for .venv and the downloads
LONGEST_PATH = 156  # characters, inside .venv on Windows
WINDOWS_LIMIT = 259
TORCH_INDEX = "PUBLIUS_TORCH_INDEX"
# The settings that tell pip where packages are, and uv's options for them.
SOURCES = {
    "index-url": "--default-index",
    "extra-index-url": "--index",
    "find-links": "--find-links",
    "no-index": "--no-index",
}
ALSO_PASSED_ON = {"constraint": "--constraint", "trusted-host": "--allow-insecure-host", "cert": "--cert"}
NO_CPU_BUILD = f"""
PyTorch's CPU build could not be fetched: the reason is above. The install carries on with the usual build,
which works as well, but brings about 5 GB of GPU libraries. To avoid that, press Ctrl-C, and start again
when PyTorch's site can be reached, or with the address of a mirror of it in {TORCH_INDEX}.
"""
FAILED = "The install failed: pip's reason is above. Run the same command again to carry on."


class Installer:
    def __init__(self, root: Path) -> None:
        self.root, self.venv = root, root / ".venv"
        self.python = str(self.venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
        self._stamp = self.venv / "publius-installed"  # a fingerprint, and then the extras
        self._pip = [self.python, "-m", "pip"]

    def install(self, extras: set[str]) -> None:
        """Do nothing if the course is there already, as it is now, with these extras."""
        fingerprint = self._fingerprint()
        stamp = self._stamp.read_text().split() if self._stamp.exists() and Path(self.python).exists() else []
        had = set(stamp[1:]) if stamp[:1] == [fingerprint] else None
        if had is not None and extras <= had:
            return
        self._stamp.unlink(missing_ok=True)
        print(f"Installing the course in {self.venv}. This takes a minute or a few, once.")
        self._make_venv()
        wanted = [
            "--constraint",
            "constraints.txt",
            "--editable",
            f".[{','.join(sorted(extras))}]" if extras else ".",
        ]
        settings = self.pip_settings()
        has_uv = not run(
            [*self._pip, "install", "--quiet", "--constraint", "constraints.txt", "uv"], self.root
        )
        if sys.platform == "linux" and not settings.keys() & SOURCES:
            self.install_cpu_torch(settings)
        if not has_uv or self.uv_install([*wanted, "--reinstall-package", "publius-course"], settings):
            print("Trying pip instead, which is slower.")
            run([*self._pip, "install", *wanted], self.root, FAILED)
        self._stamp.write_text(" ".join([fingerprint, *sorted(extras | (had or set()))]))

    def pip_settings(self) -> dict[str, str]:
        """What pip's files and variables say, with the precedence that pip gives them."""
        listed = subprocess.run([*self._pip, "config", "list"], cwd=self.root, capture_output=True, text=True)
        lines = [line.partition("=") for line in listed.stdout.splitlines()]
        settings = {
            name.removeprefix(section): ast.literal_eval(value)
            for section in ("global.", "install.", ":env:.")
            for name, _, value in lines
            if name.startswith(section)
        }
        if settings.get("no-index", "").lower() in ("0", "false", "no", "off"):
            del settings["no-index"]
        return {name: value for name, value in settings.items() if value}

    def install_cpu_torch(self, settings: dict[str, str]) -> None:
        mirror = os.environ.get(TORCH_INDEX)
        source = ["--default-index", mirror] if mirror else ["--torch-backend", "cpu"]
        if self.uv_install(["torch", "--no-deps", "--constraint", "constraints.txt", *source], settings):
            print(NO_CPU_BUILD)

    def uv_install(self, wanted: list[str], settings: dict[str, str]) -> int:
        """uv reads none of pip's settings by itself, and would otherwise pass over a configured index."""
        options = ["--python", self.python, "--index-strategy", "unsafe-best-match"]  # pip's way of choosing
        if sys.dont_write_bytecode:  # otherwise each module is compiled when it is first used
            options.append("--compile-bytecode")
        for name, option in (SOURCES | ALSO_PASSED_ON).items():
            if name in settings:
                values = [settings[name]] if name == "cert" else settings[name].split()
                options += [option] if name == "no-index" else [f"{option}={value}" for value in values]
        return run([self.python, "-m", "uv", "pip", "install", *options, *wanted], self.root)

    def _fingerprint(self) -> str:
        # The folder counts, since an editable install does not survive a move. So does the JupyterLab
        # extension, which is copied.
        extension = sorted(self.root.glob("helpers/visuals/publius-access/*.*"))
        files = [self.root / "pyproject.toml", self.root / "constraints.txt", *extension]
        return hashlib.sha256(bytes(self.root) + b"".join(file.read_bytes() for file in files)).hexdigest()

    def _make_venv(self) -> None:
        # pip writes INSTALLER last, yet takes a package that was cut short before then for a whole one.
        places = ("lib/*/site-packages", "Lib/site-packages")
        for record in [each for place in places for each in self.venv.glob(f"{place}/*.dist-info")]:
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)
        is_made = Path(self.python).exists() and (self.venv / "pyvenv.cfg").exists()
        if is_made and not subprocess.run([*self._pip, "--version"], capture_output=True).returncode:
            return
        self.venv.mkdir(exist_ok=True)
        self._check_place()
        try:
            venv.create(self.venv, clear=True, symlinks=os.name != "nt", with_pip=True)
        except subprocess.CalledProcessError:
            sys.exit("Could not make .venv. On Debian or Ubuntu, install the python3-venv package first.")

    def _check_place(self) -> None:
        if (free := shutil.disk_usage(self.venv).free) < ROOM_NEEDED:
            sys.exit(
                f"The disk is too full: the install needs {ROOM_NEEDED / 1e9} GB, "
                f"and {free / 1e9:.1f} GB is free. Make room, and start again."
            )
        if (excess := len(str(self.venv)) + LONGEST_PATH - WINDOWS_LIMIT) > 0 and _limits_paths():
            sys.exit(
                f"Windows limits the length of a path, and that of {self.root} is {excess} characters "
                "too long for some of the files to be installed. Move the folder to a place such as "
                r"C:\publius, and start again."
            )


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
