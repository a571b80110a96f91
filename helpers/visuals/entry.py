"""A box in which to type the value of a slider or of a score.

The boxes of ipywidgets ignore or alter, in silence, what they cannot use. This one says what it did.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import ipywidgets as widgets

from helpers import typed
from helpers.visuals.controls import stops

MOST_DECIMALS = 3


class Entry(widgets.Text):
    """Shows the value of `control`, and sets it when Enter is pressed or the focus leaves."""

    def __init__(
        self, control: widgets.ValueWidget, tell: Callable[[widgets.Widget, str], None], **look: Any
    ) -> None:
        self.control, self._tell = control, tell
        super().__init__(self._spelt(), continuous_update=False, **look)
        control.observe(self._follow, names="value")
        self.observe(self._take, names="value")

    def _spelt(self) -> str:
        named = (name for name, value in stops(self.control) if value == self.control.value)
        return next(named, f"{self.control.value:z.10g}")

    def _follow(self, _change: object = None) -> None:
        self.value = self._spelt()

    def _take(self, _change: object) -> None:
        text, name = self.value, self.control.description
        if text == self._spelt():
            return
        try:
            positions = dict(stops(self.control))
            wanted = (
                Fraction(str(positions[text.strip()])) if text.strip() in positions else typed.number(text)
            )
        except typed.NotUnderstoodError as problem:
            remark = f"{name} stays at {self._spelt()}. {problem}"
        else:
            self.control.value, limits = self._nearest(wanted)
            is_exact = Fraction(str(self.control.value)) == wanted
            remark = (
                ""
                if is_exact
                else f"{name} is {self._spelt()}, the nearest to {typed.quoted(text)}. {limits}"
            )
        self._follow()
        self._tell(self.control, remark)

    def _nearest(self, wanted: Fraction) -> tuple[float, str]:
        """The closest value that the control can take, and a sentence on which it can."""
        if positions := stops(self.control):
            value = min(
                (value for _, value in positions), key=lambda value: abs(Fraction(str(value)) - wanted)
            )
            names = [name for name, _ in positions]
            listed = names if len(names) <= 8 else [*names[:3], "…", names[-1]]
            return value, f"The slider stops at {'; '.join(listed)}."
        low, high = self.control.min, self.control.max
        value = float(round(min(max(wanted, low), high), MOST_DECIMALS))
        return value, f"It can run from {low:g} to {high:g}, with up to {MOST_DECIMALS} decimals."
