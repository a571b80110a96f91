import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from jupyterlab.labapp import LabApp

from publius import cli, learners_folder
from publius.commands import lab


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Stand-ins for JupyterLab and for the process that fetches corpora."""
    started = SimpleNamespace(lab=Mock(), fetch=Mock())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(LabApp, "launch_instance", started.lab)
    monkeypatch.setattr(lab, "subprocess", Mock(Popen=started.fetch))
    return started


@pytest.mark.parametrize(
    ("arguments", "folder", "passed"),
    [
        ([], "my-lessons", []),
        (["--port", "9999"], "my-lessons", ["--port", "9999"]),
        (["my class", "--port", "9999"], "my class", ["--port", "9999"]),
        (["--no-data", "lab", "--no-browser"], "lab", ["--no-browser"]),
    ],
)
def test_the_folder_is_told_from_jupyterlabs_options(arguments, folder, passed, started, tmp_path):
    cli.main(["lab", *arguments])
    root, page, *rest, _tabs, extensions = started.lab.call_args.args[0]
    assert root == f"--ServerApp.root_dir={tmp_path.resolve() / folder}"
    assert page.endswith("/lab/tree/00_start_here.ipynb")
    assert rest == passed and Path(extensions.partition("=")[2], "publius-access").is_dir()
    assert (tmp_path / folder).is_dir()
    assert os.environ["JUPYTER_PREFER_ENV_PATH"] == "1"


def test_it_names_outdated_lessons_and_says_how_to_get_fresh_ones(started, monkeypatch, capsys):
    changes = learners_folder.Changes(added=["a", "b"], updated=["c"], outdated=["10_viterbi.ipynb"])
    monkeypatch.setattr(learners_folder, "lay_out", lambda _: changes)
    cli.main(["lab"])
    report = capsys.readouterr().out
    assert "2 new, 1 updated" in report and "10_viterbi.ipynb" in report and "rename yours" in report


def test_a_start_that_keeps_nothing_offers_no_fresh_copy(started, capsys):
    cli.main(["lab"])
    assert "rename" not in capsys.readouterr().out


def test_a_folder_that_the_terminal_cannot_spell_is_still_named(tmp_path):
    command = [sys.executable, "-m", "publius", "copy", tmp_path / "Università কোর্স"]
    settings = os.environ | {"PYTHONIOENCODING": "cp1252", "JUPYTER_DATA_DIR": str(tmp_path)}
    assert "Università \\u0995" in subprocess.check_output(command, env=settings, encoding="cp1252")


def test_the_fetch_runs_beside_jupyterlab_and_ends_with_it(started):
    process = started.fetch.return_value
    started.lab.side_effect = lambda _: (started.fetch.assert_called_once(), process.wait.assert_not_called())
    cli.main(["lab"])
    assert started.fetch.call_args.args[0][-2:] == ["data", "--no-conda"]
    process.terminate.assert_called_once()


def test_no_data_turns_the_fetch_off(started):
    cli.main(["lab", "--no-data"])
    started.fetch.assert_not_called()


def test_a_file_in_place_of_the_folder_gets_a_plain_message(started, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="Cannot put the lessons in"):
        cli.main(["lab", "notes"])
    assert (tmp_path / "notes").read_text() == "mine"
    started.lab.assert_not_called()
