"""Which of a notebook's statements an answer gets."""

import ast
import pickle

import pytest

from helpers.course.marking.programs import END, Program


def result(*cells, at=END):
    answer, _ = pickle.loads(Program([], cells).parcel("answer", at, None).data)
    return answer()


@pytest.mark.parametrize(
    "cells",
    [
        ["def answer(): return helper()", "def helper(): return SEVEN", "SEVEN = 3\nSEVEN += 4"],
        ["TABLE = {}\nfor key in 'ab':\n    TABLE[key] = 7", "def answer(): return TABLE['b']"],
        ["ITEMS = []\nITEMS.append(7)", "def answer(): return ITEMS[0]"],
        ["ITEMS = []\ndef fill(items): items.append(7)\nfill(ITEMS)", "def answer(): return ITEMS[0]"],
        ["def set_up():\n    global N\n    N = 7\nset_up()", "def answer(): return N"],
        ["N = 1\ndef now(): return N\nFIRST = now()\nN = 6", "def answer(): return FIRST + now()"],
        ["D = {}\ndef add(key):\n    D[key] = 7\n    return 1\nadd('a')", "def answer(): return D['a']"],
        ["D = {}\ndef add(table): table['a'] = 7\nadd(table=D)", "def answer(): return D['a']"],
        ["D = {}\nfor key in 'a':\n    n = D.setdefault(key, 7)", "def answer(): return D['a']"],
        ["D = [7]\nif D:\n    D.append(1)\n    raise SystemExit", "def answer(): return D[0]"],
        ["from __future__ import annotations", "def answer() -> Unknown: return 7"],
        ["%time N = 7", "def answer(): return N"],
        ["from math import *", "def answer(): return floor(7.5)"],
        ["try:\n    import no_such\nexcept ImportError:\n    no_such = 7", "def answer(): return no_such"],
        ["def mine(): return later()\nanswer = mine", "def later(): return 7"],
        ["import functools\n@functools.cache\ndef answer(): return 7"],
        ["class Seven:\n    N = 7\ndef answer(): return Seven.N"],
        ["%%time\ndef answer(): return 7"],
        ["%matplotlib inline\n!ls\ndef answer(): return 7\nanswer?"],
        ["def answer(): return 7", "def answer():\n    raise NotImplementedError"],
        ["def answer(): return 7", "def answer(:"],
        ["N = 7\nif not lab.passed('x'):\n    N = 0", "def answer(): return N"],
    ],
)
def test_an_answer_gets_all_that_it_needs(cells):
    assert result(*cells) == 7


def test_and_nothing_else():
    cells = [
        "import numpy as np, pandas as pd\ntrain = slow()\nROWS = [1]",
        "def answer(train):\n    return np.sum(train) + len(ROWS)",
        "np.testing.assert_equal(answer(ROWS), 2)\nanswer(ROWS)\nprint(ROWS)\nwhile True: pass",
    ]
    needed = [ast.unparse(each.node).splitlines()[0] for each in Program([], cells).needed_for("answer")]
    assert needed == ["import numpy as np", "ROWS = [1]", "def answer(train):"]


def test_an_answer_is_taken_as_it_stands_at_a_cell():
    cells = ["def helper(): return 1\ndef answer(): return helper()", "", "def helper(): return 2"]
    assert (result(*cells, at=1), result(*cells)) == (1, 2)
