from datetime import UTC, datetime

import pytest

from helpers.course.upload import Upload
from helpers.files import read_table


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "uploads" / "documents"


def send(upload, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    upload.picker.value = [file | {"last_modified": datetime(2020, 1, 1, tzinfo=UTC)}]


def test_nothing_is_written_before_an_upload(folder):
    upload = Upload(folder)
    assert upload.path is None and upload.forget.disabled
    assert not folder.parent.exists()


def test_a_new_button_finds_the_latest_upload_byte_for_byte(folder):
    upload = Upload(folder)
    send(upload, "first.csv", b"one")
    send(upload, "মন্তব্য.csv", b"Non \xe8 male\r\n")
    again = Upload(folder)
    assert again.path == folder / "মন্তব্য.csv" and again.path.read_bytes() == b"Non \xe8 male\r\n"
    assert "মন্তব্য.csv is saved" in again.status.value


def test_different_data_gets_a_new_name_and_the_same_data_does_not(folder):
    for content, name in [(b"one", "a.csv"), (b"two", "a-2.csv"), (b"one", "a.csv"), (b"two", "a-2.csv")]:
        send(upload := Upload(folder), "a.csv", content)
        assert upload.path.name == name
    assert {path.name: path.read_bytes() for path in folder.glob("a*")} == {
        "a.csv": b"one",
        "a-2.csv": b"two",
    }


def test_forgetting_keeps_the_file(folder):
    send(upload := Upload(folder), "a.csv", b"one")
    upload.forget.click()
    assert Upload(folder).path is None and "No upload" in upload.status.value
    assert (folder / "a.csv").read_bytes() == b"one"


def test_a_forgotten_file_can_be_chosen_again(folder):
    send(upload := Upload(folder), "a.csv", b"one")
    upload.forget.click()
    send(upload, "a.csv", b"one")
    assert upload.path == folder / "a.csv"


def test_a_deleted_upload_is_not_replaced_by_an_older_one(folder):
    send(upload := Upload(folder), "old.csv", b"one")
    send(upload, "new.csv", b"two")
    upload.path.unlink()
    assert Upload(folder).path is None


@pytest.mark.parametrize("name", ["../a.csv", r"C:\work\a.csv"])
def test_only_the_last_part_of_a_name_is_used(folder, name):
    send(upload := Upload(folder), name, b"one")
    assert upload.path == folder / "a.csv"


def test_a_failure_to_save_is_shown_with_the_name_as_typed(tmp_path):
    (tmp_path / "taken").write_text("a file, not a folder")
    send(upload := Upload(tmp_path / "taken"), "<b>.csv", b"one")
    assert upload.path is None and "&lt;b&gt;.csv was not saved" in upload.status.value


def test_the_stored_output_names_no_file(folder):
    send(upload := Upload(folder), "private.csv", b"one")
    assert "private" not in str(upload._repr_mimebundle_())


def send_part(upload, size, offset, part):
    upload._handle_custom_msg({"name": "a.csv", "size": size, "offset": offset}, [memoryview(part)])


def test_a_file_comes_in_parts_and_a_broken_one_changes_nothing(folder):
    upload = Upload(folder)
    for offset, part in [(0, b"lo"), (0, b"ab"), (2, b"c")]:
        send_part(upload, 3, offset, part)
    for size, offset, words in [(9, 4, "did not arrive whole"), (300_000_000, 0, "the limit is 250 MB")]:
        send_part(upload, size, offset, b"x")
        assert words in upload.status.value and "a.csv is still the chosen" in upload.status.value
    assert upload.path.read_bytes() == b"abc"


def test_run_all_does_not_take_the_old_file_while_another_is_arriving(folder):
    send(upload := Upload(folder), "old.csv", b"one")
    send_part(upload, 3, 0, b"ab")
    with pytest.raises(ValueError, match=r"a\.csv has not finished arriving"):
        _ = Upload(folder).path
    send_part(upload, 3, 2, b"c")
    assert Upload(folder).path.name == "a.csv"
    send_part(upload, 3, 0, b"ab")  # and the browser is closed
    (again := Upload(folder)).forget.click()
    assert again.path is None


def test_a_file_is_checked_at_once_and_an_earlier_one_can_be_chosen_again(folder):
    upload = Upload(folder, check=lambda path: read_table(path).summary)
    send(upload, "clear.csv", b"text,label\nfine,good\n")
    assert "good (1)" in upload.status.value
    send(upload, "unclear.csv", b"a,b,c\nx y,z w,p q\nx z,z q,p r\n")
    assert "would stop" in upload.status.value and "TEXT = " in upload.status.value
    upload.earlier.value = "clear.csv"
    assert Upload(folder).path.name == "clear.csv" and (folder / "unclear.csv").exists()
