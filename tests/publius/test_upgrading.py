import errno
import json
import os
from unittest.mock import Mock

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook, new_output

from publius import cli, upgrading


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    table = new_output("display_data", {"text/html": "<b>ঢাকা</b>"})
    cell = new_code_cell("from helpers.datasets import orders\nanswer = 42", outputs=[table])
    nbformat.write(new_notebook(cells=[cell]), path := tmp_path / "my own name.ipynb")
    return path


def test_it_says_so_once_and_changes_one_line_of_the_file(kept, capsys):
    before = kept.read_bytes().splitlines()
    for times in (1, 0):
        cli.main(["copy", str(kept.parent)])
        assert capsys.readouterr().out.count("my own name.ipynb (as it was: my own name.before-up") == times
    (changed,) = [new for old, new in zip(before, kept.read_bytes().splitlines(), strict=True) if old != new]
    assert b"bangla_orders as orders" in changed


@pytest.mark.parametrize("was_trusted", [True, False])
def test_it_is_trusted_only_if_it_was(was_trusted, kept):
    if was_trusted:
        NotebookNotary().sign(nbformat.read(kept, 4))
    assert upgrading.upgrade_all(kept.parent)[0]
    assert NotebookNotary().check_signature(nbformat.read(kept, 4)) == was_trusted


def test_an_earlier_backup_and_files_that_are_no_notebooks_are_left_alone(kept):
    others = {"my own name.before-upgrade.ipynb": "older", "empty.ipynb": "", "list.ipynb": "[1]"}
    for name, text in others.items():
        kept.with_name(name).write_text(text)
    assert upgrading.upgrade_all(kept.parent) == ({kept.name: "my own name.before-upgrade-2.ipynb"}, [])
    assert {name: kept.with_name(name).read_text() for name in others} == others


def test_what_no_import_can_mend_is_named(kept):
    code = "from helpers import datasets\ndatasets.read_tagged(datasets.gloss)"
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), kept)
    upgraded, (fault,) = upgrading.upgrade_all(kept.parent)
    assert not upgraded and kept.name in fault and "now helpers.files.read_tagged" in fault


def test_a_notebook_that_is_invalid_or_cannot_be_written_stops_no_start(kept, monkeypatch):
    bare = {"cells": [{"cell_type": "code", "source": "from helpers.datasets import orders"}], "nbformat": 4}
    kept.write_text(json.dumps(bare))
    with monkeypatch.context() as patch:
        patch.setattr(upgrading, "write_whole", Mock(side_effect=OSError(errno.EACCES, "no")))
        assert "cannot be rewritten: it is read-only" in upgrading.upgrade_all(kept.parent)[1][0]
    assert kept.name in upgrading.upgrade_all(kept.parent)[0]


@pytest.mark.skipif(os.name == "nt", reason="a link needs a privilege there")
def test_a_link_to_anothers_notebook_is_not_written_through(kept):
    (folder := kept.with_name("mine")).mkdir()
    (folder / "linked.ipynb").symlink_to(kept)
    before = kept.read_bytes()
    assert upgrading.upgrade_all(folder) == ({}, []) and kept.read_bytes() == before
