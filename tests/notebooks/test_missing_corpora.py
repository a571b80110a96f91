"""What conftest.py does with a lesson whose corpus or model is not installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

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
        ("pretrained.require(pretrained.ENGLISH)", "MiniLM-L6-v2: run `publius data --models`"),
    ],
    ids=["corpus", "model"],
)
def test_a_lesson_without_its_download(code, advice, ci, options, status, summary, tmp_path):
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    cell = nbformat.v4.new_code_cell(code)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "05_news.ipynb")
    command = [sys.executable, "-c", NO_CORPORA, "-ra", *options, "05_news.ipynb"]
    settings = os.environ | {"CI": ci, "HF_HUB_CACHE": str(tmp_path), "COLUMNS": "200"}
    settings["PYTHONPATH"] = str(ROOT / "tests" / "support")
    run = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
    assert run.returncode == status and summary in run.stdout, run.stdout
    assert options or advice in run.stdout
