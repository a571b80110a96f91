import json

import conllu
import pytest

from helpers.datasets import Sentence
from helpers.files import read_tagged, read_tagged_with_summary
from helpers.spans import to_tags


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.conll", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


def shown(sentences):
    return " | ".join(" ".join(map("/".join, zip(s.tokens, s.tags, strict=True))) for s in sentences)


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("-DOCSTART- O\nRoma B-LOC", "Roma/B-LOC"),
        ("#\tO\n#mare\tO", "#/O #mare/O"),
        ("# O\n#mare O", "#/O #mare/O"),
        ("# # B-NP\n5 CD I-NP", "#/B-NP 5/I-NP"),
        ("San Marino\tB-LOC", "San Marino/B-LOC"),
        ("# id = 1\nRoma NP X B-LOC\n\n# due parole qui\nè V X O", "Roma/B-LOC | è/O"),
        ("# id 7\tdomain=it\nRoma _ _ B-LOC", "Roma/B-LOC"),
        ("# text = a O\na\tO\n\t\n\nb\tO\t\n", "a/O | b/O"),
        ("  a     O\n10\xa0000  B-NUM ", "a/O 10\xa0000/B-NUM"),
        ("Token \tTag\nRoma\tB-LOC", "Roma/B-LOC"),
        ("tag\ttoken\tremarks\nB-LOC\tRoma\tchecked", "Roma/B-LOC"),
        ('"word"\t"pos"\n"Roma"\t"PROPN"\n""""\t"PUNCT"', 'Roma/PROPN "/PUNCT'),
        ('"Roma"\tB-LOC\nva\tO', '"Roma"/B-LOC va/O'),
        ("1\ta\tO\n2\tRoma\tB-LOC\n\n1\t7\tO", "a/O Roma/B-LOC | 7/O"),
        ('""""\tO\r\n","\tO\r\n\t\r\nRoma\tB-LOC\r\n', '"/O ,/O | Roma/B-LOC'),  # as Excel quotes
        ('"\tO\nRoma\tB-LOC\n"\tO', '"/O Roma/B-LOC "/O'),
        ("NA X\nnull NOUN\n007 NUM", "NA/X null/NOUN 007/NUM"),
        ("mare S\ndi E\nqui B", "mare/S di/E qui/B"),  # an Italian POS tag set
        ("[ O\n{ O", "[/O {/O"),
    ],
)
def test_columns(saved, content, expected):
    assert shown(read_tagged(saved(content))) == expected


@pytest.mark.filterwarnings("ignore:.*encoding was guessed")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_windows_and_label_studio_columns(saved, encoding, line_end):
    content = "-DOCSTART- -X- O\nNiccolò -X- _ B-PER\n… -X- _ O\n\n".replace("\n", line_end)
    assert read_tagged(saved(content, encoding=encoding)) == [Sentence(["Niccolò", "…"], ["B-PER", "O"])]


def test_features_are_the_columns_before_the_tag(saved):
    path = saved("a E B-PP O\nRoma S B-NP B-LOC\n")
    sentences, summary = read_tagged_with_summary(path)
    assert sentences == [Sentence(["a", "Roma"], ["O", "B-LOC"], [("E", "B-PP"), ("S", "B-NP")])]
    assert "column=2" in summary.notes[0]
    assert read_tagged(path, column=-2) == [Sentence(["a", "Roma"], ["B-PP", "B-NP"], [("E",), ("S",)])]
    assert read_tagged(path, column=1) == [Sentence(["a", "Roma"], ["E", "S"])]
    assert shown(read_tagged(saved("O a\nB-LOC Roma"), column=0)) == "a/O Roma/B-LOC"


