"""What the tests ask of a lesson. The last two functions run inside its kernel, after its last cell."""

import re
from collections import defaultdict

import ipywidgets as widgets
import nbformat

from helpers.course.lesson import Lesson
from helpers.visuals import Explorer
from scripts.driving import drive

CHECK_CALL = re.compile(r'lesson\.check\("(\w+)"')
SOLUTION = re.compile(r"<summary>Solution</summary>.*?```python\n(.*?)```", re.DOTALL)


def read(path):
    return nbformat.read(path, as_version=4)


def solutions(notebook):
    """The code folded beneath each exercise, by the exercise's name."""
    return {
        CHECK_CALL.search(cell.source)[1]: SOLUTION.search(beneath.source)[1]
        for cell, beneath in zip(notebook.cells, notebook.cells[1:], strict=False)
        if cell.cell_type == "code" and CHECK_CALL.search(cell.source)
    }


def check_solutions(path, namespace):
    exercises = Lesson(int(path.name[:2])).exercises
    for name, code in solutions(read(path)).items():
        assert exercises[name].judge(namespace[name]).status == "blank", f"{name} is not left blank"
        own = dict(namespace)  # so that no solution can lean on another
        exec(code, own)
        verdict = exercises[name].judge(own[name])
        assert verdict.status == "right", f"The solution of {name} fails: {verdict.message}"


def drive_explorers():
    """Work every control of every explorer in this kernel. Each must change the view, and none may raise."""
    explorers = [each for each in widgets.widgets.widget._instances.values() if isinstance(each, Explorer)]
    for explorer in explorers:
        first, screens = explorer.screen.value, defaultdict(set)
        for move in drive(explorer):
            assert "<script>" not in move.screen, f"{move.control} lets typed HTML through"
            screens[move.control].add(move.screen)
        for name, seen in screens.items():
            assert seen != {first}, f"The control {name} changes nothing"
    return len(explorers)
