"""What a CRF is given, checked and laid out for NumPy. Each error names the first row at fault."""

from math import inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor


class Batch(NamedTuple):
    """Time comes first, so that each step of a dynamic program reads one block of memory."""

    scores: np.ndarray  # (T, K, N) float64: what `log_space.token_scores` computes
    mask: np.ndarray  # (T, N)
    lengths: np.ndarray  # (N,)
    transitions: np.ndarray  # (K, K) float64


def as_array(tensor: Tensor) -> np.ndarray:
    """The tensor's values in NumPy, which has no bfloat16."""
    return (tensor.float() if tensor.dtype is torch.bfloat16 else tensor).numpy(force=True)


def refuse(faults: np.ndarray, problem: str) -> None:
    """Raise if anything in `faults`, whose last axis is the batch, is True."""
    if np.count_nonzero(faults):
        raise ValueError(f"Batch row {np.nonzero(faults)[-1].min()} {problem}.")


@np.errstate(invalid="ignore")  # inf - inf is refused, with a better message
def checked_batch(
    emissions: Tensor, mask: Tensor | None, start: np.ndarray, transitions: np.ndarray, end: np.ndarray
) -> Batch:
    """The batch, once it has proved to be padded sentences with meaningful scores."""
    shape = tuple(emissions.shape)
    if len(shape) != 3 or shape[2] != len(start):
        raise ValueError(f"Emissions must have shape (sentences, tokens, {len(start)}), not {shape}.")
    values = np.ones(shape[1::-1], dtype=bool) if mask is None else _time_first("mask", mask, shape[:2])
    real = values.astype(bool, order="C")
    lengths = real.sum(0)
    refuse(values != real, "has a mask value that is neither 0 nor 1")
    refuse(real[1:] > real[:-1], "has a mask that is not ones followed by zeros: pad on the right")
    refuse(lengths == 0, "is empty: every sentence needs at least one token")

    scores = as_array(emissions).transpose(1, 2, 0).astype(float, order="C")
    tokens = scores.swapaxes(1, 2)  # a view, (T, N, K)
    tokens[~real] = 0
    tokens[:1] += start
    tokens[lengths - 1, np.arange(len(lengths))] += end
    if not transitions.max() < inf:  # a maximum is NaN if any of its terms is
        raise ValueError("The transitions hold NaN or +inf. Weight decay spoils a -inf: use CRF.constrain.")
    if not scores.max(initial=0) < inf:
        refuse(~(scores < inf), "has NaN or +inf in its emissions, or in the CRF's start or end scores")
    return Batch(scores, real, lengths, transitions)


def checked_tags(tags: Tensor, batch: Batch) -> np.ndarray:
    """The tags (T, N), with 0 in place of whatever lay under the padding, so that they can index a table."""
    if tags.is_floating_point():
        raise ValueError(f"Tags must be integers, not {tags.dtype}.")
    gold = _time_first("tags", tags, batch.mask.shape[::-1]).astype(np.intp, order="C") * batch.mask
    n_tags = len(batch.transitions)
    refuse((gold < 0) | (gold >= n_tags), f"has a tag outside 0 to {n_tags - 1} where its mask is 1")
    return gold


def _time_first(name: str, given: Tensor, shape: tuple[int, ...]) -> np.ndarray:
    if given.shape != shape:
        raise ValueError(f"The {name} must have shape {shape}, like the emissions, not {tuple(given.shape)}.")
    return as_array(given).T
