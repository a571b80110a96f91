"""Print how the time of marking grows with the class, for docs/performance.md.

Usage: python -m benchmarks.marking [SIZE ...]    (it needs the teach extra)
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.timing import print_row
from publius.class_folder import write_course
from publius.marking.gradebook import nbgrader
from scripts.lab_solutions import solution_code
from scripts.mock_class import filled_in, upload

LAB, SIZES = "viterbi", [1, 2, 4, 8, 32]


def seconds_to_mark(n_learners: int) -> tuple[float, float]:
    """From the zip to the sheets and the feedback, and then the same command again."""
    with TemporaryDirectory() as folder:
        write_course(course := Path(folder, "class"))
        nbgrader(course, "generate_assignment", LAB)
        solved = nbformat.writes(filled_in(course, LAB, solution_code(LAB))).encode()
        files = {f"Learner {number}": {"lab.ipynb": solved} for number in range(n_learners)}
        handed_in = upload(Path(folder, "moodle.zip"), "moodle", files)

        def timed() -> float:
            began = time.perf_counter()
            command = [sys.executable, "-m", "publius", "mark", str(course), LAB, str(handed_in)]
            subprocess.run(command, check=True, capture_output=True)
            return time.perf_counter() - began

        return timed(), timed()


def main() -> None:
    print_row("Right submissions", "Wall time", "For each", "Again, with nothing changed")
    print_row(*["---"] * 4)
    for size in [int(each) for each in sys.argv[1:]] or SIZES:
        seconds, again = seconds_to_mark(size)
        print_row(str(size), f"{seconds:.0f} s", f"{seconds / size:.1f} s", f"{again:.0f} s")


if __name__ == "__main__":
    main()
