"""`publius assign`, up to the point where nbgrader takes over."""

import os
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from helpers.course.marking.marks import lab_seed
from publius import cli, extras
from publius.class_folder import write_course

SOURCE = "source/viterbi/viterbi.ipynb"
SEED = 123456789123456789


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def add(folder, name, text="mine"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


def test_a_seed_gives_one_course_and_is_written_in_one_place(tmp_path):
    for name, seed in [("a", SEED), ("b", SEED), ("c", -SEED)]:
        write_course(tmp_path / name, seed)
    a, b, c = (contents(tmp_path / name) for name in "abc")
    assert a == b and a[SOURCE] != c[SOURCE]
    assert [name for name, content in a.items() if str(SEED).encode() in content] == ["seed.txt"]
    assert lab_seed(0, "viterbi") not in (0, lab_seed(0, "crf"))


def test_with_no_seed_a_long_one_is_drawn_and_then_kept(tmp_path):
    write_course(tmp_path)
    first = contents(tmp_path)
    write_course(tmp_path)
    assert contents(tmp_path) == first and int(first["seed.txt"]) > 10**15
    write_course(tmp_path, SEED)
    assert contents(tmp_path)[SOURCE] != first[SOURCE]


def test_a_short_seed_is_refused_unless_the_class_has_it_already(tmp_path):
    with pytest.raises(OSError, match="fewer than 18 digits"):
        write_course(tmp_path / "new", 2027)
    assert list(tmp_path.iterdir()) == []
    add(tmp_path, "seed.txt", "2027\n")
    write_course(tmp_path)
    assert contents(tmp_path)["seed.txt"] == b"2027\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_the_secrets_are_private_even_in_a_folder_that_was_there(tmp_path):
    tmp_path.chmod(0o755)
    write_course(tmp_path)
    assert [(tmp_path / name).stat().st_mode & 0o077 for name in (".", "seed.txt", "source", SOURCE)] == [
        0
    ] * 4


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("submitted/one/viterbi/viterbi.ipynb", "submissions or marks"),
        ("autograded/one/viterbi/viterbi.ipynb", "submissions or marks"),
        ("grades.csv", "submissions or marks"),
        ("gradebook.db", "submissions or marks"),
        ("release/viterbi/viterbi.ipynb", "released with another seed"),
        (SOURCE, "has changes of yours"),
        ("seed.txt", "one whole number"),
    ],
)
def test_a_folder_with_somebodys_work_is_left_as_it_is(name, words, tmp_path):
    write_course(tmp_path, SEED)
    add(tmp_path, name)
    before = contents(tmp_path)
    with pytest.raises(OSError, match=words):
        write_course(tmp_path, SEED + 1)
    assert contents(tmp_path) == before


def test_another_nbgrader_course_is_left_as_it_is(tmp_path):
    add(tmp_path, "nbgrader_config.py")
    with pytest.raises(OSError, match=r"nbgrader_config\.py"):
        write_course(tmp_path, SEED + 1)
    assert list(contents(tmp_path)) == ["nbgrader_config.py"]


def test_a_file_in_place_of_the_folder_gets_a_plain_message(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "_is_installed", lambda name: True)
    add(tmp_path, "notes")
    with pytest.raises(SystemExit, match="Cannot write the course in"):
        cli.main(["assign", str(tmp_path / "notes")])
    assert contents(tmp_path) == {"notes": b"mine"}


def test_without_nbgrader_it_says_what_to_install(tmp_path, monkeypatch):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    (needed,) = project["project"]["optional-dependencies"]["teach"]
    monkeypatch.setattr(extras, "_is_installed", lambda name: False)
    with pytest.raises(SystemExit, match=f'(?s)`teach` extra.*pip install "{Requirement(needed)}"'):
        cli.main(["assign", str(tmp_path / "class")])
    assert list(tmp_path.iterdir()) == []
