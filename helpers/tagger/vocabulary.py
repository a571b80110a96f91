"""From words to numbers, and from sentences to a padded batch."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np
import regex
import torch
from torch import Tensor

from helpers.text import normalize

PAD, UNKNOWN = 0, 1
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")


@lru_cache(2**16)
def word_form(token: str) -> str:
    """The token normalised, with each number, in the digits of any script, written as 0."""
    return _NUMBER.sub("0", normalize(token))


class Vocabulary:
    """Numbers the word forms of these token lists in order of appearance, after PAD (0) and UNKNOWN (1)."""

    def __init__(self, sentences: Iterable[Sequence[str]], form: Callable[[str], str] = word_form) -> None:
        self._form = form
        self.forms = list(
            dict.fromkeys(form(token) for tokens in sentences for token in checked_tokens(tokens))
        )
        self.words = ["<pad>", "<unknown>", *self.forms]
        self._numbers = {each: number for number, each in enumerate(self.forms, start=UNKNOWN + 1)}

    @classmethod
    def of_forms(cls, forms: Sequence[str], form: Callable[[str], str]) -> "Vocabulary":
        """The vocabulary that had these `forms`. They are not normalised again, so their numbers hold."""
        vocabulary = cls([forms], str)
        vocabulary._form = form
        return vocabulary

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, token: str) -> bool:
        return self._form(token) in self._numbers

    def encode(self, tokens: Sequence[str]) -> list[int]:
        """Each token's number, or UNKNOWN."""
        return list(map(self._numbers.get, map(self._form, checked_tokens(tokens)), repeat(UNKNOWN)))


def checked_tokens(tokens: Iterable[str]) -> list[str]:
    """The tokens, once it is sure that they are not one string, which would be read a letter at a time."""
    if isinstance(tokens, str):
        raise ValueError(
            f"Expected a sentence as a list of tokens, not the string {tokens[:40]!r}. "
            "Split it first; several sentences are a list of such lists."
        )
    listed = list(tokens)
    if not all(map(isinstance, listed, repeat(str))):
        stray = next(token for token in listed if not isinstance(token, str))
        raise ValueError(f"A token must be a string, not {stray!r}.")
    return listed


def pad(rows: Sequence[Sequence[int]], value: int = PAD) -> Tensor:
    """Lists of numbers as one (N, T) tensor, the shorter ones filled out on the right with `value`."""
    padded = np.full((len(rows), max(map(len, rows), default=0)), value, np.int64)
    for line, row in zip(padded, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(padded)
