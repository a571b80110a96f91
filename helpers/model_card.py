"""Lesson 25's model card, as plain text: what a model is for, what it learnt from, and where it fails."""

import textwrap
from collections.abc import Mapping, Sequence

# Each heading, and what its author is asked if they leave it empty.
SECTIONS = {
    "The model": "What kind is it, and which pretrained model, at which revision, is it built on?",
    "Intended use": "What decision does it serve, and who checks it? What must it not be used for?",
    "Training data": "How much is there, and what are its labels?",
    "Origin of the data": "Who wrote the texts, and when? Who labelled them, and by what guidelines?",
    "Scores": "On what test data, with what interval, and beside what baseline?",
    "Scores by group": "Which groups of writers or of texts did you score apart, and which not?",
    "Who bears the errors": "What happens to a person after a miss, and after a false alarm?",
    "Limits": "What is it known to get wrong? When will it be tested again?",
}


def model_card(title: str, facts: Mapping[str, Sequence[str]]) -> str:
    """`facts` has sentences under some of the headings. The others are marked as still to be written."""
    if strays := [heading for heading in facts if heading not in SECTIONS]:
        raise ValueError(f"A model card has no section {strays[0]!r}. It has {list(SECTIONS)}.")
    lines = [f"MODEL CARD: {title}"]
    for heading, question in SECTIONS.items():
        given = facts.get(heading) or [f"TO BE WRITTEN. {question}"]
        lines += ["", heading]
        for fact in [given] if isinstance(given, str) else given:
            lines += textwrap.wrap(
                fact, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
            )
    return "\n".join(lines) + "\n"
