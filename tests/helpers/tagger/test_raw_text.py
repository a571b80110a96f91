"""Taggers trained from records of spans find in raw text what their score promised."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.files.tag_offsets import Mark, tagged_sentence
from helpers.sentence import Sentence
from helpers.spans import score_spans
from helpers.tagger import Cutter, load_tagger, save_tagger, train_tagger
from helpers.tagger.places import gold_spans
from helpers.text import token_offsets

LANGUAGES = {
    "elisions": (
        ["Amo l'{} da anni.", "Torno dall’{} con l'amico.", "L'estate in {} è un'idea."],
        "Irlanda Italia Austria Olanda Islanda India Umbria Albania Estonia Ungheria",
    ),
    "case endings": (
        ["সে {}তে থাকে", "আমি {}র মানুষ", "{} যেতে তার রাতে ভয়"],
        "খুলনা ঢাকা পাবনা বগুড়া কুমিল্লা রাজশাহী ফেনী ভোলা মাগুরা নোয়াখালী",
    ),
    "no spaces": (
        ["我住在{}很久了", "他明天去{}。", "{}的天气很好"],
        "北京 上海 广州 深圳 南京 成都 西安 杭州 武汉 天津",
    ),
    "prefixes": (
        ["גר ב{} שנים", "נסע ל{} בבוקר", "{} עיר לכולם"],
        "חיפה אילת עכו צפת נתניה חולון רמלה ערד יפו אשדוד",
    ),
    "line breaks": (
        ["Went to Port\n{} today", "Port {} is\nfar"],
        "Ellen Askaig Logan Erin Isaac Talbot Appin Glasgow",
    ),
}


def record(text, *spans):
    return tagged_sentence(text, [Mark(start, end, "LOC") for start, end in spans])


def records(language, count, seed):
    rng, (templates, names) = random.Random(seed), LANGUAGES[language]
    for _ in range(count):
        template, name = rng.choice(templates), rng.choice(names.split())
        at = template.index("{}")
        yield record(
            template.format(name), (template.find("Port") if "Port" in template else at, at + len(name))
        )


@pytest.mark.parametrize("language", LANGUAGES)
def test_spans_inside_words_and_across_lines_are_found(language, tmp_path):
    train, dev, test = (list(records(language, count, seed)) for seed, count in enumerate([90, 30, 30]))
    save_tagger(train_tagger(train, dev, epochs=6, hidden_size=24), tmp_path / "saved")
    tagger = load_tagger(tmp_path / "saved")

    def f1(part):
        found = [tagger.annotate(each.text)[["label", "start", "end"]].to_numpy().tolist() for each in part]
        return score_spans(map(gold_spans, part), found).f1

    assert f1(test) > 0.9
    assert tagger.history["dev_f1"].max() == f1(dev)
    assert not any(map(tagger.cutter.unreachable, test))
    assert sum(tags == each.tags for tags, each in zip(tagger.predict(test), test, strict=True)) >= 27


def test_tokens_that_were_not_cut_take_the_tag_of_the_name_inside():
    train = list(records("elisions", 90, 0))
    tagger = train_tagger(train, train, epochs=5, hidden_size=24)
    tokens = ["Amo", "l'Irlanda", "da", "anni", "."]
    assert tagger.predict([tokens]) == [["O", "B-LOC", "O", "O", "O"]]
    assert [span[:3] for span in tagger.spans(tokens)] == [("LOC", 1, 2)]


def test_a_span_that_training_gave_no_way_to_cut_is_a_miss_and_is_counted():
    train = [record("Amo Irlanda", (4, 11))] * 20
    dev = [record("Amo l'Irlanda", (6, 13)), record("Amo San\nMarino", (4, 14))]
    tagger = train_tagger(train, dev, epochs=3, hidden_size=8)
    assert tagger.history["dev_f1"].max() == 0
    assert [tagger.cutter.unreachable(each) for each in dev] == [[("LOC", 6, 13)], [("LOC", 4, 14)]]


def test_one_slip_of_the_mouse_teaches_no_ending():
    assert Cutter.learn([record("Paris", (0, 5))] * 300 + [record("Paris", (0, 4))]).suffixes == ()


@pytest.mark.parametrize(
    ("tokens", "text", "expected"),
    [
        ("dall' Italia", "l'India", "l' India"),
        ("Ada 's", "Eve's", "Eve 's"),
        ("don't", "can't", "can't"),
        ("北 京", "去上海2天", "去 上 海 2 天"),
    ],
)
def test_new_text_is_cut_as_a_column_file_was(tokens, text, expected):
    cutter = Cutter.learn([Sentence(tokens.split(), ["O"] * len(tokens.split()))])
    assert [token.text for token in cutter.sentences(text)[0]] == expected.split()


@pytest.mark.parametrize(("seen", "count"), [("a b\n", 3), ("a\r\nb", 2), ("a\n \nb", 1)])
def test_a_sentence_is_as_long_as_the_training_records(seen, count):
    assert len(Cutter.learn([record(seen, (0, 1))]).sentences("uno\r\ndue\r\n\r\ntre\n")) == count


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("abİ'’ \n\r北তের.", max_size=20), st.sampled_from(["line", "paragraph", "text"]))
def test_cutting_loses_and_moves_no_character(text, unit):
    cutter = Cutter(unit, True, True, True, ("a", "i̇"), ("b", "তে", "ে", "i̇"))
    tokens = [token for sentence in cutter.sentences(text) for token in sentence]
    assert all(token.text and text[token.start : token.end] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(token.text for token in token_offsets(text))


def test_a_text_that_no_longer_fits_its_tokens_is_not_used():
    sentence = record("Amo l'Irlanda", (6, 13))
    sentence.tokens = [token.lower() for token in sentence.tokens]
    text, tokens = sentence.located()
    assert (text, tokens[-1]) == ("amo l ' irlanda", ("irlanda", 8, 15))


def test_training_sees_the_pieces_that_raw_text_gives():
    cutter = Cutter(suffixes=("তে", "ে"), from_text=True)
    sentence = record("সে কুয়েতে থাকে", (3, 9))  # the name itself ends in half of an ending
    assert cutter.recut(sentence).tokens == [token.text for token in cutter.sentences(sentence.text)[0]]
    assert gold_spans(cutter.recut(sentence)) == gold_spans(sentence)
