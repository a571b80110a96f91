import numpy as np
import pytest
import torch

from helpers.course.exercises import Exercise
from helpers.course.lesson import Lesson

PAIR = Exercise("pair", expect=[0.5, "yes"], tolerance=0.01)
DOUBLE = Exercise(
    "double",
    cases=[{"call": "double(np.array([2, 3]))", "expect": [4, 6]}],
    mistakes=[{"code": "def double(x): return x * x", "says": "That squares."}],
)


@pytest.mark.parametrize("answer", [..., (..., "yes"), [0.5, ...]])
def test_any_gap_left_means_not_attempted(answer):
    assert PAIR.judge(answer).status == "blank"


@pytest.mark.parametrize("answer", [(0.5, "yes"), [np.float32(0.505), "yes"], (torch.tensor(0.5), "yes")])
def test_the_container_does_not_matter(answer):
    assert PAIR.judge(answer).status == "right"


@pytest.mark.parametrize("answer", [(0.52, "yes"), (np.nan, "yes"), ("0.5", "yes"), [0.5], [], None, len])
def test_a_wrong_value_fails_and_the_answer_stays_hidden(answer):
    status, message = PAIR.judge(answer)
    assert status == "wrong" and "0.5" not in message


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (lambda x: ..., "blank", "Not attempted"),
        (lambda x: x + x, "right", "Correct"),
        (lambda x: x**2, "wrong", "That squares."),
        (lambda x: x, "wrong", "gave [2, 3]"),
        (lambda x: None, "wrong", "return statement"),
        (lambda x: x[5], "wrong", "raised IndexError"),
    ],
)
def test_a_function_is_judged_by_what_it_does(answer, status, words):
    verdict = DOUBLE.judge(answer)
    assert verdict.status == status and words in verdict.message


def test_what_a_learner_returns_stays_text():
    assert "<script>" not in Lesson(1).check("rate_in", lambda text, word: "<script>").html


def test_unknown_names_list_the_known_ones():
    with pytest.raises(ValueError, match="rate_in"):
        Lesson(1).check("rate", 1)
    with pytest.raises(ValueError, match="no lesson 99"):
        Lesson(99)


def test_capitals_and_spare_spaces_in_a_typed_answer_mean_nothing():
    typed = Exercise("typed", expect=["Madison", "B I"])
    assert typed.judge(["madison", " B  I "]).status == "right"
    assert typed.judge(["madison", "BI"]).status == "wrong"


def test_capitals_in_a_functions_result_do_matter():
    shout = Exercise("shout", cases=[{"call": "shout('a')", "expect": "A"}])
    assert shout.judge(lambda text: text).status == "wrong"


DRAWN = Exercise(
    "total",
    cases=[{"call": "total([2, 3])", "expect": 5}],
    drawn="def draw(rng): return {'numbers': rng.integers(9, size=3).tolist()}\nreference = sum",
)


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (lambda numbers: np.sum(numbers), "right", "Correct"),
        (lambda numbers: 5, "wrong", "numbers = ["),
        (lambda numbers: numbers[0] + numbers[1], "wrong", "total(numbers)"),
        (lambda numbers: numbers.pop() + sum(numbers), "wrong", "changed its argument"),
    ],
)
def test_drawn_cases_catch_what_the_written_one_lets_through(answer, status, words):
    verdict = DRAWN.judge(answer)
    assert verdict.status == status and words in verdict.message


def test_a_bioes_reader_whose_s_leaves_a_span_open_is_refused():
    def read_bioes(tags):
        spans, opened = [], None
        for end, tag in enumerate(tags, 1):
            if tag[0] == "S":
                spans.append((tag[2:], end - 1, end))
            elif tag[0] == "B":
                opened = tag[2:], end - 1
            elif not (opened and tag[2:] == opened[0]):
                opened = None
            elif tag[0] == "E":
                spans.append((*opened, end))
                opened = None
        return spans

    status, message = Lesson(9).exercises["read_bioes"].judge(read_bioes)
    assert status == "wrong" and "ends any span that was open" in message
