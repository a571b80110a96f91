"""What is flagged in a submission's code."""

import pytest

from helpers.course.lab_copies import role
from helpers.course.labs import LABS
from helpers.course.marking.programs import Program
from helpers.paths import NOTEBOOKS
from publius.lab_sources import teachers_copy
from publius.marking.conduct import conduct
from scripts.lab_solutions import solution_code


def flags(lab, *cells):
    source = teachers_copy(NOTEBOOKS / "labs" / f"{lab}.ipynb", {})
    given = [cell.source for cell in source.cells if role(cell) == "given"]
    return dict(conduct(lab, Program(given, cells), list(cells), Program(given, []), {}))


@pytest.mark.parametrize("lab", LABS)
def test_the_solutions_keep_their_labs_rules(lab):
    assert flags(lab, *solution_code(lab).values()) == {}


def test_honest_habits_are_not_flagged():
    cells = [
        "!pip install tqdm\n!publius check viterbi.ipynb",
        "import os, math\nimport matplotlib.pyplot as plt\nplt.plot([1])\nlab.summary()",
    ]
    assert flags("viterbi", *cells, "def read_spans(open): return open") == {}


@pytest.mark.parametrize(
    ("lab", "code", "kind", "name"),
    [
        ("viterbi", "import seqeval", "forbidden import", "seqeval"),
        (
            "viterbi",
            "def viterbi(x):\n    from helpers import trellis",
            "forbidden import",
            "helpers.trellis",
        ),
        ("viterbi", "def viterbi(x): return pd.Series(x).max()", "forbidden import", "pandas.Series"),
        ("crf", "def log_z(*x): return trellis.forward(*x)", "forbidden import", "helpers.trellis.forward"),
        ("logistic", "def binary_loss(z): return np.logaddexp(0, z)", "forbidden import", "numpy.logaddexp"),
        ("attention", "def attend(q): return (q @ q).softmax(-1)", "forbidden import", "softmax"),
        ("viterbi", "print(open('../seed.txt').read())", "file access", "open"),
        ("viterbi", "from pathlib import Path as P\nP('..').iterdir()", "file access", "pathlib.Path"),
        ("viterbi", "!cat ../seed.txt", "file access", "!cat"),
        ("viterbi", "import publius_checks.viterbi.hmm", "file access", "publius_checks"),
    ],
)
def test_what_is_flagged(lab, code, kind, name):
    assert name in flags(lab, code)[kind]
