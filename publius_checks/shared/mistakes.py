"""Making a learner's usual mistake from a right function."""

from collections.abc import Callable
from inspect import signature
from typing import Any


def with_argument(
    function: Callable[..., Any], name: str, change: Callable[[Any], Any]
) -> Callable[..., Any]:
    """A mistake: the right function, with one of its arguments changed first."""
    place = list(signature(function).parameters).index(name)
    return lambda *given: function(*given[:place], change(given[place]), *given[place + 1 :])
