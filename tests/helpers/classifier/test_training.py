"""`train_classifier`, on the sample and on made-up texts whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from helpers import pretrained
from helpers.classifier import Classifier, train_classifier
from helpers.classifier.features import LETTERS, Counts
from helpers.classifier.folds import assign_folds
from helpers.classifier.scoring import as_table, macro_f1
from helpers.files import read_documents_with_summary
from helpers.paths import DATA

SAMPLE = read_documents_with_summary(DATA / "samples" / "bike_hire_messages.csv")[0].dropna()


def noisy(count, seed, signal=0.15):
    """Three unequal classes. A word is of the text's own class now and then, and otherwise of any."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(3, count, p=[0.7, 0.2, 0.1])
    kinds = np.where(rng.random((count, 10)) < signal, labels[:, None], rng.integers(3, size=(count, 10)))
    return [" ".join(f"{'abc'[kind]}{rng.integers(30)}" for kind in row) for row in kinds], labels


def test_the_quick_count_of_letters_is_scikit_learns():
    texts = [*SAMPLE["text"], "", "শাড়ি\tè  a"]
    theirs = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), lowercase=False, sublinear_tf=True)
    ours = Counts.learn(LETTERS | {"composed": False}, texts[::2])[0]
    assert np.allclose(ours.rows(texts).toarray(), theirs.fit(texts[::2]).transform(texts).toarray())


def test_macro_f1_is_scikit_learns():
    truth, guesses = np.random.default_rng(0).random((2, 50, 4)) < 0.3
    assert macro_f1(truth, guesses) == pytest.approx(f1_score(truth, guesses, average="macro"))


def test_folds_keep_groups_whole_and_share_out_each_class():
    labels, groups = ["rare"] * 10 + ["common"] * 90, np.arange(100) // 2
    folds = assign_folds(as_table(labels, ["common", "rare"]), groups, 5, seed=3)
    assert (folds[::2] == folds[1::2]).all()
    assert pd.crosstab(folds, labels).to_numpy().tolist() == [[18, 2]] * 5


@pytest.mark.parametrize(("count", "signal"), [(48, 0), (48, 0.15), (600, 0.15), (600, 0.5)])
def test_its_probabilities_are_borne_out(count, signal):
    texts, labels = noisy(2000, seed=99, signal=signal)
    gaps = []
    for seed in range(3):
        answers = train_classifier(*noisy(count, seed, signal)).answers(texts)
        gaps.append(answers["probability"].mean() - (answers["predicted"] == labels).mean())
    assert abs(np.mean(gaps)) < (0.15 if count < 100 else 0.05)


def test_a_rare_class_is_not_given_up():
    texts, labels = noisy(1000, seed=99, signal=0.3)
    model = train_classifier(*noisy(600, 0, 0.3))
    found, likeliest = np.array(model.predict(texts)), model.probabilities(texts).idxmax(axis="columns")
    assert f1_score(labels, found, average="macro") > f1_score(labels, likeliest, average="macro")


def test_several_labels_from_training_to_a_saved_file(tmp_path):
    topics = {"food": "cold soup", "price": "huge bill", "staff": "rude waiter"}
    labels = [[name for bit, name in enumerate(topics) if number >> bit & 1] for number in range(8)] * 6
    texts = [f"day {n}: " + ", ".join(topics[name] for name in each) for n, each in enumerate(labels)]
    train_classifier(texts, labels).save(tmp_path / "model.npz")
    model = Classifier.load(tmp_path / "model.npz")
    assert model.predict(["a rude waiter and cold soup", "huge bill", "day 99"]) == [
        ["food", "staff"],
        ["price"],
        [],
    ]
    assert [len(each) for each in model.answers(texts[:4])["probability"]] == [0, 1, 1, 2]


@pytest.mark.parametrize("classes", [["a", "b"], [1, 10], [False, True], np.array([3, 4])])
def test_labels_come_back_as_they_were_given_even_from_two_texts(classes, tmp_path):
    train_classifier(["cold soup", "tasty"], classes).save(tmp_path / "model.npz")
    found = Classifier.load(tmp_path / "model.npz").predict(iter(["cold", "so tasty"]))
    assert list(map(repr, found)) == list(map(repr, np.array(classes).tolist()))


@pytest.mark.parametrize(
    ("texts", "labels", "groups", "words"),
    [
        ("a text", ["a"], None, "no texts"),
        (["a", None], ["a", "b"], None, r"texts\[1\]"),
        (["a", "b"], ["a", np.nan], None, r"labels\[1\]"),
        (["a", "b"], [["a"], "b"], None, "no list"),
        (["a", "b"], ["a"], None, "one label"),
        (["a", "b"], ["a", "a"], None, "two classes"),
        (["a", "b"], ["a", "b"], [1, 1], "one group"),
        (["a"] * 2000, range(2000), None, "the limit is 200"),
    ],
)
def test_bad_input_is_refused_by_name(texts, labels, groups, words):
    with pytest.raises(ValueError, match=words):
        train_classifier(texts, labels, groups)


@pytest.mark.slow
@pytest.mark.models(pretrained.ENGLISH)
def test_an_encoder_is_kept_only_where_it_wins(tmp_path):
    train_classifier(SAMPLE["text"], SAMPLE["label"], pretrained=pretrained.ENGLISH).save(tmp_path / "a.npz")
    model = Classifier.load(tmp_path / "a.npz")
    assert model.encoder == pretrained.ENGLISH and model.predict(["The mudguard fell off"]) == ["repair"]
    assert train_classifier(*noisy(40, 0, signal=1), pretrained=pretrained.ENGLISH).encoder is None
