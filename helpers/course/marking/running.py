"""The step of `nbgrader autograde` that runs a submission, such that one bad cell costs no other marks."""

import ast
from copy import deepcopy
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_locked
from traitlets import Dict

from helpers.course.moved_imports import with_current_imports

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_CHECK_SECONDS = 1800  # a check has limits of its own
_SECOND_RUN = (
    "This cell stopped Python, or ran for too long. So the notebook was marked from its definitions: "
    "its imports, functions, classes and constants.\n"
)


class RunSubmission(Execute):
    """If a learner's own cell ends the kernel or never finishes, the definitions are run without it."""

    error_on_timeout = Dict(default_value=None, allow_none=True)  # so that a time-out is raised

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> tuple[NotebookNode, Any]:
        self.interrupt_on_timeout, self.shutdown_kernel = False, "immediate"
        self.timeout_func = lambda cell: _CHECK_SECONDS if is_grade(cell) else self.timeout
        run, stopped_at = self._run(nb, resources)
        if stopped_at is not None:
            self.log.warning("%s: a cell stopped the kernel, or timed out", resources["nbgrader"]["student"])
            run, _ = self._run(_definitions_only(nb, stopped_at), resources)
            run.cells[stopped_at].outputs.append(new_output("stream", name="stdout", text=_SECOND_RUN))
        for cell, ran in zip(nb.cells, run.cells, strict=True):
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
                if is_grade(cell) and not any(map(_gives_marks, cell.outputs)):  # nbgrader would give all
                    cell.outputs.append(
                        new_output(
                            "error", ename="NotMarked", evalue="", traceback=["This check gave no result."]
                        )
                    )
        return nb, resources

    def _run(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, int | None]:
        """A copy with its outputs, and the place of the cell that stopped the run, if one did."""
        run, started = deepcopy(nb), []
        code = [cell for cell in run.cells if cell.cell_type == "code"]
        for cell, source in zip(code, with_current_imports([cell.source for cell in code]), strict=True):
            cell.source = source  # the class may have been set up with an earlier release
        self.on_cell_execute = lambda cell_index, **_: started.append(cell_index)
        try:
            super().preprocess(run, resources)
        except (DeadKernelError, CellTimeoutError):
            return run, started[-1]
        return run, None


def _gives_marks(output: NotebookNode) -> bool:
    if output.output_type != "execute_result":
        return output.output_type == "error"
    return output.data.get("text/plain", "").replace(".", "", 1).isdecimal()


def _definitions_only(nb: NotebookNode, stopped_at: int) -> NotebookNode:
    nb = deepcopy(nb)
    own = {
        place: _statements(cell.source)
        for place, cell in enumerate(nb.cells)
        if cell.cell_type == "code" and not is_locked(cell)
    }
    defined = {
        line.name
        for lines in own.values()
        for line in lines
        if isinstance(line, ast.FunctionDef | ast.ClassDef)
    }

    def is_constant(line: ast.stmt, place: int) -> bool:
        calls = {ast.unparse(node.func) for node in ast.walk(line) if isinstance(node, ast.Call)}
        risky = calls if place == stopped_at else calls & defined
        return isinstance(line, ast.Assign | ast.AnnAssign) and not risky

    for place, lines in own.items():
        kept = [line for line in lines if isinstance(line, _DEFINITIONS) or is_constant(line, place)]
        # A constant may need something that was left out, and must not keep the next line from running.
        guarded = [ast.Try([line], [ast.ExceptHandler(body=[ast.Pass()])], [], []) for line in kept]
        nb.cells[place].source = "\n".join(map(ast.unparse, guarded))
    return nb


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(TransformerManager().transform_cell(code)).body
    except (SyntaxError, ValueError):
        return []
