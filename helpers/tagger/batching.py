"""Which sentences go into a training batch together."""

from collections.abc import Sequence

import torch

from helpers.pretrained.grouping import by_length


def shuffled(count: int, batch_size: int) -> list[list[int]]:
    """Sentence numbers in random order, `batch_size` at a time."""
    return [batch.tolist() for batch in torch.randperm(count).split(batch_size)]


def shuffled_by_length(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Sentences of like length, in random order, and with ties in length broken afresh."""
    batches = by_length(lengths, tokens, torch.randperm(len(lengths)).tolist())
    return [batches[i] for i in torch.randperm(len(batches)).tolist()]
