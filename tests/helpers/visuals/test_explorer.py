import pytest

from helpers import typed, visuals
from helpers.visuals.markup import Html
from scripts.driving import drive


def typed_into(explorer, text):
    """The view and the remark, after typing beside the first slider."""
    entry = explorer.children[0].children[0].children[1]
    entry.value = text
    return repr(explorer.views[0]), repr(Html(explorer.remark.value)), entry.value


@pytest.mark.parametrize(
    ("text", "shown", "remark"),
    [
        ("1/10", "0.1", ""),
        ("1,000", "1,000", ""),
        ("1e3", "1,000", ""),
        ("0.3", "0.1", "x is 0.1, the nearest to “0.3”. The slider stops at 0.1; 1; 1,000."),
        ("<b>", "1", "x stays at 1. “<b>” is not a number"),
        ("", "1", "x stays at 1. The box is empty."),
    ],
)
def test_a_value_typed_beside_a_slider(text, shown, remark):
    explorer = visuals.Explorer(lambda x: visuals.note(f"{x:,}"), x=visuals.slider("x", [0.1, 1, 1000], 1))
    view, said, box = typed_into(explorer, text)
    assert view == box == shown and said.startswith(remark) and bool(said) == bool(remark)


def test_an_error_replaces_the_old_view_until_the_next_change():
    explorer = visuals.Explorer(lambda x: visuals.note(1 / x), x=visuals.slider("x", [1, 0]))
    assert "ZeroDivisionError" in typed_into(explorer, "0")[0]
    assert typed_into(explorer, "1")[0] == "1.0" and explorer.failure is None
    with pytest.raises(ZeroDivisionError):
        list(drive(explorer))
    with pytest.raises(ZeroDivisionError):
        visuals.Explorer(lambda x: visuals.note(1 / x), x=visuals.slider("x", [0]))


def test_too_much_text_gets_a_plain_message():
    def draw(text):
        typed.at_most(text, 3, "letters")
        return visuals.note(text)

    explorer = visuals.Explorer(draw, text=visuals.textbox("Text", "abc"))
    explorer.controls["text"].value = "abcd"
    assert repr(explorer.views[0]) == "That is 4 letters, and this explorer takes up to 3."
    assert explorer.failure is None


def test_a_steppers_end_follows_the_other_controls():
    stepper = visuals.Stepper("n", last=lambda word: len(word), start=4)
    menu = visuals.choice("Word", ["abcdef", "xy", ""])
    explorer = visuals.Explorer(lambda n, word: visuals.note(word[:n]), n=stepper, word=menu)
    for word, end, shown in [("abcdef", 6, "abcd"), ("xy", 2, "xy"), ("", 1, "")]:
        menu.value = word
        assert (stepper.max, repr(explorer.views[0])) == (end, shown)
