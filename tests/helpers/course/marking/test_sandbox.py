"""What a submission's code can reach, and what it can make the marker do."""

import os
import pickle
import socket
import sys
from dataclasses import replace

import pytest
from needs import required

from helpers.course.judging import process
from helpers.course.judging.outcomes import Outcome, as_line, from_line
from helpers.course.judging.values import Opaque
from helpers.course.judging.worker import call
from helpers.course.labs import LABS, Lab
from helpers.course.marking import sandbox
from helpers.course.marking.answers import judge_answers
from helpers.course.marking.programs import END, Program
from helpers.paths import DATA, NOTEBOOKS, PACKAGE
from publius.lab_sources import teachers_copy
from publius_checks.shared.challenge import Challenge


@pytest.fixture
def confined(tmp_path):
    """Runs the body of a function in a sandbox."""
    required("a sandbox", not sandbox._problem())
    (own := tmp_path / "own").mkdir()
    (own / "class").mkdir()
    (own / "class" / "seed.txt").write_text("1")

    def run(body):
        code = "import os, socket, sys\ndef answer():\n    " + body.replace("\n", "\n    ")
        parcel = Program([], [code]).parcel("answer", END, sandbox.confinement(own, [own / "class"]))
        return process.run_apart(parcel, call, (), 5)

    yield run
    process.stop_worker()


def test_it_reads_the_courses_data_and_no_other_file(confined, tmp_path):
    (tmp_path / "mine.txt").write_text("private")
    hidden = [
        tmp_path / "mine.txt",
        tmp_path / "own" / "class" / "seed.txt",
        NOTEBOOKS / "labs" / "viterbi.ipynb",
    ]
    hidden += [PACKAGE.with_name("publius_checks") / "viterbi" / "hmm.py"]
    paths = [str(path) for path in [DATA / "marking" / "README.md", *hidden]]
    assert all(map(os.path.exists, paths))
    assert confined(f"return [os.access(path, os.R_OK) for path in {paths}]").value == [True] + [False] * 4


def test_it_changes_nothing_and_leaves_nothing_for_the_next(confined, tmp_path):
    for folder in (PACKAGE, tmp_path / "own"):
        assert confined(f"open({str(folder / 'new.py')!r}, 'w')").ending == "raised"
    if sys.platform == "linux":
        assert confined("return open('/tmp/note', 'w').write('hi')").value == 2
        assert confined("return os.path.exists('/tmp/note')").value is False


def test_it_has_no_network_and_none_of_the_teachers_environment(confined, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert confined(f"socket.create_connection({server.getsockname()}, 2)").ending == "raised"
    everywhere = (
        "[open(path).read() for path in __import__('glob').glob('/proc/*/environ') if os.access(path, 4)]"
    )
    outcome = confined(f"return str([os.environ, {everywhere}])")
    assert "PYTHONPATH" in outcome.value and "A_TOKEN" not in outcome.value


def test_a_reply_cannot_run_code_in_the_marker(confined, tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    forged = pickle.dumps(Touch(), 0) + b"\n"
    assert confined(f"os.write(4, {forged})").ending == "crashed" and not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    "value", [{("a", ("b",)): [1.5, None, True, {"items": Opaque("model")}]}, "\ud800", 2**80]
)
def test_a_plain_value_comes_back_as_it_went(value):
    assert from_line(as_line(Outcome("returned", value))).value == value


@pytest.mark.parametrize("field", [b'"ending": "right"', b'"stack": [1]', b'"variables": 3', b'"value": {}'])
def test_a_reply_of_the_wrong_form_is_refused(field):
    with pytest.raises((ValueError, TypeError, KeyError, AttributeError)):
        from_line(as_line(Outcome("returned"))[:-2] + b", " + field + b"}")


@pytest.mark.slow
@pytest.mark.parametrize("name", LABS)
def test_every_task_is_judged_there_and_is_never_sent_the_seed(name, monkeypatch):
    """The solutions stand in the notebook, so the checks' own code has to travel with each case."""
    required("a sandbox", not sandbox._problem())
    seed, sent, pickled = 2**200 + 12345, [], process.pickled
    monkeypatch.setattr(process, "pickled", lambda request: sent.append(pickled(request)) or sent[-1])
    lab, source = Lab(name, seed), teachers_copy(NOTEBOOKS / "labs" / f"{name}.ipynb", {})
    lab.tasks |= {
        key: replace(task, n_draws=1) for key, task in lab.tasks.items() if isinstance(task, Challenge)
    }
    verdicts = judge_answers(source, source, lab, {})
    assert {task: verdict.message for task, verdict in verdicts.items() if verdict.status != "right"} == {}
    assert len(verdicts) == len(lab.tasks) and not any(seed.to_bytes(26, "little") in each for each in sent)
