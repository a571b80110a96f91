import csv
import doctest
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from helpers.files import (
    check_classes,
    duplicate_groups,
    read_documents,
    read_documents_with_summary,
    read_tagged,
    user_files,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*may mean no label")  # of the class NA, below

ROWS = [
    ["Non è male, anzi; costa 5 €", "pos"],
    ['"Bello" dice lui,\ne ride', "pos"],
    ["NA", "neg"],
    ["null", "neg"],
    ["007", "NA"],
    ["Da vedere", None],
]


def rows_of(documents):
    assert list(documents.columns) == ["text", "label"]
    return [[text, None if pd.isna(label) else label] for text, label in documents.to_numpy()]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="film.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


def delimited(rows, separator=",", line_end="\r\n"):
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue().replace("\n", line_end)


def workbook(path, **sheets):
    """XlsxWriter stores shared strings and escapes control characters as Excel does."""
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return path


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "named"),
    [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("cp1252", "windows-1252"), ("utf-16", "utf-16")],
)
def test_the_same_table_however_it_was_saved(saved, separator, line_end, encoding, named):
    rows = [["Film del 2024", ""], ["", ""], [" TEXT", "Label "], *ROWS[:2], ["", ""], [], *ROWS[2:]]
    path = saved(delimited(rows, separator, line_end), encoding=encoding)
    documents, summary = read_documents_with_summary(path)
    assert rows_of(documents) == ROWS
    assert (summary.encoding, summary.text_column, summary.label_column) == (named, "TEXT", "Label")


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\ntesto;etichetta\nsì, va;a\nno;b\n",
        "Esportato;1/2/2024\n\nid;Testo;Classe;;\n1;sì, va;a;;\n2;no;b;;\n",
        ',label,text\n0,a,"sì, va"\n1,b,no',
        'label, text\na, "sì, va"\nb, no\n',
        'text,label\n"sì, va",a,\nno,b,\n',
        '\ufefftext,label\n"sì, va",a\n\ufefftext,label\nno,b\n',
        'text,label,category\n"sì, va",a,x\nno,b,y\n',
    ],
)
def test_layouts(saved, content):
    assert rows_of(read_documents(saved(content))) == [["sì, va", "a"], ["no", "b"]]


@pytest.mark.parametrize("texts", [['"Bello" dice', "no"], ['"Bello', 'alto 5"'], ['"Bello', "no"]])
def test_a_quotation_mark_in_unquoted_tsv_swallows_no_row(saved, texts):
    path = saved(f"text\tlabel\n{texts[0]}\ta\n{texts[1]}\tb\n", "film.tsv")
    assert rows_of(read_documents(path)) == [[texts[0], "a"], [texts[1], "b"]]


def test_a_very_long_text(saved):
    assert len(read_documents(saved(f"text,label\n{'a ' * 100_000},x\n")).text[0]) == 200_000


@pytest.mark.parametrize("header", ["Parere;Esito\n", "Titolo\n\nবক্তব্য;ধরন\n", ""])
def test_unknown_or_absent_headers_where_the_contents_leave_no_doubt(saved, header):
    rows = [[f"খুব ভালো {i}", ["comment", "spam"][i % 2]] for i in range(6)]
    documents, summary = read_documents_with_summary(saved(header + delimited(rows, ";")))
    assert rows_of(documents) == rows
    assert "by their contents" in summary.notes[0]


def test_unclear_columns_are_listed_and_can_be_named(saved):
    path = saved("Titolo,Trama,Voto\nUn film,Due amici,3\nAltro film,Tre amici,4\n")
    with pytest.raises(ValueError, match=r"'Titolo', 'Trama', 'Voto'.*text="):
        read_documents(path)
    with pytest.raises(ValueError, match=r"label column is unclear.*label="):
        read_documents(path, text="Trama")
    with pytest.raises(ValueError, match='label="Stelle" fits no'):
        read_documents(path, text="Trama", label="Stelle")
    assert rows_of(read_documents(path, text=" trama", label="VOTO"))[0] == ["Due amici", "3"]
    assert rows_of(read_documents(path, text="Trama", label=False))[0] == ["Due amici", None]


