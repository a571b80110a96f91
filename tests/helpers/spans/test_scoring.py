import random

import numpy as np
import pandas as pd
import pytest
from seqeval import scheme as seqeval_schemes
from seqeval.metrics import classification_report

from helpers.spans import score, score_spans, tag_set, to_spans, to_tags


def sentences(*texts):
    return [text.split() for text in texts]


def generated(scheme, seed, size, labels=("A", "B", "C-D")):
    """Arbitrary tags, valid or not, and a prediction that changes one in five."""
    rng = random.Random(seed)
    tags = tag_set(labels, scheme)
    gold = [rng.choices(tags, k=rng.randrange(10)) for _ in range(size)]
    return gold, [[rng.choice(tags) if rng.random() < 0.2 else tag for tag in row] for row in gold]


def assert_equals_seqeval(result, gold, predicted, **mode):
    report = classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    assert result.macro_f1 == pytest.approx(report.pop("macro avg")["f1-score"])
    del report["weighted avg"]
    ours = {**result.by_type, "micro avg": result}
    assert ours.keys() == report.keys()
    for name, row in ours.items():
        assert [row.precision, row.recall, row.f1, row.tp + row.fn] == pytest.approx([*report[name].values()])


@pytest.mark.parametrize(
    ("scheme", "their_strict_scheme"),
    [
        ("BIO", None),
        ("BIOES", None),
        ("IOB1", None),
        ("BIO", seqeval_schemes.IOB2),
        ("BIOES", seqeval_schemes.IOBES),
        ("BILOU", seqeval_schemes.BILOU),
    ],
)
def test_equals_seqeval(scheme, their_strict_scheme):
    mode = {"mode": "strict", "scheme": their_strict_scheme} if their_strict_scheme else {}
    for seed, size in enumerate([8] * 30 + [2100]):
        gold, predicted = generated(scheme, seed, size)
        assert_equals_seqeval(score(gold, predicted, scheme, strict=bool(mode)), gold, predicted, **mode)


def test_valid_iob1_equals_seqeval_strict():
    gold, predicted = (
        [to_tags(to_spans(tags), len(tags), "IOB1") for tags in side] for side in generated("BIO", 0, 200)
    )
    result = score(gold, predicted, "IOB1")
    assert_equals_seqeval(result, gold, predicted, mode="strict", scheme=seqeval_schemes.IOB1)


def test_hundreds_of_types():
    gold, predicted = generated("BIO", 0, 300, [f"T{i}" for i in range(400)])
    assert_equals_seqeval(score(gold, predicted, strict=False), gold, predicted)


@pytest.mark.parametrize(
    ("gold", "predicted", "scheme", "strict", "lenient"),
    [
        ("B-LOC I-LOC", "I-LOC I-LOC", "BIO", 0, 1),
        ("B-LOC E-LOC S-LOC", "B-LOC I-LOC S-LOC", "BIOES", 2 / 3, 1),
        ("B-PROD I-PROD O B-DIST", "O I-PROD O B-DIST", "BIO", 2 / 3, 1 / 2),
        ("B-PROD I-PROD O B-DIST", "I-PROD I-PROD O B-DIST", "BIO", 2 / 3, 1),
        ("B-DIST B-PROD I-PROD B-PRICE I-PRICE", "B-DIST O B-PROD B-PRICE O", "BIO", 1 / 3, 1 / 3),
        ("B-A B-B", "B-B B-C", "BIO", 0, 0),
    ],
)
def test_worked_values(gold, predicted, scheme, strict, lenient):
    assert score(sentences(gold), sentences(predicted), scheme).f1 == pytest.approx(strict)
    assert score(sentences(gold), sentences(predicted), scheme, strict=False).f1 == pytest.approx(lenient)


