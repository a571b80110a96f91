"""Seeded sequences of starts, edits, upgrades and interruptions, in a real clone."""

import random
import shutil
import subprocess
from contextlib import suppress

import nbformat
import pytest

from publius import learners_folder, originals
from publius.learners_folder import lay_out
from publius.originals import digest

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
NAMES = ["00_first.ipynb", "01_second.ipynb", "glossary.md"]


def write(path, words, **language):
    cells = [nbformat.v4.new_markdown_cell(words, id="only")]
    notebook = nbformat.v4.new_notebook(
        cells=cells, metadata={"language_info": {"name": "python", **language}}
    )
    path.write_bytes((f"{nbformat.writes(notebook)}\n" if path.suffix == ".ipynb" else words).encode())


class Course:
    def __init__(self, home):
        self.source, self.folder, self.edition = home / "notebooks", home / "mine", 0
        self.source.mkdir()
        self.git("init", "--quiet", str(home))
        self.upgrade(NAMES)

    def git(self, *arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *who, *arguments], cwd=self.source, check=True, capture_output=True)

    def upgrade(self, names):
        self.edition += 1
        for name in names:
            write(self.source / name, f"edition {self.edition}")
        self.git("add", *names)
        self.git("commit", "--message", "A new edition")

    def start(self):
        return lay_out(self.folder, self.source)

    def start_as_first_released(self):
        self.folder.mkdir()
        for name in NAMES:
            shutil.copy(self.source / name, self.folder)
        originals.write_record(
            self.folder, {name: digest((self.folder / name).read_bytes()) for name in NAMES[:2]}
        )

    def work(self):
        return {
            path.name: path.read_bytes()
            for path in self.folder.glob("[!.]*")
            if b"answer" in path.read_bytes()
        }


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    return Course(tmp_path)


def interrupted_start(course, after_writes):
    countdown, write_whole = iter(range(after_writes, -1, -1)), learners_folder.write_whole

    def write_or_stop(path, content):
        if not next(countdown):
            raise KeyboardInterrupt
        write_whole(path, content)

    with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(learners_folder, "write_whole", write_or_stop)
        patch.setattr(originals, "write_whole", write_or_stop)
        course.start()


@pytest.mark.parametrize("seed", range(30))
def test_a_start_never_alters_a_file_that_holds_a_learners_answer(seed, course):
    rng = random.Random(seed)
    if seed % 3 == 0:
        write(course.source / rng.choice(NAMES), "an early answer")
        course.start_as_first_released()
    course.folder.mkdir(exist_ok=True)
    for turn in range(25):
        name, act = (
            rng.choice(NAMES),
            rng.choice(["start", "start", "stop", "edit", "stray", "restore", "pull", "lose"]),
        )
        before = course.work()
        if act == "start":
            course.start()
        elif act == "stop":
            interrupted_start(course, rng.randrange(4))
        elif act in ("edit", "stray"):
            write((course.folder if act == "edit" else course.source) / name, f"answer {turn}")
        elif act == "restore":
            course.git("checkout", ".")
        elif act == "pull":
            course.upgrade([name])
        else:
            (course.folder / rng.choice([name, ".publius-originals"])).unlink(missing_ok=True)
        if act in ("start", "stop"):
            assert before.items() <= course.work().items()


@pytest.mark.parametrize(
    ("first_start", "updated"), [(Course.start, [NAMES[1]]), (Course.start_as_first_released, [])]
)
def test_answers_copied_from_the_originals_outlive_their_restoring(first_start, updated, course):
    write(course.source / NAMES[0], "my answer")
    first_start(course)
    course.upgrade(NAMES[1:])
    course.git("checkout", ".")
    changes = course.start()
    assert NAMES[0] in changes.outdated and NAMES[0] in course.work()
    assert changes.updated == updated  # only what is known to be untouched follows the course


def test_with_no_git_jupyters_own_mark_protects_them(course):
    (course.source.parent / ".git").rename(course.source.parent / "no git")
    write(course.source / NAMES[0], "my answer", version="3.11.7")
    course.start()
    write(course.source / NAMES[0], "unpacked afresh")
    assert course.start().outdated == [NAMES[0]] and NAMES[0] in course.work()


@pytest.mark.parametrize(
    ("variable", "value"),
    [("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), ("PATH", "")],
    ids=["another account's clone", "no git on the path"],
)
def test_untouched_copies_follow_a_clone_that_git_will_not_find(variable, value, course):
    for updated in ([], [NAMES[1]]):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(variable, value)
            assert course.start().updated == updated
        course.upgrade([NAMES[1]])


def test_a_learners_own_glossary_is_kept(course):
    course.folder.mkdir()
    write(course.folder / "glossary.md", "my answer")
    assert course.start().outdated == ["glossary.md"] and "glossary.md" in course.work()


def test_conflict_markers_are_named_and_the_other_lessons_still_come(course):
    (course.source / NAMES[0]).write_text("{\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n}")
    changes = course.start()
    assert changes.added == [NAMES[1]] and "00_first.ipynb holds git's conflict markers" in changes.faults[0]
