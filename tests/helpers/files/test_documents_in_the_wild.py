"""Documents as surveys, R and annotation tools save them, and results written back beside them."""

import json
import sys
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from helpers.files import beside, read_documents, read_table, user_files, write_documents, write_tagged
from helpers.files.summaries import Caution
from helpers.sentence import Sentence


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_table(tmp_path / name, **options)

    return read


def pairs(table):
    return [
        (text, None if pd.isna(label) else label)
        for text, label in table.documents[["text", "label"]].to_numpy()
    ]


def cautions(table):
    return " ".join(each for each in table.summary.notes if isinstance(each, Caution))


def test_labels_that_may_mean_none(read, tmp_path):
    content = "text,label\nNA,a\nb,NA\nc,?"
    assert 'unlabelled=["NA", "?"]' in cautions(read(content))
    with pytest.warns(UserWarning, match="may mean no label"):
        read_documents(tmp_path / "a.csv")
    assert pairs(read(content, unlabelled=["na", "?"])) == [("NA", "a"), ("b", None), ("c", None)]
    assert cautions(read(content, unlabelled=[])) == ""


def test_one_class_however_it_is_typed(read):
    table = read("text,label\na,1\nb,1.0\nc,very good\nd,very  good\ne,1.5\nf,10\ng,1.000")
    assert table.summary.classes == {"1": 2, "very good": 2, "1.5": 1, "10": 1, "1.000": 1}


@pytest.mark.parametrize("label", ["food#time", "3,4", "food, time", "a|b"])
def test_several_labels_in_a_cell(read, label):
    quoted = label.replace('"', '""')
    assert "several labels" in cautions(read(f'text,label\na,"{quoted}"\nb,food'))


def test_a_label_may_hold_a_comma_or_a_sharp(read):
    assert cautions(read('text,label\na,"Food, drink"\nb,C#\nc,C++\nd,C')) == ""


@pytest.mark.parametrize("row", [0, 3])
def test_a_value_that_is_a_usual_heading_starts_no_table(read, row):
    rows = [("so sad", "sad"), ("how dare you", "angry"), ("at last", "glad"), ("oh no", "sad")]
    rows.insert(row, ("all is well", "content"))
    assert pairs(read("\n".join(map(",".join, rows)), text=0, label=1)) == rows


@pytest.mark.parametrize("text", [None, 0])
def test_lines_of_prose(read, text):
    lines = ["well, I liked it", "no, thanks", "comment", '"Never, again']
    assert pairs(read("\n".join(lines), "a.txt", text=text, label=False)) == [(line, None) for line in lines]


def test_a_fuller_column_of_text_raises_a_question(read):
    rows = [f"it was {'very ' * i}late,delay,{'see above' * (i % 2)}" for i in range(8)]
    content = "\n".join(["Feedback,Category,Comment", *rows])
    with pytest.raises(ValueError, match=r"text column is unclear.*'Feedback'"):
        read(content)
    assert len(read(content, text="Feedback").documents) == 8


@pytest.mark.parametrize(
    ("value", "label"), [({"choices": ["new"]}, "new"), ({"taxonomy": [["a", "b"]]}, "a > b")]
)
@pytest.mark.parametrize("control", ["sentiment", "label"])
def test_an_annotation_wins_over_an_imported_label(read, value, label, control):
    result = [{"from_name": control, "value": value}]
    tasks = [
        {"id": 1, "data": {"text": "done", "label": "old"}, "annotations": [{"result": result}]},
        {"id": 2, "data": {"text": "waiting", "label": "old"}, "annotations": []},
    ]
    table = read(tasks, "a.json")
    assert pairs(table) == [("done", label), ("waiting", None)]
    assert list(table.rows["id"]) == [1, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.train", "__label__pos good fun\n"),
        ("a.jsonl", {"text": "good fun", "cats": {"pos": 1.0, "neg": 0.0}}),
        ("a.json", [["good fun", {"cats": {"pos": True, "neg": False}}]]),
        ("a.jsonl", {"text": "good fun", "accept": ["pos"], "answer": "accept"}),
        ("export", "text,label\ngood fun,pos"),
        ("export", {"text": "good fun", "label": "pos"}),
    ],
)
def test_other_formats(read, name, content):
    assert pairs(read(content, name)) == [("good fun", "pos")]


def test_a_rejected_label_is_not_gold(read):
    answers = [("pos", "accept"), ("neg", "reject")]
    table = read([{"text": "a", "label": label, "answer": each} for label, each in answers], "a.json")
    assert pairs(table) == [("a", "pos"), ("a", None)]
    assert "rejected" in cautions(table)
    assert pairs(read({"text": "a", "answer": "reject"}, "a.json", label="answer")) == [("a", "reject")]


