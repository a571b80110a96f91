"""Score each lab's solution to its last task on many seeds, for docs/labs.md.

Usage: python -m benchmarks.tiers [LAB ...] [--seeds N]
"""

import argparse
import re

from benchmarks.timing import print_row
from helpers.course.labs import LABS, Lab
from publius_checks.shared.challenge import Challenge
from scripts.lab_solutions import answer


def is_scored(name: str) -> bool:
    return any(isinstance(task, Challenge) for task in Lab(name).tasks.values())


def margin(name: str, seed: int) -> float:
    """How far the solution's score lies above the top tier."""
    lab = Lab(name, seed)
    task = list(lab.tasks)[-1]
    score, *tiers = map(float, re.findall(r"\d\.\d{3}", lab.judge(task, answer(name, task)).message))
    return score - tiers[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=[name for name in LABS if is_scored(name)])
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for name in arguments.labs:
        margins = [margin(name, seed) for seed in range(1, arguments.seeds + 1)]
        print_row(name, f"{min(margins):+.3f} to {max(margins):+.3f}")


if __name__ == "__main__":
    main()
