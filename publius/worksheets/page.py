"""What a sheet is made of, and its HTML. Tables and answers carry names, by which the tests read them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path


@dataclass(frozen=True)
class Table:
    """The first entry of each row is its heading."""

    name: str
    headings: Sequence[object]
    rows: Sequence[Sequence[object]]

    def html(self, blank: bool = False) -> str:
        top = "".join(f"<th>{heading}</th>" for heading in self.headings)
        body = "".join(
            f"<tr><th>{heading}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
            for heading, *filled in self.rows
            for cells in [[""] * len(filled) if blank else filled]
        )
        look = ' class="blank"' if blank else ""
        return f'<table data-name="{self.name}"{look}><tr>{top}</tr>{body}</table>'


@dataclass(frozen=True)
class Question:
    """On the worksheet, a table of working becomes an empty grid, and prose becomes empty space."""

    ask: str
    working: str | Table
    room_mm: int = 14  # to write in: for each row of a grid, or in all

    def html(self, is_key: bool) -> str:
        if isinstance(self.working, Table):
            below = self.working.html(blank=not is_key)
        else:
            below = f"<p>{self.working}</p>" if is_key else '<div class="room"></div>'
        return f'<li style="--room:{self.room_mm}mm">{self.ask}<div class="working">{below}</div></li>'


@dataclass(frozen=True)
class Sheet:
    title: str
    lesson: int
    opening: str
    given: Sequence[Table]
    questions: Sequence[Question]

    def html(self, seed: int, is_key: bool) -> str:
        name = "" if is_key else '<span class="name">Name</span>'
        return (
            f"<section><header><span>Publius · lesson {self.lesson} · version {seed}</span>{name}</header>"
            f"<h1>{self.title}{': answer key' if is_key else ''}</h1><p>{self.opening}</p>"
            f'<div class="given">{"".join(table.html() for table in self.given)}</div>'
            f"<ol>{''.join(question.html(is_key) for question in self.questions)}</ol></section>"
        )


def document(sheets: Iterable[Sheet], seed: int, is_key: bool) -> str:
    style = Path(__file__).with_name("print.css").read_text(encoding="utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>Publius {'answer keys' if is_key else 'worksheets'}, version {seed}</title>"
        f"<style>{style}</style></head><body>\n"
        + "\n".join(sheet.html(seed, is_key) for sheet in sheets)
        + "\n</body></html>\n"
    )


def answer(name: str, value: object) -> str:
    return f'<b data-name="{name}">{value}</b>'


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def total(numbers: Sequence[int]) -> str:
    """A sum as it is written on paper: 3 − 1 + 2."""
    return signed(numbers[0]) + "".join(f" {'−' if n < 0 else '+'} {abs(n)}" for n in numbers[1:])


def rounded(number: float) -> Decimal:
    """To two places, with halves going up as they do at school: 5/8 is 0.63, where Python says 0.62."""
    return Decimal(f"{number:.12f}").quantize(Decimal("0.01"), ROUND_HALF_UP)


def ratio(name: str, top: int, bottom: int) -> str:
    return f"{top}/{bottom} = {answer(name, rounded(top / bottom))}"
