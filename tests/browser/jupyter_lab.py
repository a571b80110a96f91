"""A JupyterLab of the tests' own, and a lesson open in it."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from needs import required
from playwright.sync_api import Error, expect

PATIENCE = 180  # seconds; only a failure waits this long
expect.set_options(timeout=PATIENCE * 1000)
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 360, "height": 740}
LOCAL_ONLY = [
    "--ip=127.0.0.1",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


def launch_browser(playwright, name="chromium"):
    """The system's own Chromium (or else its Chrome), or its Firefox. Playwright downloads nothing."""
    if name == "firefox":
        path = required("Firefox", shutil.which("firefox-esr") or shutil.which("firefox"))
        return playwright.firefox.launch(executable_path=path, channel="moz-firefox")
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # the first is quicker
    try:
        return playwright.chromium.launch(executable_path=chromium, channel=None if chromium else "chrome")
    except Error:
        required("Chromium or Chrome", chromium)
        raise


@contextmanager
def phone(browser, offline=False):
    with browser.new_context(offline=offline, viewport=PHONE) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()


@dataclass
class Server:
    url: str
    token: str
    lessons: Path
    settings: dict
    process: psutil.Process

    def trust(self, notebook):
        """Sign it, as JupyterLab does when a learner saves their own run."""
        command = [sys.executable, "-c", "import nbformat.sign as s; s.TrustNotebookApp.launch_instance()"]
        subprocess.run([*command, notebook], env=os.environ | self.settings, check=True)


