"""The tools that only teachers install."""

import sys
from importlib.metadata import PackageNotFoundError, requires, version

from packaging.requirements import Requirement


def require_extra(extra: str, purpose: str) -> None:
    """Stop with the command that installs whatever is missing of one of the package's extras."""
    needs = map(Requirement, requires("publius-course") or [])
    wanted = [need for need in needs if f'extra == "{extra}"' in str(need.marker)]
    if absent := [f'"{need.name}{need.specifier}"' for need in wanted if not _is_installed(need.name)]:
        sys.exit(
            f"{purpose} needs the course's `{extra}` extra. To install it, run\n"
            f'  "{sys.executable}" -m pip install {" ".join(absent)}\n'
            f'or, from the repository, python -m pip install -c constraints.txt -e ".[{extra}]"'
        )


def _is_installed(name: str) -> bool:
    try:
        return bool(version(name))
    except PackageNotFoundError:
        return False
