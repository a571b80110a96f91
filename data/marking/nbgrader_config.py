"""nbgrader's settings for marking the Publius labs. Run its commands in this folder."""

import os
from pathlib import Path

from helpers.course.lab_copies import STUB, WRITTEN_STUB

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "publius"
c.CourseDirectory.root = os.environ["PUBLIUS_COURSE"] = str(Path(__file__).resolve().parent)

c.ClearSolutions.code_stub = {"python": STUB}
c.ClearSolutions.text_stub = WRITTEN_STUB

# nbgrader's usual steps, with two of the course's own.
c.Autograde.sanitize_preprocessors.prepend(["helpers.course.marking.restoring.RestoreCells"])
c.Autograde.autograde_preprocessors = [
    "helpers.course.marking.running.RunSubmission",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]
