"""Running the statements that define an answer. This happens in the sandbox, so it stays light."""

import __future__

import ast
from types import SimpleNamespace
from typing import Any, NamedTuple

from helpers.course.judging.parcel import copied


class Definer(NamedTuple):
    """Its pickle opens as a parcel's does: to the answer called `name`, and the functions that it uses."""

    statements: list[tuple[str, ast.stmt]]  # each with its file
    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _defined, tuple(self)


def _defined(statements: list[tuple[str, ast.stmt]], name: str) -> tuple[Any, list[Any]]:
    lab = SimpleNamespace(passed=lambda *_: True, check=lambda *_: None)
    names: dict[str, Any] = {"__name__": "__main__", "lab": lab}
    problems = []
    for file, statement in statements:
        try:
            exec(
                compile(ast.Module([statement], []), file, "exec", __future__.annotations.compiler_flag),
                names,
            )
        except (Exception, SystemExit) as problem:  # as in a notebook, the next cell can still be run
            problems.append(problem)
    if name not in names and problems:
        raise problems[0]
    return names[name], copied(names[name])[1]
