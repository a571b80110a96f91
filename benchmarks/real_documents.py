"""Real sets of labelled documents for the benchmarks: the course's corpora, and any files that are named."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from helpers import files
from helpers.datasets import corpora
from helpers.sentence import Sentence

NEIGHBOURS = ["Italian", "Corsican", "Friulian", "Venetian", "Sardinian", "Catalan", "Spanish", "Galician"]


def by_first_name(sentences: Iterable[Sentence]) -> pd.DataFrame:
    """Tagged text as documents. A sentence's label is the type of its first name."""
    rows = [(" ".join(s.tokens), next((tag[2:] for tag in s.tags if tag != "O"), "none")) for s in sentences]
    return pd.DataFrame(rows, columns=["text", "label"])


def real_sets(paths: Iterable[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """With no text twice."""
    sets = {
        "film reviews": corpora.movie_reviews(),
        "review sentences": corpora.sentence_polarity(),
        "Reuters topics": corpora.reuters(),
        "questions": corpora.questions(),
        "eight Romance languages": corpora.udhr(NEIGHBOURS),
        "Spanish names": by_first_name(corpora.conll2002().train),
    }
    for path in map(Path, paths):
        if files.holds_tags(path):
            sets[path.name] = by_first_name(files.read_tagged_with_summary(path, skip_untagged=True)[0])
        else:
            sets[path.name] = files.read_documents_with_summary(path)[0].dropna()
    for name, rows in sets.items():
        yield name, rows[~pd.Series(files.duplicate_groups(rows["text"]), rows.index).duplicated()]
