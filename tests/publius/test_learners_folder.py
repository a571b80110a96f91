from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from helpers.paths import LABS
from publius.learners_folder import Changes, lay_out


def write_lesson(path, code="table"):
    cell = nbformat.v4.new_code_cell(code)
    cell.outputs = [nbformat.v4.new_output("display_data", {"text/html": "<b>ঢাকা</b>"})]
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    source = tmp_path / "notebooks"
    source.mkdir()
    write_lesson(source / "00_first.ipynb")
    (source / "glossary.md").write_text("old terms")
    return source


def test_fresh_copies_are_exact_and_trusted(source, tmp_path):
    folder = tmp_path / "my work" / "lessons"
    write_lesson(source / "Untitled.ipynb")
    assert lay_out(folder, source) == Changes(added=["00_first.ipynb"])
    assert sorted(path.name for path in folder.glob("[!.]*")) == ["00_first.ipynb", "glossary.md"]
    assert (folder / "00_first.ipynb").read_bytes() == (source / "00_first.ipynb").read_bytes()
    assert NotebookNotary().check_signature(nbformat.read(folder / "00_first.ipynb", 4))


def test_a_fresh_copy_shows_no_prediction_and_nothing_about_a_machine(source, tmp_path):
    def printing(text, *tags):
        output = nbformat.v4.new_output("stream", text=text)
        return nbformat.v4.new_code_cell("", outputs=[output], metadata={"tags": list(tags)})

    cells = [printing("2 cores", "versions"), printing("before"), printing("3 s", "timing")]
    cells += [nbformat.v4.new_markdown_cell("**Predict first:** which?"), nbformat.v4.new_code_cell("n = 1")]
    cells += [printing("the answer"), printing("after")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), source / "00_first.ipynb")
    lay_out(tmp_path / "mine", source)
    copy = nbformat.read(tmp_path / "mine" / "00_first.ipynb", 4)
    assert [output.text for cell in copy.cells for output in cell.get("outputs", [])] == ["before", "after"]


def test_a_second_run_keeps_work_adds_lessons_and_refreshes_the_glossary(source, tmp_path):
    folder = tmp_path / "mine"
    lay_out(folder, source)
    (folder / "00_first.ipynb").write_text("my answers")
    write_lesson(source / "01_second.ipynb")
    (source / "glossary.md").write_text("new terms")
    assert lay_out(folder, source) == Changes(added=["01_second.ipynb"])
    assert (folder / "00_first.ipynb").read_text() == "my answers"
    assert (folder / "glossary.md").read_text() == "new terms"


def test_an_untouched_copy_follows_its_original(source, tmp_path):
    folder = tmp_path / "mine"
    lay_out(folder, source)
    for code in ("second edition", "third edition"):
        write_lesson(source / "00_first.ipynb", code)
        assert lay_out(folder, source) == Changes(updated=["00_first.ipynb"])
        copy = nbformat.read(folder / "00_first.ipynb", 4)
        assert copy.cells[0].source == code and NotebookNotary().check_signature(copy)
    assert lay_out(folder, source) == Changes()


def test_a_changed_copy_is_kept_and_called_outdated_until_it_is_renamed(source, tmp_path):
    folder = tmp_path / "mine"
    lay_out(folder, source)
    (folder / "00_first.ipynb").write_text("my answers")
    write_lesson(source / "00_first.ipynb", "second edition")
    for _ in range(2):
        assert lay_out(folder, source) == Changes(outdated=["00_first.ipynb"])
    (folder / "00_first.ipynb").rename(folder / "00_old.ipynb")
    assert lay_out(folder, source) == Changes(added=["00_first.ipynb"])
    assert (folder / "00_old.ipynb").read_text() == "my answers"


@pytest.mark.parametrize("record", [b"", b"\xff\x00\n\nnonsense", b"123 00_first.ipynb"])
def test_a_damaged_record_costs_no_work(record, source, tmp_path):
    folder = tmp_path / "mine"
    lay_out(folder, source)
    (folder / "00_first.ipynb").write_text("my answers")
    (folder / ".publius-originals").write_bytes(record)
    write_lesson(source / "00_first.ipynb", "second edition")
    assert lay_out(folder, source).updated == []
    assert (folder / "00_first.ipynb").read_text() == "my answers"


def test_a_full_disk_leaves_no_half_lesson(source, tmp_path, monkeypatch):
    def write_half(path, content):
        path.write_text("{")
        raise OSError("No space left")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(OSError, match="No space"):
        lay_out(tmp_path / "mine", source)
    assert list((tmp_path / "mine").iterdir()) == []


def test_the_originals_cannot_be_the_workspace(source):
    with pytest.raises(OSError, match="originals"):
        lay_out(source, source)


def test_labs_come_without_solutions_and_a_learners_answers_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    labs = tmp_path / "mine" / "labs"
    lay_out(labs.parent)
    assert {path.stem for path in labs.iterdir()} == {*LABS, "final_project"}
    assert not any(b"SOLUTION" in path.read_bytes() for path in labs.iterdir())
    (labs / "viterbi.ipynb").write_text("my answers")
    assert lay_out(labs.parent) == Changes()
    assert (labs / "viterbi.ipynb").read_text() == "my answers"
