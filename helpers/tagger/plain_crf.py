"""The CRF layer that lesson 15 builds and lesson 16 trains: the lesson's code, with type annotations.

It is trellis.py for a batch, in PyTorch, which is that lesson's subject.
It checks nothing about its input. `helpers.tagger.CRF` does, and is faster.
"""

import torch
from torch import Tensor, nn


def path_scores(
    emissions: Tensor, paths: Tensor, mask: Tensor, transitions: Tensor, start: Tensor, end: Tensor
) -> Tensor:
    paths = torch.where(mask, paths, 0)  # (N, T)
    emitted = emissions.gather(2, paths[:, :, None]).squeeze(2)  # (N, T)
    emitted = torch.where(mask, emitted, 0)
    steps = transitions[paths[:, :-1], paths[:, 1:]]  # (N, T - 1)
    steps = torch.where(mask[:, 1:], steps, 0)
    lengths = mask.sum(dim=1)  # (N,)
    first = paths[:, 0]  # (N,)
    last = paths[torch.arange(len(paths)), lengths - 1]  # (N,)
    return start[first] + emitted.sum(dim=1) + steps.sum(dim=1) + end[last]  # (N,)


def log_partition(emissions: Tensor, mask: Tensor, transitions: Tensor, start: Tensor, end: Tensor) -> Tensor:
    alpha = start + emissions[:, 0]  # (N, K)
    for t in range(1, emissions.shape[1]):
        candidates = alpha[:, :, None] + transitions  # (N, from, to)
        stepped = candidates.logsumexp(dim=1) + emissions[:, t]  # (N, K)
        alpha = torch.where(mask[:, t, None], stepped, alpha)  # (N, K)
    return (alpha + end).logsumexp(dim=1)  # (N,)


def nll(
    emissions: Tensor, paths: Tensor, mask: Tensor, transitions: Tensor, start: Tensor, end: Tensor
) -> Tensor:
    log_z = log_partition(emissions, mask, transitions, start, end)
    return log_z - path_scores(emissions, paths, mask, transitions, start, end)


def fill_trellises(
    emissions: Tensor, mask: Tensor, transitions: Tensor, start: Tensor
) -> tuple[Tensor, Tensor]:
    best = start + emissions[:, 0]  # (N, K)
    back = torch.zeros(emissions.shape, dtype=torch.long)  # (N, T, K)
    for t in range(1, emissions.shape[1]):
        candidates = best[:, :, None] + transitions  # (N, from, to)
        maxima, pointers = candidates.max(dim=1)  # both (N, K)
        back[:, t] = pointers
        best = torch.where(mask[:, t, None], maxima + emissions[:, t], best)
    return best, back


def viterbi(
    emissions: Tensor, mask: Tensor, transitions: Tensor, start: Tensor, end: Tensor
) -> list[list[int]]:
    best, back = fill_trellises(emissions, mask, transitions, start)
    last_tags = (best + end).argmax(dim=1).tolist()
    lengths = mask.sum(dim=1).tolist()
    paths = []
    for n, pointers in enumerate(back.tolist()):
        path = [last_tags[n]]
        for t in range(lengths[n] - 1, 0, -1):
            path.append(pointers[t][path[-1]])
        paths.append(path[::-1])
    return paths


class CRF(nn.Module):
    def __init__(self, n_tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags))  # (from, to)
        self.start = nn.Parameter(torch.zeros(n_tags))
        self.end = nn.Parameter(torch.zeros(n_tags))

    def tables(self) -> tuple[Tensor, Tensor, Tensor]:
        return self.transitions, self.start, self.end

    def nll(self, emissions: Tensor, paths: Tensor, mask: Tensor) -> Tensor:
        return nll(emissions, paths, mask, *self.tables())

    @torch.no_grad()  # choosing a path needs no gradients
    def decode(self, emissions: Tensor, mask: Tensor) -> list[list[int]]:
        return viterbi(emissions, mask, *self.tables())


class ConstrainedCRF(CRF):
    allowed: Tensor
    allowed_first: Tensor

    def __init__(self, allowed: Tensor, allowed_first: Tensor) -> None:
        super().__init__(len(allowed))
        self.register_buffer("allowed", allowed)
        self.register_buffer("allowed_first", allowed_first)

    def tables(self) -> tuple[Tensor, Tensor, Tensor]:
        transitions = torch.where(self.allowed, self.transitions, -torch.inf)
        start = torch.where(self.allowed_first, self.start, -torch.inf)
        return transitions, start, self.end