def test_high_accuracy_with_low_f1():
    pairs = [
        *[("B-DIST", "B-DIST")] * 4,
        *[("B-PROD I-PROD I-PROD", "B-PROD I-PROD O")] * 4,
        *[("B-PRICE I-PRICE", "B-PRICE O")] * 2,
        ("B-PRICE", "O"),
        ("O " * 67, "O " * 67),
    ]
    gold, predicted = (sentences(*side) for side in zip(*pairs, strict=True))
    right = np.concatenate(gold) == np.concatenate(predicted)
    assert (len(right), right.sum(), round(np.mean(np.concatenate(gold) == "O"), 2)) == (88, 81, 0.76)
    result = score(gold, predicted)
    assert (result.tp, result.fp, result.fn) == (4, 6, 7)
    assert repr(result).splitlines() == [
        "       precision  recall     F1     TP     FP     FN",
        "DIST       1.000   1.000  1.000      4      0      0",
        "PRICE      0.000   0.000  0.000      0      2      3",
        "PROD       0.000   0.000  0.000      0      4      4",
        "micro      0.400   0.364  0.381      4      6      7",
        "macro                     0.333",
    ]
    all_outside = score(gold, [["O"] * len(tags) for tags in gold])
    assert (all_outside.f1, all_outside.fn) == (0, 11)


def test_a_span_never_crosses_into_the_next_sentence():
    tags = sentences("B-LOC", "", "I-LOC")
    assert (score(tags, tags).tp, score(tags, tags, strict=False).tp) == (1, 2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([], [], "No spans in gold or prediction"),
        ([[]], [[]], "No spans in gold or prediction"),
        ([["O"]], [["I-LOC"]], "No spans in gold or prediction"),
        ([["O"]], [["B-LOC"]], "No spans in gold."),
        ([["B-LOC"]], [["O"]], "No spans in the prediction."),
    ],
)
def test_the_report_says_when_there_are_no_spans(gold, predicted, message):
    result = score(gold, predicted)
    assert (result.precision, result.recall, result.f1, result.macro_f1) == (0, 0, 0, 0)
    assert message in repr(result)


def test_other_containers_give_the_same_score():
    gold, predicted = sentences("B-A I-A", "O B-B"), sentences("B-A O", "O B-B")
    expected = score(gold, predicted)
    assert repr(score(np.array(gold), np.array(predicted)).by_type) == repr(expected.by_type)
    assert score(pd.Series(gold, index=[7, 3]), map(tuple, predicted)) == expected


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([["O"], ["O", "O"]], [["O"], ["O"]], "Sentence 1 has 2 gold tags but 1 predicted"),
        ([["O"], ["O", "O"]], [["O", "O"], ["O"]], "Sentence 0 has 1 gold tags but 2 predicted"),
        ([["O"]], [["O"], ["O"]], "1 gold sentences but 2 predicted"),
        (["O", "O"], ["O", "O"], "gold sentence 0 is .O.. Pass a list of sentences"),
        ([["O"]], [0], "predicted sentence 0 is 0. Pass a list of sentences"),
        ([["DET", "NOUN"]], [["DET", "NOUN"]], "'DET' at position 0 of gold sentence 0 .* accuracy"),
        (
            [["O", "O"]] * 2501,
            [["O", "O"]] * 2500 + [["O", "S-LOC"]],
            "position 1 of predicted sentence 2500 ",
        ),
    ],
)
def test_bad_input_is_named(gold, predicted, message):
    with pytest.raises(ValueError, match=message):
        score(gold, predicted)


def test_spans_score_as_their_tags_do():
    gold, predicted = [["B-A", "I-A", "B-B"], ["O"]], [["B-A", "O", "B-B"], ["B-B"]]
    result = score_spans(map(to_spans, gold), map(to_spans, predicted))
    assert result == score(gold, predicted)
    assert (result.tp, result.fp, result.fn) == (1, 2, 1)
    assert score_spans([[("A", 3, 9)]], [[("A", 3, 9, 0.7)]]).f1 == 1  # a confidence is ignored
