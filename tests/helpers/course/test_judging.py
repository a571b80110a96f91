"""Whatever an answer does, it gets a message, and the process that asked carries on."""

import os
import signal
import subprocess
import sys
import threading
import time
from _thread import interrupt_main
from dataclasses import replace

import cloudpickle
import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import sparse

from helpers.course.judging import process
from helpers.course.judging.parcel import is_blank
from helpers.course.judging.tasks import Case, Task, judge_copy
from helpers.course.judging.values import plain, same
from helpers.course.judging.verdicts import Verdict, shown
from scripts.lab_solutions import run

DOUBLE = Task(
    name="double",
    cases=lambda rng: (Case(numbers=rng.integers(1, 9, size) + 0.0) for size in (5, 1, 3)),
    reference=lambda numbers: numbers + numbers,
    mistakes=[("That adds 100.", lambda numbers: numbers + 100)],
)


def defined(body, above=""):
    names = {"__name__": "__main__", "np": np}
    run(f"{above}\ndef double(numbers):\n    " + body.replace("\n", "\n    "), names)
    return names["double"]


def judged(answer, seed=0, **changes):
    return judge_copy(answer, lambda parcel: replace(DOUBLE, **changes).judge(parcel, seed))


def has_ended(pid):
    try:
        for _ in range(100):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        return True
    return False


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return numbers + 100", "That adds 100."),
        ("numbers * 2", "return statement"),
        ("return numbers * np.nan", "NaN"),
        ("return [numbers, numbers]", "should be a list of 1, and yours is a table of shape (2, 1)"),
        ("return 10 ** 5000", "huge integer"),
        ("return [10 ** 5000]", "huge integer"),
        ("return len", "builtin_function"),
        ("return 'x' * 10 ** 6", "yours is text"),
        ("yield 1", "Yours gave [1]"),
        ("while True: yield 1", "filling the memory"),
        ("loop = []\nloop.append(loop)\nreturn loop", "RecursionError"),
        ("return double(numbers)", "calls itself without end"),
        ("numbers *= 2\nreturn numbers", "changed its argument `numbers`"),
        ("total = 0\nreturn [numbers[9] for _ in 'ab']", "line 4, in double:\n    return [numbers[9] for"),
        ("return twice(numbers)", "run the cells above first"),
        ("import sys\nsys.exit(3)", "tries to end the program"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("class Odd(BaseException):\n    __str__ = None\nraise Odd", "Odd"),
        ("return input()", "nobody to type"),
        ("print('so far', 7)", "It printed:\nso far 7"),
        ("import os\nos._exit(0)", "crashed Python"),
    ],
)
def test_a_wrong_answer_is_told_why(body, words):
    status, message = judged(defined(body))
    assert status == "wrong" and words in message and len(message) < 1500
    assert judged(lambda numbers: 2 * numbers).status == "right"


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "while True: print('x' * 1000)",
        "time.sleep(10 ** 6)",
        "return sum(itertools.count())",  # this never comes back to Python, so no exception could stop it
    ],
)
def test_an_endless_answer_is_stopped_at_its_line(body):
    status, message = judged(defined(body, above="import itertools, time"), seconds=0.3)
    assert status == "wrong" and "stopped after 0.3 seconds" in message
    assert message.split("in double:\n")[1].splitlines()[0].strip() in body


def test_an_answer_that_had_little_of_a_core_gets_more_time():
    """To the judge, sleeping looks like waiting for a busy machine."""
    answer = defined("time.sleep(0.4)\nreturn 2 * numbers", above="import time")
    judged(lambda numbers: numbers)  # starting a worker takes a whole core
    assert judged(answer, seconds=0.3).status == "right"


def test_an_answer_that_fills_the_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(process, "MOST_BYTES", 700_000_000)
    answer = defined("return list(product(range(7), repeat=60))", above="from itertools import product")
    assert "filling the memory" in judged(answer, seconds=60).message


def test_it_needs_no_signal_and_not_the_main_thread(monkeypatch):
    for name in ("signal", "alarm", "setitimer", "SIGALRM"):
        monkeypatch.delattr(signal, name, raising=False)
    verdicts = []
    thread = threading.Thread(target=lambda: verdicts.append(judged(defined("while 1: pass"), seconds=0.3)))
    thread.start()
    thread.join()
    assert "stopped" in verdicts[0].message


