"""A tested score, with an interval for what it will be on more text of the same kind."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from helpers.classifier.scoring import f1_of_counts

N_DRAWS = 500


@dataclass(frozen=True, repr=False)
class Tested:
    measure: str
    score: float
    low: float
    high: float
    tested_on: str  # such as "172 rows"
    baseline: float
    baseline_name: str
    too_few: bool

    def sentences(self) -> list[str]:
        result = f"Its {self.measure} is {self.score:.2f} on {self.tested_on} that it had not seen"
        baseline = f"{self.baseline_name} scores {self.baseline:.2f}"
        if self.too_few:
            return [f"{result}, which is too few to tell how good it is. Label more.", f"{baseline}."]
        standing = "may be no better"
        if not self.low <= self.baseline <= self.high:
            standing = "is ahead of it" if self.low > self.baseline else "is behind it"
        interval = f"95% interval {self.low:.2f} to {self.high:.2f}"
        return [f"{result} ({interval}).", f"{baseline}, so the model {standing}."]

    def __repr__(self) -> str:
        return "\n".join(self.sentences())


def f1_with_interval(
    counts: np.ndarray, n_items: int, more_variance: float = 0
) -> tuple[float, float, float]:
    """The mean F1 of the classes, and its 95% interval. Units are what is independent, such as documents.

    `counts` has shape (units, 3, classes): the right answers, the true labels and the predictions.
    `more_variance` is for luck that drawing these units again cannot show, as a multiple of the luck it can.
    """
    n_units, flat = len(counts), counts.reshape(len(counts), -1).astype(float)
    score = f1_of_counts(*counts.sum(axis=0))
    times = np.random.default_rng(0).multinomial(n_units, np.full(n_units, 1 / n_units), N_DRAWS)
    drawn = [f1_of_counts(*totals.reshape(3, -1)) for totals in times @ flat]
    # With few units, the bootstrap's own percentiles are too close together. Student's t allows for that.
    freedom = max(n_units - 1, 1)
    margin = stats.t.ppf(0.975, freedom) * np.std(drawn) * np.sqrt((1 + more_variance) * n_units / freedom)
    # A bootstrap of no mistakes has no spread, so the interval is never narrower than that of a plain share.
    share = stats.binomtest(round(score * n_items), n_items).proportion_ci(method="wilson")
    low, high = min(score - margin, share.low), max(score + margin, share.high)
    return score, float(max(low, 0)), float(min(high, 1))
