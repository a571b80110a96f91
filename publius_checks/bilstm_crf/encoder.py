"""Tasks of the BiLSTM-CRF lab: the BiLSTM, and the encoder round it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from helpers.course.judging.tasks import Case, Task
from helpers.tagger import UNKNOWN, seeded
from publius_checks.bilstm_crf.batches import REPEATS, draw_words, dropped
from publius_checks.shared.findings import (
    Findings,
    close,
    first_difference,
    is_spared,
    mask_of,
    shape_of,
)

_CHANGED = "Your forward changes one of its arguments. Work on a copy, or use operations that make one."


class PackedBiLSTM(nn.Module):
    def __init__(self, n_inputs: int, n_hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(n_inputs, n_hidden, bidirectional=True)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        packed = pack_padded_sequence(vectors, mask.sum(1), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True, total_length=mask.shape[1])[0]


def _layers(module: nn.Module, kind: type) -> list[Any]:
    return [layer for layer in module.modules() if isinstance(layer, kind)]


def _read(vectors: Tensor, weights: Sequence[Tensor]) -> Tensor:
    """The LSTM's equations on one sentence, with one direction's weights."""
    from_input, from_state, *biases = weights
    state = cell = torch.zeros(from_state.shape[1])
    states = []
    for vector in vectors:
        write, keep, new, reveal = (from_input @ vector + from_state @ state + sum(biases)).chunk(4)
        cell = keep.sigmoid() * cell + write.sigmoid() * new.tanh()
        state = reveal.sigmoid() * cell.tanh()
        states.append(state)
    return torch.stack(states)


def _learns(module: nn.Module, result: Tensor, *inputs: Tensor) -> bool:
    sources = [*inputs, *module.parameters()]
    if not all(tensor.requires_grad for tensor in (result, *sources)):
        return False
    return all(each is not None for each in torch.autograd.grad(result.sum(), sources, allow_unused=True))


def _probe_bilstm(make: Any, n_inputs: int, n_hidden: int, vectors: Tensor, mask: Tensor) -> Findings:
    with seeded(0):
        layer = make(n_inputs, n_hidden)
        given = vectors.clone().requires_grad_()
        states = layer(given.clone(), mask.clone())
    directions = [weights for lstm in _layers(layer, nn.LSTM) for weights in lstm.all_weights]
    found: Findings = {
        "shape": shape_of(states),
        "LSTM directions": len(directions),
        "weights": sum(weights.numel() for weights in layer.parameters()),
    }
    if found["shape"] != [*mask.shape, 2 * n_hidden] or len(directions) != 2:
        return found

    @torch.no_grad()
    def readers(half: Tensor, turn: Callable[[Tensor], Tensor]) -> set[int]:
        """The directions whose weights give this half, from each sentence on its own."""
        return {
            place
            for place, weights in enumerate(directions)
            if all(
                close(turn(row[real]), _read(turn(sentence[real]), weights))
                for row, sentence, real in zip(half, vectors, mask, strict=True)
            )
        }

    rightward = readers(states[:, :, :n_hidden], lambda rows: rows)
    leftward = readers(states[:, :, n_hidden:], lambda rows: rows.flip(0))
    longer = nn.functional.pad(mask, (0, 2))  # even zeros move an LSTM, so add padding as well as junk
    loud = nn.functional.pad(vectors, (0, 0, 0, 2)) + 3 * ~longer[:, :, None]
    padded = layer(loud, longer.clone())
    if shape_of(padded) != [*longer.shape, 2 * n_hidden]:
        return found | {"keeps the batch's width": False}
    return found | {
        "keeps the batch's width": True,
        "ignores the padding": close(padded[longer], states[mask]),
        "first half reads rightwards": bool(rightward),
        "second half reads leftwards": bool(leftward),
        "uses both directions' weights": len(rightward | leftward) == 2,
        "0 at the padding": not states[~mask].any(),
        "gradients flow": _learns(layer, states, given),
        "arguments unchanged": is_spared(layer, vectors, mask),
    }


def _shapes() -> Iterator[tuple[str, Tensor]]:
    for lengths in [[1], [2], [2, 1], [1, 3], [3, 3], [2, 4, 1], [4, 2, 5, 2, 3]]:
        yield "", mask_of(lengths)
    yield "Here even the longest sentence is padded.", mask_of([3, 1, 2], width=5)


def _bilstm_cases(rng: np.random.Generator) -> Iterator[Case]:
    for about, mask in _shapes():
        for n_inputs, n_hidden in [(1, 2), (4, 3)]:
            vectors = torch.tensor(rng.uniform(-2, 2, (*mask.shape, n_inputs)).round(1), dtype=torch.float32)
            yield Case(about, n_inputs=n_inputs, n_hidden=n_hidden, vectors=vectors, mask=mask)


_NO_GRADIENT = (
    "A gradient does not get through. Look for detach, no_grad, a tensor rebuilt from plain numbers, "
    "or a layer that is never used."
)

BILSTM = Task(
    name="BiLSTM",
    points=3,
    cases=_bilstm_cases,
    reference=PackedBiLSTM,
    drive=_probe_bilstm,
    fault=first_difference(
        {
            "shape": "Return one tensor of shape (N, T, 2 * n_hidden). If you pack, see total_length.",
            "LSTM directions": "Keep one bidirectional nn.LSTM, or two one-way ones, as attributes of self.",
            "weights": "The number of weights is off. Each direction has one layer of n_hidden, with biases.",
            "keeps the batch's width": "Return all T columns, even if the longest sentence is padded too. "
            "If you pack, see total_length.",
            "ignores the padding": "The padding changes the states of real tokens. The leftward LSTM must "
            "begin at each sentence's last real token, and the sentences must not mix (see batch_first).",
            "first half reads rightwards": "The first n_hidden numbers should be the state of an LSTM that "
            "has read this sentence from its first token to this one. Are the halves swapped, the rows out "
            "of order, or batch_first missing?",
            "second half reads leftwards": "The last n_hidden numbers should be the state of an LSTM that "
            "has read from the sentence's last real token back to this one. If you reverse the sentences, "
            "reverse the states back.",
            "uses both directions' weights": "One LSTM reads both ways. Each direction has its own weights.",
            "0 at the padding": "The states at the padding should be 0.",
            "gradients flow": _NO_GRADIENT,
            "arguments unchanged": _CHANGED,
        }
    ),
)


class PackedEncoder(nn.Module):
    def __init__(self, n_words: int, n_tags: int, size: int, dropout: float, word_dropout: float) -> None:
        super().__init__()
        self.rate = word_dropout
        self.below = nn.Sequential(nn.Embedding(n_words, size), nn.Dropout(dropout))
        self.bilstm = PackedBiLSTM(size, size)
        self.above = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * size, n_tags))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        return self.above(self.bilstm(self.below(dropped(words, mask, self.rate * self.training)), mask))


def _encoder_cases(rng: np.random.Generator) -> Iterator[Case]:
    rates = [(0.0, 0.0), (0.5, 0.0), (0.0, 0.25), (0.2, 0.6)] * 2
    for (about, mask), (dropout, word_dropout) in zip(_shapes(), rates, strict=True):
        n_words, n_tags, size = int(rng.integers(7, 10)), int(rng.integers(2, 4)), int(rng.integers(4, 7))
        settings = {"n_words": n_words, "n_tags": n_tags, "size": size, "dropout": dropout}
        words = draw_words(rng, mask, n_words)
        yield Case(about, **settings, word_dropout=word_dropout, words=words, mask=mask)


def _shares_dropped(encoder: nn.Module, words: Tensor) -> list[float]:
    """The share of UNKNOWN that reaches the embedding, and of zeros that reach the LSTM and the output."""
    shares = dict.fromkeys([nn.Embedding, nn.LSTM, nn.Linear], -1.0)

    def note(layer: nn.Module, inputs: tuple[Any, ...]) -> None:
        kind = next(kind for kind in shares if isinstance(layer, kind))
        # A tensor and a packed sequence both have `data`.
        shares[kind] = (inputs[0].data == (UNKNOWN if kind is nn.Embedding else 0)).float().mean().item()

    hooks = [layer.register_forward_pre_hook(note) for kind in shares for layer in _layers(encoder, kind)]
    encoder(words, torch.ones_like(words, dtype=torch.bool))
    for hook in hooks:
        hook.remove()
    return list(shares.values())


def _probe_encoder(make: Any, *given: Any) -> Findings:
    *settings, words, mask = given
    n_words, n_tags, _, dropout, word_dropout = settings
    with seeded(0):
        encoder = make(*settings).eval()
        outputs: list[Tensor] = []
        for layer in _layers(encoder, nn.Linear):
            layer.register_forward_hook(lambda _, __, output: outputs.append(output.clone()))
        emissions = encoder(words.clone(), mask.clone())
        found: Findings = {
            "shape": shape_of(emissions),
            "weights": sum(weights.numel() for weights in encoder.parameters()),
        }
        if found["shape"] != [*mask.shape, n_tags]:
            return found
        many = torch.randint(UNKNOWN + 1, n_words, (REPEATS // 8, 8))
        in_eval, in_training = _shares_dropped(encoder, many), _shares_dropped(encoder.train(), many)
        rates = word_dropout, dropout, dropout
        near = [abs(share - rate) < 0.07 for share, rate in zip(in_training, rates, strict=True)]
        found |= {
            "calls its three layers": min(in_eval) >= 0,
            "drops nothing in eval mode": max(in_eval) < 0.01,
            "drops words in training": near[0],
            "dropout before the BiLSTM": near[1],
            "dropout after the BiLSTM": near[2],
            "arguments unchanged": is_spared(encoder, words, mask),
        }
        encoder.eval()
        alone = [encoder(row[real][None], real[real][None])[0] for row, real in zip(words, mask, strict=True)]
    return found | {
        "ignores the padding": close(torch.cat(alone), emissions[mask]),
        "raw scores": bool(outputs) and bool(torch.isin(emissions[mask], outputs[0]).all()),
        "gradients flow": _learns(encoder, emissions),
    }


ENCODER = Task(
    name="Encoder",
    points=2,
    cases=_encoder_cases,
    reference=PackedEncoder,
    drive=_probe_encoder,
    fault=first_difference(
        {
            "shape": "Return one tensor of emissions, of shape (N, T, n_tags).",
            "weights": "The number of weights is off. Make the three layers in __init__, as attributes of "
            "self, with the sizes in the table.",
            "calls its three layers": "The embedding, the BiLSTM and the linear layer must each be called.",
            "drops nothing in eval mode": "Words or numbers are dropped in eval mode. Look at self.training.",
            "drops words in training": "In training mode, drop words at the rate word_dropout.",
            "dropout before the BiLSTM": "In training mode, the embeddings need dropout, once, at the rate "
            "`dropout`.",
            "dropout after the BiLSTM": "In training mode, the BiLSTM's states need dropout, once, at the "
            "rate `dropout`.",
            "arguments unchanged": _CHANGED,
            "ignores the padding": "A sentence gets other emissions in this batch than on its own. Hand the "
            "mask to your BiLSTM.",
            "raw scores": "Return the linear layer's output as it is. Emissions are not probabilities.",
            "gradients flow": _NO_GRADIENT,
        }
    ),
)
