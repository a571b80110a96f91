"""The questions that a desk asks, one at a time. One key answers each."""

import string
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from helpers.labelling.desk import Desk, Question
from helpers.visuals.controls import CONTROLS, STATUS, WHOLE_LABEL, WRAPPING, button
from helpers.visuals.markup import note

KEYS = string.digits[1:] + string.ascii_lowercase
LONGEST_SHOWN = 2_000  # characters


class Questions(widgets.VBox):
    """A box that takes single keys, and a button for each of them."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.question: Question | None = None
        actions: dict[str, tuple[str, Callable[[], str]]] = {
            key: (name, partial(self._label, name)) for key, name in zip(KEYS, desk.classes, strict=False)
        }
        others = {" ": ("agree", self._agree), "x": ("skip", self._skip), "z": ("undo", self._undo)}
        self._actions = actions | others
        self.screen = widgets.HTML().add_class(STATUS)
        self.box = widgets.Text(description="Press a key here", style=WHOLE_LABEL)
        self.box.observe(self._typed, names="value")
        rows = [widgets.HBox(list(map(self._button, each)), layout=WRAPPING) for each in (actions, others)]
        # The controls come first, so that they stay in place whatever the length of the text.
        super().__init__([self.box, *rows, self.screen])
        self.add_class(CONTROLS)
        self._show(desk.question(), "")

    def press(self, key: str) -> None:
        if key not in self._actions:
            return self._show(self.question, f"The key {key} does nothing. The buttons show the keys.")
        try:
            remark = self._actions[key][1]()
        except OSError as problem:  # an error raised in a callback is never shown
            remark = f"That was not saved: {problem.strerror}."
        return self._show(self.question, remark)

    def _button(self, key: str) -> widgets.Button:
        return button(f"{key.strip() or 'space'}: {self._actions[key][0]}", partial(self.press, key))

    def _typed(self, change: Any) -> None:
        if not (typed := change.new):
            return
        self.box.value = ""
        if len(typed) > 1:  # the box had not been emptied, so this text had not been seen either
            self._show(self.question, "That key came before this text was shown, so it was ignored.")
        else:
            self.press(str(unicodedata.digit(typed, typed.lower())))  # a digit of any script will do

    def _label(self, label: str) -> str:
        if self.question is None:
            return ""
        self.desk.answer(self.question.key, label)
        self.question = self.desk.question()
        return f"Saved as {label}."

    def _agree(self) -> str:
        if self.question and self.question.proposal:
            return self._label(self.question.proposal)
        return "There is no proposal to agree with. Choose a class."

    def _skip(self) -> str:
        if self.question:
            self.desk.skip(self.question.key)
        self.question = self.desk.question()
        return "Skipped."

    def _undo(self) -> str:
        if (again := self.desk.take_back()) is None:
            return "There is no answer to take back."
        self.question = again
        return "Your answer to this one is taken back."

    def _show(self, question: Question | None, remark: str) -> None:
        self.question = question
        if question is None:
            views = [note("There are no more texts to ask about.", "good")]
        else:
            text = question.text[:LONGEST_SHOWN] + "…" * (len(question.text) > LONGEST_SHOWN)
            proposed = f"The model is unsure, and proposes: {question.proposal}"
            hint = proposed if question.proposal else "Drawn at random, to test the model. Which class is it?"
            views = [note(f"{text}\n\n{hint}", "info")]
        views.append(note(f"{remark} {self.desk}".strip()))
        self.screen.value = "".join(view.html for view in views)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        still = "[labelling desk: run this cell to use it]"
        return super()._repr_mimebundle_(**options) | {"text/plain": still}
