"""What the three tagging labs share: drawn score tables, references for them, and held-out orders."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

from helpers import trellis
from helpers.course.judging import wording
from helpers.course.judging.tasks import Case
from helpers.datasets.shop_orders import bangla_orders
from helpers.sentence import Sentence, Splits
from helpers.spans import tag_set
from helpers.trellis import Table
from publius_checks.shared.challenge import UnscorableError, labels_like

TRANSPOSED = (
    "The transitions are transposed. The row is the tag that you come from: transitions[previous, next]."
)
ORDER_TAGS = tag_set(["DIST", "PRICE", "PROD"])
_MOST_LISTED = 256  # paths; beyond that, the course's own recurrences are the reference


def draw_tables(rng: np.random.Generator, n_tokens: int, n_tags: int, digits: int = 0) -> dict[str, Table]:
    """Scores from -4 to 4, with few enough digits to be added up on paper."""
    shapes: dict[str, Any] = {
        "emissions": (n_tokens, n_tags),
        "transitions": (n_tags, n_tags),
        "start": n_tags,
        "end": n_tags,
    }
    return {name: rng.uniform(-4, 4, shape).round(digits) + 0.0 for name, shape in shapes.items()}


def forbid_some(rng: np.random.Generator, tables: dict[str, Table]) -> dict[str, Table]:
    """The same tables with -inf here and there, though never on one path that is chosen to survive."""
    n_tokens, n_tags = tables["emissions"].shape
    path = rng.integers(n_tags, size=(int(n_tokens),))
    spared: dict[str, Any] = {
        "emissions": (np.arange(n_tokens), path),
        "transitions": (path[:-1], path[1:]),
        "start": path[0],
        "end": path[-1],
    }
    constrained = {}
    for name, scores in tables.items():
        forbidden = rng.random(scores.shape) < (0.15 if name == "emissions" else 0.4)
        forbidden[spared[name]] = False
        constrained[name] = np.where(forbidden, -np.inf, scores)
    return constrained


def chain_cases(rng: np.random.Generator, digits: int = 0) -> Iterator[Case]:
    """Score tables of every kind that a function over the trellis has to handle."""
    for n_tokens, n_tags in [(1, 2), (2, 2), (2, 3), (3, 2), (3, 3), (4, 3), (5, 2), (3, 5)]:
        for _ in range(4):
            yield Case(
                "This sentence has only one token." * (n_tokens == 1),
                **draw_tables(rng, n_tokens, n_tags, digits),
            )
    for n_tokens in (2, 3, 3, 4, 4, 5):
        yield Case(**draw_tables(rng, n_tokens, 3, digits=2))
        constrained = forbid_some(rng, draw_tables(rng, n_tokens, 3, digits))
        yield Case("Some of these scores are minus infinity.", **constrained)
    yield Case("There is only one tag here.", **draw_tables(rng, 30, 1, digits))
    for shift in (1000, -1000):
        tables = draw_tables(rng, 5, 3, digits=2)
        tables["emissions"] += shift
        yield Case(f"These emissions are near {shift:,}.", **tables)
    spread = {name: scores * 250 for name, scores in draw_tables(rng, 5, 3, digits=2).items()}
    yield Case("These scores run from -1,000 to 1,000.", **spread)
    yield Case("This sentence has 60 tokens.", **draw_tables(rng, 60, 7, digits=2))
    yield Case("This sentence has 60 tokens.", **forbid_some(rng, draw_tables(rng, 60, 7, digits=2)))


def can_be_listed(emissions: Any) -> bool:
    n_tokens, n_tags = np.shape(emissions)
    return n_tags**n_tokens <= _MOST_LISTED


def score_of(path: Any, emissions: Table, transitions: Table, start: Table, end: Table) -> float:
    path = np.asarray(path)
    moves = transitions[path[:-1], path[1:]].sum()
    return float(start[path[0]] + emissions[np.arange(len(path)), path].sum() + moves + end[path[-1]])


def best_path(emissions: Table, transitions: Table, start: Table, end: Table) -> tuple[list[int], float]:
    if can_be_listed(emissions):
        return trellis.ranked_paths(emissions, transitions, start, end)[0]
    return trellis.viterbi(emissions, transitions, start, end)[:2]


def path_fault(path: Any, n_tokens: int, n_tags: int) -> str | None:
    """Why this is no path across such a trellis, if it is not."""
    if not isinstance(path, list) or len(path) != n_tokens:
        return f"The path needs a tag for each token, so a list of {n_tokens}. Yours is {wording.kind(path)}."
    if any(type(tag) is not int or not 0 <= tag < n_tags for tag in path):
        return (
            f"The path should hold integers from 0 to {n_tags - 1}. An array from np.zeros needs dtype=int."
        )
    return None


def draw_orders(rng: np.random.Generator, train: int = 300, test: int = 1000) -> Splits:
    """Orders that the learner has not seen."""
    return bangla_orders(seed=int(rng.integers(2**62)), train=train, test=test)


def strict_f1(got: Any, gold: list[Sentence]) -> float:
    """seqeval's score for what an answer returned, if that is a list of tags for each order."""
    if not isinstance(got, list) or len(got) != len(gold):
        raise UnscorableError(
            f"Return a list of tags for each of the {len(gold):,} orders, not {wording.kind(got)}."
        )
    for place, (tags, order) in enumerate(zip(got, gold, strict=True)):
        labels_like(tags, order.tags, ORDER_TAGS, each=f"token of order {place}")
    return f1_score([order.tags for order in gold], got, mode="strict", scheme=IOB2, zero_division=0)


def table_mistakes(right: Callable[..., Any], before: int = 0) -> list[tuple[str, Callable[..., Any]]]:
    """The usual ways to misread the four tables, which follow `before` other arguments of `right`."""

    def misreading(change: Callable[..., tuple[Table, ...]]) -> Callable[..., Any]:
        return lambda *given: right(
            *given[:before], *change(*given[before : before + 4]), *given[before + 4 :]
        )

    def without(scores: Table) -> Table:
        return np.zeros_like(scores)

    changes: dict[str, Any] = {
        TRANSPOSED: lambda e, a, start, end: (e, a.T, start, end),
        "The start scores are missing.": lambda e, a, start, end: (e, a, without(start), end),
        "The end scores are missing.": lambda e, a, start, end: (e, a, start, without(end)),
        "The start and end scores are missing.": lambda e, a, start, end: (
            e,
            a,
            without(start),
            without(end),
        ),
        "The transition scores are missing.": lambda e, a, start, end: (e, without(a), start, end),
        "The first token's emissions are missing.": lambda e, *rest: (
            np.vstack([without(e[0]), e[1:]]),
            *rest,
        ),
        "The emissions after the first token's are missing.": lambda e, *rest: (
            np.vstack([e[0], without(e[1:])]),
            *rest,
        ),
        "The end scores belong to the last token only.": lambda e, a, start, end: (
            e + end,
            a,
            start,
            without(end),
        ),
    }
    return [(advice, misreading(change)) for advice, change in changes.items()]
