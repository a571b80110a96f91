import pytest

from helpers.tagger import PAD, UNKNOWN, Vocabulary, pad


def test_numbers_in_any_script_are_one_word():
    vocabulary = Vocabulary([["800", "৳800"]])
    assert vocabulary.encode(["7", "৮০০", "١٢", "1,200", "৳১,২৫০"]) == [2, 2, 2, 2, 3]


def test_case_and_composition_do_not_matter():
    vocabulary = Vocabulary([["È", "Roma", "roma"]])
    assert len(vocabulary) == 4
    assert vocabulary.encode(["e\u0300", "ROMA", "Pisa"]) == [2, 3, UNKNOWN]
    assert "ROMA" in vocabulary and "Pisa" not in vocabulary


def test_no_token_is_taken_for_padding():
    assert PAD not in Vocabulary([["<pad>"]]).encode(["<pad>", "", "<unknown>"])


def test_a_string_is_not_a_sentence():
    with pytest.raises(ValueError, match="list of tokens"):
        Vocabulary(["a Roma"])


def test_a_sentence_may_be_an_iterator():
    assert Vocabulary([iter(["a", "Roma"])]).encode(iter(["Roma"])) == [3]


def test_pad():
    assert pad([[5, 6], [7], []]).tolist() == [[5, 6], [7, PAD], [PAD, PAD]]
    assert pad([[5, 6], [7]], -100).tolist() == [[5, 6], [7, -100]]
