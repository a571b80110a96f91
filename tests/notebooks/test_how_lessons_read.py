"""Do, see it work, and only then doubt it: the parts of docs/writing-lessons.md that can be counted."""

import re

import pytest
from lesson_rules import read

from helpers.course.content import lesson_files
from helpers.paths import NOTEBOOKS
from publius.notebook_files import CHECK_CALL
from publius.predictions import PREDICTION, predicted_cells

BREAK = "*This is a good place for a break.*"
LONGEST_CELL = 30  # lines
CHECK_YOUR_PREDICTION = "<details><summary>Check your prediction</summary>"
DERIVATION = re.compile(r"\*\*Derive it\.\*\*.*?<details><summary>Worked answer</summary>", re.DOTALL)
# Readers would look these up in vain, or find another meaning.
UNUSUAL_WORDS = re.compile(
    r"(?i)\b(rivals?|rungs?|mend(s|ed|ing)?|dead heat|sound (code|one|version|function|copy)"
    r"|(a|an|the|its|our|their|whose|of|no|\w+'s)"
    r"( (small|large|mean|clear|real|whole|true|same))? leads?(?! to))\b"
)

LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))
NOTEBOOKS_AND_LABS = [*LESSONS, *sorted(NOTEBOOKS.glob("labs/*.ipynb"))]


def on(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def text_of(path):
    """Prose and code in reading order, without the glossary's hover text."""
    text = "\n".join(cell.source for cell in read(path).cells)
    return re.sub(r'(glossary\.md#\S+) "[^"]*"\)', r"\1)", text)


def main_line(path):
    """What every reader reads: no hints, no solutions, and nothing from Going further."""
    text = text_of(path).partition("\n## Going further")[0]
    return re.sub(r"(?s)<details><summary>(?!Check your).*?</details>", "", text)


@on(LESSONS[1:])
def test_the_first_exercise_comes_in_the_first_third(path):
    text = main_line(path)
    before = text[: CHECK_CALL.search(text).start()]
    assert len(before.split()) <= len(text.split()) / 3


@on(LESSONS)
def test_every_sitting_has_an_exercise(path):
    sittings = main_line(path).split(BREAK)
    assert [number for number, text in enumerate(sittings, 1) if not CHECK_CALL.search(text)] == []


@on(LESSONS)
def test_a_code_cell_fits_on_a_screen(path):
    codes = [cell.source.splitlines() for cell in read(path).cells if cell.cell_type == "code"]
    assert [lines[0] for lines in codes if len(lines) > LONGEST_CELL] == []


@on(LESSONS)
def test_exercises_are_numbered_in_order(path):
    text = text_of(path)
    numbers = [int(number) for number in re.findall(r"(?m)^#+ Exercise (\d+)", text)]
    n_exercises = len(CHECK_CALL.findall(text)) - text.count("\n### Bug ")  # bugs have numbers of their own
    assert numbers == list(range(1, n_exercises + 1))


@on(LESSONS[1:])
def test_the_maths_asks_for_a_derivation_and_works_it(path):
    parts = re.split(r"(?m)^(?=#{2,3} )", text_of(path).partition("\n## Going further")[0])
    assert any(part.startswith("### The maths") and DERIVATION.search(part) for part in parts)


@on(NOTEBOOKS_AND_LABS)
def test_the_answer_to_each_prediction_is_folded(path):
    notebook = read(path)
    asking = [cell for cell in notebook.cells if cell.cell_type == "markdown" and PREDICTION in cell.source]
    for question, result in zip(asking, predicted_cells(notebook), strict=True):
        later = notebook.cells[notebook.cells.index(result) :]
        answer = next(cell for cell in later if cell.cell_type == "markdown")
        assert answer.source.startswith(CHECK_YOUR_PREDICTION), question.source[-200:]


@on(LESSONS)
def test_the_main_line_loads_few_recorded_tables(path):
    assert main_line(path).count("recorded_runs(") <= 2


@on(NOTEBOOKS_AND_LABS)
def test_it_uses_the_fields_own_words(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    if path in LESSONS:  # with its quiz, its advice and its terms
        prose += lesson_files()[int(path.name[:2])].read_text(encoding="utf-8")
    assert [found[0] for found in UNUSUAL_WORDS.finditer(prose)] == []
