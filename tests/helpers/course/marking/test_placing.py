"""Finding the written answers, and showing a learner's text as text."""

import json
from copy import deepcopy

import pytest
from bs4 import BeautifulSoup
from mixed_class import ANSWER, as_colab_saves, cell_of, with_cell, with_text
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html
from nbformat import from_dict, validate
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from helpers.course.lab_copies import WRITTEN_STUB, checked_task, role
from helpers.course.labs import LABS, Lab
from helpers.course.marking.placing import ELSEWHERE, arranged
from helpers.course.marking.typed_text import as_text
from helpers.paths import NOTEBOOKS
from publius.lab_sources import learners_copy, teachers_copy

VITERBI = NOTEBOOKS / "labs" / "viterbi.ipynb"


def laid_out(notebook, lab=VITERBI):
    layout = arranged(json.loads(json.dumps(notebook))["cells"], teachers_copy(lab, {}))
    validate(layout.notebook)
    return layout


def written(layout):
    return [cell.source for cell in layout.notebook.cells if role(cell) == "written"]


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.parametrize("editor", [lambda notebook: notebook, as_colab_saves], ids=["Jupyter", "no IDs"])
def test_an_untouched_copy_is_found_whole(lab, editor):
    path = NOTEBOOKS / "labs" / f"{lab}.ipynb"
    layout, source = laid_out(editor(learners_copy(path)), path), teachers_copy(path, {})
    assert [cell.metadata for cell in layout.notebook.cells] == [cell.metadata for cell in source.cells]
    assert written(layout) == [WRITTEN_STUB] * 3 and layout.other_questions == layout.unplaced == []


@pytest.mark.parametrize("lab", LABS)
def test_a_copy_with_other_numbers_has_no_answers_until_they_are_typed(lab):
    path = NOTEBOOKS / "labs" / f"{lab}.ipynb"
    for seed in (1, 2):
        source = teachers_copy(path, Lab(lab, seed).question_numbers())
        layout = arranged(learners_copy(path).cells, source)
        assert written(layout) == [WRITTEN_STUB] * 3 and layout.other_questions


def in_the_question(notebook):
    cell_of(notebook, "question-2").source += f"\n\n{ANSWER}"
    return notebook


def without_the_question(notebook):
    notebook.cells.remove(cell_of(notebook, "question-2"))
    return with_text(notebook, written_2=ANSWER)


def as_code(notebook):
    cell_of(notebook, "written-2").update(cell_type="code", source=ANSWER)
    return notebook


@pytest.mark.parametrize(
    "change",
    [
        lambda notebook: with_text(notebook, written_2=f"{WRITTEN_STUB}\n\n{ANSWER}"),
        lambda notebook: with_cell(notebook, new_markdown_cell(ANSWER), after="question-2"),
        lambda notebook: with_cell(notebook, new_raw_cell(ANSWER), after="written-2"),
        lambda notebook: as_colab_saves(with_cell(notebook, new_markdown_cell(ANSWER), after="written-2")),
        in_the_question,
        without_the_question,
        as_code,
    ],
)
def test_a_written_answer_is_put_in_its_place(change):
    layout = laid_out(change(learners_copy(VITERBI)))
    assert written(layout) == [WRITTEN_STUB, ANSWER, WRITTEN_STUB] and layout.unplaced == []


@pytest.mark.parametrize(
    "heading", ["### Question 2", "### Question 2: what smoothing believes about new words"]
)
def test_an_answer_may_repeat_its_questions_heading(heading):
    answer = f"{heading}\n\nThe point is this. {ANSWER}"
    layout = laid_out(with_text(learners_copy(VITERBI), written_2=answer))
    assert written(layout)[1] == answer and layout.other_questions == []


def at_the_end(cell):
    return lambda notebook: with_cell(notebook, cell, after="text-26")


def in_the_courses_text(notebook):
    cell_of(notebook, "text-25").source += "\nQ2: 7.9"
    return notebook


