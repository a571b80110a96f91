"""`publius predict`, from a saved model and a new file to a file of results."""

import json
import subprocess
import sys

import joblib
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from helpers.classifier import Classifier
from helpers.files import read_tagged
from helpers.files.tag_offsets import Mark, tagged_sentence
from helpers.predicting import tagging
from helpers.tagger import save_tagger, train_tagger
from helpers.tagger.encoding import Encoder, document_of, tokens_of
from helpers.text import tokenize
from publius.cli import main

SURVEY = "id,Liked,Disliked,predicted\n007,tasty food,,old\n8,,,\n9,=1+1,cold soup,\n"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    pipeline = make_pipeline(CountVectorizer(analyzer=tokenize), MultinomialNB())
    pipeline.fit(["tasty food", "cold soup"], ["pos", "neg"])
    Classifier(pipeline, "neg", 0.1, ["Liked", "Disliked"]).save(folder / "survey.npz")
    Classifier(pipeline).save(folder / "bare.npz")
    joblib.dump(pipeline, folder / "renamed.npz")
    (folder / "cut.npz").write_bytes((folder / "bare.npz").read_bytes()[:99])
    names = ["Irlanda", "Italia", "Austria", "Olanda"]
    train = [tagged_sentence(f"Amo l'{name} da anni", [Mark(6, 6 + len(name), "LOC")]) for name in names]
    train.append(tagged_sentence("Amo da anni", []))
    save_tagger(train_tagger(train * 10, train, epochs=8, hidden_size=16), folder / "places.npz")
    return folder


