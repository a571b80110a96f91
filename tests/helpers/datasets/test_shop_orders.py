import hashlib
import re
import tomllib
import unicodedata
from itertools import combinations, pairwise

import pytest

from helpers.datasets.shop_orders import bangla_orders, gloss
from helpers.paths import DATA
from helpers.spans import invalid_positions, tag_set, to_spans
from helpers.text import token_offsets

SOURCE = (DATA / "orders.toml").read_text(encoding="utf-8")
GRAMMAR = tomllib.loads(SOURCE)


def nfc(text):
    return unicodedata.normalize("NFC", text)


def vocabulary(sentences):
    return {token for sentence in sentences for token in sentence.tokens}


def tags_of(phrase, sentences):
    """Every way in which the phrase is tagged."""
    words = nfc(phrase).split()
    return {
        " ".join(sentence.tags[i : i + len(words)])
        for sentence in sentences
        for i in range(len(sentence.tokens))
        if sentence.tokens[i : i + len(words)] == words
    }


@pytest.fixture(scope="module")
def usual():
    return bangla_orders()


@pytest.fixture(scope="module")
def large():
    return bangla_orders(train=3000, dev=2000, test=2000)


@pytest.fixture(scope="module")
def everything(large):
    return [*large.train, *large.dev, *large.test]


def test_the_orders_behind_the_stored_results_do_not_change(usual):
    assert [len(split) for split in usual] == [300, 200, 500]
    text = "\n".join(" ".join(sentence.tokens + sentence.tags) for split in usual for sentence in split)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "282a18d65653bc7f"


def test_another_seed_gives_other_orders(usual):
    assert all(ours != theirs for ours, theirs in zip(usual, bangla_orders(seed=1), strict=True))


def test_a_split_is_the_start_of_a_larger_one_and_ignores_the_others(usual, large):
    assert all(small == big[: len(small)] for small, big in zip(usual, large, strict=True))
    assert bangla_orders(train=0) == ([], usual.dev, usual.test)


def test_no_sentence_occurs_twice(everything):
    assert len({tuple(sentence.tokens) for sentence in everything}) == len(everything)


def test_a_negative_size_is_refused():
    with pytest.raises(ValueError, match="dev=-1"):
        bangla_orders(dev=-1)


def test_about_18_percent_of_test_tokens_are_unseen(usual):
    seen = vocabulary(usual.train)
    unseen = [token not in seen for sentence in usual.test for token in sentence.tokens]
    assert sum(unseen) / len(unseen) == pytest.approx(0.18, abs=0.015)


def test_dev_and_test_have_different_unseen_words(large):
    seen = vocabulary(large.train)
    dev, test = vocabulary(large.dev) - seen, vocabulary(large.test) - seen
    assert len(dev) > 50 and len(test) > 50
    assert not dev & test


@pytest.mark.parametrize("split", ["dev", "test"])
def test_each_reserved_phrase_has_a_word_that_no_other_split_has(large, split):
    elsewhere = vocabulary(s for name, part in large._asdict().items() if name != split for s in part)
    for phrases in GRAMMAR["reserved"][split].values():
        for phrase in phrases:
            assert {word for word in phrase.split() if "{" not in word} - elsewhere, phrase


def test_tags_are_valid_and_all_occur_in_a_small_training_set(usual, everything):
    assert not any(invalid_positions(sentence.tags) for sentence in everything)
    assert {tag for s in usual.train[:100] for tag in s.tags} == set(tag_set(["DIST", "PROD", "PRICE"]))


def test_text_is_nfc_and_tokenises_back(everything):
    assert nfc(SOURCE) == SOURCE
    for sentence in everything:
        text = " ".join(sentence.tokens)
        assert nfc(text) == text
        assert [token.text for token in token_offsets(text)] == sentence.tokens


