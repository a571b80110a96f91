"""Finding submissions that are nearly the same, even after their variables and comments were changed."""

import ast
import re
from collections.abc import Iterator, Mapping

import numpy as np
from nbformat import NotebookNode
from sklearn.feature_extraction.text import CountVectorizer

from helpers.course.lab_copies import WRITTEN_STUB, checked_task, role
from helpers.course.marking.answers import program_of
from helpers.course.marking.placing import ELSEWHERE
from helpers.course.marking.statements import DEFINITIONS
from publius.marking.flags import Flag

ALIKE = 0.85  # the share of the runs of steps, or of words, in either submission that are in both
_CODE_RUN, _LEAST_CODE = 8, 300  # two of the shortest answers have fewer runs, and may match by chance
_WORD_RUN, _LEAST_WORDS = 4, 30
_SOLUTIONS = "the course's public solutions"


def near_identical(notebooks: Mapping[str, NotebookNode], source: NotebookNode) -> Iterator[tuple[str, Flag]]:
    """For notebooks by their learner's name, each name that should be flagged."""
    everyone = {**notebooks, _SOLUTIONS: source}
    code = {name: _runs(_steps(notebook, source), _CODE_RUN) for name, notebook in everyone.items()}
    words = {name: _runs(_written_words(notebook), _WORD_RUN) for name, notebook in everyone.items()}
    for what, runs, least in [("code", code, _LEAST_CODE), ("written answers", words, _LEAST_WORDS)]:
        names = [name for name in runs if len(runs[name]) >= least]
        if len(names) < 2:
            continue
        has = CountVectorizer(analyzer=list, binary=True).fit_transform(runs[name] for name in names)
        shared = (has @ has.T).toarray()
        shares = shared / (shared.diagonal()[:, None] + shared.diagonal() - shared)
        np.fill_diagonal(shares, 0)
        for name, row in zip(names, shares, strict=True):
            alike = [
                f"{names[other]} ({row[other]:.0%})" for other in np.argsort(-row) if row[other] >= ALIKE
            ]
            if alike and name != _SOLUTIONS:
                more = f", and {len(alike) - 3} more" if len(alike) > 3 else ""
                yield name, Flag("near-identical", f"{what} as in {', '.join(alike[:3])}{more}")


def _runs(items: list[str], length: int) -> set[str]:
    return {" ".join(items[start : start + length]) for start in range(len(items) - length + 1)}


def _steps(notebook: NotebookNode, source: NotebookNode) -> list[str]:
    """The shape of the answers' code, with no names but those of methods."""
    program = program_of(notebook, source)
    tasks = [task for cell in source.cells if (task := checked_task(cell)) and program.is_answered(task)]
    given = {ast.dump(each.node) for each in program.statements if each.cell < 0}
    needed = dict.fromkeys(each.node for task in tasks for each in program.needed_for(task))
    own = [node for node in needed if isinstance(node, DEFINITIONS) and ast.dump(node) not in given]
    return [step for node in own for step in _shape(node)]


def _shape(node: ast.AST) -> Iterator[str]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if not is_docstring and not isinstance(node, ast.expr_context):
        yield node.attr if isinstance(node, ast.Attribute) else type(node).__name__
        for child in ast.iter_child_nodes(node):
            yield from _shape(child)


def _written_words(notebook: NotebookNode) -> list[str]:
    written = [cell.source for cell in notebook.cells if role(cell) == "written"]
    text = " ".join(each for each in written if each not in (WRITTEN_STUB, ELSEWHERE))
    return re.findall(r"\w+", text.casefold())