def test_columns_by_number_and_a_file_with_no_labels(saved):
    assert rows_of(read_documents(saved("a,uno\nb,due\n"), text=1, label=0)) == [["uno", "a"], ["due", "b"]]
    assert rows_of(read_documents(saved("text\nsì, va\nno, mai\n"))) == [["sì, va", None], ["no, mai", None]]
    assert rows_of(read_documents(saved("id,text\n1,va\n"))) == [["va", None]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\nbello,pos\nsì, va,pos\nno,neg\n", r"a\.csv, line 3: 3 cells"),
        ("a.csv", "text,label\nbello,pos\nsì, va,\nno,neg\n", "line 3: 3 cells"),
        ("a.csv", 'text,label\nbello,pos\n"aperto,pos\nno,neg\n', "line 3: a quotation mark"),
        ("a.csv", "text,label,Label\nbello,a,b\n", "label column is unclear"),
        ("a.csv", "review,topic,sentiment\nbello,a,b\n", "label column is unclear"),
        ("a.csv", "", "is empty"),
        ("a.csv", "\ufeff", "is empty"),
        ("a.csv", "text,label\r\n,\r\n", "is empty"),
        ("a.json", "[]", "is empty"),
        ("a.xlsx", "text,label\n", "save it again"),
        ("a.xls", "text,label\n", r"unknown format\. Save it as \.csv"),
        ("a.jsonl", '{"text": "a", "label": "x"}\n{"text": "b', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a", "label": {"x": "y"}}', "line 1: expected a label or a list"),
        ("a.jsonl", '{"text": "Roma", "label": [[0, 4, "LOC"]]}', "read_tagged"),
    ],
)
def test_refusals(saved, name, content, message):
    with pytest.raises(ValueError, match=message):
        read_documents(saved(content, name))


@pytest.mark.parametrize("read", [read_documents, read_tagged])
def test_a_missing_file(read, tmp_path):
    with pytest.raises(FileNotFoundError, match="Check its spelling"):
        read(tmp_path / "none.tsv")


def test_xlsx(tmp_path):
    rows = [["মতামত"], [], [None, "মন্তব্য", "শ্রেণি"], *([None, *row] for row in ROWS), [None, "a\r\nb", 1]]
    documents, summary = read_documents_with_summary(
        workbook(tmp_path / "a.xlsx", Note=[["ciao"]], Dati=rows)
    )
    assert rows_of(documents) == [*ROWS, ["a\nb", "1"]]
    assert summary.format == "XLSX, sheet 'Dati'"
    assert "['Note']" in summary.notes[0]


def test_xlsx_formulas_and_zero_padded_numbers(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "label"])
        sheet.write_number(1, 0, 7, book.add_format({"num_format": "000"}))
        sheet.write_formula(1, 1, '=LOWER("POS")', None, "pos")
    assert rows_of(read_documents(path)) == [["007", "pos"]]
    pd.DataFrame({"text": ["=1+1"], "label": ["a"]}).to_excel(path, engine="openpyxl")  # stores no result
    assert rows_of(read_documents(path)) == [["=1+1", "a"]]


def test_two_likely_sheets(tmp_path):
    path = workbook(tmp_path / "a.xlsx", train=[["text"], ["uno"]], test=[["text"], ["due"]])
    with pytest.raises(ValueError, match=r"\['train', 'test'\].*sheet="):
        read_documents(path)
    assert list(read_documents(path, sheet="Test").text) == ["due"]


