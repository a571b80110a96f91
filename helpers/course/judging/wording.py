"""Putting a failed case into words that a learner can act on."""

import math
import re
import sys
from collections.abc import Iterable, Mapping
from pprint import pformat
from typing import Any

import numpy as np

from helpers.course.judging.outcomes import Outcome
from helpers.course.judging.parcel import Parcel
from helpers.course.judging.values import Opaque, Tolerance, leaves, same

NO_RETURN = "Your function returned None. Is a return statement missing?"
CUT_SHORT = "… (cut short)"
_WIDTH, _MOST_LINES = 76, 12
_LIST_AS_ARRAY = re.compile(r"'list' object has no attribute '(T|shape|sum|max)'|list indices .* not tuple")
_SHAPES_DIFFER = re.compile(r"broadcast|shape|dimension|size of tensor|not aligned|along axis", re.IGNORECASE)
_ERROR_ADVICE = {
    "IndexError": "Your code raised an error. An index does not fit: check the shapes and the loops' bounds.",
    "UnboundLocalError": "Your code raised an error. A variable is used before it has a value.",
    "NameError": "One of your names is not defined. Check its spelling, or run the cells above first.",
    "SystemExit": "It tries to end the program. Use return to leave a function.",
    "RecursionError": "It calls itself without end, or more deeply than Python allows.",
    "EOFError": "It asks for input, but a check has nobody to type. Use the arguments.",
}


def ending_advice(outcome: Outcome, seconds: float) -> str:
    """Advice for a call that did not return normally."""
    if outcome.ending == "raised" and _LIST_AS_ARRAY.search(outcome.detail):
        return (
            "A list is being used as an array. If an earlier function of yours made it, return np.array(...)."
        )
    if outcome.ending == "raised":
        general = " The shapes of its arrays do not fit." if _SHAPES_DIFFER.search(outcome.detail) else ""
        return _ERROR_ADVICE.get(outcome.detail.partition(":")[0], f"Your code raised an error.{general}")
    return {
        "changed": f"Your function changed its argument `{outcome.detail}`, which belongs to the caller. "
        "Work on a copy, and remember that +=, sort and the like change an array or a list in place.",
        "too slow": f"Your code was stopped after {seconds:g} seconds. Either a loop never ends, or the work "
        "is too much for this input, as it is when every combination is tried or too much is repeated.",
        "too large": "Your code was stopped, because it was filling the memory. Either something grows "
        "without end, or it lists every combination.",
        "crashed": "Your code crashed Python. It ran in a process of its own, so your notebook is unharmed.",
    }[outcome.ending]


def form_advice(got: Any, expected: Any) -> str:
    """Advice for a result that is not even the right kind of thing."""
    if got is None:
        return NO_RETURN
    if _has_nan(got) and not _has_nan(expected):
        return "Your result holds NaN. Look for 0 / 0, 0 * inf, inf - inf or the log of a negative number."
    if isinstance(got, dict) and isinstance(expected, dict):
        if lacking := [key for key in expected if key not in got]:
            return f"Your result lacks the key {lacking[0]!r}."
        extra = [key for key in got if key not in expected]
        return f"Your result should not have the key {extra[0]!r:.80}." if extra else ""
    if kind(got) != kind(expected):
        return f"The result should be {kind(expected)}, and yours is {kind(got)}."
    if isinstance(expected, list):
        for place, (part, wanted) in enumerate(zip(got, expected, strict=True)):
            if kind(part) != kind(wanted):
                return f"result[{place}] should be {kind(wanted)}, and yours is {kind(part)}."
    return ""


def first_difference(got: Any, expected: Any, tolerance: Tolerance, place: str = "result") -> str:
    """Where two plain values part, for results too long to compare by eye."""
    keys: Iterable[Any] = ()
    if isinstance(got, dict) and isinstance(expected, dict) and got.keys() == expected.keys():
        keys = expected
    elif isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected):
        keys = range(len(expected))
    for key in keys:
        if not same(got[key], expected[key], tolerance):
            return first_difference(got[key], expected[key], tolerance, f"{place}[{key!r}]")
    wanted, yours = (
        kind(each) if isinstance(each, list | dict) else f"{_tidied(each)!r:.80}" for each in (expected, got)
    )
    return f"The first difference is at {place}: expected {wanted}, and yours is {yours}."


