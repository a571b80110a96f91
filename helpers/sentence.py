"""Sentences with one tag for each token."""

from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from helpers.text import Token

_VISIBLE = regex.compile(r"[^\s\p{Cf}]+")


@dataclass
class Sentence:
    """Tokens and their tags. `features` holds each token's extra columns, such as its POS tag.

    `text` is the raw text that the tokens were cut from, if the sentence came from a record of spans.
    `document` names the document that it is part of, if its file marks documents.
    """

    tokens: list[str]
    tags: list[str]
    features: list[tuple[str, ...]] | None = None
    text: str | None = field(default=None, kw_only=True, compare=False, repr=False)
    document: str | None = field(default=None, kw_only=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        for name, column in (("tags", self.tags), ("rows of features", self.features)):
            if column is not None and len(column) != len(self.tokens):
                raise ValueError(
                    f"{len(self.tokens)} tokens but {len(column)} {name} in the sentence that begins "
                    f"{self.tokens[:5]}: give one for each token."
                )

    def located(self) -> tuple[str, list[Token]]:
        """The raw text, or else the tokens joined by spaces, and each token with its place in it."""
        joined = " ".join(self.tokens)
        text = self.text or joined
        if "".join(_VISIBLE.findall(text)) != "".join(_VISIBLE.findall(joined)):  # the tokens were edited
            text = joined
        places, end = [], 0
        for token in self.tokens:
            start = max(text.find(token, end), end)
            places.append(Token(token, start, end := start + len(token)))
        return text, places


class Splits(NamedTuple):
    """Sentences to learn from, to make choices on, and to report on."""

    train: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]
