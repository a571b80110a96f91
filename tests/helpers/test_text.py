import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.text import token_offsets, tokenize, typed_tokens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("খুব ভালো", ["খুব", "ভালো"]),
        ("Non è male", ["non", "è", "male"]),
        ("Don’t pay 1,200.50, 'please'!", ["don't", "pay", "1,200.50", "please"]),
        ("র\u200d্যাব এল।", ["র\u200d্যাব", "এল"]),
        ("\ufeffone\u00a0two--three_four", ["one", "two", "three", "four"]),
        (" ... ", []),
    ],
)
def test_words_stay_whole(text, words):
    assert tokenize(text) == words


@pytest.mark.parametrize("word", ["perché", "শা\u09dcি", "ভালো"])
def test_composed_and_decomposed_spellings_are_one_token(word):
    assert tokenize(word) == tokenize(unicodedata.normalize("NFD", word))
    assert len(tokenize(word)) == 1


def test_offsets_count_characters_as_typed():
    assert token_offsets("শা\u09dcি ৳৮০০, OK?") == [
        ("শা\u09dcি", 0, 4),
        ("৳৮০০", 5, 9),
        (",", 9, 10),
        ("OK", 11, 13),
        ("?", 13, 14),
    ]


@settings(derandomize=True)
@given(st.text("aÈe\u0300ড়িো৮৳$1.,'’-। \n😀"))
def test_tokens_are_slices_that_lose_no_letter(text):
    tokens = token_offsets(text)
    assert all(text[start:end] == token for token, start, end in tokens)
    assert "".join(token.text for token in tokens) == "".join(text.split())


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, helpers; assert 'numpy' not in sys.modules; "
    code += "import helpers.spans, helpers.datasets; assert not {'torch', 'nltk'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_typed_tokens_are_those_of_token_offsets():
    text = "Dell'Italia, ৳৮০০ ঢাকায়! 👩\u200d🔬 1,200"
    assert typed_tokens(text) == [token.text for token in token_offsets(text)]


def test_emoji_are_words():
    assert tokenize("the delivery 😍") != tokenize("the delivery 😡")
    assert tokenize("ok👍🏽 🇮🇹 ❤\ufe0f❤ Acme™") == ["ok", "👍🏽", "🇮🇹", "❤", "❤", "acme"]


def test_a_soft_hyphen_breaks_no_word():
    assert tokenize("rim\u00adborso") == ["rimborso"]
    assert typed_tokens("un rim\u00adborso") == ["un", "rim\u00adborso"]
