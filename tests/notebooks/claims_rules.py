"""What the prose says of results that vary with the processor is asserted in claims/NN.py.

Each function there whose name begins with `claim_` is called with the lesson's variables of its parameters'
names. It must pass on them, and fail when any one of them is spoilt, so none can hold by construction.
"""

import ast
import inspect
import runpy
from numbers import Real
from pathlib import Path

import numpy as np
import pandas as pd
from reruns import bound_names, outside_reads


def _file(path):
    return Path(__file__).parent / "claims" / f"{path.name[:2]}.py"


def _names(path):
    return runpy.run_path(str(_file(path)))


def claims(path):
    return [function for name, function in _names(path).items() if name.startswith("claim_")]


def quoted(path):
    return _names(path).get("QUOTED", [])


def other_answers(path):
    """By exercise, right answers in other styles than the solution's."""
    return _names(path).get("OTHER_ANSWERS", {})


def spoilt(value):
    """Every number negated and lowered, which breaks both a range and an ordering."""
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, Real):
        return -value - 1
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.map(spoilt)
    if isinstance(value, np.ndarray):
        return np.array(spoilt(value.tolist()))
    if isinstance(value, dict):
        return {key: spoilt(item) for key, item in value.items()}
    return [spoilt(item) for item in value] if isinstance(value, list | tuple) else value


def check_claims(path, namespace):
    for claim in claims(path):
        given = {name: namespace[name] for name in inspect.signature(claim).parameters}
        claim(**given)
        for name, value in given.items():
            try:
                claim(**given | {name: spoilt(value)})
            except AssertionError:
                continue
            raise AssertionError(f"{claim.__name__} still holds when {name} is spoilt")


def _tagged(notebook, *tags):
    return [cell for cell in notebook.cells if set(tags) & set(cell.metadata.get("tags", []))]


def unguarded_cells(notebook, path):
    """Cells that escape nbval, and make no variable that a claim takes.

    A `versions` cell only checks the installation, and a `files` cell only saves. Both have tests.
    """
    guarded = {name for claim in claims(path) for name in inspect.signature(claim).parameters}
    escaping = _tagged(notebook, "training", "timing")
    return [cell.source for cell in escaping if not bound_names(cell.source)[0] & guarded]


def assertions_on_training(notebook):
    trained = set().union(*(bound_names(cell.source)[0] for cell in _tagged(notebook, "training", "timing")))
    trees = [ast.parse(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    assertions = [ast.unparse(n) for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Assert)]
    return [assertion for assertion in assertions if outside_reads(assertion) & trained]
