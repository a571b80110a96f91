"""Lesson 16's tuning and repeats. One run makes the table bilstm_crf and the five named bilstm_crf_*.

The models and the training loop are read from the lesson itself, so there is no second copy of them.
"""

from collections.abc import Iterator
from functools import cache
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from helpers import spans
from helpers.datasets import bangla_orders
from helpers.tagger import PAD, Vocabulary
from helpers.tagger.plain_crf import CRF
from scripts.lesson_code import definitions
from scripts.recorded import record

MODELS = ["softmax", "CRF", "constrained CRF"]
RATES = [0.003, 0.01, 0.03]
TUNING_SEEDS, SEEDS, FRESH_DRAWS = range(3), range(10), range(1, 6)
EPOCHS_BY_SIZE = {100: 50, 300: 25, 1000: 12}
BIASES = [0.0, -0.5, 0.5, -1.0, 1.0, -2.0, 2.0]  # of equally good ones, the first is kept

TAGGERS = {  # by the model that was trained, and the head that decodes its emissions
    ("softmax", "no head"): "softmax",
    ("softmax", "constraints"): "constrained softmax",
    ("CRF", "learnt head"): "CRF",
    ("constrained CRF", "learnt head"): "constrained CRF",
}

Row = dict[str, Any]
Tags = list[list[str]]


class Run(NamedTuple):
    model: Any
    dev_f1: float
    seconds: float


@cache
def lesson(draw: int = 0, size: int = 300) -> Any:
    """The lesson's definitions, with this draw of the orders in place of its own."""
    ours = definitions(16, "tags", "IGNORE")
    ours.train, ours.dev, ours.test = bangla_orders(seed=draw, train=size)
    ours.vocabulary = Vocabulary(order.tokens for order in ours.train)
    return ours


@cache
def trained(name: str, seed: int, rate: float, draw: int = 0, size: int = 300) -> Run:
    fit = lesson(draw, size).fit
    began = process_time()
    model, history = fit(name, seed, learning_rate=rate, epochs=EPOCHS_BY_SIZE[size])
    return Run(model.eval(), history["dev F1"].max(), process_time() - began)


def tuned_biases(encoder: Any, head: CRF) -> Tensor:
    """A number to add to each tag's emissions, chosen by dev F1, one tag at a time."""
    ours = lesson()
    words, _ = ours.make_batch(ours.dev)
    emissions = encoder(words).detach()
    biases = torch.zeros(len(ours.tags))
    for tag in range(len(biases)):
        scores = {}
        for value in BIASES:
            biases[tag] = value
            scores[value] = ours.f1(ours.dev, named(head.decode(emissions + biases, words != PAD)))
        biases[tag] = max(scores, key=scores.__getitem__)
    return biases


def named(paths: list[list[int]]) -> Tags:
    return [[lesson().tags[tag] for tag in path] for path in paths]


def measured(guesses: Tags) -> Row:
    ours = lesson()
    truth = [order.tags for order in ours.test]
    score = spans.score(truth, guesses)
    wrong = np.array([gold != guess for gold, guess in zip(truth, guesses, strict=True)])
    invalid = np.array([bool(spans.invalid_positions(guess)) for guess in guesses])
    all_known = np.array([all(token in ours.vocabulary for token in order.tokens) for order in ours.test])
    return {
        "accuracy": np.mean(np.concatenate(truth) == np.concatenate(guesses)),
        "F1": score.f1,
        **{label: counts.f1 for label, counts in score.by_type.items()},
        **spans.error_kinds(truth, guesses),
        "wrong orders": wrong.sum(),
        "invalid orders": invalid.sum(),
        "wrong, all words known": (wrong & all_known).sum(),
    }


def decodings(models: dict[str, Any]) -> Iterator[tuple[str, str, Tags]]:
    """Each encoder's test tags under each head. The softmax encoder borrows the CRF's learnt head."""
    ours = lesson()
    words, _ = ours.make_batch(ours.test)
    for name, model in models.items():
        emissions = model.encoder(words).detach()
        heads = {
            "no head": CRF(len(ours.tags)),
            "constraints": ours.hard_constraints(),
            "learnt head": models["CRF" if name == "softmax" else name].crf,
        }
        for kind, head in heads.items():
            yield name, kind, named(head.decode(emissions, words != PAD))
            if kind != "constraints":
                biased = emissions + tuned_biases(model.encoder, head)
                yield name, f"{kind} + biases", named(head.decode(biased, words != PAD))


def choose_rates() -> dict[str, float]:
    rows = [
        {"model": name, "learning rate": rate, "seed": seed, "dev F1": trained(name, seed, rate).dev_f1}
        for name in MODELS
        for rate in RATES
        for seed in TUNING_SEEDS
    ]
    record("bilstm_crf_rates", rows)
    return {
        name: max(RATES, key=lambda rate: sum(trained(name, seed, rate).dev_f1 for seed in TUNING_SEEDS))
        for name in MODELS
    }


def compare(rates: dict[str, float]) -> None:
    tags, test = lesson().tags, lesson().test
    counts = {name: np.zeros((len(test), 3), dtype=int) for name in ("softmax", "CRF")}
    rows, swaps, transitions = [], [], []
    for seed in SEEDS:
        runs = {name: trained(name, seed, rates[name]) for name in MODELS}
        for name, head, guesses in decodings({name: run.model for name, run in runs.items()}):
            measures = measured(guesses)
            kept = {key: measures[key] for key in ("F1", "invalid orders")}
            swaps.append({"seed": seed, "trained with": name, "decoded with": head} | kept)
            if tagger := TAGGERS.get((name, head)):
                seconds = round(runs[name].seconds, 1)
                rows.append({"seed": seed, "tagger": tagger} | measures | {"seconds": seconds})
            if tagger in counts:
                scores = [spans.score([order.tags], [row]) for order, row in zip(test, guesses, strict=True)]
                counts[name] += np.array([(score.tp, score.fp, score.fn) for score in scores])
        for tag, row in zip(tags, runs["CRF"].model.crf.transitions.tolist(), strict=True):
            transitions.append({"seed": seed, "from": tag} | dict(zip(tags, row, strict=True)))
    record("bilstm_crf", rows)
    record("bilstm_crf_heads", swaps)
    record("bilstm_crf_transitions", transitions)
    record(
        "bilstm_crf_counts",
        (
            {"tagger": name, "order": order, "tp": tp, "fp": fp, "fn": fn}
            for name, table in counts.items()
            for order, (tp, fp, fn) in enumerate(table)
        ),
    )


def vary_size(rates: dict[str, float]) -> Iterator[Row]:
    """Each seed has its own draw of the train, dev and test orders."""
    for size in EPOCHS_BY_SIZE:
        for seed in FRESH_DRAWS:
            ours = lesson(seed, size)
            for name in ("softmax", "CRF"):
                guesses = ours.predict(trained(name, seed, rates[name], seed, size).model, ours.test)
                score = ours.f1(ours.test, guesses)
                yield {"training orders": size, "seed": seed, "tagger": name, "F1": score}


def main() -> None:
    rates = choose_rates()
    compare(rates)
    record("bilstm_crf_sizes", vary_size(rates))


if __name__ == "__main__":
    main()
