"""Tagged files as other tools and corpora spell them."""

import json
import tracemalloc

import pandas as pd
import pytest

from helpers.files import read_tagged, read_tagged_with_summary, write_tagged
from helpers.files.summaries import Caution


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.conll", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        sentences, summary = read_tagged_with_summary(tmp_path / name, **options)
        return shown(sentences), summary

    return read


def shown(sentences):
    return " | ".join(" ".join(map("/".join, zip(s.tokens, s.tags, strict=True))) for s in sentences)


def cautions(summary):
    return " ".join(each for each in summary.notes if isinstance(each, Caution))


IO = "In\tO\nPort\tLOC\nEllen\tLOC\ntoday\tO"


def test_io_tags_are_spans(read, tmp_path):
    found, summary = read(IO)
    assert (found, summary.scheme, summary.types) == ("In/O Port/B-LOC Ellen/I-LOC today/O", "IO", {"LOC": 1})
    with pytest.warns(UserWarning, match="each run of one was read as a span"):
        read_tagged(tmp_path / "a.conll")
    assert read(IO, scheme="IO")[1].notes == []
    assert read(IO, scheme="plain")[0] == "In/O Port/LOC Ellen/LOC today/O"
    assert read("a O\nAda PER\nUlm LOC\nb O")[0] == "a/O Ada/B-PER Ulm/B-LOC b/O"


def test_a_rare_o_among_pos_tags_marks_no_spans(read):
    assert read("I O\nsee V\nthe D\ncat N\nand &\nthe D\ndog N\nrun V")[1].scheme == "plain"


def test_another_name_for_outside_is_doubted(read):
    assert "rename it O" in cautions(read("a OTHER\n" * 20 + "Ulm LOC")[1])


@pytest.mark.parametrize(
    ("content", "expected", "remark"),
    [
        ("Ada\tB-PER\nat\tO\nnoon\tTIM", "Ada/B-PER at/O noon/B-TIM", "no B- or I- (TIM)"),
        ("Ada B-PER\nKing PER\n. O", "Ada/B-PER King/I-PER ./O", "no B- or I- (PER)"),
        ("in O\nPort LOC-B\nEllen LOC-I", "in/O Port/B-LOC Ellen/I-LOC", "LOC-B were read as B-LOC"),
        (
            "#\tsource\n1\tBank\tB-ORG\tO\n2\tof\tI-ORG\tO\n3\tElba\tI-ORG\tB-LOC",
            "Bank/B-ORG of/I-ORG Elba/I-ORG",
            "Column 3 also holds span tags",
        ),
        ("in O\nUlm B-LOC\nRom B-Loc", "in/O Ulm/B-LOC Rom/B-Loc", "kept apart: 1 (LOC and Loc)"),
        ("a\tO\n" * 2000, " ".join(["a/O"] * 2000), "A blank line should end each sentence"),
        ("id\tword\ttag\n1\ta\tO\n2\tb\tO\n2\tc\tO", "a/O b/O c/O", "read as one sentence"),
    ],
    ids=lambda value: value[:20],
)
def test_read_with_a_note(read, content, expected, remark):
    found, summary = read(content)
    assert found == expected
    assert remark in " ".join(summary.notes)


def test_a_pound_sign_before_a_one_is_no_comment(read):
    assert read("#\t#\tB-NP\n1\tCD\tI-NP\n\na\tDT\tB-NP")[0] == "#/B-NP 1/I-NP | a/B-NP"


def test_names_inside_chunks_are_still_the_last_column(read):
    assert read("the B-NP O\nnew I-NP O\nUlm I-NP B-LOC")[0] == "the/O new/O Ulm/B-LOC"


@pytest.mark.parametrize("tag", ["B-Dish", "Dish"])
def test_tags_are_never_taken_for_tokens(read, tag):
    content = f"O\tI\nO\twant\n{tag}\tnoodles"
    with pytest.raises(ValueError, match="column=0"):
        read(content)
    assert read(content, column=0)[0] == "I/O want/O noodles/B-Dish"