@contextmanager
def running_lab(home, class_folder=None):
    """`publius lab`, or JupyterLab in a class's folder, with its settings and runtime files under `home`."""
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    places += ["JUPYTERLAB_SETTINGS_DIR"]
    own = {name: str(home / name.lower()) for name in places}
    settings = Path(own["JUPYTERLAB_SETTINGS_DIR"], "@jupyterlab", "apputils-extension")
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))

    command = [sys.executable, "-m", "publius", "lab", str(home / "lessons"), "--no-data"]
    command = [sys.executable, "-m", "jupyterlab"] if class_folder else command
    command += ["--no-browser", "--allow-root", f"--port={_free_port()}", *LOCAL_ONLY]
    log = home / "server.log"
    with log.open("w") as output:
        process = psutil.Popen(
            command,
            cwd=class_folder,
            env=os.environ | own,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        about = _await_server(process, Path(own["JUPYTER_RUNTIME_DIR"]), log)
        yield Server(about["url"], about["token"], home / "lessons", own, process)
    finally:
        _stop(process)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _await_server(process, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(StopIteration, json.JSONDecodeError, ConnectionError):
            about = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            socket.create_connection(("127.0.0.1", about["port"])).close()
            return about
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


def _stop(process):
    if process.poll() is not None:
        return
    family = [process, *process.children(recursive=True)]  # kernels have process groups of their own
    process.terminate()
    psutil.wait_procs([process], timeout=30)
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()


def enter(box, text):
    """Replace what a box holds, key by key, and press Enter."""
    box.click()
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)
    box.press("Enter")


class LessonPage:
    """One lesson, by its number, or one lab, by its name, in a tab and a workspace of its own."""

    def __init__(self, browser, server, number):
        self.server = server
        pattern = f"{number:02}_*.ipynb" if isinstance(number, int) else f"labs/{number}.ipynb"
        self.path = next(server.lessons.glob(pattern))
        self.address = self.path.relative_to(server.lessons).as_posix()
        self.page = browser.new_page(viewport=LAPTOP)
        self.page.set_default_timeout(PATIENCE * 1000)
        self.keyboard = self.page.keyboard
        self.script_errors = []
        self.page.on("pageerror", lambda error: self.script_errors.append(error.stack or error.message))
        self.page.goto(f"{server.url}lab/workspaces/{number}/tree/{self.address}?token={server.token}")
        self.notebook = self.page.locator(".jp-Notebook")
        self.cells = self.notebook.locator(".jp-Cell")
        self.outputs = self.notebook.locator(".jp-OutputArea-output")
        self.page.locator("#jp-main-statusbar").get_by_text(re.compile(r"\| Idle")).wait_for()

    def restart(self):
        self.choose("Kernel", "Restart Kernel…")
        self.page.locator(".jp-Dialog .jp-mod-accept").click()

    def save(self):
        before = self.path.stat().st_mtime_ns
        self.choose("File", "Save Notebook")
        deadline = time.monotonic() + PATIENCE
        while self.path.stat().st_mtime_ns == before and time.monotonic() < deadline:
            self.page.wait_for_timeout(100)
        expect(self.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

    def retype(self, cell, code):
        cell.locator(".cm-content").click()
        self.press("ControlOrMeta+a")
        self.keyboard.insert_text(code)

    def wake(self, code):
        """Press the button that a sleeping output offers, and return that output once it is awake."""
        self.output(code).get_by_role("button", name="Run down to here").click()
        expect(self.cell(code).locator("[data-publius=awake] .publius-controls")).to_be_attached()
        return self.output(code)

    def upload(self, file):
        with self.page.expect_file_chooser() as dialogue:
            self.output("Upload(").get_by_role("button", name="Upload a file").click()
        dialogue.value.set_files(file)
        return self.output("Upload(").get_by_role("status").first

    def question(self, number):
        return self.output("lesson.quiz()").get_by_role("group", name=re.compile(rf"^{number}\. "))

    def assert_is_whole(self):
        """No error box, and no fault in the course's scripts."""
        expect(
            self.notebook.get_by_text(re.compile("Error displaying|Loading widget")).filter(visible=True)
        ).to_have_count(0)
        expect(self.notebook.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
        assert not [error for error in self.script_errors if "publius-access" in error]

    def choose(self, menu, item):
        self.page.locator("#jp-MainMenu").get_by_text(menu, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()

    def run_all(self):
        """Choose Run All, and wait for the quiz, which is the last code cell, to come alive."""
        quiz_buttons = self.outputs.locator("button", has_text="Check answer")
        self.choose("Run", "Run All Cells")
        errors = self.notebook.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
        quiz_buttons.or_(errors).first.wait_for(state="attached")
        assert errors.all_text_contents() == []

    def cell(self, code):
        """The one code cell whose source has `code` in it, scrolled into view."""
        stored = json.loads(self.path.read_text(encoding="utf-8"))["cells"]  # as last saved
        (place,) = [
            place
            for place, cell in enumerate(stored)
            if cell["cell_type"] == "code" and code in "".join(cell["source"])
        ]
        expect(self.cells).to_have_count(len(stored))
        self.cells.nth(place).scroll_into_view_if_needed()
        return self.cells.nth(place)

    def output(self, code):
        output = self.cell(code).locator(".jp-OutputArea-child").last
        output.scroll_into_view_if_needed()
        return output

    def focus_cell(self, code):
        """Put the focus on a cell, from where Tab leads into its output."""
        self.cell(code).locator(".jp-InputPrompt").click()
        self.cell(code).focus()  # a click on the cell that is already active leaves the focus where it was

    def tab_to(self, control):
        """Press Tab until `control` has the focus. It must come before the focus leaves the cell."""
        while not control.evaluate("control => control === document.activeElement"):
            self.keyboard.press("Tab")
            # A wide editor's scroll bar is a stop too, but the editor itself would swallow the Tab.
            focused = self.page.evaluate("document.activeElement.className")
            inside = control.evaluate("control => !!control.closest('.jp-Cell').querySelector(':focus')")
            assert inside and "cm-content" not in focused, f"Tab reaches {focused!r}, and not {control}"

    def press(self, *keys):
        for key in keys:
            self.keyboard.press(key)

    def close(self):
        """Close the tab, and shut its kernel down."""
        api, token = self.page.request, {"token": self.server.token}
        self.page.goto("about:blank")
        for session in api.get(f"{self.server.url}api/sessions", params=token).json():
            if session["path"] == self.address:
                api.delete(f"{self.server.url}api/sessions/{session['id']}", params=token)
        self.page.close()
