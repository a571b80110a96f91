"""A teacher marks a written answer in nbgrader's Formgrader, and the mark reaches the platform's sheet."""

from importlib.util import find_spec

import pytest
from jupyter_lab import LAPTOP, expect, running_lab
from mixed_class import ANSWER, FIRST_TWO, SCRIPT, saved, with_text
from needs import required

from helpers.course.marking import sandbox
from helpers.course.marking.marks import read_source
from publius import cli
from publius.class_folder import write_course
from scripts.mock_class import upload

pytestmark = pytest.mark.slow


def test_a_written_answer_is_marked_and_runs_no_script(browser, tmp_path):
    required("the teach extra, and a sandbox", find_spec("nbgrader") and not sandbox._problem())
    write_course(course := tmp_path / "class")
    notebook = with_text(read_source(course, "viterbi"), written_1=ANSWER, written_2=SCRIPT)
    notebook.cells = [
        cell for cell in notebook.cells if cell.cell_type != "code" or cell.source in FIRST_TWO.values()
    ]
    handed_in = upload(tmp_path / "1.zip", "moodle", {"<b>Ada O'Neill": {"lab.ipynb": saved(notebook)}})
    cli.main(["mark", str(course), "viterbi", str(handed_in)])

    with running_lab(tmp_path, course) as server:
        page = browser.new_page(viewport=LAPTOP)
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())  # MathJax's site
        page.goto(f"{server.url}lab?token={server.token}")
        page.get_by_role("menuitem", name="Nbgrader").click()
        page.get_by_role("menuitem", name="Formgrader").click()
        grader = page.frame_locator("iframe")
        grader.get_by_role("link", name="Manual Grading").click()
        grader.locator('td a[href$="gradebook/viterbi"]').click()
        grader.locator('td a[href$="viterbi/viterbi"]').click()
        grader.get_by_role("link", name="Submission #1").click()
        expect(grader.get_by_text(ANSWER)).to_be_visible()
        expect(grader.locator("#read_spans")).to_have_attribute("placeholder", "2")
        for box, text in [("#written-1", "2.5"), ("#written-1-comment", "Say why Viterbi keeps it.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                grader.locator(box).fill(text)
                grader.locator(box).blur()
        assert "window.hacked = true" in grader.locator("body").inner_text()
        assert not grader.locator("body").evaluate("() => window.hacked")

    cli.main(["mark", str(course), "viterbi"])
    assert ",6.5,37," in (course / "marks" / "viterbi" / "moodle.csv").read_text(encoding="utf-8")
    assert "Say why" in (course / "feedback" / "101" / "viterbi" / "viterbi.html").read_text(encoding="utf-8")
