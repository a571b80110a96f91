"""The Naive Bayes lab's tasks, in order, and the numbers of its written questions."""

from fractions import Fraction
from typing import Any

import numpy as np

from publius_checks.naive_bayes import counting, essays, markers, models

TASKS = [
    counting.BUILD_VOCABULARY,
    counting.COUNT_MATRIX,
    models.LOG_PRIORS,
    models.TRAIN_MULTINOMIAL,
    models.MULTINOMIAL_SCORES,
    models.LOG_POSTERIORS,
    models.TRAIN_BERNOULLI,
    models.BERNOULLI_SCORES,
    markers.LEAVE_ONE_OUT,
    markers.T_STATISTICS,
    markers.MARKER_LOG_ODDS,
    essays.ATTRIBUTE,
]
MAY_USE = ("helpers.text",)


def question_numbers(rng: np.random.Generator) -> dict[str, Any]:
    return _two_models_question(rng) | _pseudocount_question(rng) | _verdict_question(rng)


def _two_models_question(rng: np.random.Generator) -> dict[str, Any]:
    """Eight essays by each man, and a note that says "upon" twice and never "whilst"."""
    numbers: dict[str, Any] = {}
    multinomial, bernoulli = {}, {}
    for man, spans in {"h": [(5, 9), (1, 3)], "m": [(1, 4), (4, 8)]}.items():
        with_upon, with_whilst = (int(rng.integers(*span)) for span in spans)
        upon, whilst = (n + int(rng.integers(1, n + 2)) for n in (with_upon, with_whilst))
        multinomial[man] = Fraction(upon + 1, upon + whilst + 2) ** 2
        bernoulli[man] = Fraction(with_upon + 1, 10) * Fraction(9 - with_whilst, 10)
        numbers |= {
            f"{man}_upon": upon,
            f"{man}_whilst": whilst,
            f"{man}_with_upon": with_upon,
            f"{man}_with_whilst": with_whilst,
            f"{man}_multinomial": f"({upon + 1}/{upon + whilst + 2})²",
            f"{man}_bernoulli": f"{with_upon + 1}/10 × {9 - with_whilst}/10",
        }
    for name, scores in {"multinomial": multinomial, "bernoulli": bernoulli}.items():
        numbers[f"{name}_posterior"] = f"{float(scores['h'] / sum(scores.values())):.2f}"
    return numbers


def _pseudocount_question(rng: np.random.Generator) -> dict[str, Any]:
    n_long, n_short, n_words = (1000 * int(rng.integers(*span)) for span in [(80, 151), (15, 41), (5, 10)])
    n_uses = 10 * int(rng.integers(8, 16))
    long, short = ((n // 20 + 1) / (n + n_words) for n in (n_long, n_short))
    return {
        "n_long": f"{n_long:,}",
        "n_short": f"{n_short:,}",
        "n_words": f"{n_words:,}",
        "n_uses": n_uses,
        "long_likelihood": f"{n_long // 20 + 1:,}/{n_long + n_words:,} = {long:.4f}",
        "short_likelihood": f"{n_short // 20 + 1:,}/{n_short + n_words:,} = {short:.4f}",
        "lean": f"{n_uses * np.log(long / short):.1f}",
    }


def _verdict_question(rng: np.random.Generator) -> dict[str, Any]:
    log_odds, prior_odds = int(rng.integers(15, 40)) / 10, int(rng.integers(2, 10))
    odds = np.exp(log_odds)
    return {
        "n_markers": int(rng.integers(12, 41)),
        "log_odds": log_odds,
        "prior_odds": prior_odds,
        "even_posterior": f"{odds / (odds + 1):.2f}",
        "doubting_posterior": f"{odds / (odds + prior_odds):.2f}",
    }
