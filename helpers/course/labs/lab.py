"""What a lab's notebook calls to check its tasks."""

from importlib import import_module
from operator import index
from typing import TYPE_CHECKING, Any, Protocol

from helpers.course.judging.parcel import Parcel, pack
from helpers.course.judging.tasks import Task, generator, judge_copy
from helpers.course.judging.verdicts import TieredVerdict, Verdict, shown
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


class Lab:
    """The tasks of one lab. The seed decides their cases and held-out data."""

    def __init__(self, name: str, seed: int = 0) -> None:
        if name not in LABS:
            raise ValueError(f"There is no lab {name!r}. The labs are {list(LABS)}.")
        self.name, self._seed = name, index(seed)
        self._checks = import_module(f"publius_checks.{name}.tasks")
        self.tasks: dict[str, Judged] = {task.name: task for task in self._checks.TASKS}
        self._latest: dict[str, Verdict] = {}
        self._borrowed: dict[str, list[str]] = {}  # by task, the stand-ins behind its latest verdict
        self._judged: dict[str, tuple[bytes, Verdict]] = {}

    def judge(self, task: str, answer: Any) -> Verdict:
        """Whether an answer is blank, right or wrong, and why. This never raises."""
        if not isinstance(task, str) or task not in self.tasks:
            return Verdict("wrong", f"This lab has no task {task!r:.60}. It has {list(self.tasks)}.")
        self._judged.pop(task, None)
        try:
            return self._judge(task, answer)
        except Exception as problem:
            return Verdict("wrong", f"The check could not finish.\n{type(problem).__name__}: {problem}")

    def check(self, task: str, answer: Any) -> "Html":
        """Show the verdict, and remember it for `passed` and `summary`."""
        self._borrowed.pop(task, None)
        verdict = self._latest[task] = self.judge(task, answer)
        return shown(verdict)

    def passed(self, *tasks: str) -> bool:
        """Whether the learner's own code passed these checks when they were last run. If not, say so."""
        from IPython.display import display

        from helpers.visuals.markup import note

        waiting = [task for task in tasks if not self.points(task) or self._borrowed.get(task)]
        if waiting:
            needs = "This cell runs your own code, so it waits until these checks pass"
            display(note(f"○ {needs}: {', '.join(waiting)}. Run them, and then run this cell again."))
        return not waiting

    def points(self, task: str) -> float:
        """What the latest check of a task earned."""
        verdict = self._latest.get(task, BLANK)
        share = verdict.share if isinstance(verdict, TieredVerdict) else verdict.status == "right"
        return round(share * self.tasks[task].points, 2)

    def summary(self) -> "Html":
        """Each task's latest result."""
        import pandas as pd

        from helpers.visuals.markup import table

        words = {"blank": "not attempted", "right": "passed", "wrong": "not yet"}
        rows = {
            name: (
                words[self._latest[name].status] if name in self._latest else "check not run",
                f"{self.points(name):g} of {task.points}",
            )
            for name, task in self.tasks.items()
        }
        available = sum(task.points for task in self.tasks.values())
        rows["all tasks"] = ("", f"{sum(map(self.points, self.tasks)):g} of {available}")
        frame = pd.DataFrame.from_dict(rows, orient="index", columns=["latest check", "points"])
        return table(frame.rename_axis("task"), highlight=["all tasks"])

    def question_numbers(self) -> dict[str, str]:
        """The numbers in the written questions, and in their model answers."""
        drawn = self._checks.question_numbers(generator(self._seed, f"{self.name} questions"))
        return {name: str(value) for name, value in drawn.items()}

    def _judge(self, task: str, answer: Any) -> Verdict:
        if answer is not ... and not callable(answer):
            return Verdict("wrong", f"Not yet. Hand over `{task}` itself, without calling it.")
        verdict = judge_copy(answer, lambda parcel: self._judge_parcel(task, answer, parcel))
        return BLANK if verdict.status == "blank" else verdict

    def _judge_parcel(self, task: str, answer: Any, parcel: Parcel) -> Verdict:
        known_data, known_verdict = self._judged.get(task, (None, BLANK))
        if known_data != parcel.data:
            known_verdict = self._judge_on_its_own(task, answer, parcel)
            self._judged[task] = parcel.data, known_verdict
        return known_verdict

    def _judge_on_its_own(self, task: str, answer: Any, parcel: Parcel) -> Verdict:
        """An earlier task that is not yet right must not cost this one too, so its reference stands in."""
        stand_ins = {
            name: earlier.reference
            for name, earlier in list(self.tasks.items())[: list(self.tasks).index(task)]
            if isinstance(earlier, Task)
            and name in parcel.used
            and self._judge(name, parcel.used[name]).status != "right"
        }
        self._borrowed[task] = list(stand_ins)
        verdict = self.tasks[task].judge(pack(answer, stand_ins) if stand_ins else parcel, self._seed)
        if not stand_ins:
            return verdict
        # The answer may rely on some habit of the learner's own function, such as returning a set.
        if (
            verdict.status != "right"
            and (own := self.tasks[task].judge(parcel, self._seed)).status == "right"
        ):
            return own
        prose, _, evidence = verdict.message.partition("\n")
        remark = f"This check used the course's own {', '.join(stand_ins)}, since yours does not pass yet."
        remarked = TieredVerdict(verdict.status, f"{prose} {remark}\n{evidence}".strip())
        remarked.share = getattr(verdict, "share", float(verdict.status == "right"))
        return remarked
