"""What a lesson, and conftest.py, do when a corpus or a model is not installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import nltk.data
import pytest
from reruns import bound_names, outside_reads

from helpers.datasets import corpora, corpus_store
from publius.lesson_needs import optional_corpora, required_corpora

ROOT = Path(__file__).parents[2]
NO_CORPORA = "import nltk.data, pytest; nltk.data.path.clear(); raise SystemExit(pytest.main())"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ci", "options", "status", "summary"),
    [
        ("", [], pytest.ExitCode.OK, "6 skipped"),
        ("true", [], pytest.ExitCode.TESTS_FAILED, "6 errors"),
        ("true", ["-m", "not slow"], pytest.ExitCode.NO_TESTS_COLLECTED, "6 deselected"),
    ],
    ids=["skipped", "failed in CI", "not needed for a quick run"],
)
@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ('corpora.require("reuters")', "needs reuters: run `publius data`"),
        ('corpora.missing(["reuters"])', "needs reuters: run `publius data`"),
        ("pretrained.require(pretrained.ENGLISH)", "MiniLM-L6-v2: run `publius data --models`"),
    ],
    ids=["corpus", "optional corpus", "model"],
)
def test_a_lesson_without_its_download(code, advice, ci, options, status, summary, tmp_path):
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    cell = nbformat.v4.new_code_cell(code)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "05_news.ipynb")
    command = [sys.executable, "-c", NO_CORPORA, "-ra", *options, "05_news.ipynb"]
    settings = os.environ | {"CI": ci, "HF_HUB_CACHE": str(tmp_path), "COLUMNS": "200"}
    settings["PYTHONPATH"] += f"{os.pathsep}{ROOT / 'tests' / 'support'}"
    run = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
    assert run.returncode == status and summary in run.stdout, run.stdout
    assert options or advice in run.stdout


def test_lesson_4_does_without_its_optional_corpus(monkeypatch, capsys):
    notebook = nbformat.read(ROOT / "notebooks" / "04_metrics.ipynb", as_version=4)
    assert required_corpora(notebook) == [] and optional_corpora(notebook) == ["sentence_polarity"]
    codes = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    [optional] = [code for code in codes if "corpora." in code]

    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(corpus_store, "fetch_from_nltk", lambda names: pytest.fail(f"fetched {names}"))
    exec(optional, {"corpora": corpora})
    [advice] = capsys.readouterr().out.splitlines()
    assert "python start.py data" in advice

    made, _ = bound_names(optional)
    assert [code for code in codes if code != optional and outside_reads(code) & made] == []
