"""Whether the code that a check judged is still the code in the notebook."""

from contextlib import suppress
from typing import Any

from helpers.course.judging.parcel import CannotCopyError, copied, pack, pickled


class Checked:
    """An answer as it was at its check: its functions, and the values that they took from the notebook."""

    def __init__(self, answer: Any) -> None:
        self._answer, self._codes, self._values = answer, *_contents(answer)
        # The notebook's variables, and the name under which they hold the answer.
        self._home = next(
            (
                (function.__globals__, name)
                for function in _functions(answer)
                for name, value in function.__globals__.items()
                if value is answer and not name.startswith("_")  # IPython keeps results as _ and _12
            ),
            None,
        )

    @property
    def has_changed(self) -> bool:
        codes, values = _contents(self._home[0].get(self._home[1]) if self._home else self._answer)
        if codes != self._codes or values.keys() != self._values.keys():
            return True
        # Running a cell again makes an equal value. One that is changed in place is a cache, or the like.
        return any(
            now is not then and pickled(now) != pickled(then)
            for now, then in zip(values.values(), self._values.values(), strict=True)
        )


def _functions(answer: Any) -> list[Any]:
    with suppress(CannotCopyError):
        return copied(answer)[1]
    return []


def _contents(answer: Any) -> tuple[list[Any], dict[str, Any]]:
    if not (functions := _functions(answer)):
        return [], {"answer": type(answer)}
    codes = [(each.__code__, repr(each.__defaults__), repr(each.__kwdefaults__)) for each in functions]
    parcel = pack(answer)
    return codes, {name: value for name, value in parcel.used.items() if name not in parcel.definitions}