def test_the_stop_button_ends_the_check_and_its_process():
    judged(lambda numbers: numbers)
    worker = process._workers[os.getpid()]
    threading.Timer(0.5, interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        judged(defined("while True: pass"), seconds=60)
    assert not worker.alive and judged(lambda numbers: 2 * numbers).status == "right"


def test_the_worker_does_not_outlive_a_kernel_that_is_killed():
    code = """
import os
from helpers.course.exercises import Exercise
from helpers.course.judging import process
Exercise("one", expect=1).judge(1)
print(process._workers[os.getpid()]._process.pid, flush=True)
os._exit(0)
"""
    assert has_ended(int(subprocess.check_output([sys.executable, "-c", code])))


SLEEPER = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(90)'], start_new_session={}).pid"


@pytest.mark.parametrize(
    ("child", "then", "words"),
    [
        (SLEEPER.format(False), "while True: pass", "stopped after"),
        (SLEEPER.format(True), "while True: pass", "stopped after"),
        (SLEEPER.format(False), "return 2 * numbers", "Correct"),
        pytest.param(
            "os.fork() or time.sleep(90) or os._exit(0)",
            "while True: pass",
            "stopped after",
            marks=pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
        ),
        pytest.param(
            "int(subprocess.check_output('sleep 90 >/dev/null & echo $!', shell=True))",
            "return 2 * numbers",
            "Correct",
            marks=pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell"),
        ),
    ],
    ids=["loops", "detaches it", "returns", "forks", "orphans it"],
)
def test_a_process_that_an_answer_starts_ends_with_the_check(child, then, words, tmp_path):
    listed = tmp_path / "children"
    body = f"with open({str(listed)!r}, 'a') as file: print({child}, file=file)\n{then}"
    assert words in judged(defined(body, above="import os, subprocess, sys, time"), seconds=0.5).message
    children = listed.read_text().split()
    assert children and all(has_ended(int(pid)) for pid in children)


def test_the_learners_variables_and_random_numbers_are_left_alone(capfd):
    body = "global total\ntotal = 1\nseen.clear()\nrandom.seed(1)\nos.write(1, b'noise')\nreturn 2 * numbers"
    answer = defined(body, above="import os, random\nseen, total = [1], 0")
    state = answer.__globals__["random"].getstate()
    assert judged(answer).status == "right"
    assert (answer.__globals__["seen"], answer.__globals__["total"]) == ([1], 0)
    assert answer.__globals__["random"].getstate() == state and capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("body", "above"),
    [
        ("return (2 * number for number in numbers)", ""),
        ("for _ in range(10 ** 4): print('x' * 100)\nreturn 2 * numbers", ""),
        ("display(numbers)\nreturn 2 * numbers", ""),
        ("return (lambda row: 2 * row[:, None][0:, 0])(numbers[::1])", ""),  # constants, from Python 3.14
        ("import torch\nreturn 2 * torch.tensor(numbers, requires_grad=True)", ""),
        ("import pandas\nreturn pandas.Series(numbers) * 2", ""),
        (
            "return [up(int(n)) for n in numbers]",
            "import functools\n@functools.cache\ndef up(n): return n and 2 + up(n - 1)",
        ),
        ("return Times(2).of(numbers)", "class Times(int):\n    def of(self, x): return self * x"),
    ],
)
def test_style_is_free(body, above):
    verdict = judged(defined(body, above))
    assert verdict.status == "right", verdict.message


def test_a_learners_own_file_is_judged_as_it_is_now(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for factor, status in [(3, "wrong"), (2, "right")]:
        (tmp_path / "mine.py").write_text(f"def times(x): return {factor} * x")
        assert judged(defined("return mine.times(numbers)", above="import mine")).status == status
        del sys.modules["mine"]


@pytest.mark.parametrize(
    ("above", "body"),
    [
        ("import mine", "return mine.times(numbers)"),
        ("from mine import times", "return times(numbers)"),
        ("from mine import Twice", "return Twice().of(numbers)"),
        ("import mine\nkept = mine.Twice()", "return kept.of(numbers)"),
    ],
)
def test_code_from_a_learners_own_files_is_judged_as_it_was_imported(above, body, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    files = {
        "mine": "from deeper import times\nclass Twice:\n    def of(self, x): return times(x)",
        "deeper": "def times(x): return 2 * x",
    }
    for name, code in files.items():
        (tmp_path / f"{name}.py").write_text(code)
    answer = defined(body, above)
    for name in files:
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    verdict = judged(answer)
    for name in files:
        del sys.modules[name]
    assert verdict.status == "right", verdict.message
    assert not files.keys() & cloudpickle.list_registry_pickle_by_value()


def test_what_cannot_be_copied_is_named():
    answer = defined("return 2 * numbers * next(ones)", above="ones = (1 for _ in range(9))")
    assert "cannot be copied" in judged(answer).message and "generator" in judged(answer).message


@pytest.mark.parametrize(
    "body", ["...", "pass", '"""Words."""', "return ...", "raise NotImplementedError  # here"]
)
def test_an_empty_function_is_blank_without_being_run(body):
    assert is_blank(defined(body)) and judged(defined(body)).status == "blank"


@pytest.mark.parametrize("body", ["x = 1\nraise NotImplementedError", "return [..., 2]"])
def test_an_unfinished_function_is_blank(body):
    assert judged(defined(body)).status == "blank"


def test_the_smallest_failing_input_is_shown_and_depends_on_the_seed():
    answer = defined("return 2 * numbers if len(numbers) == 1 else numbers")
    messages = [judged(answer, seed).message for seed in (0, 0, 1, -1)]
    assert messages[0] == messages[1] and len(set(messages)) == 3
    names = {"np": np}
    exec(messages[0].splitlines()[2], names)
    assert len(names["numbers"]) == 3


@pytest.mark.parametrize(
    "table",
    [
        ((1, 0), (0, 2)),
        np.diag([1, 2]),
        sparse.csr_array(np.diag([1, 2])),
        pd.DataFrame({"a": [1, 0], "b": [0, 2]}),
    ],
    ids=lambda table: type(table).__name__,
)
def test_containers_do_not_matter(table):
    assert plain(table) == [[1, 0], [0, 2]]


def test_nor_does_a_torch_tensor():
    import torch  # the rest of this file also runs where there is none

    assert plain(torch.tensor([[1.0, 0], [0, 2]])) == [[1, 0], [0, 2]]


@pytest.mark.parametrize(
    ("got", "wanted"), [(np.nan, 1.0), (1.0, np.nan), (np.inf, -np.inf), (-1e308, -np.inf), ("1", 1)]
)
def test_values_that_differ(got, wanted):
    assert not same(got, wanted)


def test_evidence_stays_text():
    html = shown(Verdict("wrong", "<b>\n<script>")).html
    assert "<b>" not in html and "<script>" not in html
