from itertools import pairwise, product

import pytest

from helpers.spans import Span, invalid_positions, is_allowed, tag_set, to_tags

SCHEMES = ["BIO", "BIOES", "BILOU", "IOB1"]


def layouts(length, start=0):
    """Every way to place spans of types A and B on the tokens from `start` on."""
    if start == length:
        yield []
        return
    yield from layouts(length, start + 1)
    for label, end in product("AB", range(start + 1, length + 1)):
        for rest in layouts(length, end):
            yield [Span(label, start, end), *rest]


def test_tag_sets():
    assert tag_set(["PROD", "DIST", "PROD"]) == ["O", "B-PROD", "I-PROD", "B-DIST", "I-DIST"]
    assert tag_set(["X"], "BIOES") == ["O", "B-X", "I-X", "E-X", "S-X"]
    assert tag_set(["X"], "BILOU") == ["O", "B-X", "I-X", "L-X", "U-X"]
    assert [len(tag_set(["DIST", "PROD", "PRICE"], scheme)) for scheme in SCHEMES] == [7, 13, 13, 7]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_sequence_is_valid_exactly_when_some_spans_spell_it(scheme):
    spelled = {tuple(to_tags(spans, 4, scheme)) for spans in layouts(4)}
    sequences = product(tag_set(["A", "B"], scheme), repeat=4)
    assert {tags for tags in sequences if not invalid_positions(tags, scheme)} == spelled


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_pair_is_allowed_exactly_when_some_spans_spell_it(scheme):
    sentences = [to_tags(spans, length, scheme) for length in range(5) for spans in layouts(length)]
    spelled = {pair for tags in sentences for pair in pairwise([None, *tags, None])}
    pairs = product([None, *tag_set(["A", "B"], scheme)], repeat=2)
    assert {pair for pair in pairs if is_allowed(*pair, scheme)} == spelled


@pytest.mark.parametrize(
    ("tags", "scheme", "positions"),
    [
        ("B-DIST O I-PROD I-PROD B-PRICE I-PRICE O", "BIO", [2]),
        ("I-PROD B-PROD I-DIST O", "BIO", [0, 2]),
        ("O I O", "BIO", [1]),
        ("B-LOC I-LOC S-LOC", "BIOES", [2]),
        ("O B-LOC", "BILOU", [2]),
        ("I-LOC B-LOC B-PER", "IOB1", [2]),
        ("", "BIO", []),
    ],
)
def test_invalid_positions(tags, scheme, positions):
    assert invalid_positions(tags.split(), scheme) == positions


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match=r"Unknown scheme 'IOB2'.*BIO, BIOES, BILOU, IOB1"):
        tag_set(["LOC"], "IOB2")
    with pytest.raises(ValueError, match="list of labels"):
        tag_set("LOC")
    with pytest.raises(ValueError, match="'NOUN'"):
        is_allowed("O", "NOUN")
