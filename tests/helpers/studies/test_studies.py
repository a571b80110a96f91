"""The split, the score and the saving that lessons 20 and 21 and `publius train` share."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook

from helpers.files import read_table, write_documents
from helpers.files.atomic import write_whole
from helpers.paths import DATA
from helpers.sentence import Sentence, Splits
from helpers.studies import checked_documents, scores, split_tagged, study_documents
from helpers.studies.results import save_together
from helpers.studies.scores import f1_with_interval
from helpers.studies.tags import TagStudy

SUMMARY = SimpleNamespace(file="a.conll")
FAULTS = {"all is well": "None", "it squeaks": "Brakes"}


def table(tmp_path, rows, name="a.csv", **options):
    columns = ["text", "label", "writer"][: len(rows[0])]
    return read_table(write_documents(pd.DataFrame(rows, columns=columns), tmp_path / name), **options)


def sentences(count, document=lambda number: None):
    return [Sentence([f"w{n}", "x"], ["B-X", "O"], document=document(n)) for n in range(count)]


def numbers(part):
    return [int(sentence.tokens[0][1:]) for sentence in part]


def test_a_file_is_split_in_consecutive_blocks_and_a_copy_follows_the_first():
    train, dev, test = map(numbers, split_tagged(sentences(100) * 2, SUMMARY).parts)
    assert (train, dev, test) == ([*range(65)] * 2, [*range(65, 80)] * 2, [*range(80, 100)] * 2)


@pytest.mark.parametrize("document", [lambda n: str(n // 7), lambda n: str(n % 9), lambda n: str(min(n, 2))])
def test_a_document_stays_whole(document):
    parts = split_tagged(sentences(100, document), SUMMARY).parts
    held = [{sentence.document for sentence in part} for part in parts]
    assert all(held) and sum(map(len, held)) == len(set.union(*held))


def test_a_part_that_is_given_is_kept():
    train, dev, test = split_tagged(sentences(100), SUMMARY, test=sentences(3)).parts
    assert (len(train), len(dev), len(test)) == (85, 15, 3)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (sentences(8) * 5, "8 different sentences"),
        ([Sentence([str(n)], ["O"]) for n in range(50)], "nothing to learn"),
        (sentences(9) + [Sentence([str(n)], ["O"]) for n in range(50)], "dev and test got none"),
        ([Sentence([str(n)], [f"B-{n}"]) for n in range(2000)], "at most 1,000"),
    ],
)
def test_sentences_that_cannot_be_learnt_from_are_refused_before_training(given, words):
    with pytest.raises(ValueError, match=words):
        split_tagged(given, SUMMARY)


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        ([""] * 9, {}, "No row has a label"),
        (["a"] * 9, {}, "only one class"),
        (["a"] * 8 + ["b"], {}, "'b' has 1"),
        (["a", "b"] * 4, {"group": "writer"}, "too few of the groups"),
        ([f"c{n // 3}" for n in range(6000)], {}, "the limit is 200"),
    ],
)
def test_nor_can_such_documents_pass_the_uploads_check(labels, options, words, tmp_path):
    rows = [(f"text number {n}", label, f"w{n % 2}") for n, label in enumerate(labels)]
    with pytest.raises(ValueError, match=words):
        checked_documents(table(tmp_path, rows, **options))


def test_a_writers_habits_earn_nothing_once_the_group_is_named(tmp_path):
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice(list("abcdefghijklmnop"), 8)) for _ in range(80)]
    rows = [
        (f"note {rng.integers(10**6)} from {names[n % 80]}", "ab"[n % 80 // 40], names[n % 80])
        for n in rng.permutation(400)
    ]
    loose, grouped = (study_documents(table(tmp_path, rows, group=group)).score for group in (None, "writer"))
    assert "is ahead" in repr(loose) and "may be no better" in repr(grouped)
    assert "80 groups" in grouped.tested_on


@pytest.mark.parametrize(
    ("baseline", "words"), [(0.5, "is ahead"), (0.6, "may be no better"), (0.9, "is behind")]
)
def test_a_model_stands_ahead_or_behind_only_if_its_whole_interval_does(baseline, words):
    assert words in repr(scores.Tested("F1", 0.7, 0.6, 0.8, "99 rows", baseline, "A guess", too_few=False))


def test_a_class_called_none_is_flagged_only_on_request(tmp_path):
    own = table(tmp_path, [(f"{word} {n}", label) for n in range(9) for word, label in FAULTS.items()])
    assert study_documents(own).classifier.flag is None
    assert study_documents(own, wanted="None").classifier.flag == "None"


@pytest.mark.parametrize("look", ["General", "0"])
def test_a_sheets_whole_numbers_stay_numbers_in_either_format(look, tmp_path):
    book = Workbook()
    book.active.append(["text", "label"])
    for n in range(18):
        book.active.append([f"{list(FAULTS)[n % 2]} {n}", n % 2])
        book.active.cell(n + 2, 2).number_format = look
    book.save(path := tmp_path / "a.xlsx")
    assert study_documents(own := read_table(path)).classifier.classes == [0, 1]
    assert load_workbook(write_documents(own.rows, tmp_path / "b.xlsx")).active["B3"].value == 1


def test_48_rows_are_too_few_to_tell(tmp_path):
    rows = read_table(DATA / "samples" / "bike_hire_messages.csv").documents.dropna()[["text", "label"]][:48]
    report = repr(study_documents(table(tmp_path, rows.to_numpy().tolist())))
    assert "too few to tell" in report and "ahead" not in report and "interval" not in report


@pytest.mark.parametrize(("n_units", "share"), [(10, 0.7), (10, 0.99), (200, 0.6)])
def test_the_interval_covers_as_often_as_it_says(n_units, share):
    rng, covered = np.random.default_rng(0), []
    for _ in range(100):  # each unit has 20 items, and a difficulty of its own
        right = rng.binomial(20, rng.beta(20 * share, 20 * (1 - share), n_units))
        counts = np.stack([right, np.full(n_units, 20), np.full(n_units, 20)], axis=1)[..., None]
        _, low, high = f1_with_interval(counts, 20 * n_units)
        covered.append(low <= share <= high)
    assert np.mean(covered) >= 0.9


def test_a_taggers_interval_holds_the_next_stretch_of_a_text_whose_stories_differ():
    rng = np.random.default_rng(0)

    def stretch():
        ease = rng.beta(3, 3, 5).repeat(20)
        return [Sentence(["easy" if rng.random() < each else "hard"], ["A"]) for each in ease]

    def predict(sentences, constrained):
        return [["A" if each.tokens == ["easy"] else "B"] for each in sentences]

    tagger = SimpleNamespace(scheme=None, cutter=SimpleNamespace(from_text=False), predict=predict)
    held = []
    for _ in range(150):
        study, later = TagStudy("a.conll", Splits(stretch(), [], stretch()), tagger), stretch()
        held.append(study.score.low <= study.scored(later, study.tag(later)).f1 <= study.score.high)
    assert 0.92 < np.mean(held) < 1


def test_numbers_and_lists_as_labels_come_back_as_they_were(tmp_path):
    phrases = ["cold soup", "huge bill", "tasty food"]
    stars = [(f"{phrases[n % 3]} {n}", [1, 2, 10][n % 3]) for n in range(12)] + [("so tasty", None)]
    saved = study_documents(table(tmp_path, stars, "stars.xlsx"), wanted=10).save(tmp_path)
    last = pd.read_excel(saved["predictions.xlsx"], dtype=object).iloc[-1]
    assert (last["predicted"], last["flagged as 10"]) == (10, True)
    topics = [
        (f"{phrases[n % 3]}, {phrases[n % 2]} {n}", sorted({"abc"[n % 3], "abc"[n % 2]})) for n in range(36)
    ]
    study = study_documents(table(tmp_path, topics, "topics.jsonl"))
    predictions = read_table(study.save(tmp_path)["predictions.csv"], label="predicted").documents
    assert predictions["label"].tolist() == [label for _, label in topics] and study.mistakes.empty


def test_no_two_runs_share_a_name_and_a_failed_one_leaves_nothing(tmp_path):
    def save(run):
        return save_together(tmp_path, "a.csv", dict.fromkeys("xy", lambda path: write_whole(path, str(run))))

    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(save, range(12)))
    assert all(path.read_text() == str(run) for run, saved in enumerate(runs) for path in saved.values())
    with pytest.raises(ZeroDivisionError):
        save_together(tmp_path, "a.csv", {"x": lambda path: path.touch(), "y": lambda path: 1 / 0})
    assert len(list(tmp_path.iterdir())) == 24
