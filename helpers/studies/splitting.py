"""Splitting tagged sentences so that the test is as new to the tagger as next month's text will be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.files import duplicate_groups
from helpers.files.advice import AdviceError, Argument
from helpers.files.summaries import TagSummary
from helpers.sentence import Sentence, Splits

SHARES = {"dev": 0.15, "test": 0.2}
FEWEST_SENTENCES, FEWEST_DOCUMENTS = 20, 3


class OwnTags(NamedTuple):
    """A file's sentences, how it was read, and its three parts."""

    sentences: Sequence[Sentence]
    summary: TagSummary
    parts: Splits


def split_tagged(
    sentences: Sequence[Sentence],
    summary: TagSummary,
    dev: Sequence[Sentence] = (),
    test: Sequence[Sentence] = (),
) -> OwnTags:
    """The start of the file is for training, the next part for dev, and the end for the test.

    A document stays whole, and a copy of a sentence goes where the first is. A part that is given is kept.
    Raises unless a tagger can be trained and tested on the result.
    """
    copies = duplicate_groups(" ".join(sentence.tokens) for sentence in sentences)
    if (n_different := len(set(copies))) < FEWEST_SENTENCES:
        raise ValueError(
            f"{summary.file} has {n_different} different sentences, and it takes {FEWEST_SENTENCES} to "
            "learn from some and test on others. Label more: a few hundred is a start."
        )
    _check_tags(sentences)
    documents = pd.factorize(pd.Series([each.document for each in sentences]), use_na_sentinel=False)[0]
    units = documents if documents.max() + 1 >= FEWEST_DOCUMENTS else copies
    is_first = ~pd.Series(copies).duplicated().to_numpy()
    ends = np.cumsum(np.bincount(units, is_first)) / n_different
    parts, last = np.full(len(ends), "train"), len(ends)
    for name in [name for name, given in [("test", test), ("dev", dev)] if not given]:
        first = np.abs(ends[: last - 1] - (ends[last - 1] - SHARES[name])).argmin() + 1
        first = max(first, 2) if name == "test" else first  # which leaves one unit each for the others
        parts[first:last], last = name, first
    part_of = parts[units[is_first]][copies]
    found = {
        name: list(given) or [each for each, part in zip(sentences, part_of, strict=True) if part == name]
        for name, given in [("train", ()), ("dev", dev), ("test", test)]
    }
    if bare := [name for name, part in found.items() if not any(set(each.tags) - {"O"} for each in part)]:
        raise ValueError(
            f"There are too few spans to share out: {' and '.join(bare)} got none. Label more sentences that "
            "have spans. If the end of the file is not labelled yet, remove it. "
            "If the file is sorted, shuffle it."
        )
    return OwnTags(sentences, summary, Splits(**found))


def _check_tags(sentences: Sequence[Sentence]) -> None:
    from helpers.tagger.tag_codes import are_span_tags, learnt_tags

    if len(tags := {tag for sentence in sentences for tag in sentence.tags}) < 2:
        raise AdviceError(
            "Every token has the tag {}, so there is nothing to learn. Export the file again with its "
            "labels, or pass {} if they are in another column.",
            repr(next(iter(tags), "O")),
            Argument("column"),
        )
    learnt_tags(sentences, "BIOES" if are_span_tags(sentences) else None)  # it refuses too many
