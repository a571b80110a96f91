import pytest

from helpers.course import lesson
from helpers.course.hunts import Hunt

DOUBLE = Hunt(
    "test_double",
    suspect="def double(x): return x * x",
    repair=("x * x", "x + x"),
    mistakes=[{"code": "def test_double(double): assert double(2) == 4", "says": "Try another number."}],
)


def demanding(given, wanted, then=None):
    def test(double):
        assert double(given) == wanted, f"got {double(given)}"
        return then

    return test


def failing_once():
    runs = iter(range(100))

    def test(double):
        assert next(runs)

    return test


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (lambda double: ..., "blank", "Not attempted"),
        (demanding(3, 6), "right", "Now: x + x"),
        (demanding(3, 6, then=...), "right", "Caught"),
        (demanding(0, 0), "wrong", "catches nothing. Try another number."),
        (lambda double: None, "wrong", "catches nothing"),
        (demanding(3, 7), "wrong", "asks too much.\ngot 6"),
        (demanding(3, 9), "wrong", "demands the bug"),
        (demanding(3, 9, then=...), "wrong", "demands the bug"),
        (demanding("a", "aa"), "wrong", "TypeError"),  # a crash on the bug alone is no catch
        (lambda double: 1 / (double(3) - 6), "wrong", "ZeroDivisionError"),
        (lambda: None, "wrong", "crashed"),
        (lambda double: double(3) == 6, "wrong", "must use assert"),
        (failing_once(), "wrong", "changes its mind"),
        (None, "wrong", "without calling it"),
    ],
)
def test_only_a_test_that_tells_the_bug_from_the_sound_code_is_accepted(answer, status, words):
    verdict = DOUBLE.judge(answer)
    assert verdict.status == status and words in verdict.message
    assert ("x + x" in verdict.message) == (status == "right")


@pytest.mark.parametrize("old", ["x", "y"])
def test_a_repair_must_name_one_place(old):
    with pytest.raises(ValueError, match="exactly once"):
        Hunt("test_double", suspect=DOUBLE.suspect, repair=(old, "z"))


def test_the_code_that_is_shown_is_the_code_that_runs(monkeypatch):
    shown, names = [], {}
    entry = {"suspect": DOUBLE.suspect, "repair": ["x * x", "x + x"]}
    monkeypatch.setattr(lesson, "lesson_content", lambda number: {"exercises": {"test_double": entry}})
    monkeypatch.setattr(lesson, "display", shown.append)
    hunts = lesson.Lesson(19)

    assert hunts.suspect("double")(3) == 9 and hunts.repaired("double")(3) == 6
    (listing,) = shown
    exec(listing._repr_markdown_().removeprefix("```python").removesuffix("```"), names)
    assert names["double"](3) == 9
    with pytest.raises(ValueError, match=r"It has \['double'\]"):
        hunts.suspect("treble")