@pytest.mark.parametrize("separator", "\t ")
def test_a_no_break_space_is_a_token_and_can_be_exported(read, tmp_path, separator):
    assert read(f"a{separator}O\n\xa0{separator}O")[0] == "a/O \xa0/O"
    sentences = read_tagged(tmp_path / "a.conll")
    assert read_tagged(write_tagged(sentences, tmp_path / "b.conll")) == sentences


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", {"tokens": ["in", "Ulm"], "ner_tags": [0, 5]}), ("a.tsv", "in\t0\nUlm\t5")],
)
def test_numbered_tags(read, name, content):
    names = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC"]
    assert read(content, name, names=names)[0] == "in/O Ulm/B-LOC"
    assert read(content, name, scheme="plain")[0] == "in/0 Ulm/5"
    with pytest.raises(ValueError, match="names="):
        read(content, name)
    with pytest.raises(ValueError, match=r"line \d: the tag 5 has no name"):
        read(content, name, names=names[:3])


PAIR = ["Off to Oslo", {"entities": [[7, 11, "LOC"]]}]


@pytest.mark.parametrize("name", ["a.json", "export"])
@pytest.mark.parametrize("content", [[PAIR], PAIR, {"classes": ["LOC"], "annotations": [None, PAIR]}])
def test_spacy(read, name, content):
    assert read(content, name)[0] == "Off/O to/O Oslo/B-LOC"


@pytest.mark.parametrize(
    "content",
    [
        "sentence_id,words,labels\n1,Ada,B-PER\n1,sang,O\n2,Ulm,B-LOC",
        "Sentence #,Word,POS,Tag\nSentence: 1,Ada,NNP,B-PER\n,sang,VBD,O\nSentence: 2,Ulm,NNP,B-LOC",
        ",sentence,token,tag\n0,7,Ada,B-PER\n1,7,sang,O\n2,8,Ulm,B-LOC",
        "sentence,word,tag\n1,Ada,B-PER\n,,\n1,sang,O\n2,Ulm,B-LOC",
        "word,tag\nAda,B-PER\nsang,O\n,\nUlm,B-LOC",
        "tokens,tags\n\"['Ada', 'sang']\",\"['B-PER', 'O']\"\n['Ulm'],['B-LOC']",
        'id,text,label\n1,Ada sang,"[[0, 3, ""PER""]]"\n'
        '2,Ulm,"[{""start"": 0, ""end"": 3, ""labels"": [""LOC""]}]"',
    ],
)
def test_tables(read, tmp_path, content):
    expected = "Ada/B-PER sang/O | Ulm/B-LOC"
    assert read(content, "a.csv")[0] == expected
    table = pd.read_csv(tmp_path / "a.csv", header=None, dtype=str)
    table.to_excel(tmp_path / "a.xlsx", index=False, header=False)
    assert shown(read_tagged(tmp_path / "a.xlsx")) == expected


def test_sentence_numbers_between_tabs(read):
    assert read("sentence\tword\ttag\n1\ta\tO\n2\tb\tO", "a.tsv")[0] == "a/O | b/O"


def test_prodigy_rejections_are_not_gold(read):
    span = {"start": 0, "end": 3, "label": "LOC", "token_start": 0, "token_end": 0}
    records = [
        {"text": text, "tokens": [{"text": text, "start": 0, "end": 3}], "spans": [span], "answer": answer}
        for text, answer in [("Ulm", "accept"), ("Ada", "reject"), ("Eve", "ignore")]
    ]
    found, summary = read(records, "a.json")
    assert found == "Ulm/B-LOC"
    assert "rejected or ignored were not used: 2" in cautions(summary)


@pytest.mark.parametrize("name", ["x.valid", "train", "x.2024"])
def test_any_ending(read, name):
    assert read("Ulm B-LOC", name)[0] == "Ulm/B-LOC"


def test_leading_blank_lines_cost_no_more_than_their_number(read):
    # With a search that began again at each of them, this would take hours.
    assert read("\n" * 1_000_000 + "Ulm B-LOC")[0] == "Ulm/B-LOC"


def test_columns_take_memory_in_proportion(tmp_path):
    sentence = "".join(f"word{i} NN O\n" for i in range(25)) + "\n"
    (path := tmp_path / "a.conll").write_text(sentence * 4000)
    read_tagged(path)  # imports would count too
    tracemalloc.start()
    read_tagged(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * path.stat().st_size
