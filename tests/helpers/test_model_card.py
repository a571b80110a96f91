import pytest

from helpers.model_card import SECTIONS, model_card


def test_facts_stay_as_typed_and_the_gaps_are_marked():
    card = model_card("<b>$x$", {"Scores": ["F1 *0.5*"], "Limits": "One sentence.", "Training data": []})
    assert "<b>$x$" in card and "Scores\n- F1 *0.5*\n" in card and card.endswith("Limits\n- One sentence.\n")
    assert card.count("TO BE WRITTEN") == len(SECTIONS) - 2


def test_a_misspelt_heading_loses_nothing_in_silence():
    with pytest.raises(ValueError, match="no section 'Score'"):
        model_card("a model", {"Score": ["F1 0.5"]})
