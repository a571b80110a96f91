"""The Viterbi lab's tasks, in order, and the numbers of its written questions."""

from typing import Any

import numpy as np

from publius_checks.shared import chains
from publius_checks.viterbi import decoding, hmm, span_reading

TASKS = [
    span_reading.READ_SPANS,
    span_reading.SPAN_F1,
    decoding.PATH_SCORE,
    decoding.VITERBI,
    hmm.ESTIMATE_TRANSITIONS,
    hmm.ESTIMATE_EMISSIONS,
    hmm.EMISSIONS_FOR,
    hmm.TAG_SENTENCE,
    decoding.BEAM_SEARCH,
    decoding.BEAM_LOSSES,
    hmm.HIDE_RARE,
    hmm.TAG_ORDERS,
]


def question_numbers(rng: np.random.Generator) -> dict[str, Any]:
    return _trellis_question(rng) | _unknown_word_question(rng) | _cost_question(rng)


def _trellis_question(rng: np.random.Generator) -> dict[str, Any]:
    """A trellis with no tie anywhere, on which the greedy path loses."""
    zeros = np.zeros(2)
    while True:
        emissions, transitions = rng.integers(0, 10, (3, 2)), rng.integers(-5, 6, (2, 2))
        tables = emissions.astype(float), transitions.astype(float), zeros, zeros
        best, best_score = chains.best_path(*tables)
        greedy, greedy_score = decoding.beam(*tables, width=1)
        if greedy_score < best_score and decoding.is_free_of_ties(*tables):
            break
    columns = [emissions[0]]
    for row in emissions[1:]:
        columns.append((columns[-1][:, None] + transitions).max(axis=0) + row)
    return {
        **{f"e{t}{k}": score for (t, k), score in np.ndenumerate(emissions)},
        **{f"a{j}{k}": str(score).replace("-", "−") for (j, k), score in np.ndenumerate(transitions)},
        "columns": "; ".join(f"{first} and {second}" for first, second in columns),
        "best": f"{best}, scoring {best_score:.0f}",
        "greedy": f"{greedy}, scoring {greedy_score:.0f}",
        "parting": 1 + int(np.argmax(np.not_equal(best, greedy))),
    }


def _unknown_word_question(rng: np.random.Generator) -> dict[str, Any]:
    n_common, n_rare, n_words = (int(rng.integers(*span)) for span in [(1500, 4000), (15, 60), (200, 500)])
    common, rare = n_common + n_words + 1, n_rare + n_words + 1
    return {
        "n_common": f"{n_common:,}",
        "n_rare": n_rare,
        "n_words": n_words,
        "common_total": f"{common:,}",
        "rare_total": rare,
        "ratio": f"{common / rare:.1f}",
    }


def _cost_question(rng: np.random.Generator) -> dict[str, Any]:
    n_tokens, n_types, width = (int(rng.integers(*span)) for span in [(15, 41), (60, 200), (3, 9)])
    n_tags = 2 * n_types + 1
    return {
        "n_tokens": n_tokens,
        "n_types": n_types,
        "n_tags": n_tags,
        "width": width,
        "viterbi_cost": f"{(n_tokens - 1) * n_tags**2:,}",
        "beam_cost": f"{(n_tokens - 1) * n_tags * width:,}",
        "saving": f"{n_tags / width:.0f}",
    }
