import csv

import openpyxl
import pandas as pd
import pytest

from helpers.datasets import Sentence
from helpers.files import read_documents, read_tagged, write_documents, write_tagged

TEXTS = ["=1+1", "'=1+1", "+39 06", "- no", "@ada", "\t=1", "'sì'", "a;=1+1", "#N/A", "007", "NA", " খুব ভালো "]
TEXTS += ['due\n"righe"', "\x1b[0m", "_x000D_", "<script>", "text"]
DOCUMENTS = pd.DataFrame({"text": TEXTS, "label": ["-1", "=A1", None, *["pos"] * (len(TEXTS) - 3)]})


@pytest.mark.parametrize("name", ["out.csv", "new/out.XLSX"])
def test_documents_read_back(tmp_path, name):
    path = write_documents(DOCUMENTS.assign(confidence=0.5), tmp_path / name)
    pd.testing.assert_frame_equal(read_documents(path), DOCUMENTS)


def test_no_text_is_a_formula_and_numbers_stay_numbers(tmp_path):
    table = DOCUMENTS.assign(score=-0.5)
    sheet = openpyxl.load_workbook(write_documents(table, tmp_path / "a.xlsx")).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert (sheet["A2"].value, sheet["B3"].data_type, sheet["C2"].value) == ("=1+1", "s", -0.5)
    with write_documents(table, tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[1] == ["'=1+1", "-1", "-0.5"]
    assert not any(row[0].startswith(tuple("=+-@\t")) for row in rows)


def test_an_apostrophe_stays_in_a_file_that_guards_no_other_formula(tmp_path):
    (tmp_path / "a.csv").write_text("text\n'-'\n@ada\n")
    assert list(read_documents(tmp_path / "a.csv").text) == ["'-'", "@ada"]


@pytest.mark.parametrize("name", ["a.conll", "a.jsonl"])
@pytest.mark.parametrize("tags", [["O", "B-LOC", "B-LOC", "I-LOC"], ["SYM", "PROPN", "PUNCT", "X"]])
@pytest.mark.parametrize("features", [None, [("a", "b"), ("c", "d"), ("e", "f"), ("g", "h")]])
def test_sentences_read_back(tmp_path, name, tags, features):
    sentences = [Sentence(["#", "San Marino", '"', "ঢাকা\u2028য়"], tags, features)] * 2
    assert read_tagged(write_tagged(iter(sentences), tmp_path / name)) == sentences


@pytest.mark.parametrize(
    ("write", "data", "name", "message"),
    [
        (write_tagged, [Sentence(["a\tb"], ["O"])], "a.conll", r"\.jsonl"),
        (write_tagged, [], "a.pdf", r"end it in \.conll or \.jsonl"),
        (write_documents, pd.DataFrame({"text": ["a" * 32_768]}), "a.xlsx", r"\.csv"),
        (write_documents, DOCUMENTS, "a.xls", r"end it in \.csv or \.xlsx"),
    ],
)
def test_a_refused_export_leaves_the_old_file(tmp_path, write, data, name, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        write(data, tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
