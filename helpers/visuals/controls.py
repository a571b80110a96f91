"""An explorer's controls, and the values at which each can stand."""

from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from typing import Any

import ipywidgets as widgets

WHOLE_LABEL = {"description_width": "initial"}
WRAPPING = {"flex_flow": "row wrap"}
# The classes by which the extension in publius-access finds our controls, and replies to read aloud.
CONTROLS, QUESTION, STATUS = "publius-controls", "publius-question", "publius-status"


def slider(label: str, values: Iterable[float], start: float | None = None) -> widgets.SelectionSlider:
    """A slider over the given values, at the one nearest to `start`."""
    # Rounding removes the dust that np.arange leaves, as in 0.30000000000000004.
    rounded = [round(value, 12) for value in values]
    nearest = rounded[0] if start is None else min(rounded, key=lambda stop: abs(stop - start))
    options = [(f"{stop:,g}", stop) for stop in rounded]
    return widgets.SelectionSlider(options=options, value=nearest, **_labelled(label, "360px"))


class Stepper(widgets.IntSlider):
    """A slider over whole numbers, whose end follows other controls.

    `last` gives that end. Its parameters are named after the controls whose values it needs.
    """

    def __init__(self, label: str, last: Callable[..., int], *, first: int = 1, start: int = 0) -> None:
        self.last = last
        value = max(first, start)
        super().__init__(value, min=first, max=value, **_labelled(label, "360px"))

    def end(self, values: Mapping[str, Any]) -> int:
        return max(self.min, self.last(*(values[name] for name in signature(self.last).parameters)))


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], start: Any = None) -> widgets.Dropdown:
    """A menu of values, or of names that stand for values."""
    menu = widgets.Dropdown(
        options=list(options.items() if isinstance(options, Mapping) else options), **_labelled(label)
    )
    if start is not None:
        menu.value = start
    return menu


def textbox(label: str, text: str, width: str = "95%") -> widgets.Text:
    return widgets.Text(text, **_labelled(label, width))


def checkbox(label: str, ticked: bool = False) -> widgets.Checkbox:
    return widgets.Checkbox(ticked, indent=False, **_labelled(label))


def button(label: str, act: Callable[[], object]) -> widgets.Button:
    made = widgets.Button(description=label, layout={"width": "max-content", "max_width": "100%"})
    made.on_click(lambda _: act())
    return made


def stops(control: widgets.ValueWidget) -> list[tuple[str, Any]]:
    """The name and the value of each position of a control. A box that takes any text or number has none."""
    if isinstance(control, widgets.IntSlider):
        return [(f"{value:,}", value) for value in range(control.min, control.max + 1, control.step)]
    if isinstance(control, widgets.Checkbox):
        return [("no", False), ("yes", True)]
    options = getattr(control, "options", ())
    return [option if isinstance(option, tuple) else (str(option), option) for option in options]


def _labelled(label: str, width: str = "max-content") -> dict[str, Any]:
    return {
        "description": label,
        "style": WHOLE_LABEL,
        "layout": {"width": width, "max_width": "calc(100% - 22px)", "margin": "2px 20px 2px 2px"},
    }
