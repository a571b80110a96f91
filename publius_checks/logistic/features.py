"""Tasks of the logistic lab: from tokens to a sparse matrix of counts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.feature_extraction.text import CountVectorizer

from helpers.course.judging.tasks import Case, Task
from helpers.course.judging.values import same

Documents = Sequence[Sequence[str]]
_WORDS = ["upon", "on", "by", "the", "whilst", "Union", "a", "union", "1787", "to"]


def _draw_documents(rng: np.random.Generator, lengths: Sequence[int], n_words: int) -> list[list[str]]:
    return [[_WORDS[n] for n in rng.integers(n_words, size=length)] for length in lengths]


def _vocabulary_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("There are no documents at all.", documents=[], min_documents=1)
    yield Case(documents=[["upon", "upon", "on"], ["on"], []], min_documents=2)
    yield Case(documents=[["upon", "by", "on"], ["on", "upon"]], min_documents=2)
    yield Case(
        "Capitals come first, as in Python's sorted.", documents=[["a", "Union", "to"]], min_documents=1
    )
    for lengths in [[2], [4], [2, 3], [3, 4, 2], [5, 0, 4, 6], [6] * 6]:
        for min_documents in (1, 2, 3):
            documents = _draw_documents(rng, lengths, min(2 + sum(lengths) // 3, len(_WORDS)))
            yield Case(documents=documents, min_documents=min_documents)


def _vocabulary(documents: Documents, min_documents: int) -> dict[str, int]:
    try:
        return CountVectorizer(analyzer=list, min_df=min_documents).fit(documents).vocabulary_
    except ValueError:  # no word is left
        return {}


def _in_order_met(documents: Documents, min_documents: int) -> dict[str, int]:
    kept = _vocabulary(documents, min_documents)
    return {
        word: n for n, word in enumerate(word for word in dict.fromkeys(chain(*documents)) if word in kept)
    }


BUILD_VOCABULARY = Task(
    name="build_vocabulary",
    cases=_vocabulary_cases,
    reference=_vocabulary,
    mistakes=[
        (
            "You are counting occurrences. A word counts once for each document that has it.",
            lambda documents, least: _vocabulary([[word] for word in chain(*documents)], least),
        ),
        (
            "A word that is in exactly min_documents documents is kept.",
            lambda documents, least: _vocabulary(documents, least + 1),
        ),
        ("Sort the words before you number them.", _in_order_met),
        (
            "Drop the rare words first, and then number the rest, so that no column is skipped.",
            lambda documents, least: {
                word: _vocabulary(documents, 1)[word] for word in _vocabulary(documents, least)
            },
        ),
        (
            "The columns are numbered from 0.",
            lambda *given: {word: column + 1 for word, column in _vocabulary(*given).items()},
        ),
    ],
)


def _matrix_cases(rng: np.random.Generator) -> Iterator[Case]:
    two = {"on": 0, "upon": 1}
    yield Case("No document has the last word.", documents=[["on", "on"]], vocabulary=two)
    yield Case("The last document is empty.", documents=[["upon"], []], vocabulary=two)
    yield Case("No token is in the vocabulary.", documents=[["whilst"], ["by"]], vocabulary=two)
    for lengths in [[3], [4], [2, 3], [4, 3], [3, 0, 5], [5, 4, 6], [12] * 5]:
        for n_words in (2, 3, 7):
            vocabulary = dict(zip(_WORDS, rng.permutation(n_words).tolist(), strict=False))
            yield Case(documents=_draw_documents(rng, lengths, n_words + 1), vocabulary=vocabulary)
    about = "A word occurs 300 times here."
    yield Case(about, documents=[["upon"] * 300, ["on"]], vocabulary=two)


def _matrix(documents: Documents, vocabulary: Mapping[str, int]) -> csr_array:
    return csr_array(CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype=float).transform(documents))


def _if_sparse(answer: Callable[..., Any], *given: Any) -> Any:
    """The result is made dense on its way back from the worker, so its type has to be looked at there."""
    result = answer(*given)
    if result is None or (issparse(result) and result.format == "csr"):
        return result
    return f"<{type(result).__name__}>"


def _matrix_fault(got: Any, expected: Any, *_: Any) -> str | None:
    if isinstance(got, str):
        return "Return a csr_array. The later tasks pick rows from it, and need it to be sparse."
    return None if same(got, expected) else ""


def _shape_guessed(documents: Documents, vocabulary: Mapping[str, int]) -> csr_array:
    entries = _matrix(documents, vocabulary).tocoo()
    return csr_array((entries.data, (entries.row, entries.col)))


def _unknown_as_first(documents: Documents, vocabulary: Mapping[str, int]) -> csr_array:
    first = min(vocabulary, key=vocabulary.__getitem__)
    return _matrix([[word if word in vocabulary else first for word in row] for row in documents], vocabulary)


COUNT_MATRIX = Task(
    name="count_matrix",
    points=2,
    cases=_matrix_cases,
    reference=_matrix,
    drive=_if_sparse,
    fault=_matrix_fault,
    mistakes=[
        (
            "Your entries say whether a word occurs. They should count it.",
            lambda *given: _matrix(*given).sign(),
        ),
        ("Give csr_array the shape. It cannot guess rows and columns that are empty.", _shape_guessed),
        ("Words outside the vocabulary are landing in column 0. Skip them.", _unknown_as_first),
        (
            "A token may be missing from the vocabulary. Skip it.",
            lambda documents, vocabulary: _matrix(
                [[word for word in row if vocabulary[word] >= 0] for row in documents], vocabulary
            ),
        ),
        (
            "Your matrix is on its side. It needs a row for each document.",
            lambda *given: _matrix(*given).T.tocsr(),
        ),
        (
            "A word's column is the number that the vocabulary gives it, and not its place in the dict.",
            lambda documents, vocabulary: _matrix(documents, {word: n for n, word in enumerate(vocabulary)}),
        ),
    ],
)
