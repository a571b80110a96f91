"""Each tool's files: what they hold, and what is read from them or refused."""

import json

import pytest
import xlsxwriter

from helpers.files import check_classes, holds_tags, read_table, read_tagged_with_summary, write_documents
from helpers.text import normalize, tokenize, typed_tokens


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.txt", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def tagged(path, **options):
    sentences = read_tagged_with_summary(path, **options)[0]
    return " | ".join(" ".join(map("/".join, zip(s.tokens, s.tags, strict=True))) for s in sentences)


SPAN = {"start": 2, "end": 7, "text": "Lecce", "labels": ["LOC"]}
DONE = {"id": 1, "annotation_id": 1, "text": "a Lecce", "label": [SPAN]}
WEBANNO = "#FORMAT=WebAnno TSV 3.3\n{}\n#Text=San Remo\n1-1\t0-3\tSan\t{}LOC[1]\n1-2\t4-8\tRemo\t{}LOC[1]\n"
LECCE, REMO = "a/O Lecce/B-LOC", "San/B-LOC Remo/I-LOC"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.tsv", WEBANNO.format("", "", ""), REMO),
        ("a.tsv", WEBANNO.format("#T_SP=x.NamedEntity|identifier|value\n", "*[1]\t", "*[1]\t"), REMO),
        ("a.iob", "a|O Lecce|B-LOC\n", LECCE),
        ("a.txt", "a|E|O Lecce|SP|B-LOC\n", LECCE),
        ("a.conllu", "0\ta\tO\n1\tLecce\tB-LOC\n", LECCE),
        ("a.conll", "-DOCSTART- -X- O\nLecce -X- _ B-Home Town\n", "Lecce/B-Home Town"),
        ("a.csv", "tokens,tags\n['a' 'Lecce'],['O' 'B-LOC']", LECCE),
        ("a.csv", "word,tag\na,O\nLecce,B-LOC", LECCE),
        ("a.txt", "a\tADP\nLecce\tPROPN", "a/ADP Lecce/PROPN"),
        ("a.json", [DONE, DONE | {"annotation_id": 2}, {"id": 2, "annotation_id": "", "text": "no"}], LECCE),
    ],
)
def test_tagged_text(saved, name, content, expected):
    path = saved(content, name)
    assert holds_tags(path)
    assert tagged(path) == expected
    with pytest.raises(ValueError, match=r"holds tagged text.*lesson 21"):
        read_table(path)


def test_numbered_tags_without_commas(saved):
    path = saved("tokens,ner_tags\n['a' 'Lecce'],[0 1]", "a.csv")
    assert tagged(path, names=["O", "B-LOC"]) == LECCE


def test_brat(saved, tmp_path):
    saved("Piove\r\na Lecce")
    assert tagged(saved("T1\tLOC 9 14\tLecce\n", "a.ann")) == f"Piove/O | {LECCE}"
    assert holds_tags(tmp_path)
    assert [each.document for each in read_tagged_with_summary(tmp_path)[0]] == ["a", "a"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", [DONE, DONE | {"annotation_id": 2, "label": []}], "disagree"),
        ("a.json", [DONE | {"text": "Lecce", "title": "a Lecce"}], "lies in the field 'title'"),
        ("a.json", {"content": "a", "annotation": [{"points": []}]}, "DataTurks"),
        ("a.json", [{"paragraphs": [{"sentences": []}]}], "spaCy 2"),
        ("a.json", {"text": "a", "annotations": [{"label": 1}]}, "doccano"),
        ("a.txt", "N cats\nV chase\nN mice", "unlike a set of tags"),
    ],
)
def test_refused_by_name(saved, name, content, message):
    with pytest.raises(ValueError, match=message):
        tagged(saved(content, name))


@pytest.mark.parametrize("outside", "0_")
def test_another_outside_tag_gets_a_note(saved, outside):
    assert "rename it O" in repr(read_tagged_with_summary(saved(f"a\t{outside}\nLecce\tLOC"))[1])


def test_untagged_tokens(saved):
    path = saved("x\t\n\na\tO\n\tO\nLecce\t\tB-LOC\n\ny\nz\tO")
    with pytest.raises(ValueError, match=r"line 1 \('x'\), line 7 \('y'\).*skip_untagged=True"):
        tagged(path)
    assert tagged(path, skip_untagged=True) == LECCE