@pytest.mark.parametrize(
    "change",
    [
        at_the_end(new_markdown_cell("7.9")),
        at_the_end(new_code_cell("print(7.9)")),
        in_the_courses_text,
        lambda notebook: with_text(notebook, written_3="1. Twenty.\n2. Eight.\n3. Yes."),
    ],
)
def test_an_empty_question_is_put_before_the_marker_if_there_is_other_text(change):
    layout = laid_out(change(learners_copy(VITERBI)))
    assert written(layout)[1] == ELSEWHERE and "Question 2" in layout.unplaced


@pytest.mark.parametrize(
    "answer", ["| token 1 | 9 | 4 |\n|---|---|---|", "It is ```[0, 1]``` and scores 13."]
)
def test_no_line_of_an_answer_is_lost_even_in_a_copy_of_the_question(answer):
    notebook = learners_copy(VITERBI)
    typed = deepcopy(cell_of(notebook, "question-1"))
    typed.source += f"\n\n{answer}"
    assert written(laid_out(with_cell(notebook, typed, after="text-24")))[0] == answer


def test_a_copy_of_an_answers_cell_belongs_to_the_question_above_it():
    notebook = with_text(learners_copy(VITERBI), written_1="One.")
    copy = deepcopy(cell_of(notebook, "written-1")) | {"source": "Two.\n```\ndef viterbi(x): y\n```"}
    answers = written(laid_out(with_cell(notebook, from_dict(copy), after="question-2")))
    assert [each[:4] for each in answers[:2]] == ["One.", "Two."]


def test_working_in_a_cell_of_code_is_put_before_the_marker():
    layout = laid_out(with_cell(learners_copy(VITERBI), new_code_cell("# 1 / 2903"), after="written-2"))
    assert written(layout) == [WRITTEN_STUB, ELSEWHERE, WRITTEN_STUB] and layout.unplaced == ["Question 2"]


@pytest.mark.parametrize(
    "cells", [[], [None, 3, {"source": 5}, {"cell_type": [], "source": ["x"], "metadata": 1}]]
)
def test_whatever_is_left_every_marked_cell_comes_back(cells):
    notebook = laid_out({"cells": cells}).notebook
    assert list(filter(None, map(checked_task, notebook.cells))) == list(Lab("viterbi").tasks)
    assert [role(cell) for cell in notebook.cells][-6:] == ["question", "written"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<IMG src=x onerror=alert(1)>",
        "$<script>alert(1)</script>$ `<script>` <!-- hidden -->",
        "[a](javascript:alert(1)) ![b](http://localhost/b.png) [c][d]\n\n[d]: javascript:alert(1)",
        "<javascript:alert(1)>",
    ],
)
def test_typed_text_makes_no_tag_of_its_own(text):
    page = BeautifulSoup(markdown2html(as_text(text)), "html.parser")
    assert not page.select("script, img, [href^=javascript]") and "alert(1)" in page.get_text()


def test_tables_formulas_and_pasted_pictures_are_kept():
    text = "| a |\n|---|\n| $x < 1$ |\n\n![working](attachment:größe.png) ![gone](attachment:other)"
    notebook = with_text(learners_copy(VITERBI), written_1=text)
    first, second = {"image/png": "iVBORw0KGgo="}, {"image/webp": "UklGRg=="}
    cell_of(notebook, "written-1").attachments = {"größe.png": first, "other": {"text/html": "<script>"}}
    more = new_markdown_cell("![](attachment:größe.png)", attachments={"größe.png": second})
    notebook = laid_out(with_cell(notebook, more, after="written-1")).notebook
    notebook.cells = [cell for cell in notebook.cells if role(cell) == "written"][:1]
    page = BeautifulSoup(HTMLExporter(template_name="basic").from_notebook_node(notebook)[0], "html.parser")
    assert [image["src"][:15] for image in page.select("img")] == ["data:image/png;", "data:image/webp"]
    assert page.select("table") and "$x < 1$" in page.get_text()
