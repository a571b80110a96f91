"""Judging by behaviour: a drive probes an answer, and reports what it found under legible names."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from helpers.course.judging.values import Tolerance, same

Findings = dict[str, Any]
IGNORE = -100


def first_difference(advice: Mapping[str, str]) -> Callable[..., str | None]:
    """A `fault` that gives the advice of the first finding on which an answer and the reference differ."""

    def fault(got: Findings, expected: Findings, *_: Any) -> str | None:
        for name, wanted in expected.items():
            if not same(got.get(name), wanted, Tolerance(1e-4, 1e-5)):
                return advice[name]
        return None

    return fault


def shape_of(result: Any) -> list[int] | str:
    return list(result.shape) if isinstance(result, Tensor) else f"a {type(result).__name__}, not a tensor"


def close(one: Tensor, other: Tensor) -> bool:
    return one.shape == other.shape and torch.allclose(one, other, atol=1e-4)


def mask_of(lengths: Sequence[int], width: int = 0) -> Tensor:
    return torch.arange(max(*lengths, width)) < torch.tensor(lengths)[:, None]


def is_spared(method: Callable[..., Any], *tensors: Tensor) -> bool:
    """Whether a method leaves its arguments as they were. The worker watches only the constructor."""
    copies = [tensor.clone() for tensor in tensors]
    method(*copies)
    return all(map(torch.equal, copies, tensors))
