"""Where the sentences of running text end. The marks and the abbreviations are learnt, and not listed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import merge

import regex

from helpers.sentence import Sentence
from helpers.tagger.vocabulary import word_form

USUAL_STOPS = ".?!।॥。？！؟۔።։"
OTHER_STOPS = ":;|…"  # these end a sentence only if they mostly did so in training
RARE = 1 / 20
SHORT_WORD = 4  # characters. One sighting shows that such a word is an abbreviation; a longer one needs two
_CLOSERS = r"""(?:["']| ?[\p{Pe}\p{Pf}])*+"""
_WORD_BEFORE = regex.compile(r"(?r)((?:\w[\w.]{0,20})?)\s*")  # (?r) matches backwards
_CAPITALISED = regex.compile(r"\p{Lu}(?<=[\w)]\s+.)\w*+['’]?")  # after a word, with no mark between
_INITIALS = regex.compile(r"\p{Lu}|(?:\p{L}[\p{L}\p{M}]?\.)+\p{L}\p{M}?")  # J, U.S and S.p.a


@dataclass(frozen=True)
class SentenceEnds:
    stops: str = USUAL_STOPS
    abbreviations: frozenset[str] = frozenset()  # as word forms, each with its mark: "dott.", "yahoo!"
    openers: frozenset[str] = frozenset()  # such as "The", which show where a heading with no stop has ended
    whole_up_to: int = 0  # characters. A tagger that learnt from whole messages reads those whole

    @classmethod
    def learn(cls, train: Sequence[Sentence]) -> "SentenceEnds":
        texts = [sentence.located()[0].strip() for sentence in train] or [""]
        inside: Counter[str] = Counter()
        last: Counter[str] = Counter()
        any_mark = cls(USUAL_STOPS + OTHER_STOPS)._marks
        for text in texts:
            for mark in any_mark.finditer(text):
                if not text[mark.end() :].strip("\"' "):
                    last[_with_word(mark)] += 1
                elif _stands_apart(mark):
                    inside[_with_word(mark)] += 1
        n_inside, n_last = (Counter(word[-1] for word in each.elements()) for each in (inside, last))
        stops = [mark for mark in USUAL_STOPS if n_last[mark] >= RARE * n_inside[mark]]
        stops += [mark for mark in OTHER_STOPS if n_last[mark] > n_inside[mark]]

        # A token such as "dott." says so itself. Where the stop is a token of its own, the counts must.
        words = {word_form(token) for sentence in train for token in sentence.tokens[:-1]}
        words |= {word for word, n in (inside - last).items() if n > 1 or len(word[:-1]) <= SHORT_WORD}
        ends = cls(
            "".join(stops), frozenset(word for word in words if word[-1:] in stops and word[:-1].strip("."))
        )
        if sum(len(list(ends.sentences(text, 0, len(text)))) > 1 for text in texts) > RARE * len(texts):
            return replace(ends, whole_up_to=2 * max(map(len, texts)))
        if RARE < 1 - sum(map(ends.closes, texts)) / len(texts) < 1 / 2:  # prose, with headings among it
            return replace(ends, openers=_openers(train, texts))
        return ends

    def sentences(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Where each sentence of `text[start:end]` starts and ends."""
        if end - start - text.count(" ", start, end) > self.whole_up_to:
            for at in merge(self._after_stops(text, start, end), self._at_openers(text, start, end)):
                if start < at < end:
                    yield start, (start := at)
        yield start, end

    def closes(self, line: str) -> bool:
        """Whether the line ends as a sentence does."""
        marks = self._marks.finditer(line)
        return any(mark.end() == len(line) and not self._abbreviates(mark) for mark in marks)

    def count(self, text: str) -> int:
        return len(self._marks.findall(text))

    def abbreviation_dots(self, text: str, start: int, end: int) -> Iterator[int]:
        """Where the dots of `S.p.a.` and `dott.` are, unless the sentence ends there."""
        marks = self._marks.finditer(text, start, end)
        return (
            mark.start()
            for mark in marks
            if mark[0][0] == "." and mark.end() < end and self._abbreviates(mark)
        )

    def _after_stops(self, text: str, start: int, end: int) -> Iterator[int]:
        all_small = text[start:end].islower()
        for mark in self._marks.finditer(text, start, end):
            if mark.end() == end or not _stands_apart(mark) or self._abbreviates(mark):
                continue
            # A small letter after a full stop gives away an abbreviation that training never showed.
            if all_small or mark[0][0] in OTHER_STOPS or not text[mark.end()].islower():
                yield mark.end()

    def _at_openers(self, text: str, start: int, end: int) -> Iterator[int]:
        words = _CAPITALISED.finditer(text, start, end) if self.openers else ()
        return (word.start() for word in words if word[0] in self.openers)

    @cached_property
    def _marks(self) -> regex.Pattern[str]:
        """A run of stops, with the quotation marks and brackets that it closes, and the space after."""
        return regex.compile(rf"[{regex.escape(self.stops)}]++{_CLOSERS}\s*+" if self.stops else "(?!)")

    def _abbreviates(self, mark: regex.Match[str]) -> bool:
        if mark[0][0] == "." and _INITIALS.fullmatch(_word_before(mark)):
            return True
        return _with_word(mark) in self.abbreviations


def _openers(train: Sequence[Sentence], texts: list[str]) -> frozenset[str]:
    """Common words that often begin a sentence, and hardly ever have their capital anywhere else."""
    tokens = {token for sentence in train for token in sentence.tokens}
    first = Counter(token for sentence in train for token in sentence.tokens[:1] if token.istitle())
    elsewhere = Counter(word for text in texts for word in _CAPITALISED.findall(text))
    return frozenset(
        word for word, n in first.items() if word.lower() in tokens and n >= max(3, 10 * elsewhere[word])
    )


def _stands_apart(mark: regex.Match[str]) -> bool:
    """Not so in 12:30 or example.org. A danda or a Chinese stop needs no space after it."""
    return mark[0][-1].isspace() or not mark[0][0].isascii()


def _word_before(mark: regex.Match[str]) -> str:
    word = _WORD_BEFORE.match(mark.string, 0, mark.start())
    return word[1] if word else ""


def _with_word(mark: regex.Match[str]) -> str:
    return word_form(_word_before(mark)) + mark[0][0]
