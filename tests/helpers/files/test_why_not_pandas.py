"""Files that pandas reads wrongly, even as text with no missing values. So the readers are our own."""

from contextlib import suppress

import pandas as pd
import pytest
from openpyxl import Workbook

from helpers.files import read_documents

AS_TYPED = {"dtype": str, "keep_default_na": False}


@pytest.mark.parametrize(
    ("saved", "texts"),
    [
        ("Reviews, March\ntext;label\nfine, I think;pos\ndull;neg\n", ["fine, I think", "dull"]),
        ("sep=;\ntext;label\nfine;pos\ndull;neg\n", ["fine", "dull"]),
        ('text\tlabel\n"so-so\tneg\na 12" disc\tpos\n', ['"so-so', 'a 12" disc']),
        ("text\nfine\nextra dull\n", ["fine", "extra dull"]),
    ],
    ids=["a title", "Excel's hint", "TSV with no quoting", "one column"],
)
def test_delimited_text(saved, texts, tmp_path):
    (file := tmp_path / "a.csv").write_text(saved)
    theirs = None
    with suppress(ValueError, KeyError):
        theirs = pd.read_csv(file, sep=None, engine="python", **AS_TYPED)["text"].tolist()
    assert read_documents(file)["text"].tolist() == texts != theirs


@pytest.mark.parametrize(
    ("value", "look", "shown"), [(7, "000", "007"), ("=good", "General", "=good")], ids=["zeros", "formula"]
)
def test_a_sheet(value, look, shown, tmp_path):
    book = Workbook()
    book.active.append(["text", "label"])
    book.active.append([value, "pos"])
    book.active["A2"].number_format = look
    book.save(file := tmp_path / "a.xlsx")
    assert (
        read_documents(file)["text"].tolist() == [shown] != pd.read_excel(file, **AS_TYPED)["text"].tolist()
    )
