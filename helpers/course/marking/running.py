"""The step of `nbgrader autograde` that marks a submission's code, as `publius mark` does."""

from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade
from traitlets import Bool

from helpers.course.marking.answers import judge_answers
from helpers.course.marking.marks import course_folder, keep_private, marking_lab, read_source
from helpers.course.marking.sandbox import NoSandboxError

_NOT_OURS = "This test is not one of the lab's checks, so it was not run. It is marked by hand."


class RunSubmission(NbGraderPreprocessor):
    expose_my_files_and_seed = Bool(False, help="Where there is no sandbox, mark without one.").tag(
        config=True
    )

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        folder, lab = course_folder(), resources["nbgrader"]["assignment"]
        keep_private(folder)
        beside = (folder / "submitted" / resources["nbgrader"]["student"] / lab).glob("*.py")
        modules = {path.name: path.read_bytes() for path in beside if not path.is_symlink()}
        try:
            needs_sandbox = not self.expose_my_files_and_seed
            judge_answers(nb, read_source(folder, lab), marking_lab(lab), modules, [folder], needs_sandbox)
        except NoSandboxError as problem:
            self.log.error(
                "%s\nTo go on without one, add --RunSubmission.expose_my_files_and_seed=True", problem
            )
            raise KeyboardInterrupt from None  # the one error at which nbgrader tidies up and stops
        for cell in nb.cells:
            if cell.cell_type == "code" and is_grade(cell) and not cell.outputs:  # nbgrader would give it all
                cell.outputs = [new_output("error", ename="NotMarked", evalue="", traceback=[_NOT_OURS])]
        return nb, resources
