import runpy
from pathlib import Path

import pytest

from helpers.datasets import federalist, federalist_blocks, federalist_essays, federalist_markers

SCRIPT = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "count_federalist.py"))


def test_only_the_last_block_of_an_essay_is_short():
    table = federalist()
    assert list(table.columns) == ["essay", "author", "block", "word", "count"]
    assert table.notna().all(axis=None) and "null" in set(table["word"])
    for _, sizes in table.groupby(["essay", "block"])["count"].sum().groupby("essay"):
        assert (sizes.iloc[:-1] == 200).all() and 0 < sizes.iloc[-1] <= 200


def test_authors_and_their_habits():
    counts, authors = federalist_essays()
    assert authors.value_counts().to_dict() == {
        "Hamilton": 51,
        "Madison": 14,
        "disputed": 12,
        "Jay": 5,
        "joint": 3,
    }
    pooled = counts.groupby(authors).sum().loc[["Hamilton", "Madison", "disputed"]]
    assert (1000 * pooled["upon"] / pooled.sum(axis="columns")).round(2).tolist() == [3.34, 0.18, 0.12]
    assert len(set(federalist_markers()) & set(counts)) == 30


def test_full_blocks():
    counts, authors = federalist_blocks()
    assert counts.index.equals(authors.index)
    assert authors.value_counts()[["Hamilton", "Madison", "Jay"]].tolist() == [530, 187, 40]


def test_counting_skips_bylines_and_footnotes():
    greeting = "To the People of the State of New York:"
    book = f"Preface\nFEDERALIST No. 1\nJAY\n{greeting}\n{'We ' * 200}agree.(1)\nPUBLIUS\n1. A note.\n"
    book += f"FEDERALIST No. 2\nMADISON\n{greeting}\nUnsigned.\n"
    rows = SCRIPT["block_counts"](SCRIPT["essay_bodies"](book)).to_numpy().tolist()
    assert rows == [[1, 0, "we", 200], [1, 1, "agree", 1], [2, 0, "unsigned", 1]]


def test_an_essay_with_no_greeting_is_named():
    with pytest.raises(ValueError, match="Essay 7"):
        SCRIPT["essay_bodies"]("FEDERALIST No. 7\nText")
