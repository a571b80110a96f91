"""Gathering a learner's answer to each written question, from wherever they typed it."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from nbformat import NotebookNode

from helpers.course.lab_copies import WRITTEN_STUB, role
from helpers.course.marking.recognising import QUESTION, Cell, words

_NUMBERS = re.compile(r"[−-]?\d[\d.,−\s-]*")


@dataclass
class Written:
    name: str  # such as "Question 2"
    text: str = ""
    cells: list[Cell] = field(default_factory=list)  # those that the text was taken from
    their_question: Cell | None = None  # if it is not the source's
    may_be_elsewhere: bool = False


def written_answers(
    cells: list[Cell], source: list[NotebookNode], has_other_files: bool
) -> dict[int, Written]:
    """By the place of each question in the source."""
    asked = {
        place: QUESTION.match(cell.source) for place, cell in enumerate(source) if role(cell) == "question"
    }
    found = {place: Written(heading[1] if heading else source[place].id) for place, heading in asked.items()}
    has_loose_text, question, seen = has_other_files, None, set()
    for cell in cells:
        kind = "" if cell.home is None else role(source[cell.home])
        # A copy of an answer's cell belongs to the question that it stands under.
        if cell.home is not None and not (kind == "written" and cell.home in seen and question is not None):
            question = {"question": cell.home, "written": cell.home - 1}.get(kind)
        seen.add(cell.home)
        if question is not None and kind == "question":
            added, is_other = _added_lines(source[question].source, cell.text)
            found[question].their_question = cell if is_other else found[question].their_question
            found[question].text += f"\n\n{added}"
            found[question].cells.append(cell)
        elif question is not None and (kind == "written" or not cell.is_code):
            found[question].text += f"\n\n{cell.text.replace(WRITTEN_STUB, '')}"
            found[question].cells.append(cell)
        elif question is not None:
            found[question].may_be_elsewhere = True
        elif cell.is_code:
            has_loose_text |= cell.home is None and not cell.check and not seen.isdisjoint(asked)
        else:
            original = "" if cell.home is None else source[cell.home].source
            has_loose_text |= bool(words(_added_lines(original, cell.text)[0]))
    everything = "\n".join(each.text for each in found.values())
    for number, answer in enumerate(found.values(), 1):
        answer.text = answer.text.strip()
        is_named = re.search(rf"(?im)\b(q|question|domanda)\W*{number}\b|^\W*{number}[.):]\s", everything)
        answer.may_be_elsewhere = not answer.text and bool(
            answer.may_be_elsewhere or has_loose_text or is_named
        )
    return found


def _added_lines(original: str, theirs: str) -> tuple[str, bool]:
    """What the learner typed into a cell of the course's, and whether the rest differs, as in its numbers."""
    ours, lines = [line for line in original.splitlines() if line.strip()], theirs.splitlines()
    asked, typed = (
        [_NUMBERS.sub("0", words(line)) or line.strip() for line in each] for each in (ours, lines)
    )
    blocks = SequenceMatcher(None, asked, typed, autojunk=False).get_matching_blocks()
    matched = {start + step: at + step for at, start, size in blocks for step in range(size)}
    is_same = len(matched) == len(ours) and all(words(lines[b]) == words(ours[a]) for b, a in matched.items())
    added = "\n".join(line for place, line in enumerate(lines) if place not in matched)
    return re.sub(r"\n{3,}", "\n\n", added).strip(), not is_same