@pytest.mark.parametrize(
    ("phrase", "taggings"),
    [
        ("ঢাকায়", {"B-DIST", "I-DIST"}),  # the second in Old Dhaka
        ("টাঙ্গাইল শাড়ি", {"B-PROD I-PROD", "I-PROD I-PROD"}),
        ("টাঙ্গাইল থেকে", {"B-DIST O"}),
        ("বগুড়ার দই", {"B-PROD I-PROD"}),
        ("বগুড়ার ঠিকানায়", {"B-DIST O"}),
        ("৮০০ টাকা", {"B-PRICE I-PRICE"}),
        ("৳৮০০", {"B-PRICE"}),
        ("৮০০ / -", {"B-PRICE I-PRICE I-PRICE"}),
        ("800 tk", {"B-PRICE I-PRICE"}),
        ("দেড় হাজার টাকা", {"B-PRICE I-PRICE I-PRICE"}),
        ("১৫০ টাকা দামে", {"B-PRICE I-PRICE O"}),
        ("১৫০ টাকা ডেলিভারি চার্জ", {"O O O O"}),
        ("৫০০ গ্রাম", {"O O"}),
        ("৫টার মধ্যে", {"O O"}),
    ],
)
def test_the_annotation_guidelines(everything, phrase, taggings):
    assert tags_of(phrase, everything) == taggings


def test_training_has_touching_spans_and_every_mix_of_types(usual):
    spans = [to_spans(sentence.tags) for sentence in usual.train]
    touching = {(a.label, b.label) for each in spans for a, b in pairwise(each) if a.end == b.start}
    assert touching >= {("DIST", "PROD"), ("PROD", "PRICE"), ("PROD", "PROD")}
    mixes = {tuple(sorted({span.label for span in each})) for each in spans}
    every_mix = {mix for size in range(4) for mix in combinations(["DIST", "PRICE", "PROD"], size)}
    assert every_mix - mixes == {("PRICE",), ("DIST", "PRICE")}  # a price is always some product's


def test_case_endings_fit_the_word(everything):
    right = "ঢাকায় ঢাকার সিলেটে সিলেটের রাজশাহীতে রাজশাহীর পঞ্চগড়ে মধুর ঘিয়ের দইয়ের তোয়ালের গুঁড়োর শাড়িটা"
    words = vocabulary(everything)
    assert set(nfc(right).split()) <= words
    assert not [word for word in words if re.search("[ািীুেোইওঁ]ে", word)]


def test_every_word_has_a_gloss_and_every_gloss_a_word(everything):
    second_edition = [sentence for split in bangla_orders(0, 3000, 2000, 2000) for sentence in split]
    words = sorted(vocabulary(everything + second_edition))
    assert [word for word, meaning in zip(words, gloss(words), strict=True) if not meaning] == []
    assert all(meaning.isascii() for meaning in gloss(words))
    assert set(GRAMMAR["glosses"]) <= set(words)


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("সুতি শাড়ি পাঠান", ["cotton", "sari", "send"]),
        ("খুব ভালো ।", ["very", "good", "."]),
        ("ঢাকায় সিলেটের শাড়িটা", ["in Dhaka", "of Sylhet", "the sari"]),
        ("৳৮০০ ১,২০০ ৭৭৭ ৩টা Tk", ["800 taka", "1,200", "777", "3 pieces", "taka"]),
        ("শা\u09dcি শা\u09a1\u09bcি", ["sari", "sari"]),
        ("বিড়াল Roma ৳", ["", "", ""]),
    ],
)
def test_glosses(text, meanings):
    assert gloss(text.split()) == meanings


def test_gloss_refuses_a_string():
    with pytest.raises(ValueError, match="list of tokens"):
        gloss("খুব ভালো")


def test_places_of_two_words_are_real_ones_and_every_word_has_a_gloss():
    sentences = [sentence for split in bangla_orders(train=1000, dev=1000, test=1000) for sentence in split]
    pairs = {
        (sentence.tokens[place - 1], sentence.tokens[place][:3])
        for sentence in sentences
        for place, tag in enumerate(sentence.tags)
        if tag == "I-DIST"
    }
    assert pairs == {("সিলেট", "সদর"), ("পাবনা", "সদর"), ("পুরান", "ঢাক"), ("দক্ষিণ", "সুর")}
    assert all(gloss(vocabulary(sentences)))
