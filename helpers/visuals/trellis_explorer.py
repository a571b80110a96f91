"""The trellis that a learner steps through and edits, and stills of it."""

from collections.abc import Sequence

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from helpers import trellis
from helpers.visuals.controls import WRAPPING, Stepper, button, choice
from helpers.visuals.entry import Entry
from helpers.visuals.explorer import Explorer
from helpers.visuals.markup import Html, as_text, note, number
from helpers.visuals.picture import BLUE
from helpers.visuals.trellis_drawing import Scene, draw_scene
from helpers.visuals.trellis_steps import Step, Walkthrough

_MOST_LISTED = 27
_COLUMN_PIXELS = 182  # for each half of the list of paths, so that the two stay side by side
LARGEST_SCORE = 1000  # either way. Far beyond it, floats can no longer tell the paths apart.


def trellis_picture(
    tokens: Sequence[str],
    glosses: Sequence[str],
    tags: Sequence[str],
    emissions: ArrayLike,
    *,
    values: ArrayLike | None = None,
    back: ArrayLike | None = None,
    path: Sequence[int] = (),
) -> Html:
    """A still trellis, with any of: a value in each cell, back pointers, a path."""
    scene = Scene(
        f"The path {' '.join(tags[k] for k in path)} is marked." if len(path) else "",
        path=list(enumerate(path)),
    )
    if values is not None:
        scene.values = {(t, k): number(value, 1) for (t, k), value in np.ndenumerate(values)}
    if back is not None:
        scene.pointers = {(t, k): int(j) for (t, k), j in np.ndenumerate(back) if t}
    return draw_scene(scene, tokens, glosses, tags, np.asarray(emissions).tolist())


