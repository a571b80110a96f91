"""A lesson's own functions, so that its recorded runs need no second copy of them."""

import ast
from types import ModuleType
from typing import Any

import nbformat

from helpers.paths import NOTEBOOKS

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


def definitions(number: int, *variables: str) -> Any:
    """A module with the lesson's imports, functions and classes, and only these of its variables."""
    [path] = NOTEBOOKS.glob(f"{number:02}_*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    tree = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    tree.body = [
        statement
        for statement in tree.body
        if isinstance(statement, _DEFINITIONS)
        or (isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) in variables)
    ]
    module = ModuleType(path.stem)
    exec(compile(tree, path.name, "exec"), vars(module))
    return module
