"""Lesson 20 on other people's files, with nothing changed but the settings."""

import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import nbformat
import pandas as pd
import pytest
import xlsxwriter
from nbclient import NotebookClient

from helpers import pretrained
from helpers.paths import DATA, NOTEBOOKS
from publius.cli import main

pytestmark = pytest.mark.slow

LOAD = """
import json, sys
from helpers.classifier import Classifier
print(json.dumps(Classifier.load(sys.argv[1]).predict(json.load(sys.stdin))))
"""


def run_lesson(file, settings=""):
    notebook = nbformat.read(NOTEBOOKS / "20_your_own_documents.ipynb", as_version=4)
    (cell,) = [cell for cell in notebook.cells if cell.source.startswith('PATH = r""')]
    cell.source = cell.source.replace('r""', repr(file.name), 1) + f"\n{settings}"
    before = file.read_bytes()
    NotebookClient(notebook, kernel_name="python3", shutdown_kernel="immediate").execute(cwd=file.parent)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert file.parent.name not in str(outputs)
    assert not any("<script>" in output.get("data", {}).get("text/html", "") for output in outputs)
    assert file.read_bytes() == before
    return file.parent / "results"


def examples(subjects, opinions):
    return [
        (f"{subject} {opinion}", label)
        for label, phrases in opinions.items()
        for subject, opinion in product(subjects, phrases)
    ]


def test_an_italian_csv_as_excel_saves_it(tmp_path):
    opinions = {"sì": ["è una bontà", "è così buono", "merita"], "no": ["è già freddo", "però delude"]}
    rows = examples(["Il caffè", "Il tè", "Il ragù", "Il tiramisù", "<script>$x$</script>"], opinions)
    new = {"Che bontà; così buono": "sì", "=1+1 però è già freddo": "no"}
    lines = ["Recensione;Etichetta", *map(";".join, rows), *(f'"{text}";' for text in new)]
    (file := tmp_path / "caffè.csv").write_bytes("\r\n".join(lines).encode("cp1252"))

    predictions = pd.read_excel(run_lesson(file) / "caffè-predictions.xlsx")
    assert list(predictions["Recensione"]) == [text for text, _ in rows] + list(new)
    assert list(predictions["predicted"][-2:]) == list(new.values())


def test_a_bangla_workbook_and_its_model_in_a_fresh_process(tmp_path):
    opinions = {"প্রশংসা": ["খুব ভালো", "দারুণ"], "অভিযোগ": ["খারাপ", "ছেঁড়া"], "প্রশ্ন": ["কত টাকা", "কবে পাব"]}
    new = {"ব্যাগটা দারুণ ভালো": "প্রশংসা", "ব্যাগটা ছেঁড়া আর খারাপ": "অভিযোগ", "ব্যাগটা কত টাকা": "প্রশ্ন"}
    rows = [("মন্তব্য", "লেবেল"), *examples(["শাড়িটা", "জামাটা", "জুতাটা", "চাদরটা"], opinions), *zip(new)]
    with xlsxwriter.Workbook(file := tmp_path / "দোকান.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)

    results = run_lesson(file)
    predictions = pd.read_excel(results / "দোকান-predictions.xlsx")
    assert dict(predictions[["মন্তব্য", "predicted"]].tail(3).to_numpy()) == new
    command = [sys.executable, "-c", LOAD, results / "দোকান-model.npz"]
    answers = subprocess.check_output(command, input=json.dumps(list(new)), text=True, cwd=tmp_path)
    assert json.loads(answers) == list(new.values())


def survey(count):
    liked, disliked = ["the staff", "the view", "nothing", ""], {"food": "cold soup", "price": "a huge bill"}
    rows = [
        (f"{i:04}", f"guest {i // 3}", liked[i % 4], f"{disliked[topic]} on day {i}", topic)
        for i in range(count)
        for topic in [["food", "price"][i % 2]]
    ]
    return pd.DataFrame(rows, columns=["ID", "Guest", "Liked", "Disliked", "Topic"])


def test_a_survey_with_ids_groups_and_two_text_columns_and_next_weeks_file(tmp_path):
    answers = survey(60)
    sent = answers.assign(Topic=answers["Topic"].mask(answers.index % 7 == 0))
    sent.loc[5, ["Liked", "Disliked"]] = ""
    sent.to_excel(file := tmp_path / "survey.xlsx", index=False)
    results = run_lesson(file, 'TEXT, GROUP, WANTED = ["Liked", "Disliked"], "Guest", "price"')

    found = pd.read_excel(results / "survey-predictions.xlsx", dtype=str)
    pd.testing.assert_frame_equal(found[sent.columns], pd.read_excel(file, dtype=str))
    assert list(found["predicted"].fillna("")) == list(answers["Topic"].mask(answers.index == 5, ""))

    survey(4).drop(columns="Topic").to_csv(tmp_path / "next.csv", index=False)
    main(["predict", str(results / "survey-model.npz"), str(tmp_path / "next.csv")])
    found = pd.read_csv(tmp_path / "next-predictions.csv")
    assert list(found["predicted"]) == ["food", "price"] * 2
    assert list(found["flagged as price"]) == [False, True] * 2


@pytest.mark.parametrize("split", ['"Part"', '{"test": "test.csv"}'])
def test_a_ready_split_is_kept(tmp_path, split):
    rows = survey(40).assign(Part=["train"] * 24 + ["dev"] * 9 + ["test"] * 7)
    rows[33:].to_csv(tmp_path / "test.csv", index=False)
    rows[: 33 if "csv" in split else 40].to_csv(file := tmp_path / "survey.csv", index=False)
    results = run_lesson(file, f'TEXT, SPLIT = "Disliked", {split}')
    about = json.loads((results / "survey-about.json").read_text(encoding="utf-8"))
    assert (about["test rows"], about["test"]["macro F1"]) == (7, 1)
    assert len(pd.read_csv(results / "survey-predictions.csv")) == 40


def test_several_labels_in_a_cell(tmp_path):
    rows = survey(60).assign(
        Topic=lambda rows: rows["Topic"] + rows["Liked"].map({"the staff": "#staff"}).fillna("")
    )
    rows.assign(Topic=rows["Topic"].mask(rows.index == 0)).to_csv(
        file := tmp_path / "survey.csv", index=False
    )
    results = run_lesson(file, 'TEXT, SEPARATOR = ["Liked", "Disliked"], "#"')
    assert json.loads(pd.read_csv(results / "survey-predictions.csv")["predicted"][0]) == ["food", "staff"]


@pytest.mark.models(pretrained.ENGLISH)
def test_the_pretrained_rival_wins_on_the_sample_and_labels_next_weeks_file(tmp_path):
    file = Path(shutil.copy(DATA / "samples" / "bike_hire_messages.csv", tmp_path / "bikes.csv"))
    results = run_lesson(file, "PRETRAINED = True")
    about = json.loads((results / "bikes-about.json").read_text(encoding="utf-8"))
    assert about["encoder"] == pretrained.ENGLISH and about["test"]["macro F1"] > 0.8
    assert pretrained.ENGLISH in (results / "bikes-model-card.txt").read_text(encoding="utf-8")

    (new := tmp_path / "new.csv").write_text("message\nThe saddle is ripped\nI want a refund\n")
    command = [sys.executable, "-m", "publius", "predict", results / "bikes-model.npz", new]
    subprocess.run(command, check=True, capture_output=True)
    assert list(pd.read_csv(tmp_path / "new-predictions.csv")["predicted"]) == ["repair", "billing"]
