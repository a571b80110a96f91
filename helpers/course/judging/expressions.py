"""The code in a lesson's data file, run around an answer. The worker imports this, so it stays light."""

from collections.abc import Callable
from typing import Any

import numpy as np


def fresh_names(setup: str) -> dict[str, Any]:
    names: dict[str, Any] = {"np": np, "__name__": "__main__"}  # as in a notebook
    exec(setup, names)
    return names


def evaluate(name: str, setup: str, answer: Any, call: str, given: dict[str, Any]) -> Any:
    """The value of the expression `call`, in which `name` is the answer."""
    return eval(call, fresh_names(setup) | given | {name: answer})


def defined_by(code: str, name: str, setup: str) -> Any:
    names = fresh_names(setup)
    exec(code, names)
    return names[name]


def run_test(test: Callable[..., Any], code: str, name: str, setup: str) -> Any:
    """Hand a learner's test the function that `code` defines."""
    return test(defined_by(code, name, setup))
