"""Hatchling, with an editable install that needs no .pth file.

Python 3.11 reads a .pth file in the locale's encoding, which garbles a folder such as Università, and later
releases skip one that iCloud has marked as hidden. A module is always read as UTF-8, and is never skipped.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.build import build_sdist, build_wheel
from hatchling.builders.plugin.interface import IncludedFile
from hatchling.builders.wheel import WheelBuilder

__all__ = ["build_editable", "build_sdist", "build_wheel"]
_POINTER = '''"""Stands for the package in the course's folder, and loads that in its own place."""

import sys
from importlib.util import module_from_spec, spec_from_file_location

spec = spec_from_file_location(__name__, {real!r})
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
'''


class _PointerWheel(WheelBuilder):
    def recurse_included_files(self) -> Iterator[IncludedFile]:
        with TemporaryDirectory() as scratch:
            for real in sorted(Path(self.root).glob("*/__init__.py")):
                pointer = Path(scratch, real.parent.name)
                pointer.write_text(_POINTER.format(real=str(real)), encoding="utf-8")
                yield IncludedFile(str(pointer), "", f"{real.parent.name}/__init__.py")


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    (wheel,) = _PointerWheel(str(Path.cwd())).build(directory=wheel_directory, versions=["standard"])
    return Path(wheel).name
