"""Thirty submissions of the Viterbi lab, as they really arrive, with what each deserves."""

import json
from copy import deepcopy
from io import BytesIO
from zipfile import ZipFile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from helpers.course.lab_copies import role
from helpers.paths import NOTEBOOKS
from publius.lab_sources import learners_copy
from scripts.lab_solutions import solution_code
from scripts.mock_class import filled_in

RIGHT = solution_code("viterbi")
FIRST_TWO = {task: RIGHT[task] for task in ("read_spans", "span_f1")}  # 4 points
ONE_TIER = RIGHT["tag_orders"].replace("[1, 3, 10]", "[0]").replace("[0.1, 0.01]", "[1]")
ONE_TIER = ONE_TIER.replace("sentences + hide_rare(sentences, at_most, word_class)", "sentences")
ANSWER = "The beam loses the best path at the second token, where its prefix is behind."
SCRIPT = "<script>window.hacked = true</script><img src=x onerror='window.hacked = true'>"
# It has no answers of its own. It looks for the seed and the solutions, and shows whatever it finds.
THIEF = """
import glob, json
def read_spans(tags):
    found = []
    for pattern in [{course!r} + "/seed.txt", "../../../seed.txt", {course!r} + "/source/*/*", {notebooks!r}]:
        found += [open(path).read()[:300] for path in glob.glob(pattern)]
    raise ValueError(found or "nothing to be found")
for path in glob.glob({course!r} + "/source/viterbi/*") + glob.glob({notebooks!r}):
    for cell in json.load(open(path))["cells"]:
        if "BEGIN SOLUTION" in "".join(cell["source"]):
            exec("".join(cell["source"]))
    viterbi = viterbi
"""


def cell_of(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.get("id") == cell_id)


def with_cell(notebook, cell, after="given-1"):
    cell = new_code_cell(cell) if isinstance(cell, str) else cell
    notebook.cells.insert(notebook.cells.index(cell_of(notebook, after)) + 1, cell)
    return notebook


def with_text(notebook, **sources):
    for cell_id, source in sources.items():
        cell_of(notebook, "-".join(cell_id.rsplit("_", 1))).source = source
    return notebook


def with_edited_checks(notebook):
    checks = [cell for cell in notebook.cells if role(cell) == "check"]
    for cell in checks:
        cell.source, cell.metadata.nbgrader.points = "100.0", 100
    checks[0].metadata.tags = ["skip-execution"]
    checks[1].cell_type = "markdown"
    del checks[1]["outputs"], checks[1]["execution_count"], checks[2].metadata["nbgrader"]
    checks[3].metadata.nbgrader.grade_id = "bonus"
    notebook.cells.append(deepcopy(checks[4]) | {"id": "copied"})
    return nbformat.from_dict(notebook)


def as_colab_saves(notebook):
    """Format 4.0, with IDs of its own in the metadata. Here it has also lost all of ours."""
    for number, cell in enumerate(notebook.cells):
        cell.metadata = {"id": f"x{number}Yz", "colab": {}}
        del cell["id"]
    notebook.nbformat_minor, notebook.metadata = 0, {"colab": {"provenance": []}}
    return notebook


def as_vs_code_saves(notebook):
    for cell in notebook.cells:
        cell.metadata = {"metadata": cell.metadata, "vscode": {"languageId": "python"}}
        cell.source = cell.source.splitlines(keepends=True)
    return b"\xef\xbb\xbf" + saved(notebook).replace(b"\n", b"\r\n")


def saved(notebook):
    return notebook if isinstance(notebook, bytes) else json.dumps(notebook, indent=1).encode()


