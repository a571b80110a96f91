"""Tasks of the Viterbi lab: scoring a path, finding the best one, and beam search."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from helpers import trellis
from helpers.course.judging import wording
from helpers.course.judging.tasks import Case, Task
from helpers.course.judging.values import same
from helpers.trellis import Table
from publius_checks.shared.chains import (
    best_path,
    chain_cases,
    draw_tables,
    forbid_some,
    path_fault,
    score_of,
    table_mistakes,
)

Problem = tuple[Table, Table, Table, Table]
Decoded = tuple[list[int], float]


def _path_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in chain_cases(rng):
        n_tokens, n_tags = case.arguments["emissions"].shape
        anywhere = rng.integers(n_tags, size=n_tokens).tolist()
        path = anywhere if rng.random() < 0.7 else best_path(**case.arguments)[0]
        yield Case(case.about, path=path, **case.arguments)


PATH_SCORE = Task(
    name="path_score", cases=_path_cases, reference=score_of, mistakes=table_mistakes(score_of, before=1)
)


def _decoding_fault(got: Any, expected: Decoded, emissions: Table, *tables: Any) -> str | None:
    """Any path will do that scores what the expected one does, so ties may be broken either way."""
    if not isinstance(got, list) or len(got) != 2 or not isinstance(got[1], int | float):
        if isinstance(got, list) and len(got) == 2 and isinstance(got[1], list):
            return "Return the path first, and then its score."
        return f"Return a pair, (path, score). Yours is {wording.kind(got)}." if got is not None else ""
    path, claimed = got
    if fault := path_fault(path, *emissions.shape):
        return fault
    actual = score_of(path, emissions, *tables[:3])
    if same(claimed, expected[1]):
        wrong_path = (
            f"Your score is right, but your path scores {actual:g}. Look at how you recover the path."
        )
        return None if same(actual, expected[1]) else wrong_path
    if same(actual, expected[1]) and np.isfinite(claimed):
        return "Your path is the best one here, but its score is wrong. Check each sum, and its shapes."
    return ""


def _following(pick: Callable[[trellis.Viterbi], Any]) -> Callable[..., Any]:
    """A decoder that fills the trellis rightly, and then picks its path in another way."""

    def decode(*tables: Table) -> Any:
        found = trellis.viterbi(*tables)
        return pick(found), found.score

    return decode


def _end_added_late(emissions: Table, transitions: Table, start: Table, end: Table) -> Decoded:
    path, score = trellis.viterbi(emissions, transitions, start)[:2]
    return path, score + end[path[-1]]


def beam(emissions: Table, transitions: Table, start: Table, end: Table, width: int) -> Decoded:
    prefixes, scores = _beams(emissions, transitions, start, width)[-1]
    finished = scores[:width] + end[prefixes[:width, -1]]
    return prefixes[finished.argmax()].tolist(), float(finished.max())


def _beams(emissions: Table, transitions: Table, start: Table, width: int) -> list[tuple[Any, Table]]:
    """At each token, every candidate prefix and its score, best first. The first `width` go on."""
    every_tag = np.arange(len(start))
    prefixes, scores, steps = every_tag[:, None], start + emissions[0], []
    for row in [*emissions[1:], None]:
        order = np.argsort(-scores, kind="stable")
        steps.append((prefixes[order], scores[order]))
        if row is not None:
            kept = order[:width]
            scores = (scores[kept, None] + transitions[prefixes[kept, -1]] + row).ravel()
            prefixes = np.array([[*prefix, tag] for prefix, tag in product(prefixes[kept], every_tag)])
    return steps


def _has_a_clear_answer(emissions: Table, transitions: Table, start: Table, end: Table, width: int) -> bool:
    """No tie at the edge of the beam, and some path survives, so every right beam search agrees."""
    edges = [scores[width - 1 : width + 1] for _, scores in _beams(emissions, transitions, start, width)]
    tied = any(len(edge) == 2 and edge[1] > -np.inf and edge[0] - edge[1] < 1e-3 for edge in edges)
    return not tied and beam(emissions, transitions, start, end, width)[1] > -np.inf


def is_free_of_ties(emissions: Table, transitions: Table, start: Table, end: Table) -> bool:
    """Whether all the prefixes of each length have different scores."""
    steps = _beams(emissions, transitions, start, width=len(start) ** len(emissions))
    return all(len(set(scores)) == len(scores) for _, scores in steps)


VITERBI = Task(
    name="viterbi",
    points=4,
    cases=chain_cases,
    reference=best_path,
    fault=_decoding_fault,
    mistakes=[
        *table_mistakes(lambda *tables: trellis.viterbi(*tables)[:2]),
        (
            "The end score is added after the last tag is chosen. Add it first: it can change the winner.",
            _end_added_late,
        ),
        (
            "The path is backwards. Following the back pointers gives the last tag first.",
            _following(lambda found: found.path[::-1]),
        ),
        (
            "You took the highest cell of each column. Follow the back pointers from the last tag.",
            _following(lambda found: [*found.best[:-1].argmax(axis=1), found.path[-1]]),
        ),
        (
            "That is greedy decoding, which keeps one prefix. Viterbi keeps the best prefix for every tag.",
            lambda e, a, start, end: beam(e, a, start, end, 1),
        ),
    ],
)


def _clear_problem(
    rng: np.random.Generator, n_tokens: int, n_tags: int, width: int, constrained: bool = False
) -> dict[str, Table]:
    while True:
        tables = draw_tables(rng, n_tokens, n_tags, digits=0 if n_tokens < 4 else 3)
        tables = forbid_some(rng, tables) if constrained else tables
        if _has_a_clear_answer(**tables, width=width):
            return tables


def _lossy_problem(rng: np.random.Generator, n_tokens: int, n_tags: int, width: int) -> dict[str, Table]:
    """One on which a beam that is one wider finds a better path, so that the exact width matters."""
    while True:
        tables = _clear_problem(rng, n_tokens, n_tags, width)
        if beam(**tables, width=width)[1] < beam(**tables, width=width + 1)[1] - 0.01:
            return tables


def _beam_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_tokens, n_tags, width in product([1, 2, 3, 5], [2, 3], [1, 2, 3]):
        yield Case(**_clear_problem(rng, n_tokens, n_tags, width), width=width)
    for n_tokens, n_tags, width in [
        (1, 2, 1),
        (2, 2, 1),
        (2, 3, 2),
        (3, 2, 2),
        (3, 3, 2),
        (4, 3, 3),
        (6, 4, 2),
    ] * 2:
        yield Case(**_lossy_problem(rng, n_tokens, n_tags, width), width=width)
    for width in (1, 2, 4):
        yield Case(
            "Some of these scores are minus infinity.", **_clear_problem(rng, 4, 3, width, True), width=width
        )
    yield Case("This beam is wide enough for every path.", **_clear_problem(rng, 3, 3, 100), width=100)
    yield Case("This sentence has 60 tokens.", **_clear_problem(rng, 60, 7, 3), width=3)


def _merging_beam(emissions: Table, transitions: Table, start: Table, end: Table, width: int) -> Decoded:
    allowed, best = emissions.copy(), start + emissions[0]
    for t in range(len(emissions)):
        best = (best[:, None] + transitions).max(axis=0) + emissions[t] if t else best
        dropped = np.argsort(-best, kind="stable")[width:]
        best[dropped] = allowed[t, dropped] = -np.inf
    return trellis.viterbi(allowed, transitions, start, end)[:2]


def _end_before_pruning(
    emissions: Table, transitions: Table, start: Table, end: Table, width: int
) -> Decoded:
    return beam(
        np.vstack([emissions[:-1], emissions[-1] + end]), transitions, start, np.zeros_like(end), width
    )


BEAM_SEARCH = Task(
    name="beam_search",
    points=3,
    cases=_beam_cases,
    reference=beam,
    fault=_decoding_fault,
    mistakes=[
        *table_mistakes(beam),
        (
            "That is the exact best path. A beam must forget every prefix but the best `width`.",
            lambda *given: best_path(*given[:4]),
        ),
        (
            "Only one prefix survives, whatever the width.",
            lambda e, a, start, end, _: beam(e, a, start, end, 1),
        ),
        (
            "Your beam keeps one prefix too many.",
            lambda e, a, start, end, width: beam(e, a, start, end, width + 1),
        ),
        (
            "You keep one prefix for each last tag. In this beam, several may end in the same tag.",
            _merging_beam,
        ),
        (
            "The end scores are added before the last pruning. Prune first, and add them to the survivors.",
            _end_before_pruning,
        ),
    ],
)


def _losses_cases(rng: np.random.Generator) -> Iterator[Case]:
    def exact(width: int) -> dict[str, Table]:
        while True:
            tables = _clear_problem(rng, 2, 2, width)
            if beam(**tables, width=width)[1] == best_path(**tables)[1]:
                return tables

    yield Case("There are no problems at all.", problems=[], width=1)
    for n_lossy, n_exact, width in [
        (0, 1, 1),
        (1, 0, 1),
        (1, 1, 1),
        (1, 2, 2),
        (2, 1, 1),
        (2, 3, 2),
        (3, 1, 2),
    ]:
        drawn = [_lossy_problem(rng, 2, 2, width) for _ in range(n_lossy)] + [
            exact(width) for _ in range(n_exact)
        ]
        yield Case(problems=[tuple(drawn[n].values()) for n in rng.permutation(len(drawn))], width=width)
    for width in (1, 3, 8):
        problems = [tuple(_clear_problem(rng, 6, 3, width).values()) for _ in range(12)]
        yield Case(problems=problems, width=width)
    # Two paths tie on paper, since 0.1 + 0.2 is 0.3, but not quite in floating point.
    nearly_tied = np.array([[0.3, 0.1]]), np.zeros((2, 2)), np.zeros(2), np.array([0.0, 0.2])
    yield Case("These two paths differ only by rounding.", problems=[nearly_tied], width=1)
    barely = (*nearly_tied[:3], np.array([0.0, 0.201]))
    yield Case("The shortfall is small here, but it is no rounding error.", problems=[barely], width=1)


def _shortfalls(problems: Sequence[Problem], width: int) -> Table:
    gaps = np.array([best_path(*tables)[1] - beam(*tables, width)[1] for tables in problems])
    return gaps if len(gaps) else np.zeros(1)


def _losses(problems: Sequence[Problem], width: int) -> tuple[float, float]:
    gaps = _shortfalls(problems, width)
    return float(np.mean(gaps > 1e-9)), float(gaps.mean())


def _over_errors_only(problems: Sequence[Problem], width: int) -> tuple[float, float]:
    share, mean = _losses(problems, width)
    return share, mean / (share or 1)


BEAM_LOSSES = Task(
    name="beam_losses",
    cases=_losses_cases,
    reference=_losses,
    mistakes=[
        (
            "The mean shortfall is over all the problems, including those that the beam gets right.",
            _over_errors_only,
        ),
        (
            "The shortfall is Viterbi's score minus the beam's, so it is never negative.",
            lambda problems, width: (0, -_losses(problems, width)[1]),
        ),
        (
            "Those are totals. Divide each by the number of problems.",
            lambda problems, width: np.multiply(_losses(problems, width), len(problems)),
        ),
        ("The share comes first, and the mean shortfall second.", lambda *given: _losses(*given)[::-1]),
    ],
)
