"""The forward algorithm in log space, for a GPU and for any sentence that scaled.py cannot do exactly.

plain_crf.py cannot serve for those: where no allowed path reaches a tag, its gradient is NaN.
Shapes: N sentences, T positions, K tags. `scores` (N, T, K) is what `token_scores` returns,
`mask` (N, T) is True on real tokens, and `transitions` (K, K) is indexed [from, to].
"""

from math import inf

import torch
from torch import Tensor


def token_scores(emissions: Tensor, mask: Tensor, start: Tensor, end: Tensor) -> Tensor:
    """The emissions, plus `start` on each first token and `end` on each last, with 0 under the padding."""
    position = torch.arange(mask.shape[1], device=mask.device)
    first, last = position == 0, position == mask.sum(1, keepdim=True) - 1
    scores = emissions.where(mask[..., None], 0)
    return scores + start.where(first[..., None], 0) + end.where(last[..., None], 0)


def log_sum_exp(scores: Tensor) -> Tensor:
    """Over axis 1. Where every term is -inf, the gradient is 0; torch.logsumexp alone would give NaN."""
    impossible = scores.isneginf().all(1)
    return scores.masked_fill(impossible[:, None], 0).logsumexp(1).masked_fill(impossible, -inf)


def log_partition(scores: Tensor, mask: Tensor, transitions: Tensor) -> Tensor:
    """log Z, shape (N,), by the forward algorithm."""
    alpha, *later = scores.unbind(1)  # each (N, K)
    for t, score in enumerate(later, start=1):
        stepped = log_sum_exp(alpha[:, :, None] + transitions) + score
        alpha = stepped.where(mask[:, t, None], alpha)
    return log_sum_exp(alpha)


def nll(scores: Tensor, mask: Tensor, transitions: Tensor, tags: Tensor) -> Tensor:
    """log Z minus the score of the path `tags`, shape (N,); inf where that path is forbidden."""
    tags = tags.long().where(mask, 0)
    emitted = scores.gather(2, tags[..., None]).sum((1, 2))
    gold = emitted + transitions[tags[:, :-1], tags[:, 1:]].where(mask[:, 1:], 0).sum(1)
    return (log_partition(scores, mask, transitions) - gold).masked_fill(gold.isneginf(), inf)


@torch.inference_mode(False)
@torch.enable_grad()
def marginals(scores: Tensor, mask: Tensor, transitions: Tensor) -> Tensor:
    """The marginals (N, T, K), which are the gradient of log Z. All 0 for a sentence with no allowed path."""
    scores = scores.detach().clone().requires_grad_()  # copies, since autograd refuses inference tensors
    log_z = log_partition(scores, mask.clone(), transitions.detach().clone())
    return torch.autograd.grad(log_z.sum(), scores)[0]
