"""Plant a fault in a copy of a lesson, and see the lesson's tests catch it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from claims_rules import quoted
from lesson_rules import read
from prose_numbers import unsupported_decimals

from helpers.course.content import lesson_content
from helpers.paths import NOTEBOOKS

ROOT = Path(__file__).parents[2]
VITERBI, FORWARD = "10_viterbi.ipynb", "11_forward_algorithm.ipynb"
FAULTS = {
    "stored number": (VITERBI, "B I O scores 5.6", "B I O scores 5.7", "::Cell"),
    "max for log-sum-exp": (
        FORWARD,
        "alpha[t] = logsumexp(candidates, axis=0)",
        "alpha[t] = np.max(candidates, axis=0)",
        "::Cell",
    ),
    "transposed transitions": (
        VITERBI,
        "[:, None] + transitions    #",
        "[:, None] + transitions.T    #",
        "::Cell",
    ),
    "wrong solution": (
        VITERBI,
        "previous[j] + transitions[j, k]",
        "previous[j] + transitions[k, j]",
        "::solutions",
    ),
}


def spoiled(name, sound, faulty, folder):
    text = (NOTEBOOKS / name).read_text(encoding="utf-8")
    assert sound in text
    (folder / name).write_text(text.replace(sound, faulty), encoding="utf-8")
    return folder / name


@pytest.mark.slow
@pytest.mark.parametrize(("name", "sound", "faulty", "where"), FAULTS.values(), ids=FAULTS)
def test_running_the_lesson_catches(name, sound, faulty, where, tmp_path):
    spoiled(name, sound, faulty, tmp_path)
    for folder in ("tests/notebooks", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ["conftest.py", "pyproject.toml"]:
        shutil.copy(ROOT / file, tmp_path / file)
    command = [sys.executable, "-m", "pytest", "--exitfirst", "--quiet", "--tb=no", name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"FAILED {name}{where}" in run.stdout and " passed" in run.stdout


def test_the_prose_check_catches_a_wrong_number():
    notebook = read(NOTEBOOKS / VITERBI)
    cell = next(cell for cell in notebook.cells if cell.cell_type == "markdown" and "5.6" in cell.source)
    cell.source = cell.source.replace("5.6", "5.7", 1)
    assert unsupported_decimals(notebook, lesson_content(10), quoted(NOTEBOOKS / VITERBI)) == ["5.7"]


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_prose_check_minds_no_rewording(path):
    notebook = read(path)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # every word goes, but for the units of a percentage
            cell.source = re.sub(r"\b(?!points?\b|percentage\b)[A-Za-z]+\b", "word", cell.source)
    assert unsupported_decimals(notebook, lesson_content(int(path.name[:2])), quoted(path)) == []


def test_naming_a_notebook_brings_in_its_other_rules_and_no_others():
    command = [sys.executable, "-m", "pytest", "--collect-only", "--quiet", NOTEBOOKS / VITERBI]
    listed = subprocess.check_output(command, cwd=ROOT, text=True)
    assert f"{VITERBI}::claims" in listed and "prose_was_computed[10_viterbi]" in listed
    assert set(re.findall(r"\[(\w+)", listed)) == {"10_viterbi"}
