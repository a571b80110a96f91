"""The CRF's loss and marginals on the CPU, in NumPy float64. Two ideas make them fast.

1. In probabilities, a step of the forward algorithm is a matrix product, with no exp or log. Dividing by
   the total after each step keeps the numbers in range, and the logs of those totals add up to log Z.
2. The gradient is known: expected counts minus gold counts. So autograd need not record the loop.

Scaling alone can lose a path that underflows early and wins later. So no transition may fall further than
FLOOR below the best. What underflows is then too small ever to catch up, and the answer is exact for the
floored model. The true model differs only on paths through a floored transition, so a sentence is doubtful,
and must be redone in log space, only if those paths carry noticeable probability.
"""

from math import exp, inf
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from helpers.tagger.crf_input import Batch

FLOOR = -300.0  # exp(2 * FLOOR) is still far above the smallest float64, about exp(-708)
NEGLIGIBLE = 1e-14


class Posterior(NamedTuple):
    """P(tag i at t, tag j at t + 1) = alpha[t, i] * moves[i, j] * onward[t + 1, j]."""

    log_z: np.ndarray  # (N,)
    marginals: np.ndarray  # (T, K, N), as are alpha and onward
    alpha: np.ndarray
    moves: np.ndarray  # (K, K)
    onward: np.ndarray
    doubtful: np.ndarray  # (N,): where True, none of the above can be trusted


def _forward(weights: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """alpha, scaled to sum to 1 at each token, and the totals (T, N) that it was divided by."""
    alpha, totals = np.empty_like(weights), np.empty_like(weights[:, 0])
    ones, into, arriving = np.ones(len(moves)), moves.T, np.ones(weights.shape[1:])
    for weight, current, total in zip(weights, alpha, totals, strict=True):
        arriving *= weight
        ones.dot(arriving, total)  # a sum over the tags, but quicker
        np.divide(arriving, total, current)
        into.dot(current, arriving)
    return alpha, totals


def _backward(weights: np.ndarray, moves: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """beta, from weights that are 0 under the padding. It multiplies the weights by beta, in place."""
    beta, returning = np.zeros(weights.shape), np.zeros(weights.shape[1:])
    beta[lengths - 1, :, np.arange(len(lengths))] = 1
    for weight, current in zip(weights[::-1], beta[::-1], strict=True):
        current += returning
        weight *= current
        moves.dot(weight, returning)
    return beta


@np.errstate(invalid="ignore", under="ignore")  # where every score is -inf, NaN marks the sentence doubtful
def forward_backward(batch: Batch) -> Posterior:
    """The forward and backward algorithms, in scaled probabilities."""
    scores, mask, lengths, transitions = batch
    peaks, best_move = scores.max(1, keepdims=True), transitions.max()
    weights = scores - peaks
    np.exp(weights, out=weights)
    moves = np.exp(np.fmax(transitions - best_move, FLOOR))

    alpha, totals = _forward(weights, moves)
    log_z = (np.log(totals) * mask + peaks[:, 0]).sum(0) + (lengths - 1) * best_move
    weights *= (mask / totals)[:, None]  # with alpha's totals, alpha * beta sums to 1 by itself
    marginals = _backward(weights, moves, lengths)
    marginals *= alpha
    onward = weights

    doubtful, floored = ~np.isfinite(log_z), transitions < best_move + FLOOR
    if floored.any():
        floored_count = exp(FLOOR) * np.einsum("tkn,tkn->n", alpha[:-1], floored.astype(float) @ onward[1:])
        doubtful |= floored_count > NEGLIGIBLE
        moves[floored] = 0
    if doubtful.any():  # NaN there would spoil the other sentences' gradients
        marginals[..., doubtful] = alpha[..., doubtful] = onward[..., doubtful] = 0
    return Posterior(log_z, marginals, alpha, moves, onward, doubtful)


class NLL(torch.autograd.Function):
    """`log_space.nll`, with its gradient worked out by hand.

    `work` is a batch, its posterior and its tags (T, N). The tensors that they came from follow (emissions,
    start, transitions, end), so that autograd knows where to send the gradients.
    """

    @staticmethod
    def forward(ctx: Any, work: tuple[Batch, Posterior, np.ndarray], *_sources: Tensor) -> Tensor:
        (scores, mask, lengths, transitions), posterior, tags = work
        width, k, n = scores.shape
        # The gold path, as positions in the flattened scores and transitions.
        gold_tokens = (np.arange(width)[:, None] * k + tags) * n + np.arange(n)
        gold_moves = tags[:-1] * k + tags[1:]
        gold = scores.take(gold_tokens).sum(0) + np.where(mask[1:], transitions.take(gold_moves), 0).sum(0)
        allowed = gold > -inf
        ctx.kept = posterior, mask, lengths, gold_tokens, gold_moves, allowed
        loss = np.where(allowed, posterior.log_z, inf) - gold
        return torch.from_numpy(np.maximum(loss, 0))  # rounding may leave a sure path a hair below 0

    @staticmethod
    def backward(ctx: Any, loss_gradient: Tensor) -> tuple[Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError(
                "CRF.nll has no second derivative on the CPU: use helpers.tagger.log_space.nll."
            )
        (_, marginals, alpha, moves, onward, _), mask, lengths, gold_tokens, gold_moves, allowed = ctx.kept
        sentence_weights = np.where(allowed, loss_gradient.numpy(), 0)
        token_weights = mask * sentence_weights

        tokens = marginals * sentence_weights
        tokens.reshape(-1)[gold_tokens] -= token_weights
        emissions = tokens.transpose(2, 0, 1)
        start, end = tokens[0].sum(1), emissions[np.arange(len(lengths)), lengths - 1].sum(0)

        transitions = moves * ((alpha[:-1] * sentence_weights) @ onward[1:].mT).sum(0)
        transitions -= np.bincount(gold_moves.ravel(), token_weights[1:].ravel(), moves.size).reshape(
            moves.shape
        )
        return None, *map(torch.from_numpy, (emissions, start, transitions, end))