def test_parquet_without_its_library(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ValueError, match="needs pyarrow"):
        read("PAR1", "a.parquet")


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".tsv", ".jsonl"])
def test_half_an_emoji(read, tmp_path, ending):
    table = read({"text": "cut \ud83d", "label": "a", "meta": {"by": ["x"]}}, "a.jsonl")
    assert "Half of an emoji" in cautions(table)
    assert list(read_documents(write_documents(table.rows, tmp_path / f"b{ending}")).text) == ["cut \ufffd"]
    with pytest.raises(ValueError, match="Row 2 holds half"):
        write_documents(pd.DataFrame({"text": ["a", "\ud83d"]}, dtype=object), tmp_path / f"c{ending}")
    with pytest.raises(ValueError, match="Sentence 1 holds half"):
        write_tagged([Sentence(["\ud83d"], ["O"])], tmp_path / "c.conll")


def test_several_text_columns_and_rows_with_none(read):
    content = "id,Liked,Disliked,label\n007,the food,the wait,a\n8,,,a\n9,,the noise,"
    table = read(content, text=["liked", "Disliked"])
    assert pairs(table) == [("the food\nthe wait", "a"), ("the noise", None)]
    assert (table.text_columns, list(table.documents.index)) == (["Liked", "Disliked"], [0, 2])
    assert "Rows with no text were left out: 1 (line 3)" in cautions(table)
    joined = beside(table.rows, pd.DataFrame({"label": ["x", "y"]}, index=table.documents.index))
    assert joined.fillna("").to_numpy()[:, [0, 3, 4]].tolist() == [
        ["007", "a", "x"],
        ["8", "a", ""],
        ["9", "", "y"],
    ]
    with pytest.raises(ValueError, match='"Hated" fits no one column'):
        read(content, text=["Liked", "Hated"])


def test_a_sheets_numbers_and_dates_go_back_as_they_came(tmp_path):
    row = [12, "007", 2.5, datetime(2026, 3, 1), "=1+1 is two", "a"]
    book = openpyxl.Workbook()
    book.active.append(["id", "code", "price", "day", "text", "label"])
    book.active.append(row)
    book.active["E2"].data_type = "s"
    book.save(tmp_path / "a.xlsx")
    rows = read_table(tmp_path / "a.xlsx").rows.assign(long=2**62 + 1)
    sheet = openpyxl.load_workbook(write_documents(rows, tmp_path / "b.xlsx")).active
    assert [cell.value for cell in sheet[2]] == [*row, str(2**62 + 1)]


@pytest.mark.parametrize(("name", "line"), [("a.csv", "text,label\n"), ("a.jsonl", '{"text": "a"}\n')])
def test_the_limit_on_rows(read, monkeypatch, name, line):
    monkeypatch.setattr(user_files, "ROW_LIMIT", 100)
    with pytest.raises(ValueError, match="over 100 rows"):
        read(line * 101, name)


def test_a_group_column(read):
    content = "text,label,Customer\na,x,Ada\nb,y,ada \nc,x,\nC,y,\nd,x,\na,x,Eve"
    assert list(read(content).documents["group"]) == [0, 1, 2, 2, 3, 0]
    assert list(read(content, group="customer").documents["group"]) == [0, 0, 1, 1, 2, 3]
    with pytest.raises(ValueError, match=r'group="client" fits no one column.*Customer'):
        read(content, group="client")


def test_a_ready_split_in_a_column(read):
    content = "text,label,part\na,x,Train\nb,y,validation\nc,x,test\nd,,"
    assert list(read(content, split="part").documents["split"].fillna("")) == ["train", "dev", "test", ""]
    with pytest.raises(ValueError, match="the first has 'tset'"):
        read(content.replace("test", "tset"), split="part")
    with pytest.raises(ValueError, match="no labelled test rows"):
        read(content.replace("test", "dev"), split="part")


def test_a_ready_split_in_files(read, tmp_path):
    (tmp_path / "test.csv").write_text("id,text,label\n8,,pos\n9,c,POS")
    table = read("id,text,label\n1,a,pos\n2,b,pos\n3,d,", split={"test": tmp_path / "test.csv"})
    assert pairs(table) == [("a", "pos"), ("b", "pos"), ("d", None), ("c", "pos")]
    assert list(table.rows.loc[table.documents.index, "id"]) == ["1", "2", "3", "9"]
    assert list(table.documents["split"]) == ["train"] * 3 + ["test"]
    assert "test.csv: Rows with no text" in repr(table.summary)
