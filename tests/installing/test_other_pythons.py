"""The first command for real, on the oldest and the newest Python, in a folder with an awkward name.

PyTorch is left out, since its usual build is several gigabytes.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from needs import required

from scripts import pip_settings
from scripts.installer import PINNED, Installer

pytestmark = pytest.mark.slow
ROOT = Path(__file__).resolve().parents[2]
OLDEST, NEWEST = "3.11.0", "3.15"
FOLDERS = ["data", "docs", "helpers", "notebooks", "publius", "publius_checks", "scripts", "tests"]
# Python 3.11 reads .pth files in the locale's encoding, which here cannot spell the folder, as on Windows.
NARROW_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "1"}


class Course:
    def __init__(self, root, python):
        self.root, self.python = root, python
        for name in FOLDERS:
            shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
        for file in filter(Path.is_file, ROOT.glob("[!.]*")):
            shutil.copy(file, root)
        (no_torch := root.parent / "no-torch.txt").write_text("torch ; sys_platform == 'none'")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYT")}
        self.settings = inherited | {"UV_OVERRIDE": str(no_torch), "JUPYTER_DATA_DIR": str(root.parent)}

    def run(self, *command, folder=None, **more):
        run = subprocess.run(command, cwd=folder or self.root, env=self.settings | more, capture_output=True)
        said = (run.stdout + run.stderr).decode(errors="replace")
        assert run.returncode == 0, said
        return said

    def start(self):
        return self.run(self.python, "start.py", "copy")

    @property
    def own_python(self):
        return Installer(self.root).python

    def test(self, *selection):
        return self.run(self.own_python, "-m", "pytest", "-q", "--tb=short", *selection)


@pytest.fixture(scope="module", params=[OLDEST, NEWEST])
def course(request, tmp_path_factory):
    find = [sys.executable, "-m", "uv", "python", "find", "--system", "--no-project", request.param]
    python = subprocess.run(find, capture_output=True, text=True).stdout.strip()
    required(f"Python {request.param} on the PATH", python)
    course = Course(tmp_path_factory.mktemp("home") / "Università কোর্স", python)
    course.start()
    assert (course.root / "my-lessons" / "labs" / "viterbi.ipynb").exists()
    index = pip_settings.uv_options(pip_settings.read(course.own_python, course.root))
    course.run(course.own_python, "-m", "uv", "pip", "install", *index, *PINNED, "nbval", "pytest-xdist")
    return course


def test_the_package_is_found_with_no_pth_file(course):
    for file in course.root.glob(".venv/**/site-packages/*.pth"):
        assert file.read_bytes().isascii()
        file.unlink()  # as good as hidden
    code = "import helpers.paths as paths; print(paths.NOTEBOOKS.parent.name)"
    assert (
        course.run(course.own_python, "-c", code, folder=ROOT.anchor, **NARROW_LOCALE).strip()
        == course.root.name
    )


def test_the_judge_works(course):
    course.test("tests/helpers/course/test_judging.py", "-k", "not torch")


def test_the_labs_solutions_are_judged_right(course):
    said = course.run(course.own_python, "tests/installing/judge_solutions.py")
    assert "Correct" in said and "Warning" not in said


def test_two_lessons_run_and_their_solutions_are_judged_right(course):
    course.test("notebooks/09_bio_tags.ipynb", "notebooks/10_viterbi.ipynb")


@pytest.mark.parametrize("course", [NEWEST], indirect=True)
def test_a_moved_folder_gets_commands_that_work(course):
    course.root = course.root.rename(course.root.with_name("moved"))
    assert "The folder has moved" in course.start()
    commands = Path(course.own_python).parent
    assert "moved" in course.run(commands / "pip", "--version")
    assert "labelling text" in course.run(commands / "publius", "--help")
    assert "কোর্স" not in (commands / "activate").read_text(encoding="utf-8")
    assert "Installing" not in course.start()
