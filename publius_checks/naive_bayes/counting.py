"""Tasks of the Naive Bayes lab: from lists of tokens to a table of counts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer

from helpers.course.judging.tasks import Case, Task

Documents = Sequence[Sequence[str]]
_WORDS = ["upon", "on", "by", "whilst", "to", "there", "a", "also"]
_CAPITALS = "Keep the tokens as they are given, capitals included."


def _draw_documents(rng: np.random.Generator, lengths: Sequence[int]) -> list[list[str]]:
    words = _WORDS[: 2 + sum(lengths) // 3]
    return [rng.choice(words, length).tolist() for length in lengths]


def _lowered(documents: Documents) -> list[list[str]]:
    return [[token.lower() for token in tokens] for tokens in documents]


def _vocabulary_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("There are no documents at all.", documents=[], min_documents=1)
    yield Case("One document is empty.", documents=[["upon", "by"], [], ["on"]], min_documents=1)
    yield Case(documents=[["on", "on"], ["by"], ["by"]], min_documents=2)
    yield Case("Upon and upon are different words.", documents=[["upon", "Upon", "on", "a"]], min_documents=1)
    for lengths in [[1], [3], [2, 2], [3, 4], [4, 2, 3], [5, 2, 4, 3], [4] * 6]:
        for min_documents in (1, 2, 3):
            yield Case(documents=_draw_documents(rng, lengths), min_documents=min_documents)


def _vocabulary(documents: Documents, min_documents: int) -> list[str]:
    try:
        return sorted(CountVectorizer(analyzer=list, min_df=min_documents).fit(documents).vocabulary_)
    except ValueError:  # scikit-learn refuses to make an empty vocabulary
        return []


def _vocabulary_fault(got: Any, expected: list[str], *_: Any) -> str | None:
    if got == expected:
        return None
    if not isinstance(got, list):
        return ""
    if sorted(got) == expected:
        return "Those are the right words. Put them in order, with sorted."
    if missing := [word for word in expected if word not in got]:
        return f"Your vocabulary lacks {missing[0]!r}."
    extra = [word for word in got if word not in expected]
    return f"Your vocabulary should not have {extra[0]!r:.60}." if extra else "List each word only once."


BUILD_VOCABULARY = Task(
    name="build_vocabulary",
    cases=_vocabulary_cases,
    reference=_vocabulary,
    fault=_vocabulary_fault,
    mistakes=[
        (
            "You counted tokens. A document counts once for a word, however often it repeats it.",
            lambda documents, least: _vocabulary([[token] for row in documents for token in row], least),
        ),
        (
            "A word that is in exactly min_documents documents belongs in the vocabulary.",
            lambda documents, least: _vocabulary(documents, least + 1),
        ),
        (
            "Every word is kept. Leave out those that are in fewer than min_documents documents.",
            lambda documents, _: _vocabulary(documents, 1),
        ),
        (_CAPITALS, lambda documents, least: _vocabulary(_lowered(documents), least)),
    ],
)


def _count_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("The first document is empty.", documents=[[], ["on", "on"]], vocabulary=["by", "on"])
    yield Case("The vocabulary is empty, so each row is too.", documents=[["on"] * 4, ["by"]], vocabulary=[])
    yield Case(documents=[["upon", "on", "upon"]], vocabulary=["upon", "on"])
    yield Case("Upon and upon are different words.", documents=[["Upon", "upon"]], vocabulary=["on", "upon"])
    yield Case("One word occurs 300 times.", documents=[["to"] * 300], vocabulary=["by", "to"])
    for lengths in [[1], [3], [2, 2], [3, 4], [4, 2, 3], [5, 2, 4, 3], [9] * 6]:
        for n_words in (2, 3, 5):
            vocabulary = rng.permutation(_WORDS[: n_words + 1])[:n_words].tolist()
            yield Case(documents=_draw_documents(rng, lengths), vocabulary=vocabulary)


def _counts(documents: Documents, vocabulary: Sequence[str]) -> NDArray[np.int64]:
    if not len(vocabulary):
        return np.zeros((len(documents), 0), dtype=np.int64)
    return CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(documents).toarray()


COUNT_MATRIX = Task(
    name="count_matrix",
    points=2,
    cases=_count_cases,
    reference=_counts,
    mistakes=[
        ("Your table is on its side. It needs a row for each document.", lambda *given: _counts(*given).T),
        (
            "You record only whether a word is there. Count every occurrence.",
            lambda *given: np.minimum(_counts(*given), 1),
        ),
        (
            "The columns must follow the vocabulary as it is given, which need not be sorted.",
            lambda documents, vocabulary: _counts(documents, sorted(vocabulary)),
        ),
        (
            "Skip a token that is not in the vocabulary.",
            lambda documents, vocabulary: _counts(
                [[{word: word for word in vocabulary}[token] for token in row] for row in documents],
                vocabulary,
            ),
        ),
        (
            "The counts run on from one document into the next. Start each row from zero.",
            lambda *given: _counts(*given).cumsum(axis=0),
        ),
        (_CAPITALS, lambda documents, vocabulary: _counts(_lowered(documents), vocabulary)),
    ],
)
