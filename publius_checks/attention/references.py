"""An encoder made of PyTorch's own layers, as the attention lab's reference, and random weights for it."""

import re
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

Weights = dict[str, Any]
LIBRARY_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return torch.where(mask, scores, -torch.inf).softmax(-1)


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor, scale: float | None = None) -> Tensor:
    return functional.scaled_dot_product_attention(queries, keys, values, mask[:, None, None], scale=scale)


def split_heads(states: Tensor, n_heads: int) -> Tensor:
    return torch.stack(states.chunk(n_heads, dim=2), dim=1)


def merge_heads(heads: Tensor) -> Tensor:
    return torch.cat(heads.unbind(1), dim=2)


def self_attention(states: Tensor, mask: Tensor, weights: Weights, n_heads: int) -> Tensor:
    parts = (functional.linear(states, *weights[name]) for name in ("query", "key", "value"))
    queries, keys, values = (split_heads(part, n_heads) for part in parts)
    return functional.linear(merge_heads(attend(queries, keys, values, mask)), *weights["mix"])


def layer_norm(states: Tensor, gain: Tensor, shift: Tensor) -> Tensor:
    return functional.layer_norm(states, gain.shape, gain, shift, eps=1e-12)


def feed_forward(states: Tensor, weights: Weights, bend: Any = functional.gelu) -> Tensor:
    return functional.linear(bend(functional.linear(states, *weights["widen"])), *weights["narrow"])


def block(
    states: Tensor, mask: Tensor, weights: Weights, n_heads: int, kept: tuple[int, int] = (1, 1)
) -> Tensor:
    """`kept` is 0 for a residual connection that a mistake leaves out."""
    middle = layer_norm(
        kept[0] * states + self_attention(states, mask, weights, n_heads), *weights["first_norm"]
    )
    return layer_norm(kept[1] * middle + feed_forward(middle, weights), *weights["second_norm"])


def embed(ids: Tensor, model: Weights) -> Tensor:
    summed = functional.embedding(ids, model["words"]) + model["positions"][: ids.shape[1]] + model["segment"]
    return layer_norm(summed, *model["norm"])


def encode(ids: Tensor, mask: Tensor, model: Weights) -> Tensor:
    states = embed(ids, model)
    for weights in model["blocks"]:
        states = block(states, mask, weights, model["n_heads"])
    return states


def text_vectors(id_lists: list[list[int]], model: Weights, batch_size: int) -> Tensor:
    """Each text alone, so that there is no padding to get wrong."""
    alone = (
        encode(torch.tensor([ids]), torch.ones(1, len(ids), dtype=torch.bool), model) for ids in id_lists
    )
    return functional.normalize(torch.cat([states.mean(1) for states in alone]))


def read_weights(state: dict[str, Tensor], n_heads: int) -> Weights:
    def pair(name: str) -> tuple[Tensor, Tensor]:
        return state[f"{name}.weight"], state[f"{name}.bias"]

    layers = {int(found[1]) for name in state if (found := re.match(r"encoder\.layer\.(\d+)", name))}
    return {
        "words": state["embeddings.word_embeddings.weight"],
        "positions": state["embeddings.position_embeddings.weight"],
        "segment": state["embeddings.token_type_embeddings.weight"][0],
        "norm": pair("embeddings.LayerNorm"),
        "blocks": [
            {ours: pair(f"encoder.layer.{n}.{theirs}") for ours, theirs in LIBRARY_NAMES.items()}
            for n in sorted(layers)
        ],
        "n_heads": n_heads,
    }


def numbers(rng: np.random.Generator, *shape: int, spread: float = 1) -> Tensor:
    """Short enough to read in a message."""
    return torch.tensor(rng.normal(0, spread, shape).round(1), dtype=torch.float32)


def draw_state(
    rng: np.random.Generator, width: int, n_blocks: int, n_words: int = 5, longest: int = 4
) -> Weights:
    """Weights under the library's names, in no particular order."""
    tables = {"word": n_words, "position": longest, "token_type": 2}
    state = {f"embeddings.{name}_embeddings.weight": numbers(rng, n, width) for name, n in tables.items()}
    shapes = {"embeddings.LayerNorm": [width], "pooler.dense": [width, width]}
    sizes = {
        "first_norm": [width],
        "second_norm": [width],
        "widen": [width + 1, width],
        "narrow": [width, width + 1],
    }
    for n in range(n_blocks):
        for ours, theirs in LIBRARY_NAMES.items():
            shapes[f"encoder.layer.{n}.{theirs}"] = sizes.get(ours, [width, width])
    for name, shape in shapes.items():
        state[f"{name}.weight"] = numbers(rng, *shape, spread=0.5) + (len(shape) == 1)
        state[f"{name}.bias"] = numbers(rng, shape[0], spread=0.5)
    return {name: state[name] for name in map(str, rng.permutation(list(state)))}
