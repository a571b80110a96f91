"""Tasks of the BiLSTM-CRF lab: padding a batch, and dropping words from it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from helpers.course.judging.tasks import Case, Task
from helpers.tagger import PAD, UNKNOWN, pad, seeded
from publius_checks.shared.findings import (
    IGNORE,
    Findings,
    first_difference,
    mask_of,
    shape_of,
)

REPEATS = 2000  # a share of this many draws has a standard error of 0.011 at most


def padded(rows: Sequence[Sequence[int]], filler: int) -> tuple[Tensor, Tensor]:
    return pad(rows, filler), mask_of([len(row) for row in rows])


def _padding_cases(rng: np.random.Generator) -> Iterator[Case]:
    for lengths in [[1], [2, 1], [1, 2], [2, 2], [1, 3, 2], [2, 4, 4, 1, 3], [60, 7]]:
        for filler in (PAD, IGNORE):
            yield Case(rows=[rng.integers(1, 9, n).tolist() for n in lengths], filler=filler)
    for filler in (PAD, int(rng.integers(1, 9))):
        rows = [[filler], [9, filler, 9], [9, filler]]
        yield Case("Some real entries here equal the filler.", rows=rows, filler=filler)


def _probe_padding(function: Callable[..., Any], rows: list[list[int]], filler: int) -> Findings:
    result = function(rows, filler)
    if not isinstance(result, tuple | list) or len(result) != 2:
        return {"result": result}
    kinds = [str(part.dtype) if isinstance(part, Tensor) else type(part).__name__ for part in result]
    return {"types": kinds, "padded": result[0], "mask": result[1]}


PAD_BATCH = Task(
    name="pad_batch",
    cases=_padding_cases,
    reference=padded,
    drive=_probe_padding,
    fault=first_difference(
        {
            "types": "Return two tensors: the padded rows as torch.long, and then the mask as torch.bool.",
            "padded": "Keep the rows in order, and fill each out on the right to the length of the longest.",
            "mask": "The mask should be True at the real entries, and False at the padding.",
        }
    ),
    mistakes=[
        (
            "The mask comes from comparing with the filler. Make it from the lengths.",
            lambda rows, filler: (pad(rows, filler), pad(rows, filler) != filler),
        ),
        ("You always pad with 0. Use the filler that is given.", lambda rows, _: padded(rows, 0)),
        (
            "The mask is inverted. True marks a real entry.",
            lambda rows, filler: (pad(rows, filler), ~padded(rows, filler)[1]),
        ),
        (
            "The batch is on its side. Each sentence is a row.",
            lambda *given: [part.T for part in padded(*given)],
        ),
    ],
)


def dropped(words: Tensor, mask: Tensor, rate: float) -> Tensor:
    return torch.where(torch.bernoulli(mask * float(rate)).bool(), UNKNOWN, words)


def draw_words(rng: np.random.Generator, mask: Tensor, n_words: int) -> Tensor:
    return torch.tensor(rng.integers(UNKNOWN + 1, n_words, tuple(mask.shape))).masked_fill(~mask, PAD)


def _dropout_cases(rng: np.random.Generator) -> Iterator[Case]:
    about = f"The check stacks {REPEATS:,} copies of this batch, and counts what happens to each token."
    for lengths in [[2], [2, 1], [1, 4, 3]]:
        for rate in (0.0, 1.0, float(rng.choice([0.1, 0.2, 0.3])), float(rng.choice([0.6, 0.75]))):
            mask = mask_of(lengths)
            yield Case(about, words=draw_words(rng, mask, 9), mask=mask, rate=rate)


def _probe_dropout(function: Callable[..., Any], words: Tensor, mask: Tensor, rate: float) -> Findings:
    many, real = words.repeat(REPEATS, 1), mask.repeat(REPEATS, 1)
    with seeded(0):
        first, second = function(many, real, rate), function(many, real, rate)
    if shape_of(first) != list(many.shape) or first.dtype != torch.long:
        return {"same shape and type": False}
    changed = first != many
    hits = changed.reshape(REPEATS, -1)[:, mask.flatten()].float()
    shares, is_random = hits.mean(0), 0 < rate < 1
    covariance = (hits.T @ hits / REPEATS - shares.outer(shares)).fill_diagonal_(0)
    return {
        "same shape and type": True,
        "padding unchanged": not changed[~real].any(),
        "replaced by UNKNOWN": bool((first[changed] == UNKNOWN).all()),
        "right share": bool((shares - rate).abs().max() <= 0.07 * is_random),
        "independent": bool(covariance.abs().max() < 0.04),
        "new choice at each call": not (is_random and torch.equal(first, second)),
    }


DROP_WORDS = Task(
    name="drop_words",
    cases=_dropout_cases,
    reference=dropped,
    drive=_probe_dropout,
    fault=first_difference(
        {
            "same shape and type": "Return a torch.long tensor of the same shape as words.",
            "padding unchanged": "Some of the padding is replaced. Only real tokens may be.",
            "replaced by UNKNOWN": "A word that is dropped becomes UNKNOWN, and the others stay as they are.",
            "right share": "Each real token should be replaced with probability `rate`. Does each token have "
            "its own number from torch.rand (not randn), and is your comparison the right way round?",
            "independent": "Tokens are dropped together. Draw a random number for each one.",
            "new choice at each call": "Two calls dropped the same words. Do not set a seed in the function.",
        }
    ),
)
