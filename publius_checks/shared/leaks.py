"""Whether an answer to a scored task takes data from anywhere but its arguments.

The notebook's own `train` may hold the very documents that the check holds out.
"""

import inspect
import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from helpers import datasets
from helpers.course.judging.parcel import Parcel, codes_in, copied, names_in
from helpers.course.judging.process import run_apart

MOST_VALUES = 200  # far more than a grid of settings, and far less than any lab's data or vocabulary
_LOADERS = frozenset(datasets.__all__) - {"Sentence", "gloss"}
_SECONDS = 10


def data_from_outside(parcel: Parcel) -> str:
    """Why the answer earns no tier, if it does not."""
    found = run_apart(parcel, _outside_data, (), _SECONDS).value
    if not isinstance(found, list) or not found:
        return ""
    return (
        f"Your answer uses {', '.join(f'`{name}`' for name in found):.200}, from outside its arguments. "
        "That may hold the documents on which you are scored, so it earns no tier. Learn only from the "
        "arguments, and pass them on to your helpers. A list that you typed can go inside the function."
    )


def _outside_data(watched: Callable[..., Any]) -> list[str]:
    """This runs in the worker, beside the answer."""
    found = set()
    for function in copied(vars(watched)["__wrapped__"])[1]:
        code = function.__code__
        held = {name: function.__globals__.get(name) for name in names_in(code)}
        held |= zip(
            code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True
        )
        held |= {name: each.default for name, each in inspect.signature(function).parameters.items()}
        found |= {name for name, value in held.items() if _is_data(value)}
        found |= _LOADERS & {name for each in codes_in(code) for name in each.co_names}
    return sorted(found)


def _is_data(value: Any) -> bool:
    if inspect.isfunction(value) and value.__name__ in _LOADERS:  # imported under another name
        return True
    return sum(islice(_sizes(value, set()), MOST_VALUES + 1)) > MOST_VALUES


def _is_a_librarys(value: Any) -> bool:
    """A learner's own class or function may hold data, as `Config.train` does."""
    return (inspect.isroutine(value) or isinstance(value, type)) and getattr(
        value, "__module__", ""
    ) != "__main__"


def _sizes(value: Any, seen: set[int]) -> Iterator[int]:
    if isinstance(value, str | int | float):
        yield 1
    elif id(value) in seen or inspect.ismodule(value) or _is_a_librarys(value):
        return
    elif isinstance(shape := getattr(value, "shape", None), tuple):
        yield max(math.prod(shape), 1)
    else:
        seen.add(id(value))
        is_container = isinstance(value, list | tuple | set | frozenset | dict)
        parts = value if is_container else dict(getattr(value, "__dict__", {})).values()
        for part in [*parts, *parts.values()] if isinstance(parts, dict) else parts:
            yield from _sizes(part, seen)
