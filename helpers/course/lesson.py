"""What a notebook calls to check an exercise or to show its quiz."""

from collections.abc import Callable
from typing import Any

from IPython.display import display

from helpers.course.content import lesson_content
from helpers.course.exercises import Exercise
from helpers.course.hunts import Hunt, Listing
from helpers.course.judging.verdicts import shown
from helpers.course.quiz import Quiz
from helpers.visuals.markup import Html


class Lesson:
    """The exercises and the quiz of the lesson with this number."""

    def __init__(self, number: int) -> None:
        self._content = lesson_content(number)
        self.exercises = {
            name: (Hunt if "suspect" in entry else Exercise)(name, **entry)
            for name, entry in self._content["exercises"].items()
        }

    def check(self, name: str, answer: Any) -> Html:
        """Say whether an answer is right. A wrong or missing answer never raises."""
        if name not in self.exercises:
            raise ValueError(f"This lesson has no exercise {name!r}. It has {list(self.exercises)}.")
        return shown(self.exercises[name].judge(answer))

    def suspect(self, name: str) -> Callable[..., Any]:
        """Show the code of a function with a planted bug, and return that function."""
        hunt = self._hunt(name)
        display(Listing(hunt.suspect))
        return hunt.function(repaired=False)

    def repaired(self, name: str) -> Callable[..., Any]:
        """The same function without its bug. Its code stays hidden."""
        return self._hunt(name).function(repaired=True)

    def quiz(self) -> Quiz:
        return Quiz(self._content["quiz"])

    def _hunt(self, name: str) -> Hunt:
        hunts = {
            key.removeprefix("test_"): one for key, one in self.exercises.items() if isinstance(one, Hunt)
        }
        if name not in hunts:
            raise ValueError(f"This lesson has no suspect {name!r}. It has {list(hunts)}.")
        return hunts[name]
