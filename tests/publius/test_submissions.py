"""Whose file is whose, in the layouts of Moodle's downloader.php and Canvas's content_zipper.rb."""

import os

import pytest
from mixed_class import zipped

from publius.marking import archives
from publius.marking.archives import UploadError
from publius.marking.submissions import read_submissions


def owners(path):
    return [
        (each.id, each.name, each.platform, [file.name for file in each.files])
        for each in read_submissions(path, "crf")
    ]


@pytest.fixture(params=["zip", "folder"])
def upload(request, tmp_path):
    def write(*names):
        if request.param == "zip":
            (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(names, b"{}")))
            return tmp_path / "all.zip"
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(b"{}")
        return tmp_path

    return write


@pytest.mark.parametrize(
    ("entry", "owner"),
    [
        ("Ada Rossi_123_assignsubmission_file/my_lab.ipynb", ("123", "Ada Rossi", "moodle")),
        ("Ada Rossi_123_assignsubmission_file_/labs/my_lab.ipynb", ("123", "Ada Rossi", "moodle")),
        ("Ada Rossi_123_assignsubmission_file_my_lab.ipynb", ("123", "Ada Rossi", "moodle")),
        ("NLP-Lab 5-77/Participant_123_assignsubmission_file/my_lab.ipynb", ("123", "Participant", "moodle")),
        ("Default group_assignsubmission_file/my_lab.ipynb", ("Default group", "Default group", "")),
        ("rossiada_123_4567_my_lab.ipynb", ("123", "rossiada", "canvas")),
        ("rossiada_LATE_123_4567_my_lab.ipynb", ("123", "rossiada", "canvas")),
        ("submissions/রায়মিতা_123_4567_my_lab.ipynb", ("123", "রায়মিতা", "canvas")),
        ("LATE_anon_aB3xY_4567_my_lab.ipynb", ("aB3xY", "anon", "canvas")),
        ("Name [2]/my_lab.ipynb", ("Name [2]", "Name [2]", "")),
        ("Niccolo\u0300/crf/my_lab.ipynb", ("Niccolò", "Niccolò", "")),
        ("my_lab.ipynb", ("my_lab", "my_lab", "")),
    ],
)
def test_each_layout(upload, entry, owner):
    assert owners(upload(entry, "__MACOSX/._x.ipynb", ".DS_Store")) == [(*owner, ["my_lab.ipynb"])]


def test_canvas_marks_lateness_and_text_typed_in_its_page(upload):
    found = read_submissions(upload("a_LATE_1_10_x.ipynb", "b_2_text.html", "late_3_30_x.ipynb"), "crf")
    assert [(each.id, each.is_late) for each in found] == [("1", True), ("2", False), ("3", False)]


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["ada_2027_11_lab.ipynb", "bo_2027_12_lab.ipynb"], ["ada_2027_11_lab", "bo_2027_12_lab"]),
        (["lab_4_2027_ada.ipynb", "lab_4_2027_bo.ipynb"], ["lab_4_2027_ada", "lab_4_2027_bo"]),
        (["class/ada.zip", "class/bo.zip"], ["ada", "bo"]),
        (["all/ada.ipynb", "all/bo.ipynb", "index.html"], ["ada", "bo", "index"]),
        (["ada/crf.ipynb", "ada/crf (1).ipynb"], ["ada"]),
        ([". Rossi_5_assignsubmission_file/.crf.ipynb"], ["5"]),
    ],
)
def test_no_two_learners_are_merged_and_none_is_split_or_lost(upload, names, ids):
    assert [each[0] for each in owners(upload(*names))] == ids


def test_nbgraders_folder_gives_only_this_lab(upload):
    path = upload("submitted/a/crf/crf.ipynb", "submitted/a/viterbi/viterbi.ipynb", "submitted/b/crf/x.ipynb")
    assert owners(path) == [("a", "a", "", ["crf.ipynb"]), ("b", "b", "", ["x.ipynb"])]


def test_no_name_leads_outside(tmp_path):
    names = ["../../a/x.ipynb", "/b/x.ipynb", "C:\\c\\x.ipynb", ".../x.ipynb", "d ./x.ipynb", "d _/x.ipynb"]
    (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(names, b"{}")))
    keys = [each.key for each in read_submissions(tmp_path / "all.zip", "crf")]
    assert len(set(keys)) == 5 and all(
        (tmp_path / key).resolve().parent == tmp_path.resolve() for key in keys
    )


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "seed.txt").write_text("1")
    (folder := tmp_path / "all" / "ada").mkdir(parents=True)
    (folder / "lab.ipynb").write_text("{}")
    (folder / "mine.py").symlink_to(tmp_path / "seed.txt")
    assert owners(folder.parent) == [("ada", "ada", "", ["lab.ipynb"])]


WHOLE = zipped({"a/lab.ipynb": b"{}" * 100})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (WHOLE[:-30], "damaged"),
        (WHOLE.replace(b"{}{}", b"[][]"), "damaged"),
        (b"<html>", "no zip"),
        (zipped({}), "no files"),
    ],
    ids=["cut short", "altered", "a login page", "empty"],
)
def test_a_broken_zip_gets_one_message(content, words, tmp_path):
    (tmp_path / "all.zip").write_bytes(content)
    with pytest.raises(UploadError, match=words):
        read_submissions(tmp_path / "all.zip", "crf")


def test_an_oversized_zip_is_refused_unread_and_an_oversized_file_keeps_its_row(tmp_path, monkeypatch):
    (path := tmp_path / "all.zip").write_bytes(WHOLE.replace(b"{}{}", b"[][]"))  # reading it would fail
    monkeypatch.setattr(archives, "MOST_BYTES_A_FILE", 100)
    assert read_submissions(path, "crf")[0].files[0].content is None
    monkeypatch.setattr(archives, "MOST_BYTES", 100)
    with pytest.raises(UploadError, match="limits are"):
        read_submissions(path, "crf")
