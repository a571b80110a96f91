"""Sentences with one tag for each token."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass
class Sentence:
    """Tokens and their tags. `features` holds each token's extra columns, such as its POS tag."""

    tokens: list[str]
    tags: list[str]
    features: list[tuple[str, ...]] | None = None

    def __post_init__(self) -> None:
        for name, column in (("tags", self.tags), ("rows of features", self.features)):
            if column is not None and len(column) != len(self.tokens):
                raise ValueError(
                    f"{len(self.tokens)} tokens but {len(column)} {name} in the sentence that begins "
                    f"{self.tokens[:5]}: give one for each token."
                )


class Splits(NamedTuple):
    """Sentences to learn from, to make choices on, and to report on."""

    train: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]
