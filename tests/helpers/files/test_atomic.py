import os
import stat

import pandas as pd
import pytest

from helpers.files import write_documents
from helpers.files.atomic import replacing, write_whole


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = write_whole(tmp_path / "a.csv", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert write_whole("~/new/a.txt", "è").read_bytes() == "è".encode()
    assert (tmp_path / "new/a.txt").exists()


@pytest.mark.parametrize("lock", ["~$a.xlsx", ".~lock.a.xlsx#"])
def test_a_sheet_that_excel_or_libreoffice_holds_open(tmp_path, lock):
    path = write_whole(tmp_path / "a.xlsx", "old")
    (tmp_path / lock).touch()
    with pytest.raises(PermissionError, match=r"a\.xlsx is open in a spreadsheet program"):
        write_documents(pd.DataFrame({"text": ["new"]}), path)
    assert path.read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_stays_private(tmp_path):
    write_whole(tmp_path / "a.csv", "old").chmod(0o600)
    assert stat.S_IMODE(write_whole(tmp_path / "a.csv", "new").stat().st_mode) == 0o600


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(IsADirectoryError, match="is a folder"):
        write_whole(tmp_path, "new")
