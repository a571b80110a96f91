"""Names that earlier editions' notebooks import and that have moved, and the rewriting of those imports.

`publius lab` and `publius copy` apply it to a learner's kept copies, and marking to the code that it runs.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence

_READERS = ["check_classes", "duplicate_groups", "read_documents", "read_documents_with_summary"]
_READERS += ["read_tagged", "read_tagged_with_summary", "write_documents", "write_tagged"]
MOVED = {
    "helpers.course.installation.check_installation": "helpers.launch.installation.check_installation",
    "helpers.course.labs.checks.evaluation_simulation.simulate": "helpers.datasets.simulate",
    "helpers.course.labs.checks.logistic_blocks.split_blocks": "helpers.datasets.split_blocks",
    "helpers.course.labs.checks.naive_bayes_essays.draw_split": "helpers.datasets.draw_split",
    "helpers.datasets.orders": "helpers.datasets.bangla_orders",
    "helpers.datasets.shop_orders.orders": "helpers.datasets.bangla_orders",
    **{f"helpers.datasets.{name}": f"helpers.files.{name}" for name in _READERS},
}
_IN_BOTH = {"Sentence"}  # it has not moved, and helpers.files has it too
# Cells are not parsed whole, since a learner's may hold magics, or be half written.
_IMPORT = re.compile(r"(?m)^([ \t]*)(from helpers[\w.]* import (?:\((?:#.*|[^)#])*+\)|(?:[\w, ]|\\\n)*\w))")
_COMMENT = re.compile("#.*")


def with_current_imports(cells: Sequence[str]) -> list[str]:
    """The code of a notebook's cells. Each import still binds the same names, so nothing else changes."""
    code = _COMMENT.sub("", "\n".join(cells))
    return [_IMPORT.sub(lambda found: _rewritten(found, code), cell) for cell in cells]


def out_of_reach(cells: Sequence[str]) -> dict[str, str]:
    """Moved names that the code still takes from the module `datasets`, each with its new place.

    No import can mend that, where the code also uses what has stayed there.
    """
    code = _COMMENT.sub("", "\n".join(cells))
    if not re.search(r"import helpers\.datasets|from helpers import .*(?<!as )\bdatasets\b", code):
        return {}
    used = (f"helpers.datasets.{name}" for name in re.findall(r"\bdatasets\.(\w+)", code))
    return {name: MOVED[name] for name in used if name in MOVED}


def _rewritten(found: re.Match[str], code: str) -> str:
    indent, statement = found.groups()
    try:
        (parsed,) = ast.parse(statement).body
    except SyntaxError:
        return found[0]
    assert isinstance(parsed, ast.ImportFrom)
    by_module, has_moved = defaultdict(list), False
    for alias in parsed.names:
        bound, old = alias.asname or alias.name, f"{parsed.module}.{alias.name}"
        now = MOVED.get(old) or _new_home(old, bound, code)
        has_moved |= now != old
        module, _, name = now.rpartition(".")
        by_module[module].append(name if name == bound else f"{name} as {bound}")
    lines = _COMMENT.findall(statement)
    lines += [f"from {module} import {', '.join(names)}" for module, names in by_module.items()]
    return "\n".join(indent + line for line in lines) if has_moved else found[0]


def _new_home(module: str, bound: str, code: str) -> str:
    """For a whole module, as in `datasets.read_tagged`: the one that now has all that the code uses of it."""
    used = set(re.findall(rf"(?<![\w.]){bound}\.(\w+)", code)) - _IN_BOTH
    homes = {MOVED.get(f"{module}.{name}", f"{module}.{name}").rpartition(".")[0] for name in used}
    return homes.pop() if len(homes) == 1 else module
