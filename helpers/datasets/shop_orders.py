"""Fictional Bangla shop orders from the grammar in data/orders.toml, with English glosses."""

import random
import re
import tomllib
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from helpers.paths import DATA
from helpers.sentence import Sentence, Splits
from helpers.text import normalize

_SLOT = re.compile(r"\{(\w+):?(\w*)\}")
_TO_LATIN_DIGITS = str.maketrans("০১২৩৪৫৬৭৮৯", "0123456789")


@cache
def _grammar() -> dict[str, Any]:
    return tomllib.loads((DATA / "orders.toml").read_text(encoding="utf-8"))


@cache
def _inflect(word: str, form: str) -> str:
    spellings = _grammar()["forms"][form]["spellings"]
    return next(spelling.format(word) for end, spelling in spellings if re.search(f"(?:{end})$", word))


def _expand(piece: str, split: str, rng: random.Random) -> tuple[list[str], list[str]]:
    """The tokens and tags for one word or slot of a phrase."""
    if not (slot := _SLOT.fullmatch(piece)):
        return [piece], ["O"]
    rule, form = slot.groups()
    grammar = _grammar()
    reserved = grammar["reserved"].get(split, {}).get(rule)
    phrases = reserved if reserved and rng.random() < grammar["reserved_share"] else grammar["rules"][rule]
    tokens, tags = [], []
    # Python keeps random() the same from version to version, but makes no such promise for choice().
    phrase = phrases[int(rng.random() * len(phrases))]
    for part in phrase.split():
        more_tokens, more_tags = _expand(part, split, rng)
        tokens += more_tokens
        tags += more_tags
    if form:
        tokens[-1] = _inflect(tokens[-1], form)
    if label := grammar["spans"].get(rule):
        tags = [f"B-{label}"] + [f"I-{label}"] * (len(tokens) - 1)
    return tokens, tags


def _draw(split: str, size: int, seed: int) -> list[Sentence]:
    if size < 0:
        raise ValueError(f"{split}={size}: the number of sentences cannot be negative.")
    rng = random.Random(f"{seed} {split}")
    sentences: dict[str, Sentence] = {}
    while len(sentences) < size:
        tokens, tags = _expand("{order}", split, rng)
        text = " ".join(tokens)
        named = [token for token, tag in zip(tokens, tags, strict=True) if tag != "O"]
        repeats_itself = len(set(named)) < len(named)  # "not to Dhaka, send it to Dhaka"
        # A text's checksum gives it to one split, so the splits stay apart without knowing each other.
        if Splits._fields[zlib.crc32(text.encode()) % 3] == split and not repeats_itself:
            sentences[text] = Sentence(tokens, tags)
    return list(sentences.values())


def bangla_orders(seed: int = 0, train: int = 300, dev: int = 200, test: int = 500) -> Splits:
    """That many distinct orders for each split. Dev and test each have words that no other split has.

    A split depends only on the seed and its own size, and a smaller one is the start of a larger one.
    """
    return Splits(_draw("train", train, seed), _draw("dev", dev, seed), _draw("test", test, seed))


def _plain_gloss(word: str) -> str:
    if number := re.fullmatch(r"(৳?)([0-9]+(?:[.,][0-9]+)*)", word.translate(_TO_LATIN_DIGITS)):
        return f"{number[2]} taka" if number[1] else number[2]
    return _grammar()["glosses"].get(word, "")


def _last_words(piece: str) -> Iterator[tuple[str, str]]:
    """Every word that a word or slot can end in, with its gloss."""
    if not (slot := _SLOT.fullmatch(piece)):
        yield piece, _plain_gloss(piece)
        return
    rule, form = slot.groups()
    for phrase in _phrases(rule):
        for word, meaning in _last_words(phrase.split()[-1]) if phrase else ():
            if form:
                word, meaning = _inflect(word, form), _grammar()["forms"][form]["gloss"].format(meaning)
            yield word, meaning


def _phrases(rule: str) -> list[str]:
    tables = (_grammar()["rules"], *_grammar()["reserved"].values())
    return [phrase for table in tables for phrase in table.get(rule, [])]


@cache
def _slot_glosses() -> dict[str, str]:
    phrases = (phrase for rule in _grammar()["rules"] for phrase in _phrases(rule))
    slots = sorted({slot[0] for phrase in phrases for slot in _SLOT.finditer(phrase) if slot[2]})
    return {word: meaning for slot in slots for word, meaning in _last_words(slot)}


def gloss(tokens: Iterable[str]) -> list[str]:
    """A short English gloss for each token, or "" for a word that the orders never use."""
    if isinstance(tokens, str):
        raise ValueError(f"Expected a list of tokens, not the string {tokens!r}: split it first.")
    return [_plain_gloss(word) or _slot_glosses().get(word, "") for word in map(normalize, tokens)]
