"""The rules on claims and reruns refuse what they are meant to, on lessons of a few lines."""

from types import SimpleNamespace

import claims_rules
import nbformat
import pytest
import reruns
from nbformat.v4 import new_code_cell, new_notebook, new_output

TRAINING = {"tags": ["nbval-ignore-output", "training"]}


@pytest.fixture
def claiming(tmp_path, monkeypatch):
    def write(code):
        (tmp_path / "99.py").write_text(code, encoding="utf-8")
        monkeypatch.setattr(claims_rules, "_file", lambda path: tmp_path / "99.py")
        return tmp_path / "99_lesson.ipynb"

    return write


def test_a_claim_must_hold_and_must_be_able_to_fail(claiming):
    sound = claiming("def claim_it_learns(f1): assert f1 > 0.8")
    claims_rules.check_claims(sound, {"f1": 0.9})
    with pytest.raises(AssertionError):
        claims_rules.check_claims(sound, {"f1": 0.7})
    with pytest.raises(AssertionError, match="still holds when f1 is spoilt"):
        claims_rules.check_claims(claiming("def claim_nothing(f1): assert f1 <= 1"), {"f1": 0.9})


def test_a_cell_that_escapes_needs_a_claim_on_its_own_result(claiming):
    notebook = new_notebook(cells=[new_code_cell(code, metadata=TRAINING) for code in ["f1 = 1", "loss = 2"]])
    assert claims_rules.unguarded_cells(notebook, claiming("def claim_it(f1): assert f1 > 0")) == ["loss = 2"]


def test_only_an_assertion_on_a_trained_result_is_refused():
    cells = [new_code_cell("f1 = 1", metadata=TRAINING), new_code_cell("n = 2\nassert n > 0\nassert f1 > 0")]
    assert claims_rules.assertions_on_training(new_notebook(cells=cells)) == ["assert f1 > 0"]


def test_a_loop_variable_conflicts_only_with_a_name_that_another_cell_needs():
    codes = ["gold = [1]", "for n in [1]: print(n)", "for gold in [2]: n = gold", "print(gold)"]
    assert reruns.names_in_conflict(new_notebook(cells=list(map(new_code_cell, codes)))) == {"gold": [0, 2]}


@pytest.mark.parametrize(
    ("code", "printed", "fault"),
    [
        ("print(len(counts))", "1\n", None),
        ("counts.append(2)", "", r"alters \['counts'\]"),
        (f"{reruns.WARNING} it adds another.\ncounts.append(2)", "", None),
        ("import random\nprint(random.random())", "0.5\n", "now shows"),
    ],
)
def test_a_rerun_must_repeat_itself_and_alter_nothing(code, printed, fault, tmp_path, monkeypatch):
    cell = new_code_cell(code, outputs=[new_output("stream", text=printed)])
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "lesson.ipynb")
    monkeypatch.setattr(reruns, "get_ipython", lambda: SimpleNamespace(compile=compile))
    if fault is None:
        reruns.check_reruns(tmp_path / "lesson.ipynb", {"counts": [1]})
    else:
        with pytest.raises(AssertionError, match=fault):
            reruns.check_reruns(tmp_path / "lesson.ipynb", {"counts": [1]})
