"""Near-identical submissions."""

import re
import runpy
from pathlib import Path

from mixed_class import RIGHT, with_text

from helpers.paths import NOTEBOOKS
from publius.lab_sources import learners_copy, teachers_copy
from publius.marking.likeness import near_identical

VITERBI = NOTEBOOKS / "labs" / "viterbi.ipynb"
OTHER_STYLE = runpy.run_path(str(Path(__file__).parents[1] / "publius_checks/answers/viterbi.py"))["RIGHT"]


def doing(answers, **written):
    return with_text(
        learners_copy(VITERBI), **{f"{task}_answer": code for task, code in answers.items()}, **written
    )


def test_copies_are_found_through_new_names_and_honest_work_is_not():
    disguised = {
        task: "# mine\n" + re.sub(r"(?<!\.)\btags\b", "labels", code) for task, code in OTHER_STYLE.items()
    }
    essay = " ".join(f"word{number}" for number in range(60))
    notebooks = {
        "one": doing(OTHER_STYLE),
        "its copy": doing(disguised),
        "from the repository": doing(RIGHT),
        "short": doing({"path_score": RIGHT["path_score"]}, written_1=essay),
        "short too": doing({"path_score": RIGHT["path_score"]}, written_2=essay.upper()),
        "blank": doing({}),
        "blank too": doing({}),
    }
    found = {name: flag.detail for name, flag in near_identical(notebooks, teachers_copy(VITERBI, {}))}
    assert found == {
        "one": "code as in its copy (100%)",
        "its copy": "code as in one (100%)",
        "from the repository": "code as in the course's public solutions (100%)",
        "short": "written answers as in short too (100%)",
        "short too": "written answers as in short (100%)",
    }