def test_json_lines_and_doccano(saved):
    plain = [{"Text" if i % 2 else "text": text, "label": label} for i, (text, label) in enumerate(ROWS)]
    doccano = [
        {"id": 1, "text": text, "label": [label] if label else [], "Comments": []} for text, label in ROWS
    ]
    older = [{"id": 1, "data": text, "label": [label] if label else []} for text, label in ROWS]
    for records in (plain, doccano, older):
        assert rows_of(read_documents(saved("\r\n".join(map(json.dumps, records)), "a.jsonl"))) == ROWS
    numbers = '{"text": "a\u2028b", "label": 0}\n{"text": "c", "label": 1.0}\n{"text": "d", "label": NaN}'
    assert rows_of(read_documents(saved(numbers, "a.jsonl"))) == [["a\u2028b", "0"], ["c", "1"], ["d", None]]


def test_label_studio_choices(saved):
    def annotations(label):
        result = {
            "value": {"choices": [label]},
            "from_name": "sentiment",
            "to_name": "text",
            "type": "choices",
        }
        return [{"id": 1, "result": [result], "was_cancelled": False}] if label else []

    tasks = [{"id": 1, "annotations": annotations(label), "data": {"text": text}} for text, label in ROWS]
    assert rows_of(read_documents(saved(json.dumps(tasks, indent=2), "a.json"))) == ROWS


def test_a_folder_for_each_label(tmp_path):
    files = {
        "pos/1.txt": "Non è male\r\n",
        "neg/2.TXT": "NA",
        "new.txt": "boh",
        "pos/Thumbs.db": "",
        ".git/a": "b",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode("cp1252"))
    documents, summary = read_documents_with_summary(tmp_path)
    assert rows_of(documents) == [["NA", "neg"], ["boh", None], ["Non è male", "pos"]]
    assert "pos/Thumbs.db" in summary.notes[-1]
    (tmp_path / "pos/more").mkdir()
    (tmp_path / "pos/more/3.txt").write_text("a")
    with pytest.raises(ValueError, match="two folders deep"):
        read_documents(tmp_path)


def test_summary(saved):
    content = "text,label\nè bello,pos\nE\u0300  bello,neg\nuno,pos\nuno, POS\n ,neg\ndue,\n<script>,<b>\n"
    documents, summary = read_documents_with_summary(saved(content))
    assert summary.classes == {"pos": 3, "neg": 1, "<b>": 1}
    assert summary.merged_spellings == {"pos": ["pos", " POS"]}
    assert (summary.rows, summary.unlabelled, summary.empty_texts) == (6, 1, 1)
    assert (summary.duplicates, summary.conflicting_labels) == (2, 1)
    assert duplicate_groups(documents.text).tolist() == [0, 0, 1, 1, 2, 3]
    assert "<b> (1)" in repr(summary)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,\nb,", "No row has a label"),
        ("a,x\nb,x\nc,", "only one class, 'x'"),
        ("a,x\nb,x\nc,y", "but 'y' has 1"),
        ("a,x\nb,x\nc,y\nC,y", "but 'y' has 1"),
    ],
)
def test_too_few_classes_or_examples_are_read_and_then_fail_the_check(saved, rows, message):
    documents = read_documents(saved(f"text,label\n{rows}"))
    with pytest.raises(ValueError, match=message):
        check_classes(documents)


def test_the_check_takes_a_minimum(saved):
    documents = read_documents(saved("text,label\na,x\nb,x\nc,y\nd,y\ne,"))
    check_classes(documents.iloc[::-1])
    with pytest.raises(ValueError, match="at least 5"):
        check_classes(documents, minimum=5)


def test_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(user_files, "SIZE_LIMIT", 1_000_000)
    (tmp_path / "a.txt").write_bytes(b"\0" * 1_000_001)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2_000_000)
    for read, name in [(read_documents, "a.txt"), (read_tagged, "a.txt"), (read_documents, "")]:
        with pytest.raises(ValueError, match="the limit is 1 MB"):
            read(tmp_path / name)
    with pytest.raises(ValueError, match="unpacked, holds 2 MB"):
        read_documents(tmp_path / "a.xlsx")


def test_the_file_libraries_load_only_when_used():
    code = "import sys, helpers.datasets; assert not {'openpyxl', 'chardet', 'conllu'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_manual_is_right(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = Path(__file__).parents[3] / "docs" / "your-files.md"
    failed, tried = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert tried and not failed
