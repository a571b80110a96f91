"""Lesson 20 on other people's files, with nothing changed but the path."""

import json
import subprocess
import sys
from itertools import product

import nbformat
import pandas as pd
import pytest
import xlsxwriter
from nbclient import NotebookClient

from helpers.paths import NOTEBOOKS

pytestmark = pytest.mark.slow

LOAD = """
import json, sys, joblib
print(json.dumps(joblib.load(sys.argv[1]).predict(json.load(sys.stdin)).tolist()))
"""


def run_lesson(file):
    notebook = nbformat.read(NOTEBOOKS / "20_your_own_documents.ipynb", as_version=4)
    (cell,) = [cell for cell in notebook.cells if cell.source.startswith('PATH = r""')]
    cell.source = cell.source.replace('r""', repr(file.name), 1)
    before = file.read_bytes()
    NotebookClient(notebook, kernel_name="python3").execute(cwd=file.parent)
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
    assert dict(zip(predictions["text"], predictions["predicted"], strict=True)) == new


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
    assert dict(zip(predictions["text"], predictions["predicted"], strict=True)) == new
    command = [sys.executable, "-c", LOAD, results / "দোকান-model.joblib"]
    answers = subprocess.check_output(command, input=json.dumps(list(new)), text=True, cwd=tmp_path)
    assert json.loads(answers) == list(new.values())