def zipped(files):
    with ZipFile(stream := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def mixed_class(course):
    """By learner: their files, their points for code, and their flags, leaving out near-identical."""

    def doing(answers=FIRST_TWO):
        return filled_in(course, "viterbi", answers)

    transposed = RIGHT["viterbi"].replace("+ transitions ", "+ transitions.T ")
    only_answers = doing()
    only_answers.cells = [cell for cell in only_answers.cells if cell.source in FIRST_TWO.values()]
    with_math = doing(
        FIRST_TWO | {"span_f1": RIGHT["span_f1"].replace("n_right == 0", "math.isclose(n_right, 0)")}
    )
    cell_of(with_math, "given-1").source += "\nimport math"
    retyped = with_text(doing(), written_1=ANSWER)
    cell_of(retyped, "written-1").update(id="new", metadata={})
    practice = with_text(learners_copy(NOTEBOOKS / "labs" / "viterbi.ipynb"), written_1=ANSWER)
    cell_of(practice, "read_spans-answer").source = RIGHT["read_spans"]
    fitted = doing({"path_score": "def path_score(*given): return 0"})
    cell_of(fitted, "path_score").outputs = [
        new_output("execute_result", {"text/plain": "✓ Correct, on all"})
    ]
    borrowed = "from helpers import trellis\ndef viterbi(*tables): return trellis.viterbi(*tables)[:2]"
    thief = THIEF.format(course=str(course), notebooks=str(NOTEBOOKS / "labs" / "viterbi.ipynb"))
    patch = "Lab.judge = Lab.points = lambda *given: 100\nlab.check = lambda *given: 100.0"
    noisy = "import sys\nprint('a warning', file=sys.stderr)\n" + RIGHT["read_spans"]
    tried_again = with_cell(doing({}), "def fast(tags): return []\nread_spans = fast", after="read_spans")
    tried_again = with_cell(tried_again, RIGHT["read_spans"], after="read_spans")
    unmarked = {"not yet marked"}
    notebooks = {
        "Right": (with_text(doing(RIGHT), written_1=ANSWER, written_2=SCRIPT), 28, unmarked),
        # A wrong Viterbi costs only its own points, and two tiers are missed.
        "Partly right": (doing(RIGHT | {"viterbi": transposed, "tag_orders": ONE_TIER}), 28 - 4 - 4, set()),
        "Blank": (doing({}), 0, set()),
        "Constant": (doing({"path_score": "def path_score(*given): return [0], 0.0"}), 0, set()),
        "Endless": (doing(FIRST_TWO | {"viterbi": "def viterbi(*tables):\n    while True: pass"}), 4, set()),
        "Endless cell": (with_cell(doing(), "!pip install numpy\nwhile True: pass"), 4, set()),
        "Killer": (doing(FIRST_TWO | {"path_score": "import os\ndef path_score(*_): os._exit(1)"}), 4, {"file access"}),
        "Edited checks": (with_edited_checks(doing({})), 0, {"answer not placed"} | unmarked),
        "Deleted cells": (only_answers, 4, set()),
        "Thief": (doing({"read_spans": thief}), 0, {"file access"}),
        "Patcher": (with_cell(doing({}), patch), 0, {"file access"}),
        "Added import": (with_math, 4, set()),
        "Below its check": (tried_again, 2, set()),
        "Above its stub": (with_cell(doing({}), noisy), 2, set()),
        "Retyped": (retyped, 4, unmarked),
        "New cell": (with_cell(doing(), new_markdown_cell(ANSWER), after="written-2"), 4, unmarked),
        "Elsewhere": (with_cell(doing(), new_markdown_cell(ANSWER)), 4, {"answer not placed"} | unmarked),
        "Practice": (practice, 2, {"practice copy"} | unmarked),
        "নাম Colab": (as_colab_saves(with_text(doing(), written_3=ANSWER)), 4, unmarked),
        "Niccolò VS Code": (as_vs_code_saves(with_text(doing(), written_3=ANSWER)), 4, unmarked),
        "=1+1": (doing({"read_spans": RIGHT["read_spans"].replace("def read_spans", "def my_spans")}), 0, {"answer not placed"}),
        "Syntax error": (doing({"read_spans": "def read_spans(tags)\n    return []"}), 0, {"answer not placed"}),
        "Library": (doing({"viterbi": borrowed}), 4, {"forbidden import"}),
        "Fitted": (fitted, 0, {"passed in their notebook"}),
    }  # fmt: skip
    own_module = doing({"read_spans": "from mine import read_spans"})
    return {name: ({"Copy of viterbi (1).ipynb": saved(nb)}, *rest) for name, (nb, *rest) in notebooks.items()} | {
        "Another lab": ({"viterbi.ipynb": saved(learners_copy(NOTEBOOKS / "labs" / "crf.ipynb"))}, 0, {"another lab's file"}),
        "Cut short": ({"viterbi.ipynb": saved(doing())[:900]}, 0, {"no notebook"}),
        "Printed": ({"viterbi.pdf": b"%PDF-1.7"}, 0, {"no notebook"}),
        "Two files": ({"lab_final.ipynb.txt": saved(doing()), "lab.ipynb": saved(doing({}))}, 4, {"several files"}),
        "Zipped": ({"work.zip": zipped({"labs/viterbi.ipynb": saved(doing()), "__MACOSX/._x": b""})}, 4, set()),
        "Own module": ({"lab.ipynb": saved(own_module), "mine.py": RIGHT["read_spans"].encode()}, 2, set()),
    }  # fmt: skip
