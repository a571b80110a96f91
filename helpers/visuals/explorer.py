"""Explorers: labelled controls above a view that redraws, and a still where there is no kernel."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from helpers.typed import NotUnderstoodError
from helpers.visuals.controls import (
    CONTROLS,
    STATUS,
    WRAPPING,
    Stepper,
)
from helpers.visuals.entry import Entry
from helpers.visuals.markup import Html, note
from helpers.visuals.picture import Picture

View = Html | Picture
MOST_REMARKS = 2


class Explorer(widgets.VBox):
    """Calls `draw` with each control's value, by keyword, whenever one changes.

    `draw` returns a view, or a list of them: a Picture, a note, a table and so on.
    If it raises, a message takes the view's place, and `failure` holds the error.
    """

    def __init__(
        self, draw: Callable[..., View | Sequence[View]], /, **controls: widgets.ValueWidget
    ) -> None:
        self.draw, self.controls = draw, controls
        self.failure: Exception | None = None
        self.screen = widgets.HTML()
        self.remark = widgets.HTML().add_class(STATUS)  # on a typed value that was not used as it stood
        self.remarks: dict[widgets.Widget, str] = {}  # by the control that each is about, the newest last
        super().__init__(self.arrange())
        self.add_class(CONTROLS)
        self.redraw()
        if self.failure:
            raise self.failure  # the cell is still running, so its traceback can be seen
        for control in controls.values():
            control.observe(lambda change: self.tell(change.owner, ""), names="value")
            control.observe(self.redraw, names="value")

    def arrange(self) -> list[widgets.Widget]:
        shown = [self.with_entry(control) for control in self.controls.values()]
        return [widgets.HBox(shown, layout=WRAPPING), self.remark, self.screen]

    def with_entry(self, control: widgets.ValueWidget) -> widgets.Widget:
        """A slider beside a box for typing its value. Any other control is left as it is."""
        if not isinstance(control, widgets.SelectionSlider | widgets.IntSlider):
            return control
        control.readout, control.layout.margin = False, "2px"
        entry = Entry(control, self.tell, layout={"width": "76px", "flex": "none"})
        pair = widgets.HBox([control, entry], layout={"margin": "0 16px 0 0", "max_width": "100%"})
        return pair.add_class("publius-slider")

    def tell(self, about: widgets.Widget, remark: str) -> None:
        """A remark lasts until its control changes, since the click that ends the typing may move another."""
        self.remarks.pop(about, None)
        if remark:
            self.remarks[about] = remark
        newest = list(self.remarks.values())[-MOST_REMARKS:]
        self.remark.value = note("\n".join(newest), "bad").html if newest else ""

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def views_at(self, values: Mapping[str, Any]) -> list[View]:
        """What it shows for these values. The controls stay where they are."""
        drawn = self.draw(**values)
        return list(drawn) if isinstance(drawn, Sequence) else [drawn]

    def redraw(self, _change: object = None) -> None:
        self.failure = None
        try:
            for control in self.controls.values():
                if isinstance(control, Stepper):
                    control.max = control.end(self.values())
            self.views = self.views_at(self.values())
            self.screen.value = stacked(self.views)
        except Exception as problem:  # an error raised in a callback is never shown
            self.failure = None if isinstance(problem, NotUnderstoodError) else problem
            self.views = [_apology(problem) if self.failure else note(str(problem), "bad")]
            self.screen.value = stacked(self.views)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        live = super()._repr_mimebundle_(**options)
        live["text/plain"] = "\n".join(["[explorer: run this cell to use it]", *map(repr, self.views)])
        for view in self.views:
            if isinstance(view, Picture):  # as a PNG, since pixels inside HTML would be compared in tests
                still, metadata = view._repr_mimebundle_()
                return still | live, metadata
        return live | {"text/html": self.screen.value}


def stacked(views: Sequence[View]) -> str:
    return "".join(f'<div style="line-height:1.4">{view.html}</div>' for view in views)


def _apology(problem: Exception) -> Html:
    return note(
        "The explorer could not draw that. Try another value. If you have changed the lesson's code or its "
        "variables, run the cells above again, and then this one. Python said:",
        "bad",
        code=f"{type(problem).__name__}: {problem}"[:500],
    )
