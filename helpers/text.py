"""Normalising and tokenising text in any script that puts spaces between words."""

import unicodedata
from typing import NamedTuple

import regex

# Vowel signs (\p{M}) and zero-width joiners belong to the word: without them Bangla falls apart.
# So does a soft hyphen, which only marks where a line may break.
# At a word's end a joiner shows only after a virama, or an Arabic letter.
_IDLE_JOINER = r"(?:\u200c|(?<![\p{ccc=Virama}\p{Arabic}])\u200d)"
_LETTERS = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}\u200c\u200d\u00ad]*(?<!{_IDLE_JOINER})"
_WORD = rf"{_LETTERS}(?:(?:['’](?=\p{{L}})|(?<=\d)[.,](?=\d)){_LETTERS})*"
_EMOJI = r"(?![©®™])(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X"
_WORDS = regex.compile(f"{_WORD}|{_EMOJI}")
_TOKENS = regex.compile(rf"(?:\p{{Sc}}(?=\d))?{_WORD}|(?![\s\p{{Cf}}])\X")
_INVISIBLE = regex.compile(r"[\u00ad\ufe0f]")  # a soft hyphen, and the request to draw an emoji in colour
_EDGE_JOINERS = regex.compile(
    rf"(?<!\S)[\u200c\u200d]+(?=\w)|{_IDLE_JOINER}+(?![\w\p{{Extended_Pictographic}}])"
)


class Token(NamedTuple):
    """A token as it was typed: `source[start:end] == text`."""

    text: str
    start: int
    end: int


def normalize(text: str) -> str:
    """One spelling for text that reads the same: lower case, straight apostrophes, Unicode NFC."""
    if "\u200c" in text or "\u200d" in text:
        text = _EDGE_JOINERS.sub("", text)
    return unicodedata.normalize("NFC", text.lower().replace("’", "'"))


def tokenize(text: str) -> list[str]:
    """The normalised words and emoji of a text, without punctuation. `don't` and `1,200` stay whole."""
    return _WORDS.findall(normalize(_INVISIBLE.sub("", text)))


def typed_tokens(text: str) -> list[str]:
    """The tokens of `token_offsets` without their places, which is much quicker."""
    return _TOKENS.findall(text)


def token_places(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Only the places of those tokens, in one part of the text."""
    return [match.span() for match in _TOKENS.finditer(text, start, end)]


def token_offsets(text: str) -> list[Token]:
    """Words and punctuation marks as typed, with their places. A price such as `৳৮০০` is one token.

    Nothing is normalised, since NFC changes the length of some Bangla letters.
    """
    return [Token(match.group(), *match.span()) for match in _TOKENS.finditer(text)]
