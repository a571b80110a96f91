"""Lesson 21 goes from a learner's file to exported predictions when only its settings are changed."""

import json
import random
import subprocess
import sys
from itertools import product

import pandas as pd
import pytest
from lesson_rules import read
from nbclient import NotebookClient

from helpers import pretrained
from helpers.files import read_tagged
from helpers.paths import NOTEBOOKS
from helpers.tagger import load_tagger
from publius.cli import main

pytestmark = pytest.mark.slow


@pytest.fixture
def run_lesson(tmp_path):
    """Run the lesson on a file with this name and content, and return the folder of results."""

    def run(name, content, settings=""):
        (file := tmp_path / name).write_text(content, encoding="utf-8")
        notebook = read(NOTEBOOKS / "21_your_own_tags.ipynb")
        (cell,) = [cell for cell in notebook.cells if cell.source.startswith('PATH = r""')]
        cell.source = cell.source.replace('r""', repr(str(file)), 1) + f"\n{settings}"
        NotebookClient(notebook, kernel_name="python3", shutdown_kernel="immediate").execute(cwd=tmp_path)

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
    found = pd.read_excel(results / "all-new-spans.xlsx")
    assert len(found) == 3
    for row in found.itertuples():
        assert row.text[row.start : row.end] == row.span and row.span in towns and 0 < row.confidence <= 1


def next_week(results, stem, *lines):
    (file := results.parent / "next.txt").write_text("\n".join(lines), encoding="utf-8")
    main(["predict", str(results / f"{stem}-tagger.npz"), str(file)])
    records = map(json.loads, (results.parent / "next-predictions.jsonl").read_text("utf-8").splitlines())
    return [[each["text"][start:end] for start, end, _ in each["label"]] for each in records]


def test_io_columns_with_a_ready_test_file(run_lesson, tmp_path):
    ports = ["Ellen", "Askaig", "Logan", "Erin", "Isaac", "Talbot", "Appin", "Glasgow"]
    blocks = [
        f"In\tO\nPort\tLOC\n{port}\tLOC\n{day}\tO\n\n"
        for port, day in product(ports, ["today", "again", "still", "now"])
    ]
    (tmp_path / "ports.test").write_text("".join(blocks[-3:]))
    results = run_lesson("ports.train", "".join(blocks[:-3]), 'TEST_PATH = "ports.test"')
    assert [each.tags for each in exported(results, "ports")] == [["O", "B-LOC", "I-LOC", "O"]] * 3
    assert "strict F1 is 1.00" in (results / "ports-report.txt").read_text(encoding="utf-8")
    assert next_week(results, "ports", "In Port Charlotte today") == [["Port Charlotte"]]


@pytest.mark.parametrize(
    ("templates", "names"),
    [
        (
            ["Amo l'{} da anni.", "Torno dall'{} con l'amico.", "L'estate in {} è un'idea."],
            "Irlanda Italia Austria Olanda Islanda India Umbria Albania Estonia Ungheria",
        ),
        (
            ["সে {}তে থাকে", "আমি {}র মানুষ", "তার {} যেতে রাতে ভয়"],
            "খুলনা ঢাকা পাবনা বগুড়া কুমিল্লা রাজশাহী ফেনী ভোলা মাগুরা নোয়াখালী",
        ),
    ],
    ids=["elisions", "case endings"],
)
def test_names_inside_words_are_found_in_next_weeks_file(run_lesson, templates, names):
    *known, new = names.split()
    records = [
        {"text": template.format(name), "label": [[at, at + len(name), "LOC"]]}
        for template, name in product(templates, known)
        for at in [template.index("{}")]
    ]
    results = run_lesson("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    assert "out of its reach: 0" in (results / "a-report.txt").read_text(encoding="utf-8")
    assert next_week(results, "a", *(template.format(new) for template in templates[:2])) == [[new]] * 2


@pytest.mark.models(pretrained.MULTILINGUAL)
def test_italian_with_the_encoder_finds_new_names_in_a_new_process(run_lesson, tmp_path):
    # In small letters, and in the same places as common nouns: only their meaning tells the cities apart.
    cities = (
        "roma milano torino napoli firenze venezia genova bologna parigi londra berlino madrid vienna mosca"
    )
    cities += " atene lisbona palermo verona padova trieste dublino praga varsavia budapest siena pisa bari"
    others = "lavoro musica calcio pane vino cinema scuola storia pesce teatro sport denaro amore politica"
    others += " arte cucina scienza poesia guerra pace latte carta legno ferro caffè tempo salute"
    frames = ["Oggi parliamo di {}.", "Mi piace {} da anni.", "Un libro su {}.", "Penso spesso a {}."]
    records = []
    for n, word in enumerate([*cities.split(), *others.split()] * 2):
        frame = frames[(n + n // 54) % 4]
        span = [frame.index("{"), frame.index("{") + len(word), "LOC"]
        records.append({"text": frame.format(word), "label": [span] * (word in cities.split())})
    random.Random(0).shuffle(records)
    results = run_lesson("città.jsonl", "\n".join(map(json.dumps, records)), "PRETRAINED = True")
    assert pretrained.MULTILINGUAL in (results / "città-model-card.txt").read_text(encoding="utf-8")

    (new := tmp_path / "nuovi.txt").write_text("Un libro su barcellona.\nUn libro su matematica.\n")
    command = [sys.executable, "-m", "publius", "predict", results / "città-tagger.npz", new]
    subprocess.run(command, check=True, capture_output=True)
    found = pd.read_json(tmp_path / "nuovi-predictions.jsonl", lines=True)
    assert list(found["label"]) == [[[12, 22, "LOC"]], []]
