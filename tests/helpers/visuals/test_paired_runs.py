import pandas as pd

from helpers.visuals.paired_runs import paired_runs


def test_a_line_joins_each_seed_and_each_model_has_its_colour():
    table = pd.DataFrame({"old": [1, 5, 3], "new": [2, 4, 6]})
    picture = paired_runs(table, xlabel="model", ylabel="F1", description="Runs.", colours=["red", "blue"])
    axes = picture.axes[0]
    joins, dots = axes.lines[:3], axes.lines[3:]
    assert [list(line.get_ydata()) for line in joins] == [[1, 2], [5, 4], [3, 6]]
    assert [(line.get_color(), *set(line.get_xdata())) for line in dots] == [("red", 0), ("blue", 1)]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["old", "new"]
    assert picture.png().startswith(b"\x89PNG")
