"""A tag scheme's rules, as tables for the CRF."""

from collections.abc import Sequence

import torch
from torch import Tensor

from helpers.spans.schemes import gap_between, is_allowed


def allowed_moves(tags: Sequence[str], scheme: str = "BIO") -> tuple[Tensor, Tensor, Tensor]:
    """Which tags may start a sentence (K,), follow one another (K, K) and end it (K,).

    Use it as `crf.constrain(*allowed_moves(tags))`.
    """
    return (
        torch.tensor([is_allowed(None, tag, scheme) for tag in tags]),
        torch.tensor([[gap_between(before, tag, scheme).allowed for tag in tags] for before in tags]),
        torch.tensor([is_allowed(tag, None, scheme) for tag in tags]),
    )
