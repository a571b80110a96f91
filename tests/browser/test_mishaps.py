"""Slips of the hand, and a kernel or a server that is not there."""

import re
from contextlib import closing

import nbformat
import pytest
from jupyter_lab import LessonPage, enter, running_lab
from playwright.sync_api import expect

from helpers.pretrained import ENGLISH, MULTILINGUAL, SENTIMENT

pytestmark = pytest.mark.slow
TRELLIS = "TrellisExplorer("
EXPLORER = """visuals.Explorer(
    lambda word, letters: visuals.note(f"<{word[:letters]}>"),
    word=visuals.choice("Word", ["sari", "Chattogram", "to"]),
    letters=visuals.Stepper("Letters", last=lambda word: len(word)),
)"""
SOON = {"timeout": 30_000}


@pytest.fixture(scope="module")
def forward(browser, server):
    with closing(LessonPage(browser, server, 11)) as lesson:
        lesson.run_all()
        yield lesson


def small_lesson(browser, server, number, second_cell="print('second')"):
    """Three cells that were run yesterday, and then an explorer."""
    notebook = nbformat.read(server.lessons / "00_start_here.ipynb", 4)
    codes = ["from helpers import visuals", second_cell, "print('third')"]
    stored = nbformat.v4.new_output("stream", text="yesterday")
    still = nbformat.v4.new_output("display_data", {"text/plain": "[explorer: run this cell to use it]"})
    notebook.cells = [nbformat.v4.new_code_cell(code, outputs=[stored]) for code in codes]
    notebook.cells.append(nbformat.v4.new_code_cell(EXPLORER, outputs=[still]))
    nbformat.write(notebook, server.lessons / f"{number}_small.ipynb")
    return closing(LessonPage(browser, server, number))


@pytest.mark.parametrize(
    ("text", "words", "kept"),
    [("2,5", "“2,5” is not a number", "1.2"), ("5000", "1000, the nearest to “5000”", "1000")],
)
def test_the_note_on_a_typed_score_outlasts_a_click_on_next(text, words, kept, forward):
    trellis = forward.output(TRELLIS)
    step, box = trellis.get_by_label("Step, typed"), trellis.get_by_label("cotton: O")
    enter(step, "1")
    box.evaluate("box => box.scrollIntoView({ block: 'end' })")  # whatever is below the boxes is out of sight
    box.click()
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)
    trellis.get_by_role("button", name="Next").click()
    expect(step).to_have_value("2")
    expect(box).to_have_value(kept)
    trellis.get_by_role("button", name="Next").click()
    expect(step).to_have_value("3")
    expect(trellis.get_by_role("status")).to_contain_text(words, **SOON)
    expect(trellis.get_by_role("status")).to_be_in_viewport(ratio=1, **SOON)
    trellis.get_by_role("button", name="Reset the scores").click()
    expect(trellis.get_by_role("status")).to_have_text("")


def test_the_trellis_fits_a_laptop_with_its_widest_scores(forward):
    trellis = forward.output(TRELLIS)
    for box, text in [
        ("cotton: O", "-1000"),
        ("sari: B", "1.25"),
        ("send: O", "-999.125"),
        ("sari: I", "2,5"),
    ]:
        enter(trellis.get_by_label(box), text)
    expect(trellis.get_by_role("status")).to_contain_text("“2,5”")
    for mode in ("sum", "marginals", "max"):
        trellis.get_by_label("Show").select_option(mode)
        trellis.get_by_role("slider").press("Home")
        for step in range(1, 10):
            trellis.get_by_role("button", name="Next").click()
            expect(trellis.get_by_label("Step, typed")).to_have_value(str(step))
            assert trellis.bounding_box()["height"] < forward.notebook.bounding_box()["height"], (mode, step)


@pytest.mark.models(ENGLISH, MULTILINGUAL, SENTIMENT)
def test_attention_fits_a_laptop_and_its_least_weight_is_not_zero(browser, server):
    with closing(LessonPage(browser, server, 22)) as lesson:
        explorer = lesson.wake("Explorer(show_head")
        explorer.get_by_label("Short text").fill(
            "Although the director's previous films were wonderful, "
            "this disappointing sequel never becomes interesting or even funny."
        )
        expect(explorer.locator("table")).to_contain_text("funny")
        whole, table = explorer.bounding_box(), explorer.locator("table").bounding_box()
        assert table["x"] + table["width"] < whole["x"] + whole["width"]
        assert whole["height"] < lesson.notebook.bounding_box()["height"]
        weights = lesson.output("Explorer(look_from_bad")
        weights.get_by_role("slider").press("End")
        weights.get_by_role("checkbox").uncheck()
        expect(weights).to_contain_text("0.0003", **SOON)


def test_end_goes_to_where_a_slider_ends_now(browser, server):
    with small_lesson(browser, server, 90) as lesson:
        explorer = lesson.wake("Explorer(")
        for word in ("sari", "Chattogram", "to", "Chattogram"):
            explorer.get_by_label("Word").select_option(word)
            expect(explorer.get_by_role("slider")).to_have_attribute("aria-valuemax", f"{len(word)}.0")
            for key, shown in [("End", word), ("Home", word[0])]:
                explorer.get_by_role("slider").press(key)
                expect(explorer).to_contain_text(f"<{shown}>", **SOON)


def test_run_down_to_here_starts_a_kernel_if_there_is_none(browser, server):
    with small_lesson(browser, server, 91) as lesson:
        lesson.choose("Kernel", "Shut Down Kernel")
        expect(lesson.page.get_by_text("No Kernel").first).to_be_visible()
        held = []  # the kernel is slow to start, and the learner clicks again
        lesson.page.route(
            "**/api/sessions?*",
            lambda route: held.append(route) if route.request.method == "POST" else route.continue_(),
        )
        for _ in range(2):
            lesson.notebook.get_by_role("button", name="Run down to here").click()
            lesson.page.wait_for_timeout(500)
        assert "cannot be reached" not in lesson.notebook.inner_text()
        (start,) = held
        start.continue_()
        expect(lesson.outputs).to_contain_text(["second", "third", "<s>"], **SOON)


def test_run_down_to_here_erases_nothing_if_jupyterlab_has_stopped(browser, tmp_path):
    with running_lab(tmp_path) as server:
        lesson = small_lesson(browser, server, 92).thing
    with closing(lesson.page):
        lesson.page.locator(".jp-Dialog").first.wait_for()
        lesson.page.keyboard.press("Escape")
        lesson.notebook.get_by_role("button", name="Run down to here").click()
        expect(lesson.notebook).to_contain_text("Python cannot be reached", **SOON)
        expect(lesson.outputs.get_by_text("yesterday")).to_have_count(3)


def test_after_run_down_to_here_stops_at_an_error_the_next_run_is_of_one_cell(browser, server):
    with small_lesson(browser, server, 93, "tries = globals().get('tries', 0) + 1\n1 / 0") as lesson:
        lesson.notebook.get_by_role("button", name="Run down to here").click()
        expect(lesson.cells.nth(1)).to_contain_text("ZeroDivisionError")
        expect(lesson.cells.nth(1)).to_have_class(re.compile("jp-mod-active"))
        lesson.page.wait_for_timeout(1000)
        lesson.retype(lesson.cells.nth(2), "print('tries:', tries)")
        lesson.press("ControlOrMeta+Enter")
        expect(lesson.cells.nth(2).locator(".jp-OutputArea")).to_contain_text("tries: 1", **SOON)
