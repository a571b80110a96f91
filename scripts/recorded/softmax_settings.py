"""Lesson 6's softmax regression on dev data: each C on the lesson's split, and C = 10 on four others."""

from collections.abc import Iterator

from helpers.datasets import corpora
from scripts.recorded import record
from scripts.recorded.fasttext_questions import lesson_6, train_and_dev


def runs() -> Iterator[dict[str, object]]:
    lesson = lesson_6()
    analyzers = {
        "words": lesson.words,
        "words + bigrams": lesson.with_bigrams,
        "words + bigrams + shape": lesson.with_shape,
    }
    for split in range(5):
        train, dev = train_and_dev(lesson.pool, split)
        for name, analyzer in analyzers.items():
            for c in [1, 10, 100] if split == 0 else [10]:
                score = lesson.accuracy(lesson.fit(analyzer, train, c), dev)
                yield {"task": "questions", "features": name, "split": split, "C": c, "accuracy": score}

    paragraphs = corpora.udhr(lesson.languages)
    place = paragraphs.groupby("label").cumcount(ascending=False)
    train, dev = lesson.snippets(paragraphs[place >= 24]), lesson.snippets(paragraphs[place.between(12, 23)])
    for strength in [0.1, 1, 10]:
        score = lesson.accuracy(lesson.fit(lesson.character_ngrams, train, strength), dev)
        yield {"task": "languages", "features": "characters", "split": 0, "C": strength, "accuracy": score}


if __name__ == "__main__":
    record("softmax_settings", runs())
