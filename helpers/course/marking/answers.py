"""Judging the answers in one submission. Its code runs in a sandbox, and its verdicts are reached here."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode
from nbformat.v4 import new_output

from helpers.course.judging.process import stop_worker
from helpers.course.judging.verdicts import Verdict, shown
from helpers.course.lab_copies import checked_task, role
from helpers.course.labs import Lab
from helpers.course.marking.programs import END, Program
from helpers.course.marking.sandbox import confinement

MOST_SECONDS = 1800  # for a submission. Each check has far shorter limits of its own.
OUT_OF_TIME = Verdict("wrong", "Not marked. The earlier tasks used up the time for the whole notebook.")
_MOST_REWRITES = 2
_ABSENT = Verdict("blank", "No answer to this task was found.")


def program_of(notebook: NotebookNode, source: NotebookNode) -> Program:
    """A notebook's code, after the lab's given code, which the learner may have deleted."""
    given = [cell.source for cell in source.cells if role(cell) == "given"]
    return Program(given, [cell.source if cell.cell_type == "code" else "" for cell in notebook.cells])


def judge_answers(
    notebook: NotebookNode,
    source: NotebookNode,
    lab: Lab,
    modules: Mapping[str, bytes],
    private: Sequence[Path] = (),
    needs_sandbox: bool = True,
) -> dict[str, Verdict]:
    """Give each check of an arranged notebook its output. `modules` are the learner's own .py files."""
    program, verdicts, give_up = program_of(notebook, source), {}, time.monotonic() + MOST_SECONDS
    with TemporaryDirectory() as folder:
        for name, code in modules.items():
            Path(folder, name).write_bytes(code)
        sandbox = confinement(Path(folder).resolve(), private, needs_sandbox)
        try:
            for place, cell in enumerate(notebook.cells):
                if not (task := checked_task(cell)):
                    continue
                # The answer at its check, and before and after any later definition. The best counts.
                verdict = _ABSENT if time.monotonic() < give_up else OUT_OF_TIME
                moments = [END, *program.cells_that_define(task)[1:][-_MOST_REWRITES:], place]
                versions = {tuple(program.needed_for(task, moment)): moment for moment in moments}
                for moment in reversed(versions.values()):
                    if verdict.share < 1 and time.monotonic() < give_up:
                        found = lab.judge(task, program.parcel(task, moment, sandbox))
                        verdict = max(verdict, found, key=lambda each: (each.share, each.status != "blank"))
                verdicts[task] = verdict
                cell.outputs = [_output(verdict, cell.metadata.nbgrader.points)]
        finally:
            stop_worker()
    return verdicts


def _output(verdict: Verdict, most_points: float) -> NotebookNode:
    """The feedback shows the HTML. nbgrader takes the plain text, a number, for the points."""
    html = shown(verdict).html.encode(errors="replace").decode()  # an answer may print half of an emoji
    points = round(verdict.share * most_points, 2)
    return new_output("execute_result", {"text/html": html, "text/plain": str(float(points))})
