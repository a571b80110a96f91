"""Whether an original is still the course's own. A learner may have worked in notebooks/ itself."""

import shutil
import subprocess
from pathlib import Path

import nbformat


def is_as_released(original: Path, root: Path) -> bool:
    """Look for Jupyter's mark on it, and if `root` is a clone, ask git too, where that is installed."""
    if _was_saved_by_jupyter(original):
        return False
    if not ((root / ".git").exists() and shutil.which("git")):
        return True
    # git will not look for a clone that another account owns, as on a hub, but reads one that is named.
    # That trusts its owner no further than we do already, by running the code in it.
    git = ["git", "--no-optional-locks", "--git-dir=.git", "--work-tree=."]
    status = subprocess.run([*git, "status", "--porcelain", "--", original], cwd=root, capture_output=True)
    return status.returncode == 0 and not status.stdout


def _was_saved_by_jupyter(path: Path) -> bool:
    """Jupyter notes the version of Python in whatever it saves. Our own notebooks have none."""
    if path.suffix != ".ipynb":
        return False
    return "version" in nbformat.read(path, as_version=4).metadata.get("language_info", {})
