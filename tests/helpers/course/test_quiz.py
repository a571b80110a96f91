import pytest

from helpers.course.quiz import Quiz

NUMBER = {"ask": "A quarter?", "number": [0.25, "Yes."], "wrong": [], "hint": "Divide.", "tolerance": 0.01}
CHOICE = {"ask": "Is <b> a tag?", "right": ["yes", "It is."], "wrong": [["no", "Look again."]]}
ORDER = {"ask": "Count.", "order": ["one", "two"], "why": "Upwards.", "hint": "Start low."}


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        ("0.25", True),
        (" 1 / 4 ", True),
        (".26", True),
        ("−0.25", False),
        ("0,25", None),
        ("1/0", None),
        ("", None),
    ],
)
def test_numbers_as_people_type_them(typed, outcome):
    (question,) = Quiz([NUMBER]).children
    question.controls[0].value = typed
    assert question.judge()[0] is outcome


def test_an_unanswered_question_is_not_marked():
    for question in Quiz([NUMBER, CHOICE, ORDER]).children:
        question.button.click()
        assert question.reply.value and not set("✓✗") & set(question.reply.value)


def test_a_new_answer_clears_the_old_reply():
    (question,) = Quiz([CHOICE]).children
    question.controls[0].value = "no"
    question.button.click()
    assert "Look again." in question.reply.value
    question.controls[0].value = "yes"
    assert question.reply.value == ""


def test_the_still_shows_questions_and_does_not_give_away_the_order():
    still = Quiz([CHOICE, ORDER])._repr_mimebundle_()["text/html"]
    assert "Is &lt;b&gt; a tag?" in still and "<li>two</li><li>one</li>" in still


def test_enter_in_the_box_checks_the_answer():
    (question,) = Quiz([NUMBER]).children
    question.controls[0].value = "1/4"
    question.controls[0]._handle_custom_msg({"event": "submit"}, [])
    assert "✓" in question.reply.value
