"""Print how the time of `nbgrader autograde` grows with the class, for docs/performance.md.

Usage: python -m benchmarks.marking    (it needs the teach extra)
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import print_row
from publius.class_folder import write_course
from scripts.lab_solutions import solution_code
from scripts.mock_class import filled_in, nbgrader, submit

LAB, SIZES = "viterbi", [1, 2, 4, 8]


def seconds_to_mark(n_learners: int) -> float:
    with TemporaryDirectory() as folder:
        course = Path(folder)
        write_course(course, seed=1)
        nbgrader(course, "generate_assignment", LAB)
        for learner in range(n_learners):
            submit(course, LAB, f"learner-{learner}", filled_in(course, LAB, solution_code(LAB)))
        began = time.perf_counter()
        nbgrader(course, "autograde", LAB)
        return time.perf_counter() - began


def main() -> None:
    print_row("Right submissions", "Wall time", "For each")
    print_row(*["---"] * 3)
    for size in SIZES:
        seconds = seconds_to_mark(size)
        print_row(str(size), f"{seconds:.0f} s", f"{seconds / size:.1f} s")


if __name__ == "__main__":
    main()