@pytest.mark.parametrize("scheme", ["BIO", "IOB1", "BIOES", "BILOU"])
def test_every_scheme_becomes_bio(saved, scheme):
    spans = [("LOC", 0, 2), ("LOC", 2, 3), ("ORG-PUB", 4, 7)]
    path = saved("".join(f"w {tag}\n" for tag in to_tags(spans, 7, scheme)).join(["", "\n"]) * 2)
    sentences, summary = read_tagged_with_summary(path)
    assert [sentence.tags for sentence in sentences] == [to_tags(spans, 7)] * 2
    assert (summary.scheme, summary.mended_tags, summary.types) == (scheme, 0, {"LOC": 4, "ORG-PUB": 2})
    assert (summary.sentences, summary.tokens, summary.duplicates) == (2, 14, 1)


def test_mended_tags_are_counted_and_placed(saved):
    sentences, summary = read_tagged_with_summary(saved("a B-X\nb O\nc B-X\n\nd O\ne I-X\nf I-X"))
    assert sentences[1].tags == ["O", "B-X", "I-X"]
    assert (summary.scheme, summary.mended_tags) == ("BIO", 1)
    assert "line 6" in summary.notes[0]


def test_a_given_scheme(saved):
    assert read_tagged(saved("a I-X"), scheme="plain")[0].tags == ["I-X"]
    with pytest.raises(ValueError, match=r"line 2: 'S-LOC' is not a BIO tag.*scheme="):
        read_tagged(saved("a O\nb S-LOC"), scheme="BIO")
    with pytest.raises(ValueError, match="Unknown scheme"):
        read_tagged(saved("a O"), scheme="XYZ")


def treebank(*rows):
    return "".join("\t".join([*row, *["_"] * (10 - len(row))]) + "\n" for row in rows)


TREEBANK = "# sent_id = 1\n# text = del mare\n" + treebank(
    ["1-2", "del"],
    ["1", "di", "di", "ADP", "E"],
    ["2", "il", "il", "DET", "RD"],
    ["3", "mare", "mare", "NOUN", "S"],
    ["3.1", "è", "essere", "AUX", "V"],
)


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.txt"])
def test_conllu(saved, name):
    sentences, summary = read_tagged_with_summary(saved(TREEBANK, name))
    assert sentences == [Sentence(["di", "il", "mare"], ["ADP", "DET", "NOUN"])]
    assert (summary.format, summary.tag_column, summary.scheme) == ("CoNLL-U", "upos", "plain")
    assert read_tagged(saved(TREEBANK, name), column="XPOS")[0].tags == ["E", "RD", "S"]


def test_conllu_is_read_as_the_library_reads_it(saved):
    content = (
        TREEBANK + "\n" + treebank(["1", "#", "#", "SYM"], ["2", "10 000", "_", "NUM"], ["3", "_", "_", "X"])
    )
    words = [[word for word in each if isinstance(word["id"], int)] for each in conllu.parse(content)]
    expected = [Sentence([word["form"] for word in row], [word["upos"] for word in row]) for row in words]
    assert read_tagged(saved(content, "a.conllu")) == expected


def test_conllu_plus(saved):
    content = "# global.columns = ID FORM UPOS NE\n1\tRoma\tPROPN\tS-LOC\n"
    assert shown(read_tagged(saved(content, "a.conllup"), column="ne")) == "Roma/B-LOC"


def test_lists_of_tokens_and_tags(saved):
    path = saved(lines({"id": "0", "tokens": ["a", "Roma"], "ner_tags": ["O", "U-LOC"]}), "a.jsonl")
    assert shown(read_tagged(path)) == "a/O Roma/B-LOC"
    path = saved(lines({"tokens": ["Roma"], "ner": ["B-LOC"], "pos": ["PROPN"]}), "a.jsonl")
    with pytest.raises(ValueError, match=r"'ner', 'pos'.*column="):
        read_tagged(path)
    assert shown(read_tagged(path, column="pos")) == "Roma/PROPN"


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "text": "a Roma", "label": [[1, 6, "LOC"]], "Comments": []},
        {"id": 1, "data": "a Roma", "label": [[2.0, 6.0, "LOC"]]},
        {"text": "a Roma", "labels": [[2, 6, "LOC"], [2, 6, "LOC"]]},
        {
            "text": "a Roma",
            "entities": [{"label": "LOC", "start_offset": 2, "end_offset": 6}],
            "relations": [],
        },
        {
            "ner": "a Roma",
            "annotator": "x",
            "tag": [{"start": 2, "end": 6, "text": "Roma", "labels": ["LOC"]}],
        },
    ],
)
def test_doccano_and_json_min(saved, record):
    assert shown(read_tagged(saved(lines(record), "a.jsonl"))) == "a/O Roma/B-LOC"


