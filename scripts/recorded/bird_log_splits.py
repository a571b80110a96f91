"""Lesson 21's sample, split in eight ways. Each split has a seed of its own, which both heads share."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from helpers import spans
from helpers.datasets import Sentence
from helpers.files import duplicate_groups, read_tagged
from helpers.paths import DATA
from helpers.tagger import train_tagger
from helpers.text import normalize
from scripts.lesson_code import definitions
from scripts.recorded import record

LESSON = definitions(21)
SPLITS = range(8)
EPOCHS = 15
HEADS = {"softmax": "softmax", "CRF": "crf"}

Tags = list[list[str]]


def split(sentences: list[Sentence], seed: int) -> list[list[Sentence]]:
    groups = duplicate_groups(" ".join(sentence.tokens) for sentence in sentences)
    folds = (np.random.default_rng(seed).permutation(groups.max() + 1) % 5)[groups]
    dealt = list(zip(sentences, folds, strict=True))
    return [[sentence for sentence, fold in dealt if fold in part] for part in ([0, 1, 2], [3], [4])]


def looked_up(train: list[Sentence], test: list[Sentence]) -> Tags:
    tags_of_word: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in train:
        for token, tag in zip(sentence.tokens, sentence.tags, strict=True):
            tags_of_word[normalize(token)][tag] += 1
    commonest = {word: tags.most_common(1)[0][0] for word, tags in tags_of_word.items()}
    rows = [[commonest.get(normalize(token), "O") for token in sentence.tokens] for sentence in test]
    return [spans.to_tags(spans.to_spans(tags, strict=False), len(tags)) for tags in rows]


def recalls(train: list[Sentence], test: list[Sentence], guesses: Tags) -> dict[str, float]:
    known = {LESSON.words_of(sentence, span) for sentence in train for span in spans.to_spans(sentence.tags)}
    found: dict[str, list[bool]] = {"seen": [], "unseen": [], "BIRD": [], "PLACE": [], "TIME": []}
    for sentence, tags in zip(test, guesses, strict=True):
        for span in spans.to_spans(sentence.tags):
            kind = "seen" if LESSON.words_of(sentence, span) in known else "unseen"
            for group in (kind, span.label):
                found[group].append(span in spans.to_spans(tags))
    return {f"{kind} recall": float(np.mean(each)) for kind, each in found.items()}


def runs() -> Iterator[dict[str, object]]:
    sentences = read_tagged(DATA / "samples" / "bird_log.jsonl")
    for seed in SPLITS:
        train, dev, test = split(sentences, seed)
        guesses = {"baseline": looked_up(train, test)}
        for name, head in HEADS.items():
            tagger = train_tagger(train, dev, seed, head=head, epochs=EPOCHS, features=False, progress=False)
            guesses[name] = tagger.predict(test, constrained=True)
        gold = [sentence.tags for sentence in test]
        scores = {name: spans.score(gold, tags).f1 for name, tags in guesses.items()}
        yield {"split": seed, **scores, **recalls(train, test, guesses["CRF"])}


if __name__ == "__main__":
    record("bird_log_splits", runs())
