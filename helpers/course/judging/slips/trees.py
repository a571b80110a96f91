"""One of a learner's functions as a syntax tree, and a change to it."""

import ast
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """`changes` gives the code that replaces each node: text for an expression, or a list of statements."""

    line: int
    advice: str
    changes: dict[Any, Any]


def replacing(node: ast.expr, code: str, advice: str) -> Edit:
    """In `code`, {0} stands for the node itself."""
    return Edit(node.lineno, advice, {node: code.replace("{0}", f"({ast.unparse(node)})")})


class Definition:
    def __init__(self, tree: ast.FunctionDef | ast.ClassDef, file: str, outside: Collection[str]) -> None:
        self.name, self.file = tree.name, file
        self._tree, self._outside = tree, outside
        self._nodes = sorted(ast.walk(tree), key=lambda node: getattr(node, "lineno", 0))
        self._called = {node.func for node in self.nodes(ast.Call)}
        self.parameters = [node.arg for node in self.nodes(ast.arg) if node.arg != "self"]
        assigned = [node.id for node in self.nodes(ast.Name) if isinstance(node.ctx, ast.Store)]
        self.variables = list(dict.fromkeys([*self.parameters, *assigned]))

    def nodes(self, *kinds: type[ast.AST]) -> list[Any]:
        return [node for node in self._nodes if isinstance(node, kinds)]

    def reads(self) -> list[ast.Name]:
        """The names whose values are used, leaving out functions that are called."""
        names = self.nodes(ast.Name)
        return [name for name in names if isinstance(name.ctx, ast.Load) and name not in self._called]

    def notebook_variables(self) -> list[ast.Name]:
        return [name for name in self.reads() if name.id in self._outside and name.id not in self.variables]

    def blocks(self) -> Iterator[tuple[ast.AST, list[ast.stmt]]]:
        """Each indented run of statements, with the statement that it belongs to."""
        for node in self._nodes:
            for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
                if block and isinstance(block, list):
                    yield node, block

    def source_after(self, edit: Edit) -> str:
        return ast.unparse(_changed(self._tree, edit.changes))


def _changed(node: Any, changes: dict[Any, Any]) -> Any:
    if isinstance(node, list):
        parts = [_changed(item, changes) for item in node]
        return [item for part in parts for item in (part if isinstance(part, list) else [part])]
    if not isinstance(node, ast.AST):
        return node
    if node in changes:
        if isinstance(changes[node], str):
            return ast.Name(changes[node], ast.Load())  # which is unparsed exactly as it is spelt
        rest = {other: change for other, change in changes.items() if other is not node}
        return _changed(changes[node], rest) or [ast.Pass()]
    new = type(node)(**{name: _changed(value, changes) for name, value in ast.iter_fields(node)})
    return ast.copy_location(new, node)


OTHER_OPERATORS: dict[type, list[Any]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.MatMult, ast.Add, ast.Div],
    ast.MatMult: [ast.Mult],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}


def last_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def sides(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
