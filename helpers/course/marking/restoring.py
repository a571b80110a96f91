"""The step of `nbgrader autograde` that finds the lab's cells in a submission, and restores its own."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from helpers.course.marking.marks import course_folder, read_source
from helpers.course.marking.placing import arranged


class RestoreCells(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        lab, learner = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        notebook, other_questions, unplaced = arranged(nb.cells, read_source(course_folder(), lab))
        for question in other_questions:
            self.log.warning("%s: %s differs from yours, and is shown as they had it", learner, question)
        for question in unplaced:
            self.log.warning("%s: the answer to %s may be in another cell", learner, question)
        return notebook, resources
