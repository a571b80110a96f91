"""The CRF layer."""

from math import inf

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from helpers.tagger import log_space
from helpers.tagger.crf_input import Batch, as_array, checked_batch, checked_tags, refuse
from helpers.tagger.scaled import NLL, forward_backward
from helpers.tagger.viterbi import best_paths, best_paths_with_leads

FORBIDDEN = np.array(-inf)  # float64, so np.where widens the other scores to match
NO_PATH = "has no allowed path: the constraints and -inf scores rule out every one"


class CRF(nn.Module):
    """A linear-chain conditional random field over `n_tags` tags.

    A path scores `start` + its emissions + its `transitions` [from, to] + `end`; a score of -inf forbids it.
    Emissions are (N, T, K), batch first. Each row of the (N, T) mask is ones, then zeros for the padding.
    """

    allowed_start: Tensor
    allowed_transitions: Tensor
    allowed_end: Tensor

    def __init__(self, n_tags: int) -> None:
        super().__init__()
        if n_tags < 1:
            raise ValueError(f"A CRF needs at least one tag, not {n_tags}.")
        self.n_tags = n_tags
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags))
        self.start = nn.Parameter(torch.zeros(n_tags))
        self.end = nn.Parameter(torch.zeros(n_tags))
        # Buffers are saved with the parameters, but no optimiser touches them.
        for name, parameter in self.named_parameters():
            self.register_buffer(f"allowed_{name}", torch.ones_like(parameter, dtype=torch.bool))

    def extra_repr(self) -> str:
        return f"n_tags={self.n_tags}"

    def constrain(
        self,
        start: ArrayLike | None = None,
        transitions: ArrayLike | None = None,
        end: ArrayLike | None = None,
    ) -> "CRF":
        """Forbid whatever is False in these tables, replacing earlier constraints. Returns the layer."""
        tables = {}
        for name, given in (("start", start), ("transitions", transitions), ("end", end)):
            parameter = self.get_parameter(name)
            table = torch.ones_like(parameter, dtype=torch.bool) if given is None else torch.as_tensor(given)
            if table.dtype != torch.bool or table.shape != parameter.shape:
                raise ValueError(
                    f"`{name}` must be booleans (True for allowed) of shape {tuple(parameter.shape)}, "
                    f"not {table.dtype} of shape {tuple(table.shape)}."
                )
            tables[f"allowed_{name}"] = table
        self.load_state_dict(tables, strict=False)
        return self

    def nll(self, emissions: Tensor, tags: Tensor, mask: Tensor | None = None) -> Tensor:
        """-log P(tags) for each sentence, shape (N,). It is inf, with no gradient, for a forbidden path."""
        batch = self._batch(emissions, mask)
        gold = checked_tags(tags, batch)
        if _runs_in_numpy(emissions):
            posterior = forward_backward(batch)
            loss = NLL.apply((batch, posterior, gold), emissions, self.start, self.transitions, self.end)
            if (redo := posterior.doubtful).any():
                loss[redo] = log_space.nll(*self._for_log_space(emissions, batch, redo), tags[redo])
        else:
            loss = log_space.nll(*self._for_log_space(emissions, batch), tags)
        return loss.to(_at_least_float32(emissions))

    def decode(self, emissions: Tensor, mask: Tensor | None = None) -> list[list[int]]:
        """Each sentence's best path, without its padding. It runs on the CPU."""
        batch = self._batch(emissions, mask)
        return _without_padding(*best_paths(batch), batch)

    def decode_with_leads(
        self, emissions: Tensor, mask: Tensor | None = None
    ) -> tuple[list[list[int]], list[float]]:
        """`decode`, and how far each best path's score is ahead of the second best's."""
        batch = self._batch(emissions, mask)
        best, paths, leads = best_paths_with_leads(batch)
        return _without_padding(best, paths, batch), leads.tolist()

    def marginals(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """P(token t has tag k), shape (N, T, K), and 0 under the padding. They carry no gradient."""
        batch = self._batch(emissions, mask)
        if _runs_in_numpy(emissions):
            posterior = forward_backward(batch)
            marginals = torch.from_numpy(posterior.marginals).permute(2, 0, 1).contiguous()
            if (redo := posterior.doubtful).any():
                marginals[redo] = log_space.marginals(*self._for_log_space(emissions, batch, redo))
        else:
            marginals = log_space.marginals(*self._for_log_space(emissions, batch))
        refuse(as_array(marginals.sum((1, 2))) == 0, NO_PATH)
        return marginals.to(_at_least_float32(emissions))

    def score_tables(self) -> list[np.ndarray]:
        """`start`, `transitions` and `end` in NumPy float64, with -inf wherever a constraint forbids."""
        return [np.where(as_array(allowed), as_array(table), FORBIDDEN) for table, allowed in self._tables()]

    def _tables(self) -> list[tuple[Tensor, Tensor]]:
        return [
            (self.start, self.allowed_start),
            (self.transitions, self.allowed_transitions),
            (self.end, self.allowed_end),
        ]

    def _batch(self, emissions: Tensor, mask: Tensor | None) -> Batch:
        return checked_batch(emissions, mask, *self.score_tables())

    def _for_log_space(
        self, emissions: Tensor, batch: Batch, rows: np.ndarray | slice = slice(None)
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The token scores, mask and transitions of these rows, as tensors that autograd can follow."""
        dtype = torch.float32 if emissions.is_mps else torch.float64  # Apple's GPUs have no float64
        start, transitions, end = (table.to(dtype).where(allowed, -inf) for table, allowed in self._tables())
        mask = torch.tensor(batch.mask.T[rows], device=emissions.device)
        return log_space.token_scores(emissions[rows].to(dtype), mask, start, end), mask, transitions


def _without_padding(best: np.ndarray, paths: np.ndarray, batch: Batch) -> list[list[int]]:
    refuse(best == -inf, NO_PATH)
    return [path[:length] for path, length in zip(paths.tolist(), batch.lengths.tolist(), strict=True)]


def _runs_in_numpy(emissions: Tensor) -> bool:
    return emissions.is_cpu


def _at_least_float32(emissions: Tensor) -> torch.dtype:
    return torch.promote_types(emissions.dtype, torch.float32)
