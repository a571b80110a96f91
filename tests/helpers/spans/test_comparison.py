import random

import pytest

from helpers.spans import compare_spans, error_kinds, score, tag_set


def test_each_kind_from_left_to_right():
    gold = [("A", 0, 1), ("A", 1, 3), ("A", 5, 6), ("A", 6, 7)]
    predicted = [("B", 5, 6), ("B", 3, 5), ("A", 2, 3), ("A", 0, 1)]
    assert compare_spans(gold, predicted) == [
        ("exact", ("A", 0, 1), ("A", 0, 1)),
        ("boundary", ("A", 1, 3), ("A", 2, 3)),
        ("spurious", None, ("B", 3, 5)),
        ("wrong type", ("A", 5, 6), ("B", 5, 6)),
        ("missed", ("A", 6, 7), None),
    ]


@pytest.mark.parametrize(
    ("pieces", "kind", "partner"),
    [
        ([("A", 0, 1), ("A", 1, 4)], "boundary", ("A", 1, 4)),
        ([("A", 0, 2), ("A", 2, 4)], "boundary", ("A", 0, 2)),
        ([("B", 0, 3), ("A", 3, 4)], "boundary", ("A", 3, 4)),
        ([("B", 0, 1), ("C", 1, 4)], "wrong type", ("C", 1, 4)),
    ],
)
def test_a_span_that_overlaps_two_is_paired_with_one(pieces, kind, partner):
    whole = ("A", 0, 4)
    (other,) = set(pieces) - {partner}
    assert set(compare_spans([whole], pieces)) == {(kind, whole, partner), ("spurious", None, other)}
    assert set(compare_spans(pieces, [whole])) == {(kind, partner, whole), ("missed", other, None)}


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize("scheme", ["BIO", "BIOES", "BILOU", "IOB1"])
def test_kinds_add_up_to_the_score(scheme, strict):
    rng = random.Random(0)
    tags = tag_set(["A", "B"], scheme)
    gold, predicted = ([rng.choices(tags, k=10) for _ in range(200)] for _ in range(2))
    kinds, result = error_kinds(gold, predicted, scheme, strict), score(gold, predicted, scheme, strict)
    assert list(kinds) == ["exact", "boundary", "wrong type", "missed", "spurious"]
    assert all(kinds.values())
    paired = kinds["boundary"] + kinds["wrong type"]
    assert (result.tp, result.fp, result.fn) == (
        kinds["exact"],
        paired + kinds["spurious"],
        paired + kinds["missed"],
    )


def test_bad_input_names_the_sentence():
    with pytest.raises(ValueError, match="Sentence 1 has"):
        error_kinds([["O"], ["O"]], [["O"], []])
