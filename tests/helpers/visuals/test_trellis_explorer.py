import re

import numpy as np
import pytest

from helpers.visuals import TrellisExplorer
from helpers.visuals.trellis_steps import Walkthrough

EMISSIONS = [[1.2, 1.0, 0.2], [0.3, 1.0, 1.4], [2.0, 0.0, 0.1]]
TRANSITIONS = [[0.5, 0.2, -3], [0, -1, 1], [0.2, -0.5, 0.5]]


@pytest.fixture
def explorer():
    words = ["cotton", "sari", "send"]
    return TrellisExplorer(
        words, words, "OBI", EMISSIONS, TRANSITIONS, [0, 0, -3], modes=("max", "sum", "marginals")
    )


def shown(explorer, step=None):
    if step is not None:
        explorer.position.value = step
    return repr(explorer.views[0])


def test_each_cell_discards_more_paths(explorer):
    for step, left in [(3, 27), (4, 21), (6, 9), (9, 3)]:
        assert f"{left} paths not yet discarded" in shown(explorer, step)
    assert "The best path is B I O, with score 5.6" in shown(explorer, 12)


def test_the_buttons_stop_at_both_ends(explorer):
    back, forward = explorer.children[0].children[:2]
    back.click()
    assert explorer.position.value == 0
    for _ in range(20):
        forward.click()
    assert explorer.position.value == 12


def test_an_edited_score_changes_the_winner_until_it_is_reset(explorer):
    explorer.boxes[0][0][0].value = 3
    assert "The best path is O O O, with score 6.3" in shown(explorer, 12)
    explorer.children[-1].click()
    assert "The best path is B I O" in shown(explorer)


def test_switching_mode_at_the_last_step(explorer):
    explorer.position.value = 12
    explorer.mode.value = "sum"
    assert "log Z = 6.4841" in shown(explorer) and "B I O 5.6 0.4131" in shown(explorer)
    explorer.mode.value = "marginals"
    assert "= 0.151, the total" in shown(explorer)


def test_a_tie_is_named_and_the_list_puts_the_winner_first(explorer):
    explorer.boxes[0][0][0].value = 2.3
    view = shown(explorer, 12)
    assert "The best path is O O O, with score 5.6. It ties with B I O." in view
    assert "1= O O O 5.6 1= B I O 5.6 3." in view
    assert "O and I tie, and a tie goes to the higher row." in shown(explorer, 7)


def test_the_picture_and_the_list_agree_however_many_paths_tie():
    rng = np.random.default_rng(0)
    for _ in range(100):
        scores = (rng.choice([0.1, 0.2, 0.3], shape) for shape in [(3, 3), (3, 3), 3])
        walkthrough = Walkthrough("abc", "OBI", *scores)
        marked = [tag for _, tag in walkthrough.step("max", 12).scene.path]
        assert marked == walkthrough.ranked()[0][0]


def test_sums_are_true_to_the_decimals_typed(explorer):
    explorer.boxes[2][0][0].value, explorer.boxes[0][0][0].value = 1.25, 0.25
    assert "the start score is 1.25. Adding the emission, 0.25, gives 1.50." in shown(explorer, 1)


@pytest.mark.parametrize(("text", "kept"), [("1e17", 1000), ("-1e308", -1000), ("0.12345", 0.123)])
def test_a_score_is_bounded_and_the_probabilities_still_add_up(explorer, text, kept):
    entry = explorer.children[-2].children[0].children[1].children[0]
    explorer.mode.value, entry.value = "sum", text
    assert explorer.boxes[0][0][0].value == kept and "from -1000 to 1000" in explorer.remark.value
    shares = re.findall(r" (\d\.\d{4})\b", shown(explorer, 0))
    assert len(shares) == 27 and sum(map(float, shares)) == pytest.approx(1, abs=0.002)
