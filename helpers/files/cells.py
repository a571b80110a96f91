"""The cells of a file that has a token on each line, kept a column at a time to spare memory."""

import re
from array import array
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from helpers.files.advice import AdviceError, Argument
from helpers.files.user_files import check_width
from helpers.sentence import Sentence

# The lines of one sentence, each with its number.
Block = list[tuple[int, str]]
SPAN_TAG = re.compile(r"O|[BIELSU](?:-.+)?")
DOCUMENT_HEADING = re.compile(
    r"(doc|document|documento|article)[\s_#.-]*(id|idx|index|no|nr|num|number|name)?"
)
_DOCUMENT_MARK = re.compile(r"^(?:-DOCSTART-|# ?newdoc\b(?: id *=(.*))?)", re.M)


class Tagged(NamedTuple):
    """Sentences with their tags as the file spells them. A token that has no tag has an empty one."""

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


def uncommented(content: str) -> list[list[str]]:
    """The lines of each block, without its comments."""
    return [[line for _, line in block if line[:2] != "# "] for block in blocks(content)]


def document_marks(content: str) -> list[tuple[int, str]]:
    """The line on which each document starts, and its id, or else its number."""
    marks: list[tuple[int, str]] = []
    line, counted = 1, 0
    for mark in _DOCUMENT_MARK.finditer(content) if "-DOCSTART-" in content or "newdoc" in content else ():
        line, counted = line + content.count("\n", counted, mark.start()), mark.start()
        marks.append((line, (mark[1] or "").strip() or str(len(marks) + 1)))
    return marks


class Cells:
    """Each column as one list, in which all the uses of a word share one string."""

    def __init__(self, name: str, width: int, unit: str = "line") -> None:
        check_width(name, width)
        self.name, self.unit = name, unit
        self.columns: list[list[str]] = [[] for _ in range(width)]
        self.lines = array("I")  # of each token
        self.starts: list[int] = []  # of each sentence, counted in tokens
        self.marks: list[tuple[int, str]] = []  # as `document_marks` gives them
        self.tokenless: list[str] = []  # the places of lines that held nothing but O
        self._shared = cache(lambda cell: cell.strip() or cell)  # a no-break space can be a token

    def add_sentence(self, rows: list[tuple[int, list[str]]]) -> None:
        if any(len(cells) != len(self.columns) or not cells[0] for _, cells in rows):
            rows = [(number, fitted) for number, cells in rows if (fitted := self._fitted(number, cells))]
        if rows:
            self.starts.append(len(self.lines))
            self.lines.extend(number for number, _ in rows)
            for at, column in enumerate(self.columns):
                column += [self._shared(cells[at]) for _, cells in rows]

    def _fitted(self, number: int, cells: list[str]) -> list[str]:
        """The cells of a line that lacks its tag or its token, or has a tab too many."""
        place, width = f"{self.unit} {number}", len(self.columns)
        filled = [cell for cell in cells if cell]
        if filled == ["O"] and not cells[0]:
            self.tokenless.append(place)
            return []
        if len(cells) > width == len(filled):
            return filled
        if len(cells) > width or (1 < len(cells) < width and SPAN_TAG.fullmatch(cells[-1])):
            raise wrong_width(cells, width, f"{self.name}, {place}")
        return cells + [""] * (width - len(cells))

    def name_documents(self, sentences: list[Sentence]) -> list[Sentence]:
        """Whatever comes before the first mark is document 0."""
        lines, names = [line for line, _ in self.marks], ["0", *(name for _, name in self.marks)]
        for sentence, start in zip(sentences, self.starts, strict=True) if lines else ():
            sentence.document = names[bisect(lines, self.lines[start])]
        return sentences

    def check_filled(self, at: int, tag_at: int) -> None:
        """A line that has no tag either is left for the list of those."""
        for token, cell in enumerate(self.columns[at]) if "" in self.columns[at] else ():
            if not cell and self.columns[tag_at][token]:
                place = f"{self.name}, {self.unit} {self.lines[token]}"
                raise ValueError(f"{place}: column {at} is empty. Fill it in.")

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


def chosen(column: str | int, names: list[str], name: str, argument: str = "column") -> int:
    if isinstance(column, str) and column.lower() in names:
        return names.index(column.lower())
    if isinstance(column, int) and -len(names) <= column < len(names):
        return column % len(names)
    raise AdviceError(
        "{} has no column {}. Pass {} with one of {}.",
        name,
        repr(column),
        Argument(argument),
        ", ".join(names),
    )
