"""How a tagger cuts raw text into sentences and tokens. It learns that from its training data.

A span can only begin and end where a token does. So if names sit inside words, as in l'Irlanda or
খুলনাতে, every word with such an apostrophe or ending is cut there, and the network decides which are names.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

import regex

from helpers.sentence import Sentence
from helpers.spans import Span
from helpers.tagger.places import gold_spans
from helpers.tagger.tag_codes import are_span_tags
from helpers.text import Token, token_offsets, token_places

RAREST_AFFIX = 1 / 200  # as a share of the training spans. A rarer one is more likely a slip of the mouse
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
_BESIDE_UNSPACED = regex.compile(rf"(?<={_UNSPACED})(?!\p{{M}})|(?={_UNSPACED})(?!\p{{M}})")
_APOSTROPHE = regex.compile("['’]")
_UNITS = {
    "line": regex.compile(r"[^\r\n]+"),
    "paragraph": regex.compile(r"\S(?:[^\r\n]++|(?>\r\n?|\n)(?=[^\S\r\n]*+\S))*+"),
    "text": regex.compile(r"(?s).+"),
}


@dataclass(frozen=True)
class Cutter:
    """With its defaults, it cuts as `helpers.text.token_offsets` does, a line at a time."""

    unit: Literal["line", "paragraph", "text"] = "line"  # what the tagger reads as one sentence
    before_apostrophe: bool = False
    after_apostrophe: bool = False
    unspaced: bool = False  # each character of a script such as Chinese or Thai is a token
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    from_text: bool = False  # learnt from raw texts, which the tagger then read as this cuts them

    @classmethod
    def learn(cls, train: Sequence[Sentence]) -> "Cutter":
        raw = [sentence for sentence in train if sentence.text]
        return _from_spans(raw) if raw and are_span_tags(raw) else _from_tokens(train)

    def units(self, text: str) -> list[str]:
        return _UNITS[self.unit].findall(text)

    def places(self, text: str) -> list[list[tuple[int, int]]]:
        """For each sentence, where each of its tokens starts and ends in the whole text."""
        lines = [token_places(text, *unit.span()) for unit in _UNITS[self.unit].finditer(text)]
        if not self.cuts_words:
            return lines
        return [
            [(start + a, start + b) for start, end in line for a, b in _pieces(self, text[start:end])]
            for line in lines
        ]

    def sentences(self, text: str) -> list[list[Token]]:
        return [[Token(text[start:end], start, end) for start, end in line] for line in self.places(text)]

    @property
    def cuts_words(self) -> bool:
        return any(
            [self.before_apostrophe, self.after_apostrophe, self.unspaced, self.prefixes, self.suffixes]
        )

    def split(self, sentence: Sentence) -> tuple[list[str], list[int]]:
        """Its tokens, cut further wherever its text would be. Gives the pieces, and the token of each."""
        text, tokens = sentence.located()
        edges = {edge for line in self.places(text) for place in line for edge in place}
        pieces, owners = [], []
        for owner, (token, start, end) in enumerate(tokens):
            cuts = [start, *(at for at in range(start + 1, end) if at in edges), end]
            found = [text[a:b] for a, b in pairwise(cuts) if text[a:b].strip()] or [token]
            pieces += found
            owners += [owner] * len(found)
        return pieces, owners

    def recut(self, sentence: Sentence) -> Sentence:
        """A sentence as the tagger learns it. Its tokens can spell any span that is found in its text."""
        if not (self.from_text and self.cuts_words):
            return sentence
        pieces, owners = self.split(sentence)
        tags = [sentence.tags[owner] for owner in owners]
        for at, (before, owner) in enumerate(pairwise(owners), 1):
            if before == owner and tags[at] != "O":
                tags[at] = "I" + tags[at][1:]
        features = sentence.features and [sentence.features[owner] for owner in owners]
        return Sentence(pieces, tags, features, text=sentence.text)

    def unreachable(self, sentence: Sentence) -> list[Span]:
        """The gold spans, in characters, that no tagging of this sentence's raw text can give."""
        cut = self.sentences(sentence.located()[0])
        starts = {token.start: i for i, tokens in enumerate(cut) for token in tokens}
        ends = {token.end: i for i, tokens in enumerate(cut) for token in tokens}
        return [span for span in gold_spans(sentence) if starts.get(span.start, -1) != ends.get(span.end)]


@lru_cache(2**16)
def _pieces(cutter: Cutter, word: str) -> list[tuple[int, int]]:
    cuts = {0, len(word)}
    if cutter.before_apostrophe:
        cuts |= {mark.start() for mark in _APOSTROPHE.finditer(word)}
    if cutter.after_apostrophe:
        cuts |= {mark.end() for mark in _APOSTROPHE.finditer(word)}
    if cutter.unspaced:
        cuts |= {gap.start() for gap in _BESIDE_UNSPACED.finditer(word)}
    # An ending is cut off the stem too, so that a name has the same pieces with or without its case ending.
    for at in range(len(word), 0, -1):
        if at in cuts:
            cuts |= {at - len(each) for each in cutter.suffixes if word[:at][-len(each) :].lower() == each}
    cuts |= {len(each) for each in cutter.prefixes if word[: len(each)].lower() == each}
    return list(pairwise(sorted(at for at in cuts if 0 <= at <= len(word)))) or [(0, 0)]


def _from_spans(train: Sequence[Sentence]) -> Cutter:
    """Look at each place where a gold span begins or ends inside a word."""
    prefixes: Counter[str] = Counter()
    suffixes: Counter[str] = Counter()
    apostrophes, unspaced, n_spans, breaks = False, False, 0, set()
    for sentence in train:
        text, spans = sentence.located()[0], gold_spans(sentence)
        n_spans += len(spans)
        breaks |= {unit for unit in ("line", "paragraph") if len(_UNITS[unit].findall(text.strip())) > 1}
        edges = {span.start: True for span in spans} | {span.end: False for span in spans}
        for word, first, after in token_offsets(text):
            for at in (edge - first for edge in range(first + 1, after) if edge in edges):
                if _APOSTROPHE.search(word, at - 1, at + 1):
                    apostrophes = True
                elif _BESIDE_UNSPACED.match(word, at):
                    unspaced = True
                elif edges[first + at]:
                    prefixes[word[:at].lower()] += 1
                else:
                    suffixes[word[at:].lower()] += 1
    starts, ends = (
        tuple(sorted(a for a, n in each.items() if n >= RAREST_AFFIX * n_spans))
        for each in (prefixes, suffixes)
    )
    unit: Any = "text" if "paragraph" in breaks else "paragraph" if breaks else "line"
    return Cutter(unit, apostrophes, apostrophes, unspaced, starts, ends, from_text=True)


def _from_tokens(train: Sequence[Sentence]) -> Cutter:
    """With no raw text to go by, cut new text as the tokens were mostly cut: `l'`, `'s` or `don't`."""
    counts = Counter(token for sentence in train for token in sentence.tokens)

    def like(pattern: str) -> int:
        return sum(counts[token] for token in filter(regex.compile(pattern).fullmatch, counts))

    whole = like(r"\w+['’]\w+")
    return Cutter(
        before_apostrophe=like(r"['’]\p{L}+") > whole,
        after_apostrophe=like(r"\p{L}+['’]") > whole,
        unspaced=like(rf"{_UNSPACED}\p{{M}}*") > 5 * like(rf"(?:{_UNSPACED}\p{{M}}*+){{2,}}"),
    )
