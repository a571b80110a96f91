import pandas as pd
import pytest

from helpers.visuals.classifier_drawings import margin_picture, pipeline_diagram, reliability_diagrams


def test_the_stages_of_the_pipeline_run_from_left_to_right():
    x = {text.get_text(): text.get_position()[0] for text in pipeline_diagram().axes[0].texts}
    order = ["a text", "1. tokens", "counts", "2. features", "features", "3. classifier", "a label"]
    assert sorted(order, key=x.get) == order


@pytest.mark.parametrize(
    ("weights", "ringed"), [([1, 0], [[1, 0], [-1, 2]]), ([0.1, 0], [[1, 0], [3, 1], [-1, 2]])]
)
def test_only_points_on_or_inside_the_margin_are_ringed(weights, ringed):
    picture = margin_picture([[1, 0], [3, 1], [-1, 2]], [1, 1, -1], weights, 0, xlabel="x", ylabel="y")
    [rings] = [line for line in picture.axes[0].lines if line.get_label() == "support vector"]
    assert rings.get_xydata().tolist() == ringed
    assert picture.axes[0].get_aspect() == 1


def test_the_area_of_a_dot_is_in_proportion_to_its_bin():
    bins = pd.DataFrame({"claimed": [0.1, 0.9], "happened": [0.2, 0.7], "documents": [10, 990]})
    [axes] = reliability_diagrams({"a model": bins}, "Two bins.").axes
    small, large = axes.collections[0].get_sizes()
    assert large / small == pytest.approx(99)
    assert [text.get_text() for text in axes.texts] == ["10", "990"]
