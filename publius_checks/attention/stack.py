"""Tasks of the attention lab: the whole encoder, its saved weights, and a vector for each text."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from helpers.course.judging.tasks import Case
from helpers.course.judging.values import same
from publius_checks.attention import references as right
from publius_checks.attention.block import SHAPES, TOLERANCE, Cases, task, unmasked
from publius_checks.attention.references import Weights, draw_state
from publius_checks.shared.findings import mask_of
from publius_checks.shared.mistakes import with_argument


def _models(rng: np.random.Generator) -> Iterator[tuple[Tensor, Tensor, Weights]]:
    for n, (lengths, width, n_heads) in enumerate(SHAPES):
        mask = mask_of(lengths)
        state = draw_state(rng, width, min(n + 1, 3), longest=mask.shape[1] + 1)
        yield torch.tensor(rng.integers(0, 5, tuple(mask.shape))), mask, right.read_weights(state, n_heads)


def _embed_cases(rng: np.random.Generator) -> Cases:
    for ids, _, model in _models(rng):
        yield Case(ids=ids, model={name: model[name] for name in ("words", "positions", "segment", "norm")})


def _with_blocks(*part: int | None) -> Callable[..., Tensor]:
    return with_argument(
        right.encode, "model", lambda model: model | {"blocks": model["blocks"][slice(*part)]}
    )


def _reading_cases(rng: np.random.Generator) -> Cases:
    for n_blocks in (1, 2, 3, 12):
        yield Case(state=draw_state(rng, 2, n_blocks, 2, 2), n_heads=int(rng.integers(1, 3)))


def _misread(change: Callable[[Weights, Weights], Weights]) -> Callable[[Weights, int], Weights]:
    return lambda state, n_heads: (model := right.read_weights(state, n_heads)) | change(model, state)


def _text_cases(rng: np.random.Generator) -> Cases:
    for lengths, batch_size in [
        ([2], 1),
        ([2, 1], 2),
        ([1, 3], 2),
        ([3, 1, 2], 2),
        ([2, 4, 1, 4, 3], 3),
        ([4, 2], 9),
    ]:
        model = right.read_weights(draw_state(rng, 4, 1), 2)
        id_lists = [rng.integers(1, 5, length).tolist() for length in lengths]
        yield Case(id_lists=id_lists, model=model, batch_size=batch_size)
    yield Case("0 is a real token here.", id_lists=[[2, 0, 1], [0, 3]], model=model, batch_size=2)


def _padded_in_batches(id_lists: list[list[int]], size: int) -> list[list[int]]:
    order, padded = sorted(range(len(id_lists)), key=lambda i: len(id_lists[i])), list(id_lists)
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        for i in rows:
            padded[i] = id_lists[i] + [0] * (len(id_lists[rows[-1]]) - len(id_lists[i]))
    return padded


def _unless_a_list(function: Callable[..., Any], *arguments: Any) -> Any:
    """The lab goes on to multiply by this result, which a list of rows would not survive."""
    result = function(*arguments)
    return "a list" if isinstance(result, list) else result


def _text_fault(got: Any, expected: Any, id_lists: list[list[int]], *_: Any) -> str | None:
    if got == "a list":
        return "Return one tensor, and not a list. torch.stack joins rows."
    if same(got, expected, TOLERANCE):
        return None
    if np.shape(got) != np.shape(expected):
        return ""
    if not np.allclose(np.linalg.norm(got, axis=1), 1, atol=1e-3):
        return "Each row must be scaled to length 1."
    if any(0 in ids for ids in id_lists):
        return "Does your mask come from comparing with 0? Make it from the lengths."
    return "Leave the padding out of the mean, as well as out of the attention." if len(id_lists) > 1 else ""


TASKS = [
    task(
        name="embed",
        points=2,
        cases=_embed_cases,
        reference=right.embed,
        mistakes=[
            (advice, with_argument(right.embed, "model", change))
            for advice, change in {
                "The positions are not added.": lambda m: dict(m, positions=0 * m["positions"]),
                "Positions count from 0.": lambda m: dict(m, positions=m["positions"][1:]),
                'Add all of model["segment"], which is one vector.': lambda m: dict(
                    m, segment=0 * m["segment"]
                ),
            }.items()
        ],
    ),
    task(
        name="encode",
        points=2,
        cases=lambda rng: (Case(ids=ids, mask=mask, model=model) for ids, mask, model in _models(rng)),
        reference=right.encode,
        mistakes=[
            unmasked(right.encode),
            ("Only the last block counts. Each reads the output of the one before.", _with_blocks(-1, None)),
            ("Only the first block is used.", _with_blocks(0, 1)),
            ("The blocks are used in the wrong order.", _with_blocks(None, None, -1)),
        ],
    ),
    task(
        name="read_weights",
        points=3,
        cases=_reading_cases,
        reference=right.read_weights,
        mistakes=[
            (
                "The blocks are sorted as text, which puts 10 before 2. Count them as numbers.",
                _misread(
                    lambda m, _: {
                        "blocks": [m["blocks"][n] for n in sorted(range(len(m["blocks"])), key=str)]
                    }
                ),
            ),
            (
                'The "segment" is row 0 of its table, and not the whole table.',
                _misread(lambda _, state: {"segment": state["embeddings.token_type_embeddings.weight"]}),
            ),
            ("The last block is missing.", _misread(lambda m, _: {"blocks": m["blocks"][:-1]})),
        ],
    ),
    task(
        name="text_vectors",
        points=4,
        cases=_text_cases,
        reference=right.text_vectors,
        drive=_unless_a_list,
        fault=_text_fault,
        mistakes=[
            (
                "The rows come out sorted by length. Put each back at its text's own place.",
                with_argument(right.text_vectors, "id_lists", lambda lists: sorted(lists, key=len)),
            ),
            (
                "The padding is treated as part of the text. Make the mask from the lengths.",
                lambda lists, model, size: right.text_vectors(_padded_in_batches(lists, size), model, size),
            ),
        ],
    ),
]