@pytest.mark.parametrize(
    ("content", "group", "expected"),
    [
        ("a O\n\nb O", None, [None, None]),
        ("-DOCSTART- O\n\na O\n\n-DOCSTART- O\n\nb O", None, ["1", "2"]),
        ("# newdoc id = x\n1\ta\t_\tX" + "\t_" * 6, None, ["x"]),
        ("word\tdoc_id\ttag\na\tx\tO\nb\ty\tO", None, ["x", "y"]),
        ("word\tbook\ttag\na\tx\tO\nb\ty\tO", "Book", ["x", "y"]),
        ({"tokens": ["a"], "tags": ["O"], "doc_id": 7}, None, ["7"]),
    ],
)
def test_documents_of_sentences(saved, content, group, expected):
    sentences, summary = read_tagged_with_summary(saved(content), group=group)
    assert ([each.document for each in sentences], summary.features) == (expected, 0)


@pytest.mark.parametrize(
    ("name", "content", "labels"),
    [
        ("a.txt", '"__label__neg dull, and long "\n', ["neg"]),
        ("a.txt", "__label__a __label__b good\n__label__A bad", [["a", "b"], ["a"]]),
        ("a.csv", "text,label\nso good,\"['a', 'b']\"\nso bad,[]", [["a", "b"], None]),
        ("a.tsv", "text\tlabel\nso good\tO\nso bad\tN", ["O", "N"]),
        ("a.json", [{"text": "a", "label": "x", "answer": a} for a in ("accept", "reject")], ["x", "not x"]),
    ],
)
def test_documents(saved, name, content, labels):
    path = saved(content, name)
    assert not holds_tags(path)
    assert list(read_table(path).documents["label"]) == labels
    with pytest.raises(ValueError, match=r"holds whole documents.*Lesson 20"):
        tagged(path)


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".jsonl"])
def test_several_labels(saved, tmp_path, ending):
    path = saved("text,label\nu,a#b\nv,a\nw,", "a.csv")
    assert 'separator="#"' in repr(read_table(path).summary)
    table = read_table(path, separator="#")
    assert table.summary.classes == {"a": 2, "b": 1}
    with pytest.raises(ValueError, match="'b' has 1"):
        check_classes(table.documents)
    assert read_table(write_documents(table.documents, tmp_path / f"b{ending}")).documents.equals(
        table.documents
    )


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Non è male"),
        ("cp1251", "Очень хороший фильм"),
        ("cp1250", "Świetna gra aktorów, ale zbyt długi, szkoda pieniędzy"),
        ("cp1253", "Πολύ καλή ταινία"),
        ("cp932", "とても良い映画でした。また見たいと思いますが、少し長かったです"),
    ],
)
def test_a_guessed_encoding_is_named(saved, encoding, text):
    table = read_table(path := saved(f"testo;etichetta\n{text};pos\nChe noia;neg", "a.csv", encoding))
    assert table.documents["text"][0] == text
    assert "encoding=" in table.summary.notes[0]
    assert not read_table(path, encoding=encoding).summary.notes
    with pytest.raises(ValueError, match="unknown encoding"):
        read_table(path, encoding="klingon")


def test_paths_quotes_and_near_twins(saved):
    with pytest.raises(ValueError, match="paths of its texts"):
        read_table(saved([{"data": {"text": "/data/upload/3/a.txt"}}], "a.json"))
    table = read_table(saved("text,label\n'@treno che noia',neg\n'no',neg.\n'mai',ｎｅｇ", "a.csv"))
    assert table.documents["text"][0] == "'@treno che noia'"
    assert "'neg' and 'neg.' and 'ｎｅｇ'" in repr(table.summary)


def test_the_last_column_of_a_sheet(tmp_path):
    for name, value in (("formatted", None), ("filled", "x")):
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["text", "a"])
            sheet.write("XFD1", value, book.add_format({"bold": True}))
    assert list(read_table(tmp_path / "formatted.xlsx").rows) == ["text"]
    with pytest.raises(ValueError, match="limit is 1,000"):
        read_table(tmp_path / "filled.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "rows"),
    [
        ("a.txt", "\na\n\nb\n", ["", "a", "", "b"]),
        ("a.csv", 'text\na\n\n""\nb\n', ["a", "", "", "b"]),
        ("a.txt", "Message, from the depot: send it\nok", ["Message, from the depot: send it", "ok"]),
    ],
)
def test_a_row_for_each_row(saved, name, content, rows):
    assert list(read_table(saved(content, name), label=False).rows["text"]) == rows


@pytest.mark.parametrize("typed", ["ভালো\u200c", "ভালো\u200d", "\u200cভালো"])
def test_an_idle_joiner_is_no_part_of_a_word(typed):
    assert tokenize(typed) == typed_tokens(typed) == [normalize(typed)] == ["ভালো"]
    assert tokenize("হঠাত্\u200d") == ["হঠাত্\u200d"]
