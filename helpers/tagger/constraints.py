"""A tag scheme's rules, as tables for the CRF."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from helpers.spans.schemes import is_allowed, spell


def allowed_moves(tags: Sequence[str], scheme: str = "BIO") -> tuple[Tensor, Tensor, Tensor]:
    """Which tags may start a sentence (K,), follow one another (K, K) and end it (K,).

    Use it as `crf.constrain(*allowed_moves(tags))`.
    """
    start = torch.tensor([is_allowed(None, tag, scheme) for tag in tags])
    end = torch.tensor([is_allowed(tag, None, scheme) for tag in tags])
    # A move depends only on the two prefixes and on whether the labels agree, so each kind is judged once.
    prefixes, prefix_of = np.unique([tag[0] for tag in tags], return_inverse=True)
    label_of = np.unique([tag[2:] for tag in tags], return_inverse=True)[1]

    def moves(label: str, next_label: str) -> np.ndarray:
        before, after = (
            [spell(p, "" if p == "O" else each) for p in prefixes] for each in (label, next_label)
        )
        table = np.array([[is_allowed(a, b, scheme) for b in after] for a in before])
        return table[np.ix_(prefix_of, prefix_of)]

    transitions = np.where(label_of[:, None] == label_of, moves("X", "X"), moves("X", "Y"))
    return start, torch.from_numpy(transitions), end
