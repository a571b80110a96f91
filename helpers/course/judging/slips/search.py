"""Which line of a wrong answer holds the slip, and what kind of slip it is."""

import ast
import time
from collections.abc import Callable, Iterator
from itertools import pairwise, product

from helpers.course.judging.parcel import Parcel
from helpers.course.judging.slips.loops import indentation, loop_bounds
from helpers.course.judging.slips.names import anything_else, globals_used, lookalikes
from helpers.course.judging.slips.rewriting import Rewrite
from helpers.course.judging.slips.shapes import axes, broadcasting, sizes_and_indices
from helpers.course.judging.slips.trees import Definition, Edit
from helpers.course.judging.wording import line_of

SEARCH_SECONDS = 6.0  # the longest that a learner waits for it
_SHARE_IF_NAMED = 0.25
Family = Callable[[Definition], Iterator[Edit]]
# In the order in which they are tried: of two changes that both mend an answer, the earlier is named.
_FAMILIES: list[Family] = [
    globals_used,
    indentation,
    axes,
    loop_bounds,
    broadcasting,
    lookalikes,
    sizes_and_indices,
]


def find_slip(parcel: Parcel, is_mended: Callable[[Rewrite], bool], named: str) -> str:
    """Advice on the first change that mends the answer. `named` is the task's own, if it has any."""
    definitions, tried = list(_definitions(parcel)), set()
    give_up = time.monotonic() + SEARCH_SECONDS * (_SHARE_IF_NAMED if named else 1)
    for definition, edit in _edits(definitions, _FAMILIES if named else [*_FAMILIES, anything_else]):
        if time.monotonic() >= give_up:
            break
        rewrite = Rewrite(definition.file, definition.source_after(edit))
        if rewrite not in tried and is_mended(rewrite):
            return _pointing(parcel, definition, edit.line, named or edit.advice)
        tried.add(rewrite)
    for definition in definitions:
        is_unused = set(definition.parameters) - {name.id for name in definition.nodes(ast.Name)}
        for name in definition.notebook_variables():
            if is_unused or not name.id.isupper():  # the labs give their constants in capitals
                advice = (
                    f"`{name.id}` comes from your notebook. Should the function use one of its arguments?"
                )
                return f"{named} {_pointing(parcel, definition, name.lineno, advice)}".strip()
    return named


def _edits(definitions: list[Definition], families: list[Family]) -> Iterator[tuple[Definition, Edit]]:
    """The answer's own, and then those of its helpers."""
    for group in (definitions[:1], definitions[1:]):
        for family, definition in product(families, group):
            yield from ((definition, edit) for edit in family(definition))


def code_after_stub(parcel: Parcel) -> str:
    """Advice, if the learner has written an answer and left in the line that it should replace."""
    for definition in _definitions(parcel):
        for function in definition.nodes(ast.FunctionDef):
            for line, _ in pairwise(function.body):
                if ast.unparse(line) == "raise NotImplementedError":
                    advice = "Delete that line. The function stops there, so your code beneath it never runs."
                    return _pointing(parcel, definition, line.lineno, advice)
    return ""


def _pointing(parcel: Parcel, definition: Definition, line: int, advice: str) -> str:
    code = line_of(parcel.sources[definition.file], line)
    return f"Look at line {line}, in {definition.name}: `{code}`. {advice}"


def _definitions(parcel: Parcel) -> Iterator[Definition]:
    for name, file in parcel.definitions.items():
        try:
            statements = ast.parse(parcel.sources[file]).body
        except (SyntaxError, ValueError):
            continue
        found = [each for each in statements if isinstance(each, ast.FunctionDef | ast.ClassDef)]
        if found := [each for each in found if each.name == name]:
            yield Definition(found[-1], file, parcel.used.keys())