@pytest.fixture
def predict(models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(model, name, content, *options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        try:
            main(["predict", str(models / model), name, *options])
        finally:
            assert (tmp_path / name).read_text(encoding="utf-8") == content

    return run


def cells(path):
    read = pd.read_excel if path.endswith(".xlsx") else pd.read_csv
    table = read(path, dtype=str, keep_default_na=False)
    return [list(table.columns), *table.to_numpy().tolist()]


def test_every_row_comes_back_with_its_own_columns_and_the_saved_threshold(predict, capsys):
    predict("survey.npz", "new.csv", SURVEY, "-o", "out.xlsx")
    assert cells("out.xlsx") == [
        ["id", "Liked", "Disliked", "predicted", "predicted 2", "probability", "flagged as neg"],
        ["007", "tasty food", "", "old", "pos", "0.8", "True"],
        ["8", "", "", "", "", "", ""],
        ["9", "=1+1", "cold soup", "", "neg", "0.8", "True"],
    ]
    shown = capsys.readouterr()
    assert "Labelled 2 texts from the column Liked + Disliked" in shown.out
    assert "Writing the results" in shown.err.partition("2/2")[2]


def test_lines_of_text_and_a_name_that_is_taken(predict, capsys):
    predict("bare.npz", "new.txt", "well, tasty\nno, cold")
    predict("bare.npz", "new.txt", "soup")
    assert [row[:2] for row in cells("new-predictions.csv")[1:]] == [
        ["well, tasty", "pos"],
        ["no, cold", "neg"],
    ]
    assert len(cells("new-predictions-2.csv")) == 2
    assert "Labelled 1 text. " in capsys.readouterr().out


def test_an_output_that_exists_is_replaced_only_if_asked(predict):
    predict("bare.npz", "new.txt", "tasty", "-o", "out.csv")
    with pytest.raises(SystemExit, match=r"out\.csv exists already.*--replace"):
        predict("bare.npz", "new.txt", "cold", "-o", "out.csv")
    assert cells("out.csv")[1][1] == "pos"
    predict("bare.npz", "new.txt", "cold", "-o", "out.csv", "--replace")
    assert cells("out.csv")[1][1] == "neg"


def test_spans_as_doccano_takes_them(predict, tmp_path):
    record = {"id": 4, "text": "Amo l'Italia da anni", "label": [[0, 1, "X"]]}
    predict("places.npz", "new.jsonl", json.dumps(record))
    found = json.loads((tmp_path / "new-predictions.jsonl").read_text())
    assert (found["id"], found["label"], found["given label"]) == (4, [[6, 12, "LOC"]], record["label"])
    assert read_tagged("new-predictions.jsonl", column="label")[0].tags == ["O", "O", "O", "B-LOC", "O", "O"]


def test_spans_in_a_table_and_in_columns(predict):
    content = "id,frase\n1,Amo da anni\n2,Amo l'Olanda da anni\n"
    predict("places.npz", "new.csv", content)
    assert [row[:1] + row[2:6] for row in cells("new-predictions.csv")] == [
        ["id", "span", "predicted", "start", "end"],
        ["1", "", "", "", ""],
        ["2", "Olanda", "LOC", "6", "12"],
    ]
    predict("places.npz", "new.csv", content, "-o", "out.conll")
    assert [each.tags.count("B-LOC") for each in read_tagged("out.conll")] == [0, 1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("new.conll", "Amo\nl'Italia\nda\nanni"),
        ("new.txt", "Amo\nl'Italia\nda\nanni\n\nAmo\nda\nanni"),
        ("new.txt", "Amo O\nl'Italia O\nda O\nanni X"),
        ("new.csv", "sentence,word,tag\n1,Amo,O\n1,l'Italia,O\n1,da,O\n1,anni,O"),
        ("new.jsonl", '{"tokens": ["Amo", "l\'Italia", "da", "anni"]}'),
    ],
)
@pytest.mark.parametrize("out", ["out.conll", "out.xlsx"])
def test_tokens_stay_as_they_were_cut(predict, name, content, out):
    predict("places.npz", name, content, "-o", out)
    first = read_tagged(out)[0]
    assert (first.tokens[1], first.tags) == ("l'Italia", ["O", "B-LOC", "O", "O"])


def test_a_comment_above_a_column_of_tokens_is_no_token(predict):
    content = "# newdoc\n\n# sent_id = 1\nAmo\nl'Italia\n\n# sent_id = 2\n#\nanni\n"
    predict("places.npz", "a.conll", content, "-o", "out.conll")
    assert [each.tokens for each in read_tagged("out.conll")] == [["Amo", "l'Italia"], ["#", "anni"]]


def test_the_encoder_is_told_the_document_of_a_sentence_that_is_cut_further(predict, monkeypatch):
    seen, encode_all = [], Encoder.encode_all

    def watched(encoder, sentences):
        seen.extend(sentences := list(sentences))
        return encode_all(encoder, sentences)

    monkeypatch.setattr(Encoder, "encode_all", watched)
    monkeypatch.setattr(tagging, "LONGEST_SENTENCE", 2)
    predict("places.npz", "a.conll", "# newdoc id = first\nAmo O\nl'Italia O\nda O\nanni O\n")
    assert [(len(tokens_of(each)), document_of(each)) for each in seen] == [(4, "first"), (2, "first")]


@pytest.mark.parametrize(
    ("model", "name", "content", "options", "message"),
    [
        ("survey.npz", "a.csv", SURVEY, ["-o", "./a.csv"], "never overwritten"),
        ("survey.npz", "a.csv", SURVEY, ["-o", "a.pdf"], r"end it in \.csv"),
        ("survey.npz", "a.csv", "id,Liked,text\n1,a,b", [], '--text "Disliked" fits no one column'),
        ("bare.npz", "a.csv", SURVEY, [], r"'Liked', 'Disliked'.*--text \"\.\.\.\".*--text 0"),
        ("bare.npz", "a.csv", "", [], "is empty"),
        ("bare.npz", "a.docx", "a", [], "unknown format"),
        ("places.npz", "a.conll", "", [], "is empty"),
        ("places.npz", "a.jsonl", '{"text": ', [], "line 1: not valid JSON"),
        ("none.npz", "a.csv", SURVEY, [], "There is no file"),
        ("cut.npz", "a.csv", SURVEY, [], "is damaged"),
        ("renamed.npz", "a.csv", SURVEY, [], "is a pickle.*publius convert"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(
    predict, tmp_path, model, name, content, options, message
):
    with pytest.raises(SystemExit, match=message) as stopped:
        predict(model, name, content, *options)
    assert "\n" not in stopped.value.code
    assert [file.name for file in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(("model", "library"), [("bare.npz", "torch"), ("places.npz", "sklearn")])
def test_neither_kind_of_model_loads_the_others_library(model, library, models, tmp_path):
    (tmp_path / "a.txt").write_text("tasty")
    code = f"import sys; from publius.cli import main; main(); assert {library!r} not in sys.modules"
    subprocess.run([sys.executable, "-c", code, "predict", models / model, tmp_path / "a.txt"], check=True)
