from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import typed
from helpers.spans import to_spans, to_tags
from helpers.typed import NotUnderstoodError


@pytest.mark.parametrize(
    ("text", "value"),
    [(" − 1 / 4", "-1/4"), ("৭.৫", "7.5"), (".5", "0.5"), ("1e-3", "0.001"), ("+2.", "2")],
)
def test_numbers(text, value):
    assert typed.number(text) == Fraction(value)


@pytest.mark.parametrize("text", ["1 1/2", "1,5", "5%", "1/0", "nan", "1e999999999", "2+2", "9" * 5000])
def test_an_unclear_number_is_quoted(text):
    with pytest.raises(NotUnderstoodError, match=f"“{text[0]}"):
        typed.number(text)


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("জেলা 0 1, পণ্য 1 4", [("জেলা", 0, 1), ("পণ্য", 1, 4)]),
        ("PROD(1, 4); X (৪ ৫)", [("PROD", 1, 4), ("X", 4, 5)]),
        ("WORK-OF-ART 2 6 A  0  1,", [("WORK-OF-ART", 2, 6), ("A", 0, 1)]),
        (" ", []),
    ],
)
def test_spans_are_taken_as_typed(text, spans):
    assert typed.spans(text, 7) == spans


@pytest.mark.parametrize(
    ("read", "text", "words"),
    [
        (typed.spans, "DIST 0 1, PROD 1-4", "“PROD 1-4” is not clear"),
        (typed.spans, "PROD 1 4.5", "“PROD 1 4.5” is not clear"),
        (typed.spans, "PROD 4 4", "covers no token"),
        (typed.spans, "PROD 1 9", "from 0 to 6"),
        (typed.spans, "PROD 1 4, COLOUR 1 2", "“PROD 1 4” and “COLOUR 1 2” overlap"),
        (typed.spans, "B-PER 0 1", "“B-PER” is a tag"),
        (typed.spans, "O 0 1", "“O” is a tag"),
        (typed.changes, "1 B", "“B”, for token 1, is not a BIO tag"),
        (typed.changes, "1 B-B-PER", "two prefixes"),
        (typed.changes, "9 O", "no token 9"),
        (typed.changes, "-1 O", "no token -1"),
        (typed.changes, "1 0", "“0”, for token 1"),
        (typed.changes, "1 E-PROD", "not a BIO tag"),
        (typed.changes, "1 O, 1 B-X", "twice"),
        (typed.changes, "1 O, 2", "“2” is not clear"),
    ],
)
def test_the_unclear_part_is_named(read, text, words):
    with pytest.raises(NotUnderstoodError, match=words):
        read(text, 7)


@pytest.mark.parametrize(
    ("text", "words"), [("O X", "“X”, for “b”"), ("o", "next is for “b”"), ("O O B", "“B” is left")]
)
def test_a_wrong_row_of_tags_names_its_token(text, words):
    assert typed.tags("b, o", "ab", ["O", "B"]) == ["B", "O"]
    with pytest.raises(NotUnderstoodError, match=words):
        typed.tags(text, "ab", ["O", "B"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"0129 ,(-)O", " 1 ", " 3", "B-X", "I-", "PROD "]), max_size=8).map("".join))
def test_whatever_is_accepted_can_be_written_and_read(text):
    try:
        spans = typed.spans(text, 7)
        assert set(to_spans(to_tags(spans, 7))) == set(spans)
    except NotUnderstoodError:
        pass
    try:
        changes = typed.changes(text, 7)
    except NotUnderstoodError:
        return
    to_spans([changes.get(t, "O") for t in range(7)])
    assert len(changes) == len(text.replace(",", " ").split()) / 2
