"""What the tests ask of a lesson. The last two functions run inside its kernel, after its last cell."""

import re

import ipywidgets as widgets
import nbformat

from helpers.course.lesson import Lesson
from helpers.visuals import Explorer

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
        for name, control in explorer.controls.items():
            original, screens = control.value, {explorer.screen.value}
            trials = other_values(control)
            for value in trials:
                control.value = value
                assert "<script>" not in explorer.screen.value, f"{name} lets typed HTML through"
                screens.add(explorer.screen.value)
            control.value = original
            assert len(screens) > 1 or not trials, f"The control {name} changes nothing"
    return len(explorers)


def other_values(control):
    if hasattr(control, "options"):
        values = [option[1] if isinstance(option, tuple) else option for option in control.options]
        few = values if len(values) <= 6 else [values[0], values[len(values) // 2], values[-1]]
        return [value for value in few if value != control.value]
    if isinstance(control.value, bool):
        return [not control.value]
    if isinstance(control.value, str):
        return ["", "<script>$x$</script>", "খুব ভালো", " ".join(control.value.split()[:-1])]
    if hasattr(control, "max"):
        return [control.min, control.max]
    return [control.value + 10]
