"""Tasks of the CRF lab: features, the score tables that their weights make, and an HMM as weights."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from helpers.course.judging import wording
from helpers.course.judging.tasks import Case, Task
from helpers.course.judging.values import same
from publius_checks.crf.sums import Tables, parts_fault
from publius_checks.shared.chains import TRANSPOSED
from publius_checks.shared.counting import smoothed
from publius_checks.shared.mistakes import with_argument

Feature = tuple[str, str, str]
Weights = Mapping[Feature, float]
Names = Sequence[str]
Described = Sequence[Sequence[str]]  # the clues of each token
START, STOP = "<s>", "</s>"
TAG_SETS = [["O", "B"], ["O", "B", "I"], ["VERB", "NOUN", "ADP", "NUM"]]
_CLUES = ["sari", "send", "O", "next=taka", "Sari", "শাড়ি"]
REPEATED_CLUE = "A clue that is listed twice for a token counts twice."


def draw_x(rng: np.random.Generator, n_tokens: int, n_clues: int, one_each: bool = False) -> list[list[str]]:
    sizes = [1] * n_tokens if one_each else rng.choice(4, n_tokens, p=[0.1, 0.4, 0.35, 0.15])
    return [[_CLUES[n] for n in rng.integers(n_clues, size=size)] for size in sizes]


def draw_tags(rng: np.random.Generator, n_tokens: int, tag_names: Names) -> list[str]:
    return [tag_names[k] for k in rng.integers(len(tag_names), size=n_tokens).tolist()]


def draw_corpus(
    rng: np.random.Generator, lengths: Sequence[int], tag_names: Names, one_each: bool = False
) -> dict[str, Any]:
    n_clues = min(1 + sum(lengths), len(_CLUES))
    return {
        "xs": [draw_x(rng, length, n_clues, one_each) for length in lengths],
        "tag_rows": [draw_tags(rng, length, tag_names) for length in lengths],
        "tag_names": tag_names,
    }


def weighted_sentences(rng: np.random.Generator) -> Iterator[tuple[str, list[list[str]], dict[str, Any]]]:
    """What is special, a sentence, and the other arguments. Some features have no weight."""
    sizes = [(1, 0), (1, 0), (2, 0), (2, 0), (2, 0), (3, 0), (1, 1), (2, 1), (3, 1), (4, 1), (3, 2), (60, 2)]
    for n_tokens, tag_set in sizes * 2:
        names, n_clues = TAG_SETS[tag_set], min(1 + n_tokens, len(_CLUES))
        possible = [
            *product(["move"], [START, *names], names),
            *product(["move"], names, [STOP]),
            *product(["clue"], _CLUES[:n_clues], names),
        ]
        weights = {each: float(rng.integers(-6, 7) / 2) for each in possible if rng.random() < 0.75}
        about = "This sentence has only one token." * (n_tokens == 1)
        yield about, draw_x(rng, n_tokens, n_clues), {"tag_names": names, "weights": weights}
    given = {"tag_names": TAG_SETS[0], "weights": {("clue", "sari", "B"): 1.5}}
    yield REPEATED_CLUE, [["sari", "sari"], ["sari"]], given
    yield "The first token has no clues.", [[], ["sari"]], given
    yield "There are no weights yet.", [["send"], ["sari"]], given | {"weights": {}}


def without_zeros(weights: Any) -> Any:
    if not isinstance(weights, dict):
        return weights
    return {feature: value for feature, value in weights.items() if not abs(value) < 1e-9}


def weights_fault(got: Any, expected: dict[Feature, float], *_: Any) -> str | None:
    """A feature that is left out has the value 0. Name the first one that differs."""
    if not isinstance(got, dict):
        return "" if got is None else f"Return a dictionary. Yours is {wording.kind(got)}."
    for feature in got:
        if not isinstance(feature, tuple) or len(feature) != 3 or feature[0] not in ("move", "clue"):
            return f"The key {feature!r:.60} is not a feature, such as ('move', 'O', 'B')."
    for feature in expected | got:
        yours, wanted = got.get(feature, 0), expected.get(feature, 0)
        if not same(yours, wanted):
            return f"The value for {feature} should be {wanted:.6g}, and yours is {yours:.6g}."
    return None


def keeping(keep: Callable[[Feature], bool], right: Callable[..., Weights]) -> Callable[..., Weights]:
    return lambda *given: {feature: value for feature, value in right(*given).items() if keep(feature)}


def _feature_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_tokens, names in product([1, 2, 3, 5], TAG_SETS):
        x = draw_x(rng, n_tokens, len(_CLUES))
        tags = [START, *draw_tags(rng, n_tokens, names), STOP]
        for t in range(n_tokens + 1):
            about = "This is the position after the last token." * (t == n_tokens)
            yield Case(about, previous=tags[t], tag=tags[t + 1], x=x, t=t)
    yield Case(REPEATED_CLUE, previous=START, tag="B", x=[["sari", "sari"]], t=0)
    yield Case("This token has no clues.", previous="B", tag="O", x=[["sari"], []], t=1)


def _features(previous: str, tag: str, x: Described, t: int) -> list[Feature]:
    return [("move", previous, tag), *(("clue", clue, tag) for clue in [*x, []][t])]


def _if_tuples(answer: Callable[..., Any], *given: Any) -> Any:
    """Tuples and lists look alike once they are back from the worker, so look at them there."""
    found = answer(*given)
    if isinstance(found, list) and any(isinstance(feature, list) for feature in found):
        raise TypeError("Each feature must be a tuple, since a list cannot be a dictionary's key.")
    return found


FEATURES = Task(
    name="features",
    cases=_feature_cases,
    reference=_features,
    drive=_if_tuples,
    tidy=lambda found: found if found is None else sorted(found),
    mistakes=[
        (
            "At t = len(x) there is no token, so only the move fires.",
            lambda previous, tag, x, t: x[t] and _features(previous, tag, x, t),
        ),
        (
            "At t = len(x) there is no token, so only the move fires.",
            lambda previous, tag, x, t: _features(previous, tag, x, min(t, len(x) - 1)),
        ),
        (
            "A move names the previous tag first.",
            lambda previous, tag, x, t: [("move", tag, previous), *_features(previous, tag, x, t)[1:]],
        ),
        (
            "A clue is paired with the tag at its own token, and not with the previous one.",
            lambda previous, tag, x, t: [("move", previous, tag), *_features(tag, previous, x, t)[1:]],
        ),
        ("The move is missing. One fires at every position.", lambda *given: _features(*given)[1:]),
    ],
)


def _count_cases(rng: np.random.Generator) -> Iterator[Case]:
    for about, x, given in weighted_sentences(rng):
        yield Case(about, x=x, tags=draw_tags(rng, len(x), given["tag_names"]))


def feature_counts(x: Described, tags: Names) -> Counter[Feature]:
    moves = [("move", *pair) for pair in zip([START, *tags], [*tags, STOP], strict=True)]
    clues = [("clue", clue, tag) for row, tag in zip(x, tags, strict=True) for clue in row]
    return Counter(moves + clues)


FEATURE_COUNTS = Task(
    name="feature_counts",
    cases=_count_cases,
    reference=feature_counts,
    tidy=without_zeros,
    fault=weights_fault,
    mistakes=[
        (
            "The move to STOP is missing. A sentence of T tokens has T + 1 positions.",
            keeping(lambda feature: STOP not in feature, feature_counts),
        ),
        ("The move from START is missing.", keeping(lambda feature: START not in feature, feature_counts)),
        (
            "A feature that fires several times must be counted each time.",
            lambda *given: dict.fromkeys(feature_counts(*given), 1),
        ),
        (
            "At t = 0 the previous tag is START. Python reads tags[-1] as the last tag.",
            lambda x, tags: (
                feature_counts(x, tags)
                - Counter([("move", START, tags[0])])
                + Counter([("move", tags[-1], tags[0])])
            ),
        ),
    ],
)


def score_tables(x: Described, tag_names: Names, weights: Weights) -> Tables:
    def rows(kind: str, firsts: Names, seconds: Names) -> Any:
        found = [weights.get((kind, first, second), 0.0) for first in firsts for second in seconds]
        return np.array(found, dtype=float).reshape(len(firsts), len(seconds))

    moves = rows("move", [*tag_names, START], [*tag_names, STOP])
    emissions = np.array([rows("clue", clues, tag_names).sum(axis=0) for clues in x])
    return emissions, moves[:-1, :-1], moves[-1, :-1], moves[:-1, -1]


def _rearranged(change: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *given: change(*score_tables(*given))


SCORE_TABLES = Task(
    name="score_tables",
    points=2,
    cases=lambda rng: (Case(about, x=x, **given) for about, x, given in weighted_sentences(rng)),
    reference=score_tables,
    fault=parts_fault("emissions", "transitions", "start", "end"),
    mistakes=[
        (TRANSPOSED, _rearranged(lambda e, a, start, end: (e, a.T, start, end))),
        ("The start and end scores are swapped.", _rearranged(lambda e, a, start, end: (e, a, end, start))),
        (
            "Only a token's last clue counts. Add up the weights of all its clues.",
            lambda x, *rest: score_tables([clues[-1:] for clues in x], *rest),
        ),
        (
            "The scores have been cut down to whole numbers. Make the arrays of floats.",
            _rearranged(lambda *tables: [table.astype(int) for table in tables]),
        ),
        (
            "The tags are numbered in alphabetical order. Number them by their places in tag_names.",
            lambda x, names, weights: score_tables(x, sorted(names), weights),
        ),
        (
            "A feature that is not in the dictionary has a weight of 0. Use weights.get(feature, 0.0).",
            lambda x, names, weights: [weights["move", START, STOP]],
        ),
    ],
)


def _hmm_cases(rng: np.random.Generator) -> Iterator[Case]:
    for lengths in [[1], [2], [3], [1, 2], [3, 2], [4, 1, 3], [8] * 12]:
        for names, pseudocount in zip(TAG_SETS, [1.0, rng.choice([0.5, 2.0]), 0.1], strict=True):
            yield Case(**draw_corpus(rng, lengths, names, one_each=True), pseudocount=float(pseudocount))


def _hmm_weights(
    xs: Sequence[Described],
    tag_rows: Sequence[Names],
    tag_names: Names,
    pseudocount: float,
    ends: bool = True,
) -> dict[Feature, float]:
    fired = [each for pair in zip(xs, tag_rows, strict=True) for each in feature_counts(*pair).elements()]
    moves = [(previous, tag) for kind, previous, tag in fired if kind == "move"]
    emitted = [(tag, clue) for kind, clue, tag in fired if kind == "clue"]

    def estimates(seen: list[tuple[str, str]], given: Names, outcomes: Names) -> dict[Any, float]:
        pairs = [(given.index(a), outcomes.index(b)) for a, b in seen if a in given and b in outcomes]
        table = smoothed(pairs, (len(given), len(outcomes)), pseudocount)
        return dict(zip(product(given, outcomes), table.ravel().tolist(), strict=True))

    steps = estimates(moves, [START], tag_names) | estimates(moves, tag_names, [*tag_names, *[STOP] * ends])
    clues = estimates(emitted, tag_names, sorted({clue for _, clue in emitted}))
    return {("move", previous, tag): value for (previous, tag), value in steps.items()} | {
        ("clue", clue, tag): value for (tag, clue), value in clues.items()
    }


def _only_what_was_seen(xs: Sequence[Described], tag_rows: Sequence[Names], *rest: Any) -> Weights:
    seen = {each for pair in zip(xs, tag_rows, strict=True) for each in feature_counts(*pair)}
    return keeping(seen.__contains__, _hmm_weights)(xs, tag_rows, *rest)


def _shared_among_tags(
    xs: Sequence[Described], tag_rows: Sequence[Names], tag_names: Names, pseudocount: float
) -> Weights:
    counts = sum(map(feature_counts, xs, tag_rows), Counter[Feature]())
    weights = _hmm_weights(xs, tag_rows, tag_names, pseudocount)
    for feature in (each for each in weights if each[0] == "clue"):
        total = sum(counts["clue", feature[1], tag] + pseudocount for tag in tag_names)
        weights[feature] = np.log((counts[feature] + pseudocount) / total)
    return weights


HMM_WEIGHTS = Task(
    name="hmm_weights",
    points=3,
    cases=_hmm_cases,
    reference=_hmm_weights,
    tidy=without_zeros,
    fault=weights_fault,
    mistakes=[
        (
            "Those are probabilities. A weight is the natural log of one.",
            lambda *given: {feature: np.exp(value) for feature, value in _hmm_weights(*given).items()},
        ),
        (
            "A feature that never fired needs its weight too. Left out, it has 0, the log of certainty.",
            _only_what_was_seen,
        ),
        (
            "STOP is one of the K + 1 things that can follow a tag.",
            partial(_hmm_weights, ends=False),
        ),
        ("That is P(tag | clue). An HMM needs P(clue | tag), so group by the tag.", _shared_among_tags),
        (
            "You always add 1. Add the pseudocount that is given.",
            with_argument(_hmm_weights, "pseudocount", lambda _: 1),
        ),
    ],
)
