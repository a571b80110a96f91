"""Lesson 21 goes from a learner's file to exported predictions when only its path is changed."""

import json
from itertools import product

import pandas as pd
import pytest
from lesson_rules import read
from nbclient import NotebookClient

from helpers.datasets import read_tagged
from helpers.paths import NOTEBOOKS
from helpers.tagger import load_tagger

pytestmark = pytest.mark.slow


@pytest.fixture
def run_lesson(tmp_path, monkeypatch):
    """Run the lesson on a file with this name and content, and return the folder of results."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # on a tiny file, workers cost more than they save

    def run(name, content):
        (file := tmp_path / name).write_text(content, encoding="utf-8")
        notebook = read(NOTEBOOKS / "21_your_own_tags.ipynb")
        (cell,) = [cell for cell in notebook.cells if cell.source.startswith('PATH = r""')]
        cell.source = cell.source.replace('r""', repr(str(file)), 1)
        NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path)

        for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
            assert output.get("name") != "stderr" and tmp_path.name not in str(output)
            assert "<script>" not in output.get("data", {}).get("text/html", "")
        assert file.read_text(encoding="utf-8") == content
        return tmp_path / "results"

    return run


def exported(results, stem):
    """The test predictions, once both formats are seen to agree and the saved tagger to repeat them."""
    sentences = read_tagged(results / f"{stem}-test-predictions.conll")
    assert sentences == read_tagged(results / f"{stem}-test-predictions.jsonl")
    tagger = load_tagger(results / f"{stem}-tagger.npz")
    assert tagger.predict(sentences, constrained=True) == [sentence.tags for sentence in sentences]
    return sentences


def treebank_sentence(first, verb, last):
    rows = [
        ("1", first, "NOUN"),
        ("2", verb, "VERB"),
        ("3-4", "del", "_"),
        ("3", "di", "ADP"),
        ("4", "il", "DET"),
        ("5", last, "NOUN"),
    ]
    lines = ["\t".join([number, form, "_", upos, *"_" * 6]) for number, form, upos in rows]
    return "\n".join([f"# text = {first} {verb} del {last}", *lines, "", ""])


def test_a_treebank_with_multiword_tokens(run_lesson):
    choices = product(["Papà", "Nonna", "Zia"], ["parla", "ride", "scrive"], ["mare", "caffè", "treno"])
    results = run_lesson("alberi.conllu", "".join(treebank_sentence(*words) for words in choices))

    sentences = exported(results, "alberi")
    assert len(sentences) == 5
    for sentence in sentences:
        assert sentence.tokens[2:4] == ["di", "il"]
        assert sentence.tags == ["NOUN", "VERB", "ADP", "DET", "NOUN"]
    assert "accuracy is 1.00" in (results / "alberi-report.txt").read_text(encoding="utf-8")


def test_a_doccano_export_with_every_record_twice(run_lesson):
    towns, goods = ["ঢাকা", "খুলনা", "Cox's Bazar", "সিলেট", "রংপুর"], ["শাড়ি", "জামা", "চা", "মধু", "আম"]
    records = [
        {"text": f"{town}  : {good} পাঠান", "label": [[0, len(town), "<script>"]]}
        for town, good in product(towns, goods)
    ]
    results = run_lesson("all.jsonl", "".join(json.dumps(record) + "\n" for record in records * 2))

    sentences = exported(results, "all")
    assert len(sentences) == 10 and sentences[:5] == sentences[5:]
    for sentence in sentences:
        assert sentence.tags[0] == "B-<script>" and sentence.tags[-3:] == ["O"] * 3
    found = pd.read_csv(results / "all-new-spans.csv")
    text = "\n".join(" ".join(each.tokens) for each in read_tagged(results / "all-new-predictions.jsonl"))
    assert len(found) == 3
    for row in found.itertuples():
        assert text[row.start : row.end] == row.text and row.text in towns and 0 < row.confidence <= 1
