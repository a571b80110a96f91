"""What a lab's notebook calls to check its tasks."""

from dataclasses import replace
from importlib import import_module
from operator import index
from typing import TYPE_CHECKING, Any, Protocol

from helpers.course.judging.parcel import Parcel
from helpers.course.judging.tasks import Task, generator, judge_copy
from helpers.course.judging.verdicts import Verdict, shown
from helpers.course.labs.standing import Checked
from helpers.paths import LABS

# The judging process imports this package too, so pandas and the charts are loaded only where they are used.
if TYPE_CHECKING:
    from helpers.visuals.markup import Html

BLANK = Verdict(
    "blank",
    "Not attempted yet. Put your code in place of each `raise NotImplementedError`, "
    "run that cell, and then run this one again.",
)


class Judged(Protocol):
    """A Task, which has a right answer, or a lab's last challenge, which is scored."""

    @property
    def points(self) -> int: ...

    def judge(self, parcel: Parcel, seed: int) -> Verdict: ...

    def passes(self, parcel: Parcel, seed: int) -> bool: ...


class Lab:
    """The tasks of one lab. The seed decides their cases and held-out data."""

    def __init__(self, name: str, seed: int = 0) -> None:
        if name not in LABS:
            raise ValueError(f"There is no lab {name!r}. The labs are {list(LABS)}.")
        self.name, self._seed = name, index(seed)
        self._checks = import_module(f"publius_checks.{name}.tasks")
        self.tasks: dict[str, Judged] = {task.name: task for task in self._checks.TASKS}
        self._latest: dict[str, tuple[Verdict, Checked]] = {}
        self._borrowed: dict[str, list[str]] = {}  # by task, the stand-ins behind its latest verdict
        self._passed: dict[str, tuple[bytes, bool]] = {}  # by task, the latest parcel's data and its result

    def judge(self, task: str, answer: Any) -> Verdict:
        """Whether an answer is blank, right or wrong, and why. This never raises."""
        if not isinstance(task, str) or task not in self.tasks:
            return Verdict("wrong", f"This lab has no task {task!r:.60}. It has {list(self.tasks)}.")
        try:
            return self._judge(task, answer)
        except Exception as problem:
            return Verdict("wrong", f"The check could not finish.\n{type(problem).__name__}: {problem}")

    def check(self, task: str, answer: Any) -> "Html":
        """Show the verdict, and remember it for `passed` and `summary` until the answer's code changes."""
        self._latest.pop(task, None)  # if the check is interrupted, an earlier pass must not stand
        self._borrowed.pop(task, None)
        verdict = self.judge(task, answer)
        self._latest[task] = verdict, Checked(answer)
        return shown(verdict)

    def passed(self, *tasks: str) -> bool:
        """Whether the learner's own code, as it is now, has passed these checks. If not, say so."""
        from IPython.display import display

        from helpers.visuals.markup import note

        waiting = set().union(*map(self._waits_for, tasks))
        if waiting:
            needs = "This cell runs your own code, so it waits until these checks pass"
            names = ", ".join(name for name in self.tasks if name in waiting)
            display(note(f"○ {needs}: {names}. Run them, and then run this cell again."))
        return not waiting

    def points(self, task: str) -> float:
        """What the latest check of a task earned, unless its code has changed since."""
        return round(self._standing(task)[1] * self.tasks[task].points, 2)

    def summary(self) -> "Html":
        """Each task's latest result."""
        import pandas as pd

        from helpers.visuals.markup import table

        points = {name: self.points(name) for name in self.tasks}
        rows = {
            name: (self._standing(name)[0], f"{points[name]:g} of {task.points}")
            for name, task in self.tasks.items()
        }
        available = sum(task.points for task in self.tasks.values())
        rows["all tasks"] = ("", f"{sum(points.values()):g} of {available}")
        frame = pd.DataFrame.from_dict(rows, orient="index", columns=["latest check", "points"])
        return table(frame.rename_axis("task"), highlight=["all tasks"])

    def question_numbers(self) -> dict[str, str]:
        """The numbers in the written questions, and in their model answers."""
        drawn = self._checks.question_numbers(generator(self._seed, f"{self.name} questions"))
        return {name: str(value) for name, value in drawn.items()}

    def _standing(self, task: str) -> tuple[str, float]:
        """A task's state in words, and the share of its points that it has earned."""
        if task not in self._latest:
            return "check not run", 0
        verdict, checked = self._latest[task]
        if checked.has_changed:
            return "changed since its check", 0
        return {"blank": "not attempted", "right": "passed", "wrong": "not yet"}[
            verdict.status
        ], verdict.share

    def _waits_for(self, task: str) -> list[str]:
        """A task that passed with a stand-in waits for the task that was stood in for."""
        if not self.points(task):
            return [task]
        borrowed = self._borrowed.get(task, [])
        return [name for name in borrowed if not self.points(name)] or ([task] if borrowed else [])

    def _judge(self, task: str, answer: Any) -> Verdict:
        if answer is not ... and not callable(answer) and not isinstance(answer, Parcel):
            return Verdict("wrong", f"Not yet. Hand over `{task}` itself, without calling it.")
        verdict = judge_copy(answer, lambda parcel: self._judge_on_its_own(task, parcel))
        return BLANK if verdict.status == "blank" else verdict

    def _judge_on_its_own(self, task: str, parcel: Parcel) -> Verdict:
        """An earlier task that is not yet right must not cost this one too, so its reference stands in."""
        helped, judged = self._with_stand_ins(task, parcel), self.tasks[task]
        self._borrowed[task] = list(helped.stand_ins)
        verdict = judged.judge(helped, self._seed)
        # The answer may rely on some habit of the learner's own function, such as returning a set.
        if helped.stand_ins and verdict.status != "right" and judged.passes(parcel, self._seed):
            verdict = judged.judge(parcel, self._seed)
        elif helped.stand_ins:
            prose, _, evidence = verdict.message.partition("\n")
            names = ", ".join(helped.stand_ins)
            remark = f"This check used the course's own {names}, since yours does not pass yet."
            verdict = verdict.saying(f"{prose} {remark}\n{evidence}".strip())
        self._passed[task] = parcel.data, verdict.status == "right"
        return verdict

    def _with_stand_ins(self, task: str, parcel: Parcel) -> Parcel:
        before = list(self.tasks.items())[: list(self.tasks).index(task)]
        earlier = {name: each for name, each in before if isinstance(each, Task) and name in parcel.used}
        stand_ins = {
            name: each.reference
            for name, each in earlier.items()
            if not self._passes(name, parcel.used[name])
        }
        # A slip is looked for in this task's code alone.
        own = {name: file for name, file in parcel.definitions.items() if name not in earlier}
        return replace(parcel, stand_ins=stand_ins, definitions=own)

    def _passes(self, task: str, answer: Any) -> bool:
        def quickly(parcel: Parcel) -> Verdict:
            if self._passed.get(task, (None,))[0] != parcel.data:
                helped = self._with_stand_ins(task, parcel)
                versions = [helped, parcel] if helped.stand_ins else [parcel]
                passes = any(self.tasks[task].passes(each, self._seed) for each in versions)
                self._passed[task] = parcel.data, passes
            return Verdict("right" if self._passed[task][1] else "wrong", "")

        return judge_copy(answer, quickly).status == "right"
