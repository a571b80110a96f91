"""The cells of a file that has a token on each line, kept a column at a time to spare memory."""

import re
from array import array
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from helpers.files.advice import AdviceError, Argument
from helpers.sentence import Sentence

# The lines of one sentence, each with its number.
Block = list[tuple[int, str]]


class Tagged(NamedTuple):
    """Sentences with their tags as the file spells them."""

    format: str
    column: str
    sentences: list[Sentence]
    place: Callable[[int, int], str]  # from the numbers of a sentence and a token
    notes: list[str]
    mended_offsets: int = 0


def blocks(content: str) -> Iterator[Block]:
    """The runs of lines between blank lines and document marks."""
    block: Block = []
    for number, match in enumerate(re.finditer("^.*", content, re.M), 1):
        if (line := match[0].rstrip()) and not line.startswith("-DOCSTART-"):
            block.append((number, line))
        elif block:
            yield block
            block = []
    if block:
        yield block


class Cells:
    """Each column as one list, in which all the uses of a word share one string."""

    def __init__(self, name: str, width: int, unit: str = "line") -> None:
        self.name, self.unit = name, unit
        self.columns: list[list[str]] = [[] for _ in range(width)]
        self.lines = array("I")  # of each token
        self.starts: list[int] = []  # of each sentence, counted in tokens
        self._shared = cache(lambda cell: cell.strip() or cell)  # a no-break space can be a token

    def add_sentence(self, rows: list[tuple[int, list[str]]]) -> None:
        for number, cells in rows:
            if len(cells) != len(self.columns):
                raise wrong_width(cells, len(self.columns), f"{self.name}, {self.unit} {number}")
        if rows:
            self.starts.append(len(self.lines))
            self.lines.extend(number for number, _ in rows)
            for at, column in enumerate(self.columns):
                column += [self._shared(cells[at]) for _, cells in rows]

    def filled(self, at: int) -> list[str]:
        if "" in (column := self.columns[at]):
            line = self.lines[column.index("")]
            raise ValueError(f"{self.name}, {self.unit} {line}: column {at} is empty. Fill it in.")
        return column

    def bounds(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise([*self.starts, len(self.lines)])]

    def places(self) -> Callable[[int, int], str]:
        """A function that names the line of a sentence's token, and does not keep the cells alive."""
        unit, lines, starts = self.unit, self.lines, self.starts
        return lambda sentence, token: f"{unit} {lines[starts[sentence] + token]}"


def wrong_width(cells: list[str], width: int, place: str) -> ValueError:
    return ValueError(
        f"{place}: expected {width} columns but found {len(cells)}: {cells[:12]}. "
        "Give each token a line with every column. Separate the columns alike throughout, "
        "with tabs if a token holds a space."
    )


def chosen(column: str | int, names: list[str], name: str) -> int:
    if isinstance(column, str) and column.lower() in names:
        return names.index(column.lower())
    if isinstance(column, int) and -len(names) <= column < len(names):
        return column % len(names)
    raise AdviceError(
        "{} has no column {}. Pass {} with one of {}.",
        name,
        repr(column),
        Argument("column"),
        ", ".join(names),
    )