class TrellisExplorer(Explorer):
    """Step through a small trellis and edit its scores. `modes`: any of "max", "sum", "marginals"."""

    def __init__(
        self,
        tokens: Sequence[str],
        glosses: Sequence[str],
        tags: Sequence[str],
        emissions: ArrayLike,
        transitions: ArrayLike,
        start: ArrayLike | None = None,
        *,
        modes: Sequence[str] = ("max",),
        step: int = 0,
    ) -> None:
        self.tokens, self.glosses, self.tags = tokens, glosses, tags
        self.given = trellis.score_tables(emissions, transitions, start)[:3]
        if not all(np.isfinite(scores).all() for scores in self.given):
            raise ValueError("A number box cannot hold -inf. Use a large penalty, such as -100.")
        labels = [
            [[f"{gloss}: {tag}" for tag in tags] for gloss in glosses],
            [[f"{source} → {target}" for target in tags] for source in tags],
            [[f"start {tag}" for tag in tags]],
        ]
        self.boxes = [
            [
                [_score_box(*pair) for pair in zip(*row, strict=True)]
                for row in zip(names, np.atleast_2d(scores), strict=True)
            ]
            for names, scores in zip(labels, self.given, strict=True)
        ]
        self.mode = choice("Show", modes)
        self.position = Stepper("Step", self._walkthrough().last_step, first=0, start=step)
        every_box = [box for grid in self.boxes for row in grid for box in row]
        scores = {f"score_{place}": box for place, box in enumerate(every_box)}
        super().__init__(self._draw, step=self.position, mode=self.mode, **scores)

    def arrange(self) -> list[widgets.Widget]:
        stepping = [
            button("◀ Back", lambda: self._move(-1)),
            button("Next ▶", lambda: self._move(1)),
            self.with_entry(self.position),
            *([self.mode] if len(self.mode.options) > 1 else []),
        ]
        emissions, transitions, start = (
            [widgets.HBox([self._entry(box) for box in row]) for row in grid] for grid in self.boxes
        )
        editors = [
            widgets.VBox([widgets.HTML(f"<b>{title}</b>"), *rows], layout={"margin": "0 12px 0 0"})
            for title, rows in {
                "Emissions": emissions,
                "Start scores and transitions": start + transitions,
            }.items()
        ]
        lines = [widgets.HBox(stepping, layout=WRAPPING), self.screen, self.remark]
        for line in lines:
            line.layout.width = "calc(100% - 4px)"
        self.layout = WRAPPING | {"align_items": "flex-end"}
        return [*lines, widgets.HBox(editors, layout=WRAPPING), button("Reset the scores", self._reset)]

    def _entry(self, box: widgets.BoundedFloatText) -> Entry:
        look = {"layout": {"width": "122px"}, "style": {"description_width": "60px"}}
        return Entry(box, self.tell, description=box.description, **look).add_class("publius-score")

    def _move(self, by: int) -> None:
        before = self.position.value
        self.position.value += by
        if self.position.value == before:
            self.tell(self.position, f"This is the {'last' if by > 0 else 'first'} step.")

    def _reset(self) -> None:
        for grid, scores in zip(self.boxes, self.given, strict=True):
            for (row, column), score in np.ndenumerate(np.atleast_2d(scores)):
                grid[row][column].value = score
                self.tell(grid[row][column], "")

    def _walkthrough(self) -> Walkthrough:
        emissions, transitions, start = (
            np.array([[box.value for box in row] for row in grid]) for grid in self.boxes
        )
        return Walkthrough(self.glosses, self.tags, emissions, transitions, start[0])

    def _draw(self, step: int, mode: str, **_scores: float) -> Html:
        walkthrough = self._walkthrough()
        now = walkthrough.step(mode, step)
        now.scene.digits = walkthrough.digits
        picture = draw_scene(now.scene, self.tokens, self.glosses, self.tags, walkthrough.emissions.tolist())
        story, working = note(now.scene.story, "info").html, now.working.html if now.working else ""
        ranking = self._ranking(walkthrough, now, with_shares=mode != "max")
        column = "display:inline-block;vertical-align:top;max-width:100%"
        # The least height keeps the score boxes from jumping between steps.
        return Html(
            f'<div style="{column};width:500px;min-height:380px;margin-right:12px">'
            f"{picture.html}{story}</div>"
            f'<div style="{column};width:396px;overflow-x:auto">'
            f'{ranking}<div style="clear:left">{working}</div></div>'
        )

    def _ranking(self, walkthrough: Walkthrough, now: Step, with_shares: bool) -> str:
        ranked = walkthrough.ranked()
        log_z = trellis.forward(*walkthrough.scores).log_z
        listed = ranked[:_MOST_LISTED]
        scores = [number(score, walkthrough.digits) for _, score in listed]
        width, totals = max(5, *map(len, scores)), [score for _, score in ranked]
        rows = []
        for (path, score), spelt in zip(listed, scores, strict=True):
            rank = f"{totals.index(score) + 1:2}{'=' if totals.count(score) > 1 else '.'}"
            line = (
                f"{rank} {self._spell(path)} {spelt:>{width}}" + f" {np.exp(score - log_z):.4f}" * with_shares
            )
            style = f"font-weight:bold;background-color:{BLUE}26" if now.counts(path) else "opacity:0.6"
            rows.append(f'<span style="{style}">{as_text(line)}</span>')
        if len(ranked) > _MOST_LISTED:
            rows.append(f"and {len(ranked) - _MOST_LISTED} more")
        top = f"    {'path':{len(self._spell(ranked[0][0]))}} {'score':>{width}}" + "  prob." * with_shares
        half = (len(rows) + 1) // 2
        size = min(12, round(_COLUMN_PIXELS / (0.61 * len(top)), 1))  # a letter is 0.61 of its size wide
        look = f"float:left;margin:0 14px 6px 0;white-space:pre;font:{size}px/15px monospace"
        columns = (
            f'<div style="{look}">{"<br>".join([top, *part])}</div>' for part in (rows[:half], rows[half:])
        )
        heading = now.heading.format(sum(now.counts(path) for path, _ in ranked))
        return (
            f'<div><b>{heading}</b> <span style="opacity:0.7">(= marks a tie)</span></div>{"".join(columns)}'
        )

    def _spell(self, path: Sequence[int]) -> str:
        return " ".join(self.tags[k].ljust(max(map(len, self.tags))) for k in path)


def _score_box(label: str, score: float) -> widgets.BoundedFloatText:
    """It holds the score, which the learner types into an Entry."""
    bound = max(LARGEST_SCORE, abs(float(score)))
    return widgets.BoundedFloatText(float(score), min=-bound, max=bound, description=label)
