"""Slips of indentation and of loop bounds, each as the change that would undo it."""

import ast
from collections.abc import Iterator
from copy import copy
from typing import Any

from helpers.course.judging.slips.trees import OTHER_OPERATORS, Definition, Edit, replacing

_LOOPS = (ast.For, ast.While)


def indentation(definition: Definition) -> Iterator[Edit]:
    for outer, block in definition.blocks():
        if isinstance(outer, (*_LOOPS, ast.If)):
            inside = "loop" if isinstance(outer, _LOOPS) else "`if`"
            for count in range(1, min(len(block), 4) + 1):
                first, last = block[:count], block[-count:]
                advice = (
                    f"Check its indentation. It is inside the {inside} above it: should it come after it?"
                )
                if isinstance(last[0], ast.Return) and inside == "loop":
                    advice = (
                        "This `return` is inside the loop, so the function ends in the loop's first round."
                    )
                yield Edit(last[0].lineno, advice, {outer: [_without(outer, last), *last]})
                advice = (
                    f"It is inside the {inside}, and runs each time round. Should it run once, before it?"
                )
                yield Edit(first[0].lineno, advice, {outer: [*first, _without(outer, first)]})
        for place, loop in enumerate(block):
            for inner in _nested_blocks(loop):
                for line in block[place + 1 : place + 2]:
                    advice = (
                        "Check its indentation. It runs once, after the block above it: should it be inside?"
                    )
                    yield Edit(line.lineno, advice, {line: [], inner[-1]: [inner[-1], line]})
                for line in _unused_before(block[:place]):
                    advice = "It runs only once, before the loop. Does each round of the loop need it afresh?"
                    if isinstance(loop, _LOOPS):
                        yield Edit(line.lineno, advice, {line: [], inner[0]: [line, inner[0]]})


def _nested_blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    if isinstance(statement, (*_LOOPS, ast.If)):
        yield statement.body
        yield from _nested_blocks(statement.body[-1])


def _unused_before(lines: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those lines that set nothing which a later one mentions."""
    names = [[node for node in ast.walk(line) if isinstance(node, ast.Name)] for line in lines]
    for place, line in enumerate(lines):
        later = {name.id for each in names[place + 1 :] for name in each}
        if not any(isinstance(name.ctx, ast.Store) and name.id in later for name in names[place]):
            yield line


def _without(outer: Any, lines: list[ast.stmt]) -> ast.stmt:
    shorter = copy(outer)
    shorter.body = [line for line in outer.body if line not in lines] or [ast.Pass()]
    shorter.orelse = [line for line in outer.orelse if line not in lines]
    return shorter


def loop_bounds(definition: Definition) -> Iterator[Edit]:
    advice = "The loop's bounds are off. Write down its first and last rounds for the input below."
    for call in definition.nodes(ast.Call):
        if ast.unparse(call.func) == "range" and call.args:
            given = [ast.unparse(each) for each in call.args]
            for bound in call.args[:2]:
                yield from (replacing(bound, code, advice) for code in ("{0} + 1", "{0} - 1"))
            yield replacing(call, f"range(1, {given[0]})", advice)
            for each in definition.variables:
                yield from (replacing(call.args[:2][-1], stop, advice) for stop in (each, f"len({each})"))
            if given[0].startswith("len("):
                yield replacing(call, given[0][3:], "This loops over the positions, and not over the items.")
            backwards = "The loop runs in the wrong direction."
            yield replacing(call, "reversed({0})", backwards)
    for loop in definition.nodes(ast.For, ast.comprehension):
        yield from (replacing(loop.iter, code, advice) for code in ("list({0})[1:]", "list({0})[:-1]"))
    advice = "This slice is off by one. It includes its start, and stops just before its end."
    for node in definition.nodes(ast.Slice):
        lower, upper, step = (
            ast.unparse(each) if each else "" for each in (node.lower, node.upper, node.step)
        )
        lowers = [f"{lower} + 1", f"{lower} - 1", ""] if lower else ["1"]
        uppers = [f"{upper} + 1", f"{upper} - 1", ""] if upper else ["-1"]
        yield from (replacing(node, f"{each}:{upper}:{step}", advice) for each in lowers)
        yield from (replacing(node, f"{lower}:{each}:{step}", advice) for each in uppers)
    for test in definition.nodes(ast.Compare):
        for other in OTHER_OPERATORS.get(type(test.ops[0]), []):
            changed = ast.Compare(test.left, [other(), *test.ops[1:]], test.comparators)
            yield replacing(
                test, f"({ast.unparse(changed)})", "Check the comparison, and what happens at a tie."
            )
    for condition in definition.nodes(ast.If):
        advice, last = "The loop carries on after this, and may do it again. See `break`.", condition.body[-1]
        yield Edit(last.lineno, advice, {last: [last, ast.Break()]})
    for stop in definition.nodes(ast.Break, ast.Continue):
        advice = "`break` leaves the whole loop, and `continue` goes on to its next round."
        yield Edit(
            stop.lineno, advice, {stop: [ast.Continue() if isinstance(stop, ast.Break) else ast.Break()]}
        )
