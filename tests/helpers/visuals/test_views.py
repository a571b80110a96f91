import re
from base64 import b64decode
from xml.etree import ElementTree

import matplotlib
import pandas as pd
import pytest

from helpers import visuals
from helpers.visuals.picture import BLUE, ORANGE

TYPED = "<script>$\\nosuchcommand$</script>"
LABELS = {"xlabel": TYPED, "ylabel": "শাড়ি", "description": TYPED}
CHARTS = {
    "lines": lambda: visuals.lines([1, 10], {TYPED: [1, 2], "b": [2, 1]}, xscale="log", **LABELS),
    "scatter": lambda: visuals.scatter({TYPED: ([1], [2])}, names={TYPED: (1, 2)}, **LABELS),
    "strips": lambda: visuals.strips({TYPED: [1, 1, 1]}, marks={TYPED: 1}, **LABELS),
    "intervals": lambda: visuals.intervals({TYPED: pd.DataFrame([[1, 0, 2]], [TYPED])}, **LABELS),
    "bars": lambda: visuals.bars(pd.Series({TYPED: -1.0}), **LABELS),
    "histogram": lambda: visuals.histogram({TYPED: [1, 2]}, **LABELS),
    "heatmap": lambda: visuals.heatmap(pd.DataFrame({TYPED: [0, float("-inf")]}), **LABELS),
}


@pytest.mark.filterwarnings("error")  # a missing Bangla glyph is only a warning
@pytest.mark.parametrize("draw", CHARTS.values(), ids=CHARTS)
def test_a_chart_takes_any_text_repeats_exactly_and_leaves_the_settings_alone(draw):
    assert draw().html == draw().html
    assert "<script>" not in draw().html
    assert matplotlib.rcParams["text.parse_math"]


def test_an_interval_lies_in_the_row_of_its_name():
    groups = {"a": pd.DataFrame([[1, 0, 2], [5, 4, 7]], ["x", "y"]), "b": pd.DataFrame([[3, 2, 9]], ["y"])}
    [axes] = visuals.intervals(groups, **LABELS).axes
    names = [label.get_text() for label in axes.get_yticklabels()]
    drawn = [ends for lines in axes.collections for ends in lines.get_segments()]
    assert [(names[round(y)], low, high) for (low, y), (high, _) in drawn] == [
        ("x", 0, 2),
        ("y", 4, 7),
        ("y", 2, 9),
    ]


def test_a_chart_needs_a_description():
    with pytest.raises(ValueError, match="description"):
        visuals.lines([1], {"a": [1]}, xlabel="x", ylabel="y")


@pytest.mark.parametrize(
    "view",
    [
        visuals.note(TYPED),
        visuals.table(pd.DataFrame({TYPED: [TYPED]}, index=pd.Index([TYPED], name=TYPED))),
        visuals.pulls({TYPED: 1}, left=TYPED, right=TYPED),
        visuals.tagged([TYPED], {TYPED: [TYPED]}, [TYPED]),
        visuals.beside({TYPED: visuals.note("")}),
    ],
)
def test_text_stays_text(view):
    assert "<script>" in repr(view) and "<script>" not in view.html
    assert view.html.count("$") == view.html.count("<span>$</span>") > 0


def test_only_differing_tags_are_crossed():
    view = visuals.tagged(["a", "b"], {"gold": ["B-X", "O"], "ours": ["B-X", "I-X"]}, mark_differences=True)
    assert repr(view) == "gold ours a B-X B-X b O I-X ✗"


def test_a_row_of_the_wrong_length_is_named():
    with pytest.raises(ValueError, match="2 tokens but 1 entries in gold"):
        visuals.tagged(["a", "b"], {"gold": ["O"]})


def test_an_explorers_still_keeps_pixels_out_of_the_compared_text():
    explorer = visuals.Explorer(
        lambda x: [CHARTS["bars"](), visuals.note(f"x is {x}")], x=visuals.slider("x", [0.1 + 0.2, 1])
    )
    still, _ = explorer._repr_mimebundle_()
    assert "image/png" in still and "text/html" not in still and still["text/plain"].endswith("x is 0.3")


def test_counts_are_shaded_by_their_share_of_the_row_under_names_as_typed():
    view = visuals.shaded(pd.DataFrame([[1000, 0], [1, 1], [0, 0]], [TYPED, "b", "c"], [TYPED, "b"]))
    assert "<script>" not in view.html
    for opacity, count in [("96", "1,000"), ("4B", "1"), ("00", "0")]:
        assert f'{opacity}">{count}</td>' in view.html


def drawn(view):
    return ElementTree.fromstring(b64decode(re.search(r"base64,([^\"]+)", view.html)[1]))


def test_a_sketch_puts_a_point_level_with_its_ticks():
    view = visuals.sketch(
        {"one": (0.4, 30)}, curve=([0, 1], [0, 50]), xlabel="x", ylabel="y", description="d"
    )
    labels = {label.text: label for label in drawn(view).findall("{*}text")}
    x, y = re.match(r"M([\d.]+) ([\d.]+)", drawn(view).find("{*}path").get("d")).groups()
    assert float(x) == pytest.approx(float(labels["0.4"].get("x")), abs=1)
    assert float(y) == pytest.approx(float(labels["30"].get("y")), abs=5)
    assert float(labels["50"].get("y")) < float(y)


def test_a_sketch_of_zeros_keeps_typed_text_as_text():
    view = visuals.sketch({TYPED: ([0, 0], [0, 0])}, **LABELS)
    assert [label.text for label in drawn(view).findall("{*}text")].count(TYPED) == 2
    assert repr(view) == f"[figure: {TYPED}]"


@pytest.mark.parametrize(("swap", "colour"), [(False, BLUE), (True, ORANGE)])
def test_signed_bars_can_swap_their_colours(swap, colour):
    positive = pd.Series({"on": 1.0})
    assert colour in visuals.pulls(positive, left="a", right="b", swap_colours=swap).html
    bar = visuals.bars(positive, swap_colours=swap, **LABELS).axes[0].patches[0]
    assert matplotlib.colors.same_color(bar.get_facecolor(), colour)
