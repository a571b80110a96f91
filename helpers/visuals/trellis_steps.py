"""Each step of Viterbi, the forward algorithm and the marginals: its scene, working and paths."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from helpers import trellis
from helpers.visuals.entry import MOST_DECIMALS
from helpers.visuals.markup import Html, number, table
from helpers.visuals.trellis_drawing import Cell, Scene

_UNITS = 10**6  # in whole millionths sums are exact, so what ties on paper ties here


@dataclass
class Step:
    scene: Scene
    heading: str  # above the list of paths; {} stands for how many of them count
    counts: Callable[[list[int]], bool] = lambda _path: True  # whether a path is in play
    working: Html | None = None


class Walkthrough:
    """The steps of each algorithm on one set of scores. Step 0 is the empty trellis."""

    def __init__(
        self,
        words: Sequence[str],
        tags: Sequence[str],
        emissions: trellis.Table,
        transitions: trellis.Table,
        start: trellis.Table,
    ) -> None:
        self.words, self.tags = words, tags
        self.scores = self.emissions, self.transitions, self.start = emissions, transitions, start
        self.cells = list(product(range(len(words)), range(len(tags))))
        self._exact = [np.round(np.asarray(scores) * _UNITS) for scores in self.scores]
        every = np.concatenate(self._exact, axis=None)
        # As many decimals as any score has, so that the sums on show are true.
        self.digits = next(
            (n for n in range(1, MOST_DECIMALS) if not (every % (_UNITS / 10**n)).any()), MOST_DECIMALS
        )

    def ranked(self) -> list[tuple[list[int], float]]:
        """Every path, best first. As in Viterbi, a tie goes to the earlier tag, from the last word back."""
        paths = sorted(trellis.ranked_paths(*self._exact), key=lambda each: (-each[1], each[0][::-1]))
        return [(path, score / _UNITS) for path, score in paths]

    def step(self, mode: str, step: int) -> Step:
        if step == 0:
            return Step(
                Scene("Nothing is filled in yet. We go down each column, from the left."), "All {} paths"
            )
        return {"max": self._viterbi, "sum": self._forward, "marginals": self._marginals}[mode](step)

    def last_step(self, mode: str) -> int:
        return len(self.cells) + {"max": len(self.words), "sum": 1, "marginals": 0}[mode]

    def _viterbi(self, step: int) -> Step:
        path, _, units, back = trellis.viterbi(*self._exact)
        best, done = units / _UNITS, self.cells[:step]
        scene = Scene(
            "",
            {cell: self._score(best[cell]) for cell in done},
            {cell: int(back[cell]) for cell in done if cell[0]},
        )
        if step <= len(self.cells):
            t, k = done[-1]
            working = self._fill(scene, (t, k), best, self.digits, _best(units[t - 1] + self._exact[1][:, k]))
            return Step(
                scene,
                "{} paths not yet discarded",
                lambda other: all(other[t] != k or other[t - 1] == j for (t, k), j in scene.pointers.items()),
                working,
            )
        t = self.last_step("max") - step
        scene.path = list(enumerate(path))[t:]
        score = self._score(best[-1].max())
        if t == len(path) - 1:
            scene.story = f"The best score in the last column is {score}, at {self._name((t, path[t]))}."
            scene.story += self._tie(_best(units[-1]))
        else:
            scene.story = (
                f"The back pointer of {self._name((t + 1, path[t + 1]))} leads to {self._name((t, path[t]))}."
            )
        if t == 0:
            scene.story += f" The best path is {self._path(path)}, with score {score}.{self._rivals()}"
        return Step(scene, "The best path", lambda other: other == path)

    def _forward(self, step: int) -> Step:
        log_z, alpha = trellis.forward(*self.scores)
        done = self.cells[:step]
        scene = Scene("", {cell: number(alpha[cell], 3) for cell in done})
        if step <= len(self.cells):
            return self._through(done[-1], scene, self._fill(scene, done[-1], alpha, 3))
        scene.story = (
            f"The log-sum-exp of the last column is log Z = {number(log_z, 4)}. Every path is in it once."
        )
        return Step(scene, "All {} paths")

    def _marginals(self, step: int) -> Step:
        log_z, alpha = trellis.forward(*self.scores)
        beta, shares = trellis.backward(self.emissions, self.transitions), trellis.marginals(*self.scores)
        done = self.cells[:step]
        cell = done[-1]
        story = (
            f"{self._name(cell)}: exp(forward {number(alpha[cell], 3)} "
            f"+ backward {number(beta[cell], 3)} − log Z "
            f"{number(log_z, 3)}) = {shares[cell]:.3f}, the total probability of the paths through this cell."
        )
        return self._through(
            cell, Scene(story, {each: number(shares[each], 3) for each in done}, current=cell)
        )

    def _fill(
        self, scene: Scene, cell: Cell, filled: trellis.Table, digits: int, winners: Sequence[int] = ()
    ) -> Html | None:
        """Tell how `cell` gets its value: by the best arrival if there are winners, else by all of them."""
        t, k = scene.current = cell
        result = f"Adding the emission, {self._score(self.emissions[cell])}, "
        result += f"gives {number(filled[cell], digits)}."
        if t == 0:
            scene.story = f"{self._name(cell)}: the start score is {self._score(self.start[k])}. {result}"
            return None
        totals = filled[t - 1] + self.transitions[:, k]
        shown_digits = max(self.digits, min(digits, 2))
        scene.arrivals = {j: number(total, shown_digits) for j, total in enumerate(totals)}
        if winners:
            arrival = (
                f"the best candidate comes from {self.tags[winners[0]]} with {self._score(totals.max())}"
            )
        else:
            arrival = f"the log-sum-exp of the candidates is {number(np.logaddexp.reduce(totals), digits)}"
        scene.story = f"{self._name(cell)}: {arrival}.{self._tie(winners)} {result}"
        working = pd.DataFrame(
            {
                "score so far": filled[t - 1],
                f"+ transition to {self.tags[k]}": self.transitions[:, k],
                "= candidate": totals,
            },
            index=pd.Index(list(self.tags), name="from"),
        )
        return table(working, digits, highlight=[self.tags[j] for j in winners[:1]])

    def _through(self, cell: Cell, scene: Scene, working: Html | None = None) -> Step:
        return Step(scene, "{} paths through this cell", lambda path: path[cell[0]] == cell[1], working)

    def _tie(self, winners: Sequence[int]) -> str:
        if len(winners) < 2:
            return ""
        return f" {' and '.join(self.tags[k] for k in winners)} tie, and a tie goes to the higher row."

    def _rivals(self) -> str:
        (_, top), *others = self.ranked()
        tied = [self._path(path) for path, score in others if score == top]
        more = f" and {len(tied) - 1} more" if len(tied) > 1 else ""
        return f" It ties with {tied[0]}{more}." if tied else ""

    def _score(self, score: float) -> str:
        return number(score, self.digits)

    def _path(self, path: Sequence[int]) -> str:
        return " ".join(self.tags[k] for k in path)

    def _name(self, cell: Cell) -> str:
        return f"{self.tags[cell[1]]} at “{self.words[cell[0]]}”"


def _best(scores: trellis.Table) -> list[int]:
    return np.flatnonzero(scores == scores.max()).tolist()
