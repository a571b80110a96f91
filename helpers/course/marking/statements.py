"""A notebook's code as statements, each with the names that it needs and sets. None of it is run here."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property

from IPython.core.inputtransformer2 import TransformerManager

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_TIMED = re.compile(r"(?m)\A\s*%%(?:time|capture)\b.*|^([ \t]*)%time +")
_CHANGING = {"append", "extend", "add", "update", "setdefault", "pop", "insert", "remove"}


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    file: str
    cell: int  # its cell's place in the notebook

    @cached_property
    def _scope(self) -> symtable.SymbolTable:
        return symtable.symtable(ast.unparse(self.node), self.file, "exec")

    @cached_property
    def binds(self) -> set[str]:
        return {each.get_name() for each in self._scope.get_symbols() if each.is_local()}

    @cached_property
    def replaces(self) -> set[str]:
        """The names whose earlier values no longer count once this has run."""
        is_sure = isinstance(self.node, (*DEFINITIONS, ast.Assign, ast.ImportFrom))
        return self.binds if is_sure else set()

    @cached_property
    def reads(self) -> set[str]:
        """With the globals of the functions that it defines."""
        here = {each.get_name() for each in self._scope.get_symbols() if each.is_referenced()}
        loops = [node.target for node in ast.walk(self.node) if isinstance(node, ast.For)]
        counters = {name.id for each in loops for name in ast.walk(each) if isinstance(name, ast.Name)}
        return (here - counters) | {each.get_name() for each in _inner_globals(self._scope)}

    @cached_property
    def changes(self) -> set[str]:
        """The names whose values it may change in place, at once or in a function that it defines."""
        rebound = {each.get_name() for each in _inner_globals(self._scope) if each.is_assigned()}
        return rebound | (self._changed_in_place & self.reads)

    @cached_property
    def changes_arguments(self) -> bool:
        return any(
            node.arg in self._changed_in_place for node in ast.walk(self.node) if isinstance(node, ast.arg)
        )

    @cached_property
    def calls(self) -> list[tuple[str, set[str]]]:
        """The functions that it calls by name, each with the names that it hands over."""
        return [
            (call.func.id, {_root(each) for each in [*call.args, *(each.value for each in call.keywords)]})
            for call in ast.walk(self.node)
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
        ]

    @cached_property
    def _changed_in_place(self) -> set[str]:
        nodes = list(ast.walk(self.node))
        for_effect = {node.value for node in nodes if isinstance(node, ast.Expr)}
        methods = [
            node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        ]
        parts = [node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)]
        return {_root(node) for node in parts if not isinstance(node.ctx, ast.Load)} | {
            _root(call)
            for call in methods
            if call in for_effect or getattr(call.func, "attr", "") in _CHANGING
        }


def statements(code: str, file: str, cell: int) -> list[Statement] | None:
    """None if Python could not run the cell at all. Magics do nothing, and each import stands alone."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parsed(code)
            compile(tree, file, "exec")
            found = [Statement(node, file, cell) for whole in tree.body for node in _separated(whole)]
            return [each for each in found if each.binds or each.reads or isinstance(each.node, IMPORTS)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _parsed(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError:
        return ast.parse(
            TransformerManager().transform_cell(
                _TIMED.sub(lambda magic: magic[1] if magic[1] is not None else "# timed", code)
            )
        )


def _separated(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, IMPORTS):
        for alias in node.names:
            (alone := copy(node)).names = [alias]
            yield alone
    else:
        yield node


def _inner_globals(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in scope.get_children():
        yield from (each for each in child.get_symbols() if each.is_global())
        yield from _inner_globals(child)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
