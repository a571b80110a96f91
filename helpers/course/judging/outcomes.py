"""What came of one call of an answer, and the line of JSON that carries it back.

It is JSON and not a pickle, since reading a pickle could run a submission's code in the marker's process.
"""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from helpers.course.judging.values import Opaque

Ending = Literal["returned", "blank", "raised", "changed", "too slow", "too large", "crashed"]
MOST_REPLY_BYTES = 100_000_000
_HUGE = 10**309  # past every float. Python refuses to spell an integer that is much longer.


@dataclass
class Outcome:
    """`detail` is the error or the changed argument, and `stack` is innermost last."""

    ending: Ending
    value: Any = None
    detail: str = ""
    stack: list[tuple[str, int, str]] = field(default_factory=list)  # file, line number, function
    printed: str = ""
    variables: dict[str, str] = field(default_factory=dict)  # at an error, as {"X": "has shape (3, 2)"}


def as_line(outcome: Outcome) -> bytes:
    return json.dumps(vars(outcome) | {"value": _tagged(outcome.value)}).encode() + b"\n"


def from_line(line: bytes) -> Outcome:
    """Raises an error unless the line is an outcome, with a value of the right type in every field."""
    fields = json.loads(line)
    if fields["ending"] not in get_args(Ending):
        raise ValueError("not an outcome")
    return Outcome(
        fields["ending"],
        _untagged(fields["value"]),
        str(fields["detail"]),
        [(str(file), int(number), str(function)) for file, number, function in fields["stack"]],
        str(fields["printed"]),
        {name: str(words) for name, words in fields["variables"].items()},
    )


def _tagged(value: Any) -> Any:
    """JSON has only text for keys, so a dict travels as its items."""
    if isinstance(value, list):
        return [item if type(item) in (str, float) else _tagged(item) for item in value]
    if isinstance(value, dict):
        return {"items": [[key, _tagged(item)] for key, item in value.items()]}
    if isinstance(value, Opaque):
        return {"kind": value.kind}
    return max(-_HUGE, min(value, _HUGE)) if type(value) is int else value


def _untagged(value: Any) -> Any:
    if isinstance(value, list):
        return [_untagged(item) if type(item) in (list, dict) else item for item in value]
    if isinstance(value, dict) and "items" in value:
        return {_key(key): _untagged(item) for key, item in value["items"]}
    return Opaque(str(value["kind"])) if isinstance(value, dict) else value


def _key(key: Any) -> Any:
    return tuple(map(_key, key)) if isinstance(key, list) else str(key)
