"""Spoil the labs' solutions mechanically, one change at a time, and list the changes that a check accepts.

Usage: python -m benchmarks.mutants LAB [TASK ...] [--seed N]

A survivor is either a gap in a check, or a change that makes no difference to the contract. Read each one.
"""

import argparse
import ast
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from difflib import ndiff

from helpers.course.labs import LABS, Lab
from scripts.lab_solutions import answer, solution_code

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
    ast.And: ast.Or, ast.Or: ast.And, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In,
}  # fmt: skip
_PAIRS = [
    ("max", "min"),
    ("argmax", "argmin"),
    ("sum", "mean"),
    ("zeros", "ones"),
    ("exp", "log"),
    ("any", "all"),
]
_NAMES = dict(_PAIRS) | {second: first for first, second in _PAIRS} | {"logsumexp": "amax", "eval": "train"}
_LINES = (ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.Break, ast.Continue)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    """What could stand in this node's place: other operators, indices, axes and numbers, or nothing."""

    def altered(**fields: object) -> ast.AST:
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp) and type(node.op) in _OPERATORS:
        yield altered(op=_OPERATORS[type(node.op)]())
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub | ast.Mult | ast.Div):
        yield from (node.left, node.right)
    if isinstance(node, ast.Compare) and type(node.ops[0]) in _OPERATORS:
        yield altered(ops=[_OPERATORS[type(node.ops[0])](), *node.ops[1:]])
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + 1), ast.Constant(node.value - 1))
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):
        yield altered(slice=ast.Tuple(node.slice.elts[::-1], ast.Load()))
    if isinstance(node, ast.Attribute) and node.attr in _NAMES:
        yield altered(attr=_NAMES[node.attr])
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    if isinstance(node, ast.Name) and node.id in ("max", "min", "any", "all"):
        yield altered(id=_NAMES[node.id])
    if isinstance(node, _LINES) and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield ast.Pass()


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def mutants(code: str) -> list[str]:
    tree, found = ast.parse(code), []
    for place, node in enumerate(ast.walk(tree)):
        for change in _changes(node):
            copy = deepcopy(tree)
            mutant = _Replace(list(ast.walk(copy))[place], change).visit(copy)
            found.append(ast.unparse(ast.fix_missing_locations(mutant)))
    return [mutant for mutant in dict.fromkeys(found) if mutant != ast.unparse(tree)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", choices=LABS)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    lab, solutions = Lab(arguments.lab, arguments.seed), solution_code(arguments.lab)
    for task in arguments.tasks or solutions:
        original, tally = ast.unparse(ast.parse(solutions[task])).splitlines(), Counter[bool]()
        for code in mutants(solutions[task]):
            verdict = lab.judge(task, answer(lab.name, task, code))
            survived = verdict.share == 1  # it lost no point
            tally[survived] += 1
            if survived:
                print(*(line for line in ndiff(original, code.splitlines()) if line[0] in "+-"), "", sep="\n")
        print(f"{task}: {tally[False]} of {tally.total()} refused\n", flush=True)


if __name__ == "__main__":
    main()
