"""Whether an original is still the course's own. A learner may have worked in notebooks/ itself."""

import shutil
import subprocess
from pathlib import Path

import nbformat

from publius.originals import digest

# That of the first release, which kept no record of its glossary.
_FIRST_GLOSSARY = "37ea728ea1ebb25823e99b0362007f8c33cb8cdb7c7d182699ea73c77c1fa786"


class Provenance:
    """Looks for Jupyter's mark on the originals, and in a clone asks git too, if it is installed."""

    def __init__(self, source: Path) -> None:
        self._root = source.parent
        self._is_clone = (self._root / ".git").exists() and bool(shutil.which("git"))

    def is_as_released(self, original: Path) -> bool:
        if _was_saved_by_jupyter(original):
            return False
        return not self._is_clone or self._git("status", "--porcelain", "--", str(original)) == ""

    def was_released(self, copy: Path) -> bool:
        """For a copy by the first release, which was byte for byte, and did not ask whose work it copied."""
        if copy.name == "glossary.md":
            return digest(copy.read_bytes()) == _FIRST_GLOSSARY
        if _was_saved_by_jupyter(copy):
            return False
        if not self._is_clone:
            return True
        blob = self._git("hash-object", "--no-filters", str(copy.resolve()))
        return bool(blob and self._git("log", "-1", "--format=%h", f"--find-object={blob}"))

    def _git(self, *arguments: str) -> str | None:
        """None if git gives no answer, in which case nothing is known to be ours."""
        # git will not look for a clone that another account owns, as on a hub, but reads one that is named.
        # That trusts its owner no further than we do already, by running the code in it.
        command = ["git", "--no-optional-locks", "--git-dir=.git", "--work-tree=.", *arguments]
        try:
            answer = subprocess.run(command, cwd=self._root, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            return None
        return answer.stdout.decode().strip()


def _was_saved_by_jupyter(path: Path) -> bool:
    """Jupyter notes the version of Python in whatever it saves. Our own notebooks have none."""
    if path.suffix != ".ipynb":
        return False
    return "version" in nbformat.read(path, as_version=4).metadata.get("language_info", {})
