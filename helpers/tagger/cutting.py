"""How a tagger cuts raw text into sentences and tokens. It learns that from its training data.

A span can only begin and end where a token does. So if names sit inside words, as in l'Irlanda or
খুলনাতে, every word with such an apostrophe or ending is cut there, and the network decides which are names.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

import regex

from helpers.sentence import Sentence
from helpers.spans import Span
from helpers.tagger.places import gold_spans
from helpers.tagger.sentence_ends import SentenceEnds
from helpers.tagger.tag_codes import are_span_tags
from helpers.tagger.wrapping import unwrapped
from helpers.text import Token, token_offsets, token_places

RAREST_AFFIX = 1 / 200  # as a share of the training spans. A rarer one is more likely a slip of the mouse
SHORTEST_LIMIT, LONGEST_LIMIT = 1_000, 20_000  # on the characters that are read at once
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
_BESIDE_UNSPACED = regex.compile(rf"(?<={_UNSPACED})(?!\p{{M}})|(?={_UNSPACED})(?!\p{{M}})")
_APOSTROPHE = regex.compile("['’]")
_INNER_HYPHEN = regex.compile(r"-(?<=\w.)(?=\w)")
_LAST_SPACE = regex.compile(r"(?r)\s")
_UNITS = {
    "line": regex.compile(r"[^\r\n]+"),
    "paragraph": regex.compile(r"\S(?:[^\r\n]++|(?>\r\n?|\n)(?=[^\S\r\n]*+\S))*+"),
    "text": regex.compile(r"(?s).+"),
}


@dataclass(frozen=True)
class Cutter:
    """With its defaults, it cuts as `helpers.text.token_offsets` does, a line at a time."""

    unit: Literal["line", "paragraph", "text"] = "line"  # no sentence runs from one into the next
    before_apostrophe: bool = False
    after_apostrophe: bool = False
    unspaced: bool = False  # each character of a script such as Chinese or Thai is a token
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    from_text: bool = False  # learnt from raw texts, which the tagger then read as this cuts them
    keeps_hyphens: bool = False  # Emilia-Romagna is one token
    keeps_dots: bool = False  # and so is dott.
    ends: SentenceEnds | None = field(default=None, hash=False)  # with None, each unit is one sentence
    limit: int = LONGEST_LIMIT  # a longer sentence is read in parts, so that memory does not grow with it

    @classmethod
    def learn(cls, train: Sequence[Sentence]) -> "Cutter":
        raw = [sentence for sentence in train if sentence.text]
        cutter = _from_spans(raw) if raw and are_span_tags(raw) else _from_tokens(train)
        longest = max((len(each.text or " ".join(each.tokens)) for each in train), default=0)
        limit = min(max(2 * longest, SHORTEST_LIMIT), LONGEST_LIMIT)
        return replace(cutter, ends=SentenceEnds.learn(train), limit=limit)

    def unwrapped(self, text: str) -> str:
        """The text with spaces where a margin broke its lines. Every character keeps its place."""
        return unwrapped(text, self.ends) if self.ends and self.unit == "line" else text

    def units(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each line or paragraph starts and ends. Lines that a margin broke count as one."""
        return (unit.span() for unit in _UNITS[self.unit].finditer(self.unwrapped(text)))

    def places(self, text: str) -> Iterator[list[tuple[int, int]]]:
        """For each sentence, where each of its tokens starts and ends in the whole text."""
        for unit in self.units(text):
            for sentence in self.ends.sentences(text, *unit) if self.ends else [unit]:
                for start, end in _parts(text, *sentence, self.limit):
                    if tokens := self._token_places(text, start, end):
                        yield tokens

    def _token_places(self, text: str, start: int, end: int) -> list[tuple[int, int]]:
        words = token_places(text, start, end)
        kept = (
            [mark.start() for mark in _INNER_HYPHEN.finditer(text, start, end)] if self.keeps_hyphens else []
        )
        if self.keeps_dots and self.ends:
            kept += self.ends.abbreviation_dots(text, start, end)
        if kept:
            words = _joined(words, {*kept, *(at + 1 for at in kept if text[at + 1].isalnum())})
        if not self.cuts_words:
            return words
        return [(at + a, at + b) for at, after in words for a, b in _pieces(self, text[at:after])]

    def sentences(self, text: str) -> list[list[Token]]:
        return [[Token(text[start:end], start, end) for start, end in line] for line in self.places(text)]

    @property
    def cuts_words(self) -> bool:
        return any(
            [self.before_apostrophe, self.after_apostrophe, self.unspaced, self.prefixes, self.suffixes]
        )

    @property
    def splits_tokens(self) -> bool:
        return self.from_text and self.cuts_words

    def split(self, sentence: Sentence) -> tuple[Sentence, list[int]]:
        """With its tokens cut further wherever its text would be, and the token that each piece is from."""
        text, tokens = sentence.located()
        edges = {edge for place in self._token_places(text, 0, len(text)) for edge in place}
        pieces, owners = [], []
        for owner, (token, start, end) in enumerate(tokens):
            cuts = [start, *(at for at in range(start + 1, end) if at in edges), end]
            found = [text[a:b] for a, b in pairwise(cuts) if text[a:b].strip()] or [token]
            pieces += found
            owners += [owner] * len(found)
        tags = [sentence.tags[owner] for owner in owners]
        for at, (before, owner) in enumerate(pairwise(owners), 1):
            if before == owner and tags[at] != "O":
                tags[at] = "I" + tags[at][1:]
        features = sentence.features and [sentence.features[owner] for owner in owners]
        return replace(sentence, tokens=pieces, tags=tags, features=features), owners

    def recut(self, sentence: Sentence) -> Sentence:
        """A sentence as the tagger learns it. Its tokens can spell any span that is found in its text."""
        return self.split(sentence)[0] if self.splits_tokens else sentence

    def unreachable(self, sentence: Sentence) -> list[Span]:
        """The gold spans, in characters, that no tagging of this sentence's raw text can give."""
        cut = self.sentences(sentence.located()[0])
        starts = {token.start: i for i, tokens in enumerate(cut) for token in tokens}
        ends = {token.end: i for i, tokens in enumerate(cut) for token in tokens}
        return [span for span in gold_spans(sentence) if starts.get(span.start, -1) != ends.get(span.end)]


def _joined(places: list[tuple[int, int]], seams: set[int]) -> list[tuple[int, int]]:
    joined = places[:1]
    for start, end in places[1:]:
        joined.append((joined.pop()[0] if start in seams and joined[-1][1] == start else start, end))
    return joined


def _parts(text: str, start: int, end: int, limit: int) -> Iterator[tuple[int, int]]:
    """Stretches of up to `limit` characters, each ending at a space if it has one."""
    while end - start > limit:
        space = _LAST_SPACE.search(text, start, start + limit)
        yield start, (start := space.end() if space else start + limit)
    yield start, end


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

    before, after = like(r"['’]\p{L}+"), like(r"\p{L}+['’]")
    least = max(like(r"\w+['’]\w+"), (before + after) / 10)  # a few strays are no habit
    return Cutter(
        before_apostrophe=before > least,
        after_apostrophe=after > least,
        keeps_hyphens=like(r"\w+(?:-\w+)+") > counts["-"] / 2,  # a hyphen that stands alone is often a dash
        keeps_dots=like(r"\p{L}[\w.]*\.") > 0,
        unspaced=like(rf"{_UNSPACED}\p{{M}}*") > 5 * like(rf"(?:{_UNSPACED}\p{{M}}*+){{2,}}"),
    )
