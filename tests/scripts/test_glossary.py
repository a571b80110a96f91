import pytest

from scripts.glossary import Term, with_hover_text

KNOWN = {"big-word": Term("big word", "01_x", 'A "long" one (really).', "parolone", "বড় শব্দ")}


def test_hover_text_is_added_once_and_replaced_when_stale():
    current = """[it](glossary.md#big-word "A 'long' one (really).")"""
    for link in ["[it](glossary.md#big-word)", '[it](glossary.md#big-word "Old.")', current]:
        assert with_hover_text(link, KNOWN) == current


def test_a_link_to_no_term_is_named():
    with pytest.raises(ValueError, match="small-word"):
        with_hover_text("[it](glossary.md#small-word)", KNOWN)
