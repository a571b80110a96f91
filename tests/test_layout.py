"""Imports run one way: publius, then the labs' checks, then helpers."""

import ast
from pathlib import Path

import pytest

from helpers.paths import LABS

ROOT = Path(__file__).parents[1]
ORDER = ["helpers", "publius_checks", "publius", "scripts", "benchmarks"]


def imports_of(folder):
    """Each file with each module that it imports, even inside a function."""
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{file} hides where it imports from"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("package", ORDER[:-1])
def test_a_package_imports_none_that_is_built_on_it(package):
    later, found = ORDER[ORDER.index(package) + 1 :], list(imports_of(package))
    assert found and [(file, name) for file, name in found if name.partition(".")[0] in later] == []


@pytest.mark.parametrize("lab", [*LABS, "shared"])
def test_a_labs_checks_lie_in_its_own_folder(lab):
    used = {name.split(".")[1] for _, name in imports_of(f"publius_checks/{lab}") if "publius_checks" in name}
    assert used <= {lab, "shared"} and (lab == "shared" or lab in used)
