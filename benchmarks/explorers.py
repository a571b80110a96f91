"""Time the redraws of every explorer, and print the table of docs/performance.md in Markdown.

Usage: python -m benchmarks.explorers [LESSON_NUMBER ...]    (all lessons if none is named)
"""

import json
import statistics

import nbformat

from benchmarks.lessons import LESSONS, chosen_lessons
from benchmarks.timing import print_row
from helpers.visuals import Explorer
from publius.probing import explorer_cells, probe
from scripts.driving import drive


def redraw_times(explorer: Explorer) -> str:
    """Called in the lesson's kernel."""
    name = explorer.draw.__name__ if type(explorer) is Explorer else type(explorer).__name__
    return json.dumps([name, [move.milliseconds for move in drive(explorer)]])


def main() -> None:
    numbers = chosen_lessons(__doc__)
    print_row("Lesson", "Explorer", "Moves", "Median, ms", "Slowest, ms")
    print_row(*["---"] * 5)
    for number in numbers:
        cells = explorer_cells(nbformat.read(LESSONS[number], as_version=4))
        calls = dict.fromkeys(cells, "benchmarks.explorers.redraw_times")
        for name, times in map(json.loads, probe(LESSONS[number], calls).values()):
            median, slowest = statistics.median(times), max(times)
            print_row(f"{number:02}", f"`{name}`", str(len(times)), f"{median:.0f}", f"{slowest:.0f}")


if __name__ == "__main__":
    main()
