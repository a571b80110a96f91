from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import IOB1, Tokens

from helpers.spans import Span, score, tag_set, to_spans, to_tags

SCHEMES = ["BIO", "BIOES", "BILOU", "IOB1"]
quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@st.composite
def annotated(draw):
    pieces = draw(
        st.lists(st.tuples(st.sampled_from([None, "A", "B-C", "O", ""]), st.integers(1, 4)), max_size=8)
    )
    spans, length = [], 0
    for label, size in pieces:
        if label is not None:
            spans.append(Span(label, length, length + size))
        length += size
    return spans, length


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [
        ("BIO", "B-DIST B-PROD I-PROD I-PROD B-PRICE I-PRICE O"),
        ("BIOES", "S-DIST B-PROD I-PROD E-PROD B-PRICE E-PRICE O"),
        ("BILOU", "U-DIST B-PROD I-PROD L-PROD B-PRICE L-PRICE O"),
        ("IOB1", "I-DIST I-PROD I-PROD I-PROD I-PRICE I-PRICE O"),
    ],
)
def test_one_order_in_each_scheme(scheme, tags):
    assert to_tags([("PRICE", 4, 6), ("DIST", 0, 1), ("PROD", 1, 4)], 7, scheme) == tags.split()


@pytest.mark.parametrize(
    ("tags", "scheme", "strict", "only_lenient"),
    [
        (
            "B-DIST O I-PROD I-PROD B-PRICE I-PRICE O",
            "BIO",
            [("DIST", 0, 1), ("PRICE", 4, 6)],
            [("PROD", 2, 4)],
        ),
        ("I-PROD B-PROD I-DIST O", "BIO", [("PROD", 1, 2)], [("PROD", 0, 1), ("DIST", 2, 3)]),
        ("I-LOC I-LOC B-LOC O I-PER", "IOB1", [("LOC", 0, 2), ("LOC", 2, 3), ("PER", 4, 5)], []),
        ("O B-LOC I-LOC", "IOB1", [], [("LOC", 1, 3)]),
        ("B-ORG-PUB I-ORG-PUB", "BIO", [("ORG-PUB", 0, 2)], []),
        ("B-X I-X U-X L-X", "BILOU", [("X", 2, 3)], [("X", 0, 2), ("X", 3, 4)]),
        ("B I O I", "BIO", [("", 0, 2)], [("", 3, 4)]),
        ("", "BIO", [], []),
    ],
)
def test_strict_and_lenient_readings(tags, scheme, strict, only_lenient):
    assert to_spans(tags.split(), scheme) == strict
    assert to_spans(tags.split(), scheme, strict=False) == sorted(strict + only_lenient, key=lambda s: s[1])


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_sentence_is_read_as_the_scorer_reads_it(scheme, strict):
    for tags in product(tag_set(["A", "B"], scheme), repeat=3):
        spans = to_spans(tags, scheme, strict)
        counts = score([tags], [to_tags(spans, 3, scheme)], scheme, strict)
        assert (counts.tp, counts.fp, counts.fn) == (len(spans), 0, 0)


def test_spans_hold_plain_python_values():
    assert repr(to_spans(["B-LOC"])) == "[Span(label='LOC', start=0, end=1)]"


@quick
@given(annotated(), st.sampled_from(SCHEMES), st.booleans())
def test_round_trip(annotation, scheme, strict):
    spans, length = annotation
    assert to_spans(to_tags(spans, length, scheme), scheme, strict) == spans


@quick
@given(st.lists(st.sampled_from(tag_set(["A", "B"], "BIOES")), max_size=12))
def test_lenient_bilou_is_lenient_bioes_under_other_names(tags):
    renamed = [tag.replace("E-", "L-").replace("S-", "U-") for tag in tags]
    expected = [(label, start, last + 1) for label, start, last in get_entities(tags)]
    assert to_spans(renamed, "BILOU", strict=False) == expected


def test_seqeval_loses_an_iob1_span_that_we_keep():
    tags = ["I-A", "B-A", "I-B", "B-B", "B-A"]
    theirs = {(entity.tag, entity.start, entity.end) for entity in Tokens(tags, IOB1).entities}
    assert set(to_spans(tags, "IOB1")) - theirs == {("B", 3, 4)}


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([("A", 0, 2), ("B", 1, 3)], r"'B', start=1, end=3\) overlaps .*'A', start=0, end=2"),
        ([("A", 0, 1), ("A", 0, 1)], "overlaps"),
        ([("A", 1, 1)], r"start=1, end=1\) is empty"),
        ([("A", 2, 1)], r"start=2, end=1\) is empty"),
        ([("A", 2, 4)], r"start=2, end=4\) is out of range"),
        ([("A", -1, 1)], r"start=-1, end=1\) is out of range"),
    ],
)
def test_a_bad_span_is_named(spans, message):
    with pytest.raises(ValueError, match=message):
        to_tags(spans, 3)


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(
    ("tags", "message"),
    [
        (["O", "S-LOC"], "'S-LOC' at position 1 of the sentence is not a BIO tag. Pass scheme=\"BIOES\""),
        (["U-LOC"], 'Pass scheme="BILOU"'),
        (["DET", "NOUN"], "'DET' at position 0 .* accuracy"),
        (["IN"], "'IN' at position 0"),
        (["B-"], "'B-' at position 0"),
        (["B_LOC"], "'B_LOC' at position 0"),
        (["O-LOC"], "'O-LOC' at position 0"),
        (["O", ""], "'' at position 1"),
        (["O", -100], "-100 at position 1 .* padding"),
        (["O", None], "None at position 1"),
        ([["B-LOC", "O"]], r"\['B-LOC', 'O'\] at position 0 .* list"),
        ("B-LOC O", "Expected a list of tags"),
    ],
)
def test_a_bad_tag_is_named(tags, message, strict):
    with pytest.raises(ValueError, match=message):
        to_spans(tags, strict=strict)
