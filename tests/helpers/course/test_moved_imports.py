from pkgutil import resolve_name

import pytest

from helpers.course.moved_imports import MOVED, out_of_reach, with_current_imports


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_each_name_is_at_its_new_place_and_not_at_its_old_one(old, new):
    assert callable(resolve_name(":".join(new.rsplit(".", 1))))
    with pytest.raises((ImportError, AttributeError)):
        resolve_name(":".join(old.rsplit(".", 1)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "%time x = (\n    from helpers.datasets import gloss, orders as shop  # mine",
            "%time x = (\n    from helpers.datasets import gloss, bangla_orders as shop  # mine",
        ),
        (
            "from helpers.datasets import (\n    read_tagged,\n    gloss,\n)\nx = 1",
            "from helpers.files import read_tagged\nfrom helpers.datasets import gloss\nx = 1",
        ),
        (
            "from helpers.datasets import read_tagged, \\\n    gloss",
            "from helpers.files import read_tagged\nfrom helpers.datasets import gloss",
        ),
        (
            "from helpers.datasets import (\n    orders,  # mine (for now)\n    # gloss,\n)",
            "# mine (for now)\n# gloss,\nfrom helpers.datasets import bangla_orders as orders",
        ),
        (
            "from helpers import datasets\ndatasets.read_tagged  # or datasets.load_iris",
            "from helpers import files as datasets\ndatasets.read_tagged  # or datasets.load_iris",
        ),
        (
            "from helpers import datasets, visuals\ndatasets.read_tagged(datasets.Sentence)",
            "from helpers import files as datasets, visuals\ndatasets.read_tagged(datasets.Sentence)",
        ),
    ],
)
def test_an_import_binds_the_same_names_and_the_rest_stays(before, after):
    assert with_current_imports([before]) == with_current_imports([after]) == [after]
    assert out_of_reach([after]) == {}


@pytest.mark.parametrize(
    "code",
    [
        "from helpers.datasets import   gloss,Sentence",
        "# from helpers.datasets import orders",
        "from helpers.datasets import gloss orders",
        "from helpers import datasets\ndatasets.read_tagged(datasets.gloss)",
        "from helpers import datasets\ndatasets.orders()",
    ],
)
def test_anything_else_is_left_alone(code):
    assert with_current_imports([code]) == [code]
