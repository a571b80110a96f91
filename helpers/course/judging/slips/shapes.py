"""Slips of shape, of broadcasting and of indexing, each as the change that would undo it."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from helpers.course.judging.slips.trees import Definition, Edit, last_name, replacing, sides

_REDUCTIONS = {"sum", "mean", "max", "min", "amax", "argmax", "argmin", "var", "std", "any", "all", "prod"}
_REDUCTIONS |= {"logsumexp", "reduce", "cumsum", "softmax", "norm", "flip", "cat", "stack", "concatenate"}
_RESHAPES = {"reshape", "view", "unsqueeze", "squeeze", "ravel", "flatten", "transpose", "permute"}
_NEW_AXES = ["[:, None]", "[..., None]", "[..., None, :]", "[:, None, None]", "[None]"]


def axes(definition: Definition) -> Iterator[Edit]:
    for call in definition.nodes(ast.Call):
        name, keywords = last_name(call), {each.arg: each.value for each in call.keywords}
        opened = ast.unparse(call)[:-1] + (", " if call.args or call.keywords else "")
        if name in _REDUCTIONS and not {"keepdims", "keepdim"} & keywords.keys():
            advice = (
                f"`{name}` removes the axis that it works along, and broadcasting then lines the result up "
                "with the last axis of the other array. Keep the axis: see `keepdims`."
            )
            yield replacing(call, f"{opened}keepdims=True)", advice)
        if name in _REDUCTIONS and not {"axis", "dim"} & keywords.keys():
            advice = f"`{name}` is given no axis here. Should it work along each row, or down each column?"
            for axis in ("0", "1", "-1"):
                yield from (
                    replacing(call, f"{opened}axis={axis}{kept})", advice) for kept in ("", ", keepdims=True")
                )
        if name in _REDUCTIONS | _RESHAPES:
            advice = (
                f"`{name}` works along the wrong axis. Write down what each axis of the array stands for."
            )
            for value in filter(_is_integer, [*call.args, *keywords.values()]):
                yield from (replacing(value, axis, advice) for axis in ("0", "1", "2", "-1", "-2", "None"))
            for kept in (value for key, value in keywords.items() if key in ("keepdims", "keepdim")):
                yield replacing(kept, "False", "The axis that is kept here gives the result the wrong shape.")


def broadcasting(definition: Definition) -> Iterator[Edit]:
    advice = (
        "The array that this makes has the wrong shape, or its axes in the wrong order. Print its `.shape`."
    )
    for call in definition.nodes(ast.Call):
        if last_name(call) in _RESHAPES and isinstance(call.func, ast.Attribute):
            array = f"({ast.unparse(call.func.value)})"
            forms = ["", "[:, None]", "[None]", ".ravel()"]
            yield from (replacing(call, array + form, advice) for form in forms)
            yield from (replacing(call, "{0}" + form, advice) for form in _NEW_AXES)
            yield replacing(call.func.value, "{0}.swapaxes(1, 2)", advice)
            yield replacing(call, "{0}.swapaxes(1, 2)", advice)
    for node in definition.nodes(ast.Attribute):
        if node.attr == "T":
            yield replacing(
                node, f"({ast.unparse(node.value)})", "Should this be transposed? Print the shapes."
            )
    for item in definition.nodes(ast.Subscript):
        if "None" in (index := ast.unparse(item.slice)) or "newaxis" in index:
            advice = "The new axis is not where broadcasting needs it. Print the shapes that meet."
            array = f"({ast.unparse(item.value)})"
            yield from (replacing(item, array + form, advice) for form in ["", *_NEW_AXES])
    for operand in _operands(definition):
        advice = (
            f"This is a slip of broadcasting: `{ast.unparse(operand):.40}` meets the wrong axis. "
            "Shapes are matched from the right, so it needs an axis of length 1: index it with None."
        )
        yield from (replacing(operand, "{0}" + form, advice) for form in _NEW_AXES)
        advice = (
            f"`{ast.unparse(operand):.40}` has the wrong shape for this step. Print the shapes that meet."
        )
        yield from (replacing(operand, "{0}" + form, advice) for form in (".swapaxes(-1, -2)", ".ravel()"))


def _operands(definition: Definition) -> list[ast.expr]:
    """The expressions that may be arrays which meet another."""
    found = [side for node in definition.nodes(ast.BinOp) for side in (node.left, node.right)]
    found += [side for node in definition.nodes(ast.Compare) for side in (node.left, *node.comparators)]
    found += [node.value for node in definition.nodes(ast.AugAssign, ast.Return) if node.value]
    found += [each for call in definition.nodes(ast.Call) if len(call.args) > 1 for each in call.args]
    return [each for each in found if not isinstance(each, ast.Constant | ast.Starred | ast.Tuple | ast.List)]


def sizes_and_indices(definition: Definition) -> Iterator[Edit]:
    for call in definition.nodes(ast.Call):
        if ast.unparse(call.func) == "len" and call.args:
            advice = "`len` gives the length of an array's first axis. Is that the axis that you need?"
            yield replacing(call, f"({ast.unparse(call.args[0])}).shape[-1]", advice)
    for item in definition.nodes(ast.Subscript):
        if isinstance(item.value, ast.Attribute) and item.value.attr == "shape":
            advice = "This takes the length of the wrong axis. Write down what each axis stands for."
            yield from (replacing(item.slice, axis, advice) for axis in ("0", "1", "-1"))
            continue
        indices = item.slice.elts if isinstance(item.slice, ast.Tuple) else [item.slice]
        for index in (each for each in indices if not isinstance(each, ast.Slice)):
            yield from (replacing(index, code, "An index is off by one.") for code in ("{0} + 1", "{0} - 1"))
    for group in definition.nodes(ast.Tuple, ast.Call, ast.BinOp):
        parts = getattr(group, "elts", None) or getattr(group, "args", None) or list(sides(group))
        for one, other in pairwise(parts):
            changes = {one: ast.unparse(other), other: ast.unparse(one)}
            if isinstance(group, ast.BinOp):
                changes = {node: f"({code})" for node, code in changes.items()}
            yield Edit(one.lineno, "Two things here are in the wrong order.", changes)


def _is_integer(node: ast.expr) -> bool:
    return ast.unparse(node).lstrip("-").isdecimal()
