import warnings

from helpers.course.lesson import Lesson


def test_a_lesson_hides_three_deprecations_and_no_other():
    with warnings.catch_warnings(record=True, action="always") as shown:
        Lesson(3)
        for name in ("C", "liblinear", "dual", "tol"):
            warnings.warn(f"'{name}' was deprecated in version 1.10", FutureWarning, stacklevel=1)
    assert [str(warning.message).split()[0] for warning in shown] == ["'tol'"]
