"""What a tagger's training text was like, so that it can say when new text is not."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from helpers.tagger.encoding import Encoder

TokenLists = Sequence[Sequence[str]]

SAMPLE_TOKENS = 2_000
FEWEST_LETTERS, FEWEST_WORDS = 12, 20  # less than that shows nothing of a script, or of case and vocabulary
FEWEST_CAPITALS = 7  # that training would lead one to expect. A long clause may well have none
RAREST_SCRIPT = 0.02  # as a share of the training letters


@dataclass(frozen=True)
class Familiar:
    scripts: list[str]
    small: float | None  # the share of cased words with no capital; None if the tagger cannot see case
    capitals: float  # the share that are all capitals
    unknown: float  # the share of the dev set's words that training lacked

    @classmethod
    def learn(cls, train: TokenLists, dev: TokenLists, encoder: Encoder) -> "Familiar":
        words = _words(train)
        letters = _scripts(words)
        scripts = sorted(script for script, n in letters.items() if n >= RAREST_SCRIPT * letters.total())
        small, capitals = _case(_cased(words))
        sees_case = encoder.characters is not None or encoder.pretrained is not None
        return cls(scripts, small if sees_case else None, capitals, _unknown(_words(dev), encoder))

    def note_on(self, sentences: TokenLists, encoder: Encoder) -> str | None:
        """How these sentences differ from the training text, if that is enough to spoil their tags."""
        words = _words(sentences[:: 1 + sum(map(len, sentences)) // SAMPLE_TOKENS])
        difference = self._other_script(words) or self._other_case(words) or self._other_words(words, encoder)
        return difference and (
            f"{difference} Expect worse tags than the tagger's scores suggest. "
            "Check some, or train it on text like this."
        )

    def _other_script(self, words: list[str]) -> str | None:
        letters = _scripts(words)
        others = Counter({script: n for script, n in letters.items() if script not in self.scripts})
        if others.total() < max(FEWEST_LETTERS, letters.total() / 2):
            return None
        return (
            f"This text is mostly in another script ({others.most_common(1)[0][0]}) than the training text."
        )

    def _other_case(self, words: list[str]) -> str | None:
        if self.small is None or len(cased := _cased(words)) < FEWEST_WORDS:
            return None
        small, capitals = _case(cased)
        expected, seen = (1 - self.small) * len(cased), (1 - small) * len(cased)  # words with a capital
        if expected >= FEWEST_CAPITALS and seen < expected / 10:
            return "This text is in lower case, and the tagger learnt to rely on capitals."
        if capitals > 0.9 and self.capitals < 0.5:
            return "This text is all in capitals, and the training text was not."
        return None

    def _other_words(self, words: list[str], encoder: Encoder) -> str | None:
        if len(words) < FEWEST_WORDS:
            return None
        unknown, chance = _unknown(words, encoder), 1.5 / sqrt(len(words))  # three standard errors at most
        if unknown - chance <= self.unknown + (1 - self.unknown) / 3:
            return None
        return f"{unknown:.0%} of this text's words are new to the tagger, against {self.unknown:.0%} in dev."


def _words(sentences: TokenLists) -> list[str]:
    return [token for tokens in sentences for token in tokens if token[:1].isalpha()]


def _scripts(words: list[str]) -> Counter[str]:
    """The letters of each script. Unicode begins a letter's name with its script's."""
    scripts: Counter[str] = Counter()
    for letter, n in Counter("".join(words)).items():
        if letter.isalpha():
            scripts[unicodedata.name(letter, "unknown").split()[0].title()] += n
    return scripts


def _cased(words: list[str]) -> list[str]:
    return [word for word in words if word.lower() != word.upper()]


def _case(cased: list[str]) -> tuple[float, float]:
    if not cased:
        return 1.0, 0.0
    return sum(map(str.islower, cased)) / len(cased), sum(map(str.isupper, cased)) / len(cased)


def _unknown(words: list[str], encoder: Encoder) -> float:
    return sum(word not in encoder.words for word in words) / max(len(words), 1)