def kind(value: Any) -> str:
    if isinstance(value, list):
        rows = {len(row) if _is_numbers(row) else 0 for row in value}
        is_table = len(rows) == 1 and 0 not in rows
        return f"a table of shape ({len(value)}, {rows.pop()})" if is_table else f"a list of {len(value)}"
    if isinstance(value, int | float):
        return "a number"
    if isinstance(value, Opaque):
        return f"a {value.kind}"
    return "None" if value is None else "text" if isinstance(value, str) else f"a {type(value).__name__}"


def _is_numbers(row: Any) -> bool:
    return isinstance(row, list) and all(isinstance(item, int | float) for item in row)


def _has_nan(value: Any) -> bool:
    return any(isinstance(leaf, float) and math.isnan(leaf) for leaf in leaves(value))


def what_happened(outcome: Outcome, parcel: Parcel) -> list[str]:
    """Lines of evidence: the result or the error, the learner's own line, and what was printed."""
    lines = []
    if outcome.ending == "returned":
        lines.append(labelled("Yours gave ", outcome.value))
    elif outcome.ending == "raised":
        lines.append(f"Yours raised {outcome.detail}")
    if own := [frame for frame in outcome.stack if frame[0] in parcel.sources]:
        file, number, function = own[-1]
        named = [name for *_, name in own if not name.startswith("<")] or [function]  # not <listcomp>
        verb = "at" if outcome.ending == "raised" else "It was at"
        source = line_of(parcel.sources[file], number)
        lines.append(f"{verb} line {number}, in {named[-1]}" + (f":\n    {source}" if source else ""))
        mentioned = dict.fromkeys(re.findall(r"(?<![\w.])\w+", source))
        if known := [
            f"{name} {outcome.variables[name]:.40}" for name in mentioned if outcome.variables.get(name)
        ]:
            lines.append(f"At that moment, {'; '.join(known)}.")
    if outcome.printed.strip():
        lines.append(f"It printed:\n{_cut(outcome.printed.rstrip())}")
    return lines


def line_of(source: str, number: int) -> str:
    return "".join(source.split("\n")[number - 1 : number]).strip()[:200]


def as_assignments(arguments: Mapping[str, Any]) -> str:
    """The input as code, which a learner can paste into a cell if it is not cut short."""
    return "\n".join(labelled(f"{name} = ", value) for name, value in arguments.items())


def labelled(label: str, value: Any) -> str:
    return label + _cut(_as_code(value, _WIDTH - len(label))).replace("\n", "\n" + " " * len(label))


def _as_code(value: Any, width: int) -> str:
    return pformat(_tidied(value), width=width, compact=True, sort_dicts=False)


class _Code(str):
    def __repr__(self) -> str:
        return self


def _tidied(value: Any) -> Any:
    """The same value with its floats rounded, and its arrays spelt as they would be typed."""
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else _Code(str(value).replace("inf", "np.inf"))
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        return _Code("<a huge integer>")
    if isinstance(value, dict):
        return {key: _tidied(item) for key, item in list(value.items())[:200]}
    if type(value) in (list, tuple):
        return type(value)(map(_tidied, value[:200]))
    if hasattr(value, "toarray"):
        return _Code(f"{type(value).__name__}({_tidied(value.toarray())!r})")
    if hasattr(value, "tolist") and value.ndim:
        maker = "np.array" if isinstance(value, np.ndarray) else "torch.tensor"
        return _Code(f"{maker}({_as_code(value.tolist(), _WIDTH - 28)})")
    if callable(value):
        return _Code(f"<the check's {getattr(value, '__name__', type(value).__name__)}>")
    return _tidied(value.item()) if hasattr(value, "item") else value


def _cut(text: str) -> str:
    lines = [line if len(line) <= 200 else f"{line[:200]} …" for line in text.splitlines()]
    return "\n".join(lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], CUT_SHORT])
