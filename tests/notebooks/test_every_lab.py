"""What nbval cannot see in a lab: its shape, its prose, and the copies that are derived from it."""

import ast
import re
from itertools import pairwise

import pytest
from lesson_rules import read
from nbclient import NotebookClient
from prose_numbers import unsupported_decimals

from helpers.course.lab_copies import STUB, WRITTEN_STUB, role
from helpers.course.labs import LABS, Lab
from helpers.paths import NOTEBOOKS
from publius.lab_sources import DRAWN, TASK_HEADING, learners_copy, with_numbers
from scripts.glossary import terms, with_hover_text
from scripts.lab_solutions import solution_code

SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)


@pytest.fixture(params=LABS, scope="module")
def path(request):
    return NOTEBOOKS / "labs" / f"{request.param}.ipynb"


@pytest.fixture
def notebook(path):
    return read(path)


def text_of(notebook, kind):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)


def solution_lines(path):
    code = "".join(SOLUTION.findall("\n".join(solution_code(path.stem).values())))
    return [line.strip() for line in code.splitlines() if line.strip()]


def test_it_is_the_size_of_a_lab(notebook, path):
    assert 80 <= len(solution_lines(path)) <= 250
    assert 6 <= len(Lab(path.stem).tasks) <= 12
    roles = [role(cell) for cell in notebook.cells]
    assert 2 <= roles.count("question") == roles.count("written") <= 3
    assert {after for before, after in pairwise(roles) if before == "answer"} == {"check"}
    assert {after for before, after in pairwise(roles) if before == "question"} == {"written"}


def test_it_says_what_each_task_earns_and_what_may_be_used(notebook, path):
    prose = text_of(notebook, "markdown")
    stated = TASK_HEADING.findall(prose)
    assert stated == [(str(n), str(task.points)) for n, task in enumerate(Lab(path.stem).tasks.values(), 1)]
    assert "**You may use**" in prose and "**Time:** about" in prose
    for cell in notebook.cells:  # no task needs a download
        if cell.cell_type == "code" and re.search(r"corpora|pretrained\.require", cell.source):
            assert cell.source.startswith("if lab.passed(*lab.tasks):")


def test_its_sittings_are_marked_and_short(notebook):
    prose = text_of(notebook, "markdown")
    minutes, word = re.search(r"about (\d+) minutes, in (\w+) sittings", prose).groups()
    n_sittings = prose.count("*This is a good place for a break.*") + 1
    assert n_sittings == ["four", "five", "six", "seven", "eight", "nine", "ten"].index(word) + 4
    assert int(minutes) <= 45 * n_sittings


def test_its_core_fits_a_two_hour_class(notebook):
    n_tasks, minutes = re.search(
        r"\*\*The core\*\* is tasks 1 to (\d+).*?about (\d+) minutes", notebook.cells[0].source
    ).groups()
    core, rest = text_of(notebook, "markdown").split("*The core ends here.*")
    assert len(TASK_HEADING.findall(core)) == int(n_tasks) >= 3 and TASK_HEADING.search(rest)
    assert int(minutes) <= 110


def test_the_stored_run_earned_every_point(notebook):
    (summary,) = [cell for cell in notebook.cells if cell.source == "lab.summary()"]
    assert re.search(r"all tasks (\d+) of \1$", summary.outputs[0].data["text/plain"])


def test_each_decimal_in_the_prose_was_computed(notebook):
    for cell in notebook.cells:
        cell.source = DRAWN.sub("", cell.source)
    assert unsupported_decimals(notebook, {}, reach=len(notebook.cells)) == []


def test_its_glossary_links_and_drawn_numbers_are_current(notebook, path):
    prose, numbers = text_of(notebook, "markdown"), Lab(path.stem).question_numbers()
    assert with_numbers(with_hover_text(prose, terms()), numbers) == prose, "run scripts/rerun.py --no-run"
    assert {name for name, _ in DRAWN.findall(prose)} == set(numbers)


def test_every_question_changes_with_the_seed(notebook, path):
    for question in (cell.source for cell in notebook.cells if role(cell) == "question"):
        versions = {with_numbers(question, Lab(path.stem, seed).question_numbers()) for seed in range(10)}
        assert len(versions) >= 9, question


def test_the_learners_copy_gives_nothing_away(path):
    copy = learners_copy(path)
    answers = [cell.source for cell in copy.cells if role(cell) == "" and STUB in cell.source]
    assert len(answers) == len(Lab(path.stem).tasks)
    for tree in map(ast.parse, answers):
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            assert ast.unparse(function.body[-1]) == "raise NotImplementedError" and len(function.body) <= 2
    assert {cell.source for cell in copy.cells if role(cell) == "written"} == {WRITTEN_STUB}
    assert not any(cell.get("outputs") for cell in copy.cells)
    assert not re.search("SOLUTION|Model answer|data-drawn", str(copy))


@pytest.mark.slow
def test_the_learners_copy_passes_run_all_untouched(path, tmp_path):
    copy = learners_copy(path)
    NotebookClient(copy, kernel_name="python3", shutdown_kernel="immediate").execute(cwd=tmp_path)
    for cell in (cell for cell in copy.cells if cell.cell_type == "code"):
        assert all(output.get("name") != "stderr" for output in cell.outputs)
        if role(cell) == "check":
            assert "Not attempted yet" in cell.outputs[0].data["text/plain"]
