"""Lists that are spelt out in a table's cells."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++""")
_WITHOUT_COMMAS = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern})(?:\s++|(?=\])))++\]")


def listed(cell: Any) -> Any:
    """What a cell spells as JSON, Python or NumPy prints it, or else the cell. Neither parser runs code."""
    if not isinstance(cell, str) or not (spelt := cell.strip()).startswith(("[", "{")):
        return cell
    if _WITHOUT_COMMAS.fullmatch(spelt):  # Python would read ['a' 'b'] as ['ab']
        spelt = f"[{','.join(_ITEM.findall(spelt))}]"
    with suppress(ValueError, RecursionError):
        return json.loads(spelt)
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        found = ast.literal_eval(spelt)
        # NumPy shortens a long list with an ellipsis.
        return found if isinstance(found, list | dict) and ... not in found else cell
    return cell
