"""The attention lab's tasks, in order, and the numbers of its written questions."""

from typing import Any

import numpy as np

from publius_checks.attention import block, stack

TASKS = [*block.TASKS, *stack.TASKS]
MAY_USE = ("torch",)
MAY_NOT_USE = ("torch.nn", ".softmax", ".log_softmax")


def question_numbers(rng: np.random.Generator) -> dict[str, Any]:
    first, second, n_pads = (int(n) for n in rng.choice(np.arange(2, 13), 3, replace=False))
    width, n_blocks = int(rng.choice(np.arange(2, 17)) * 64), int(rng.integers(3, 25))
    head_width, gap = int(rng.integers(5, 17)) ** 2, int(rng.integers(5, 16)) / 10
    return {
        "first": first,
        "second": second,
        "n_pads": n_pads,
        "both": first + second,
        "all": first + second + n_pads,
        "masked_weight": f"{first / (first + second):.2f}",
        "unmasked_weight": f"{first / (first + second + n_pads):.2f}",
        "width": width,
        "n_blocks": n_blocks,
        "n_weights": f"{12 * width**2 * n_blocks:,}",
        "even_length": f"{6 * width:,}",
        "head_width": head_width,
        "root": round(head_width**0.5),
        "gap": gap,
        "raw_gap": f"{gap * head_width**0.5:.1f}",
        "scaled_share": f"{1 / (1 + np.exp(-gap)):.2f}",
        "raw_share": f"{1 / (1 + np.exp(-gap * head_width**0.5)):.4f}",
    }
