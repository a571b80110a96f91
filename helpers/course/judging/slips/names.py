"""Slips with names and operators, each as the change that would undo it."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches

from helpers.course.judging.slips.trees import OTHER_OPERATORS, Definition, Edit, last_name, replacing, sides

_LOOKALIKES = [
    {"max", "maximum", "argmax"},
    {"min", "minimum", "argmin"},
    {"max", "min", "sum", "logsumexp"},
    {"argmax", "argmin"},
    {"sum", "mean"},
    {"any", "all"},
    {"append", "extend"},
    {"log", "log2", "log10", "log1p"},
    {"zeros", "ones"},
    {"var", "std"},
    {"set", "list", "sorted"},
]


def globals_used(definition: Definition) -> Iterator[Edit]:
    found = definition.notebook_variables()
    for name in dict.fromkeys(node.id for node in found):
        places = [node for node in found if node.id == name]
        advice = (
            f"`{name}` is not an argument or a variable of this function, so Python takes it from your "
            "notebook. A check has inputs of its own: use what the function is given."
        )
        meant = get_close_matches(
            name.lower(), definition.variables, n=len(definition.variables) or 1, cutoff=0
        )
        meant += [form.format(each) for each in definition.parameters for form in ("len({})", "{}.shape[-1]")]
        meant += [
            f"self.{node.attr}"
            for node in definition.nodes(ast.Attribute)
            if ast.unparse(node.value) == "self"
        ]
        for code in meant:
            yield Edit(places[0].lineno, advice, dict.fromkeys(places, code))
        sizes = [call for call in definition.nodes(ast.Call) if ast.unparse(call) == f"len({name})"]
        for code in definition.variables if sizes else []:
            yield Edit(sizes[0].lineno, advice, dict.fromkeys(sizes, code))


def lookalikes(definition: Definition) -> Iterator[Edit]:
    for call in definition.nodes(ast.Call):
        name = last_name(call)
        for other in sorted({each for group in _LOOKALIKES if name in group for each in group} - {name}):
            advice = f"`{name}` is not the function that this step needs. Compare it with `{other}`."
            yield replacing(call.func, ast.unparse(call.func).removesuffix(name) + other, advice)
        if name in ("sort", "sorted"):
            is_reversed = any(each.arg == "reverse" for each in call.keywords)
            keywords = [each for each in call.keywords if each.arg != "reverse"]
            keywords.append(ast.keyword("reverse", ast.Constant(not is_reversed)))
            code = ast.unparse(ast.Call(call.func, call.args, keywords))
            yield replacing(call, code, "This sorts the wrong way round.")
    for line in definition.nodes(ast.Assign):
        target, value = ast.unparse(line.targets[0]), ast.unparse(line.value)
        advice = "This replaces the earlier value. Should it add to it?"
        yield replacing(line.value, f"{target} + ({value})", advice)
        advice = "This gives a second name to the same object, so a change to one changes both. Make a copy."
        yield replacing(line.value, "__import__('copy').deepcopy({0})", advice)
        if isinstance(line.value, ast.BinOp) and isinstance(line.value.left, ast.List):
            advice = "Multiplying a list repeats the same object. Make each item afresh, in a comprehension."
            yield replacing(line.value, "[__import__('copy').deepcopy(each) for each in {0}]", advice)
        advice = "An array of integers drops the fraction of any number that is stored in it."
        yield replacing(line.value, "{0}.astype(float)", advice)


def anything_else(definition: Definition) -> Iterator[Edit]:
    """These may mend an answer by another road than the learner meant, so they are the last resort."""
    advice = "One small change in that line would make your answer right."
    for node in definition.nodes(ast.BinOp):
        for other in OTHER_OPERATORS.get(type(node.op), []):
            yield replacing(node, f"({ast.unparse(ast.BinOp(node.left, other(), node.right))})", advice)
        yield from (replacing(node, f"({ast.unparse(side)})", advice) for side in sides(node))
    for step in definition.nodes(ast.AugAssign, ast.BoolOp):
        for other in OTHER_OPERATORS.get(type(step.op), []):
            yield Edit(step.lineno, advice, {step: ast.unparse(type(step)(**vars(step) | {"op": other()}))})
    for sign in definition.nodes(ast.UnaryOp):
        yield replacing(sign, f"({ast.unparse(sign.operand)})", advice)
    for number in definition.nodes(ast.Constant):
        if isinstance(number.value, int | float):
            values = (
                [not number.value]
                if isinstance(number.value, bool)
                else ["{0} + 1", "{0} - 1", "-1e999", "1e999"]
            )
            yield from (replacing(number, f"({value})", advice) for value in values)
    for name in definition.reads():
        if name.id in definition.variables:
            advice = f"`{name.id}` is not the right variable here, or is one off."
            others = get_close_matches(name.id, definition.variables, n=len(definition.variables), cutoff=0)[
                1:
            ]
            yield from (
                replacing(name, code, advice) for code in [*others, "({0} + 1)", "({0} - 1)", "(-{0})"]
            )