@pytest.mark.parametrize(
    ("text", "start", "end", "expected", "moved"),
    [
        ("a Roma", 1, 6, "a/O Roma/B-X", 1),
        ("😀 a Roma ora", 4, 8, "😀/O a/O Roma/B-X ora/O", 0),
        ("😀 a Roma ora", 4, 9, "😀/O a/O Roma/B-X ora/O", 1),
        ("😀 a Roma ora", 5, 9, "😀/O a/O Roma/B-X ora/O", 1),  # counted in UTF-16
        ("va\r\na Roma", 5, 9, "va/O a/O Roma/B-X", 1),  # CR LF counted as one
        ("dell'Italia", 5, 11, "dell/O '/O Italia/B-X", 0),
        ("বা\u09dcি ঢাকা", 5, 9, "বা\u09dcি/O ঢাকা/B-X", 0),  # NFC would lengthen the first word
        ("San\nMarino.", 0, 10, "San/B-X Marino/I-X ./O", 0),
    ],
)
def test_offsets(saved, text, start, end, expected, moved):
    path = saved(lines({"text": text, "label": [[start, end, "X"]]}), "a.jsonl")
    sentences, summary = read_tagged_with_summary(path)
    assert (shown(sentences), summary.mended_offsets) == (expected, moved)


def test_a_split_word_and_a_text_with_no_span_are_reported(saved):
    path = saved(lines({"text": "ঢাকায়", "label": [[0, 4, "LOC"]]}, {"text": "boh", "label": []}), "a.jsonl")
    sentences, summary = read_tagged_with_summary(path)
    assert [sentence.tags for sentence in sentences] == [["B-LOC", "O"], ["O"]]
    assert "'ঢাকা', line 1" in summary.notes[0]
    assert "no span" in summary.notes[1]
    with pytest.warns(UserWarning, match="check their offsets"):
        read_tagged(path)


def annotation(*spans, **flags):
    result = [
        {"value": {"start": start, "end": end, "text": text, "labels": ["LOC"]}, "from_name": "label"}
        for start, end, text in spans
    ]
    relation = {"from_id": "a", "to_id": "b", "type": "relation", "direction": "right"}
    return {"result": [*result, relation], "was_cancelled": False, "ground_truth": False} | flags


def task(text, *annotations):
    return {"id": 41, "annotations": annotations, "predictions": [], "data": {"text": text}}


@pytest.mark.parametrize(
    ("text", "span", "tags", "moved"),
    [
        ("Roma e Roma", (7, 11, "Roma"), "O O B-LOC", 0),
        ("vado a Roma", (2, 6, "Roma"), "O O B-LOC", 1),
        ("😀 Roma e Roma", (10, 14, "Roma"), "O O O B-LOC", 1),
        ("San\nMarino", (0, 10, "San\\nMarino"), "B-LOC I-LOC", 0),
        ("Forlì", (0, 5, "Forli\u0300"), "B-LOC", 0),
    ],
)
def test_label_studio_offsets_are_checked_against_the_span_text(saved, text, span, tags, moved):
    sentences, summary = read_tagged_with_summary(saved(json.dumps([task(text, annotation(span))]), "a.json"))
    assert (sentences[0].tags, summary.mended_offsets) == (tags.split(), moved)


