"""Starting and ending JupyterLab."""

import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from jupyter_lab import LAPTOP, PATIENCE, running_lab
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_second_start_returns_to_the_lesson_that_was_open(browser, tmp_path):
    def is_saved_layout(response):
        return response.request.method == "PUT" and "01_federalist" in (response.request.post_data or "")

    for day, lesson in enumerate(["00_start_here.ipynb", "01_federalist_papers.ipynb"]):
        with running_lab(tmp_path) as server, closing(browser.new_page(viewport=LAPTOP)) as page:
            page.goto(f"{server.url}?token={server.token}")
            front = page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")
            expect(front).to_have_text(lesson)
            if day == 0:
                with page.expect_response(is_saved_layout, timeout=PATIENCE * 1000):
                    page.locator(".jp-DirListing-item", has_text="01_federalist").dblclick()
                page.wait_for_timeout(3000)  # the tab's place in front is saved a moment later


def test_jupyterlab_ends_when_start_py_is_killed(tmp_path, monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as starter:
        monkeypatch.setenv("PUBLIUS_STARTER", str(starter.pid))
        with running_lab(tmp_path) as server:
            assert psutil.wait_procs([server.process], timeout=2)[1]
            starter.kill()
            assert not psutil.wait_procs([server.process], timeout=PATIENCE)[1]
