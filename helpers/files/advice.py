"""Messages that name an argument to pass. A program, a lesson and the command each spell it their way."""

import json
from collections.abc import Callable
from typing import NamedTuple, Self


class Argument(NamedTuple):
    name: str
    value: object = ...  # left out where any value may do

    @property
    def literal(self) -> str:
        if isinstance(self.value, str | list):
            return json.dumps(self.value, ensure_ascii=False)
        return "" if self.value is ... else str(self.value)


Spelling = Callable[[Argument], str]


def in_python(argument: Argument) -> str:
    return f"{argument.name}={argument.literal}"


class Advice(str):
    """`template` with a value in place of each {}. As plain text, it spells each Argument as Python does."""

    template: str
    values: tuple[object, ...]

    def __new__(cls, template: str, *values: object) -> Self:
        advice = super().__new__(cls, template.format(*(spelt(value, in_python) for value in values)))
        advice.template, advice.values = template, values
        return advice

    def __getnewargs__(self) -> tuple[object, ...]:  # type: ignore[override]
        return (self.template, *self.values)

    def spelt(self, spelling: Spelling) -> str:
        return self.template.format(*(spelt(value, spelling) for value in self.values))


class AdviceError(ValueError):
    """A file cannot be read until its owner says more. It takes what Advice takes."""

    def __init__(self, template: str, *values: object) -> None:
        is_copy = isinstance(template, Advice)  # pickle hands back what was made here
        super().__init__(template if is_copy else Advice(template, *values))


def spelt(message: object, spelling: Spelling) -> str:
    """An error, a note or a summary as text. A user's own words are never touched, whatever they hold."""
    if isinstance(message, Argument):
        return spelling(message)
    if isinstance(message, ValueError) and message.args and isinstance(message.args[0], Advice):
        message = message.args[0]
    return message.spelt(spelling) if hasattr(message, "spelt") else str(message)
