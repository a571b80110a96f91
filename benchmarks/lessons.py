"""Print the time and memory of each lesson and solved lab, for docs/performance.md.

Usage: python -m benchmarks.lessons [LESSON_NUMBER or LAB ...]    (all of them if none is named)
"""

import argparse
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import nbformat
import psutil
from nbclient import NotebookClient
from nbformat import NotebookNode

from benchmarks.timing import print_row
from helpers.course.lab_copies import role
from helpers.course.labs import Lab
from helpers.paths import LABS, NOTEBOOKS
from publius_checks.shared.challenge import Challenge

LESSONS = {int(path.name[:2]): path for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))}
USAGE_HEADINGS = ["Wall time", "CPU time", "Peak memory"]


class Run(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int

    def usage(self) -> list[str]:
        return [f"{self.wall_seconds:.0f} s", f"{self.cpu_seconds:.0f} s", f"{self.peak_bytes / 1e9:.2f} GB"]


def run_lesson(number: int, file: Path | None = None) -> Run:
    """Run a lesson in a new kernel, on a learner's `file` if one is given."""
    notebook = nbformat.read(LESSONS[number], as_version=4)
    if file:
        (cell,) = [cell for cell in notebook.cells if cell.source.startswith('PATH = r""')]
        cell.source = cell.source.replace('r""', repr(str(file)), 1)
    return run_notebook(notebook)


def run_notebook(notebook: NotebookNode) -> Run:
    client = NotebookClient(notebook, kernel_name="python3")
    with TemporaryDirectory() as folder:  # some lessons save files
        return watched(lambda: client.execute(cwd=folder))


def watched(run: Callable[[], object]) -> Run:
    """The cost of the processes that `run` starts."""
    cpu_seconds: dict[int, float] = {}
    began, peak = time.perf_counter(), 0
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run)
        while wait([running], timeout=0.2).not_done:
            resident = 0
            for process in psutil.Process().children(recursive=True):  # the kernel and its workers
                with suppress(psutil.Error):
                    cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
                    resident += process.memory_info().rss
            peak = max(peak, resident)
        running.result()
    return Run(time.perf_counter() - began, sum(cpu_seconds.values()), peak)


def chosen_lessons(description: str | None) -> list[int]:
    """The lesson numbers on the command line, or else all of them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("numbers", nargs="*", type=int, metavar="LESSON_NUMBER")
    numbers = parser.parse_args().numbers or list(LESSONS)
    if unknown := [number for number in numbers if number not in LESSONS]:
        parser.error(f"There is no lesson {unknown[0]}. They run from {min(LESSONS)} to {max(LESSONS)}.")
    return numbers


def print_lessons(numbers: list[int]) -> None:
    print_row("Lesson", *USAGE_HEADINGS)
    print_row(*["---"] * 4)
    runs = []
    for number in numbers:
        runs.append(run_lesson(number))
        print_row(f"{number:02}", *runs[-1].usage())
    wall, cpu, peaks = zip(*runs, strict=True)
    print_row("all", *Run(sum(wall), sum(cpu), max(peaks)).usage())


def print_labs(names: list[str]) -> None:
    print_row("Lab", *USAGE_HEADINGS, "First check", "Median check", "Slowest other check", "Scored task")
    print_row(*["---"] * 8)
    for name in names:
        notebook = nbformat.read(NOTEBOOKS / "labs" / f"{name}.ipynb", as_version=4)
        usage, tasks = run_notebook(notebook).usage(), Lab(name).tasks
        seconds = {cell.id: _seconds(cell) for cell in notebook.cells if role(cell) == "check"}
        scored = sum(seconds.pop(task) for task in tasks if isinstance(tasks[task], Challenge))
        first, *others = seconds.values()  # the first also starts the process in which answers run
        checks = [first, statistics.median([first, *others]), max(others), scored]
        print_row(name, *usage, *(f"{each:.1f} s" for each in checks))


def _seconds(cell: NotebookNode) -> float:
    times = cell.metadata.execution
    began, ended = (datetime.fromisoformat(times[f"iopub.status.{state}"]) for state in ("busy", "idle"))
    return (ended - began).total_seconds()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="LESSON_NUMBER or LAB")
    names = parser.parse_args().names or [*map(str, LESSONS), *LABS]
    numbers = [int(name) for name in names if name.isdecimal() and int(name) in LESSONS]
    labs = [name for name in names if name in LABS]
    if len(numbers) + len(labs) < len(names):
        parser.error(
            f"The lessons run from {min(LESSONS)} to {max(LESSONS)}. The labs are {', '.join(LABS)}."
        )
    if numbers:
        print_lessons(numbers)
    if labs:
        print_labs(labs)


if __name__ == "__main__":
    main()
