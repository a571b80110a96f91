"""Starting and ending JupyterLab."""

import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest
from jupyter_lab import LAPTOP, PATIENCE, running_lab
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
SETTLING_MS = 3000
TABS = "#jp-main-dock-panel .lm-TabBar-tab"
FIRST, FEDERALIST, BAYES = "00_start_here.ipynb", "01_federalist_papers.ipynb", "02_naive_bayes_by_hand.ipynb"


@contextmanager
def day(browser, home):
    """The page that a start opens, once it has settled. A tab can be in front for a moment, and then not."""
    with running_lab(home) as server, closing(browser.new_page(viewport=LAPTOP)) as page:
        page.set_default_timeout(PATIENCE * 1000)
        (opener,) = Path(server.settings["JUPYTER_RUNTIME_DIR"]).glob("jpserver-*-open.html")
        page.goto(opener.as_uri())  # as JupyterLab hands it to the browser
        page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()
        page.wait_for_timeout(SETTLING_MS)
        yield page


def test_a_second_start_returns_to_the_lesson_that_was_last_in_front(browser, tmp_path):
    with day(browser, tmp_path) as page:
        assert page.locator(TABS).all_inner_texts() == [FIRST]
        for lesson in (FEDERALIST, BAYES):
            page.locator(".jp-DirListing-item", has_text=lesson).dblclick()
            expect(page.locator(f"{TABS}.lm-mod-current")).to_have_text(lesson)
        page.locator(TABS, has_text=FEDERALIST).click()
        page.wait_for_timeout(SETTLING_MS)  # JupyterLab saves its tabs a moment after they change
    with day(browser, tmp_path) as page:
        assert page.locator(TABS).all_inner_texts() == [FIRST, FEDERALIST, BAYES]
        assert page.locator(f"{TABS}.lm-mod-current").inner_text() == FEDERALIST
    assert not list(tmp_path.glob("jupyter_config_dir/**/*.jupyterlab-workspace"))  # which all folders share


def test_jupyterlab_ends_when_start_py_is_killed(tmp_path, monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as starter:
        monkeypatch.setenv("PUBLIUS_STARTER", str(starter.pid))
        with running_lab(tmp_path) as server:
            assert psutil.wait_procs([server.process], timeout=2)[1]
            starter.kill()
            assert not psutil.wait_procs([server.process], timeout=PATIENCE)[1]