def test_label_studio_tasks_count_only_once_annotated(saved):
    roma = (0, 4, "Roma")
    tasks = [
        task("Roma uno"),
        task("Roma due", annotation(was_cancelled=True)),
        task("Roma tre", annotation(), annotation(roma, ground_truth=True)),
        task("Roma", annotation(roma), annotation(roma)),
        task("niente", annotation()),
    ]
    sentences, summary = read_tagged_with_summary(saved(json.dumps(tasks, indent=1), "a.json"))
    assert shown(sentences) == "Roma/B-LOC tre/O | Roma/B-LOC | niente/O"
    assert "no annotation were skipped: 2" in summary.notes[0]


def spans(text, *label):
    return lines({"text": "bene", "label": []}, {"text": text, "label": label})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", "a O\nRoma\nè O", r"a\.conll, 1 token has no tag: line 2"),
        ("a.conll", "a O\nRoma S B-LOC\nè V O", "line 1: expected 3 columns"),
        ("a.conll", "a\tADP\nSan Marino\n", "no tag: line 2"),
        ("a.conll", "a\tO\n#mare\n", "no tag: line 2"),
        ("a.conll", "a O\nSan Marino B-LOC\nè O", "line 2.*tabs if a token holds a space"),
        ("a.conll", "a\tE\tO\nRoma\t\tB-LOC", "line 2: column 1 is empty"),
        ("a.conll", "a 0\nRoma B-LOC", "line 1: '0' is not a BIO tag"),
        ("a.conll", "a O\nRoma B_LOC", "line 2: 'B_LOC'"),
        ("a.conll", "a S-X\nb U-X", "line 2: 'U-X'"),
        ("a.conll", "O a\nB-LOC Roma", "column=0"),
        ("a.conll", "", "is empty"),
        ("a.conll", "-DOCSTART- O\n\n", "is empty"),
        ("a.conllu", "", "is empty"),
        ("a.jsonl", "\n", "is empty"),
        ("a.docx", "a O", "unknown format"),
        ("a.conllu", TREEBANK + "4\tblu\tADJ", "line 8: expected 10 columns"),
        ("a.conllu", TREEBANK * 2, "line 11: expected word 4"),
        ("a.conllu", treebank(["1", "mare"]), "no tags in upos"),
        ("a.jsonl", lines({"tokens": ["a", "b"], "tags": ["O"]}), "line 1: 2 tokens but 1 tags"),
        ("a.jsonl", lines({"tokens": ["a"], "tags": [0]}), "line 1.*numbers.*names="),
        ("a.jsonl", lines({"text": "a", "label": "pos"}), "read_documents"),
        (
            "a.jsonl",
            spans("San Marino", [0, 10, "LOC"], [4, 10, "PER"]),
            r"a\.jsonl, line 2: PER.*overlaps LOC",
        ),
        ("a.jsonl", spans("Roma", [0, 5, "LOC"]), "line 2.*outside the text"),
        ("a.jsonl", spans("a Roma", [1, 2, "LOC"]), "line 2.*only spaces"),
        ("a.jsonl", spans("Roma", [0, 4, 7]), "line 2.*is no span"),
        ("a.jsonl", spans("😀😀 a b c", [5, 6, "X"]), "line 2.*fit more than one"),
        ("a.json", json.dumps([task("Roma o Roma", annotation((3, 7, "Roma")))]), r"id 41\).*occurs 2 times"),
        ("a.json", json.dumps([task("Roma", annotation((0, 4, "Pisa")))]), r"id 41\).*not 'Pisa'"),
        ("a.json", json.dumps([task("Roma", annotation((0, 4, "Roma")), annotation())]), "id 41.*disagree"),
        ("a.json", json.dumps([task("Roma", annotation())])[:-1], "never closes"),
    ],
)
def test_refusals(saved, name, content, message):
    with pytest.raises(ValueError, match=message):
        read_tagged(saved(content, name))
