from contextlib import closing

import pytest
from jupyter_lab import LessonPage, launch_browser, running_lab
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    with closing(launch_browser(playwright)) as browser:
        yield browser


@pytest.fixture(params=["chromium", "firefox"])
def each_browser(playwright, request):
    with closing(launch_browser(playwright, request.param)) as browser:
        yield browser


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="module")
def viterbi(browser, server):
    with closing(LessonPage(browser, server, 10)) as lesson:
        lesson.run_all()
        yield lesson
