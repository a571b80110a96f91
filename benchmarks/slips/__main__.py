"""Print how many ordinary slips the checks locate, for docs/labs.md.

Usage: python -m benchmarks.slips held_out|tuning [LAB ...]

Language models wrote both sets from the labs' notebooks, without seeing the checks. A message that does not
quote the faulty line is printed, since only a reader can tell whether it names the slip.
"""

import sys
import time
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.timing import print_row
from helpers.course.judging.parcel import Confinement
from helpers.course.judging.verdicts import Verdict
from helpers.course.lab_copies import checked_task
from helpers.course.labs import Lab
from helpers.course.marking.answers import program_of
from helpers.course.marking.sandbox import confinement
from helpers.paths import NOTEBOOKS
from publius.lab_sources import teachers_copy


def verdict_on(code: str, slip: dict[str, Any], lab: Lab, sandbox: Confinement) -> Verdict:
    """With the code in its place in the solved lab, so that it finds the notebook's variables."""
    notebook = teachers_copy(NOTEBOOKS / "labs" / f"{lab.name}.ipynb", {})
    check = next(place for place, cell in enumerate(notebook.cells) if checked_task(cell) == slip["task"])
    notebook.cells[check - 1].source = code
    return lab.judge(slip["task"], program_of(notebook, notebook).parcel(slip["task"], check, sandbox))


def main(name: str, *labs: str) -> None:
    slips = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))["slip"]
    sandbox, tally, waits = confinement(Path(__file__).parent, [], required=False), Counter[str](), []
    for slip in (each for each in slips if each["lab"] in labs or not labs):
        lab, began = Lab(slip["lab"]), time.perf_counter()
        verdict = verdict_on(slip["code"], slip, lab, sandbox)
        waits.append(time.perf_counter() - began)
        line = slip["wrong"].strip()
        if verdict.status == "right":
            outcome = "accepted"
        elif f"`{line}`" in verdict.message or f":\n    {line}\n" in verdict.message + "\n":
            outcome = "located"
        else:
            is_sound = verdict_on(
                slip["code"].replace(slip["wrong"], slip["right"]), slip, lab, sandbox
            ).share
            outcome = "not located" if is_sound else "not located, and wrong even when mended"
        tally[outcome] += 1
        if outcome != "located":
            print(f"{lab.name}, {slip['task']}: {outcome}\n  {slip['what']}\n  {line}")
            print(f"  {verdict.message.splitlines()[0]}\n", flush=True)
    for outcome, count in tally.most_common():
        print_row(outcome, str(count))
    print_row("median and longest wait", f"{sorted(waits)[len(waits) // 2]:.1f} s, {max(waits):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
