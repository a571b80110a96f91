"""Finding a table's header, and its text and label columns."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import regex

from helpers.files.advice import Advice, AdviceError, Argument
from helpers.files.summaries import Caution
from helpers.text import normalize

Row = tuple[str, list[Any]]  # its place in the file, and its cells
Column = str | int | None

TOP = 50  # rows in which the header is sought
_NAMES = {
    "text": "text texts document sentence review comment message tweet content body "
    "testo frase recensione commento messaggio পাঠ্য লেখা বাক্য মন্তব্য রিভিউ টেক্সট",
    "label": "label labels class category sentiment polarity topic target intent "
    "etichetta classe categoria sentimento giudizio লেবেল শ্রেণি শ্রেণী বিভাগ অনুভূতি",
}
_LONGEST_LABEL = 40  # characters
_ROWS_SAMPLED = 1000
_MUCH_FULLER = 1.25  # another column with this many times the texts may be the one that was meant
_ROW_NUMBERS = {"", "id", "index", "#", "unnamed: 0"}
_TWO_WORDS = regex.compile(r"[\p{L}\p{M}]\W* \W*\p{L}|[\p{Han}\p{Hiragana}\p{Katakana}]{6}")


class Table(NamedTuple):
    format: str
    rows: list[Row]
    notes: list[str]
    named: bool = False  # whether the first row is sure to be the header
    answers: tuple[str, ...] = ()  # the columns that annotators filled in, where their tool tells them apart
    empty: Sequence[int] = ()  # the numbers of the wholly empty rows, which are not among `rows`


def number_of(place: str) -> int:
    """7 for "line 7" or "row 7", and 0 for a header that the file does not have."""
    return int(place.split()[1]) if place else 0


def folded(cell: object) -> str:
    return " ".join(normalize(str(cell)).casefold().replace("_", " ").split())


@lru_cache(maxsize=1024)
def is_heading(name: str, role: str) -> bool:
    return folded(name) in _NAMES[role].split()


def _matches(cells: list[Any], role: str, asked: Column) -> list[int]:
    """The columns headed with the name asked for, or else the role's own name, or else a usual one."""
    if isinstance(asked, str) and cells.count(asked) == 1:
        return [cells.index(asked)]
    names = [folded(cell) for cell in cells]
    wanted = [folded(asked)] if isinstance(asked, str) else [role] if role in names else _NAMES[role].split()
    return [i for i, name in enumerate(names) if name in wanted]


def _headed(cells: list[Any], role: str, asked: Column) -> list[int]:
    """`_matches`, but a column that was asked for by number must be the one with the heading."""
    return [
        at for at in _matches(cells, role, asked) if type(asked) is not int or at in _numbered(asked, cells)
    ]


def _filled(cells: list[Any]) -> int:
    return sum(map(bool, cells))


def named_header(rows: list[Row], text: Column, label: Column) -> tuple[int, int]:
    """How many of the two columns the likeliest header names (0 if there is none), and its row."""
    top, best = [cells for _, cells in rows[:TOP]], (0, 0)
    for index, cells in enumerate(top):
        found = [at[0] for at in (_headed(cells, "text", text), _headed(cells, "label", label)) if at]
        if len(found) == 1 and index > (len(cells) == 1) and max(map(_filled, top[:index])) >= _filled(cells):
            continue  # one usual word, below rows that are as full, is a value
        if len(found) == 1 and len(cells) > 1:
            # A value that recurs down its column, as the label "comment" might, is no heading.
            column = slice(found[0], found[0] + 1)
            if any(other[column] == cells[column] and other != cells for other in top):
                continue
        if len(found) > best[0]:
            best = len(found), index
    return best


def _by_contents(rows: list[Row]) -> tuple[int, int] | None:
    """Where one column holds phrases, one repeats a few values, and any other only numbers the rows."""
    phrases, classes = [], []
    for i in range(len(rows[0][1])):
        values = [value for _, cells in rows[1:] if i < len(cells) and (value := folded(cells[i]))]
        if not values or folded(rows[0][1][i]) in _ROW_NUMBERS - {""}:
            continue
        if 2 * len(set(values)) <= len(values) and max(map(len, values)) <= _LONGEST_LABEL:
            classes.append(i)
        elif 2 * sum(" " in value for value in values) > len(values):
            phrases.append(i)
        elif not all(map(str.isdigit, values)) or len(set(values)) < len(values):
            return None
    return (phrases[0], classes[0]) if len(phrases) == len(classes) == 1 else None


class Layout(NamedTuple):
    header: list[str] | None
    body: list[Row]
    text: int
    label: int | None
    notes: list[str]


def layout(table: Table, name: str, text: Column, label: Column) -> Layout:
    rows = table.rows
    notes: list[str] = []
    known, first = (1, 0) if table.named else named_header(rows, text, label)
    numbered = type(text) is int and not isinstance(label, str)
    if not known:  # a title fills only one cell
        first = next((i for i, (_, cells) in enumerate(rows[:TOP]) if _filled(cells) > 1), 0)
        first = 0 if numbered else first
    cells = rows[first][1]
    if label is None and table.answers:  # they win over any label that was imported with the texts
        if len(table.answers) > 1 and "label" not in table.answers:
            raise _unclear(name, "label", None, list(table.answers))
        label = "label" if "label" in table.answers else table.answers[0]
    asked = {"text": text, "label": label}
    found = {
        role: []
        if at is False
        else _numbered(at, cells)
        if isinstance(at, int)
        else _matches(cells, role, at)
        for role, at in asked.items()
    }
    has_header = bool(known) or not numbered
    if not known and not numbered:
        found = {"text": [], "label": []}
    others = [
        i for i, cell in enumerate(cells) if i not in found["text"] and folded(cell) not in _ROW_NUMBERS
    ]
    if not (found["text"] and found["label"]) and (guess := _by_contents(rows[first:])):
        pairs = dict(zip(asked, guess, strict=True))
        if all(
            found[role] == [at] or (not found[role] and asked[role] is None) for role, at in pairs.items()
        ):
            found = {role: [at] for role, at in pairs.items()}
            notes.append(
                Advice(
                    "The columns were told apart by their contents. To choose, pass {} and {}.",
                    Argument("text"),
                    Argument("label"),
                )
            )
            seen = Counter(folded(row[guess[1]]) for _, row in rows[first:] if len(row) > guess[1])
            has_header = has_header and (bool(known) or seen[folded(cells[guess[1]])] == 1)
    unlabelled = label is False or (label is None and not others and not found["label"])
    for role in ("text",) if unlabelled else ("text", "label"):
        if len(found[role]) != 1 or (role == "label" and found["label"] == found["text"]):
            raise _unclear(name, role, asked[role], cells, label is not False)
    if text is None and has_header:
        notes += _other_texts(rows[first:], found["text"][0], found["label"], name)
    if first:
        remark = f"Rows above {rows[first][0]} were skipped as a title: {first}"
        like_data = max(_filled(above) for _, above in rows[:first]) >= _filled(cells)
        notes.append(Caution("{}", remark) if like_data else remark)
    if not has_header:
        notes.append(f"There is no header: {rows[first][0]} was read as a document.")
    header = [str(cell).strip() for cell in cells] if has_header else None
    label_at = None if unlabelled else found["label"][0]
    return Layout(header, rows[first + has_header :], found["text"][0], label_at, notes)


def _other_texts(rows: list[Row], text: int, label: list[int], name: str) -> list[str]:
    """A note on other columns of phrases, or a question if one is fuller than the column that was found."""
    header, sample = rows[0][1], rows[1 :: max(1, len(rows) // _ROWS_SAMPLED)]
    phrases = {
        i: len({each[i] for _, each in sample if i < len(each) and is_phrase(each[i])})
        for i in range(len(header))
        if i != text and i not in label and header[i] != "file"
    }
    filled = sum(text < len(each) and bool(str(each[text]).strip()) for _, each in sample)
    if folded(header[text]) != "text" and max(phrases.values(), default=0) > _MUCH_FULLER * filled:
        raise _unclear(name, "text", None, header, bool(label))
    rivals = [str(header[i]).strip() for i, count in phrases.items() if count > max(2, filled / 2)]
    both = [str(header[text]).strip(), *rivals]
    advice = Advice("Other columns hold text too. To read them together, pass {}.", Argument("text", both))
    return [advice] if rivals else []


def is_phrase(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_TWO_WORDS.search(cell))


def column_number(header: list[str] | None, row: list[Any], role: str, asked: str | int, name: str) -> int:
    """The one column that has this heading, or this number."""
    found = _numbered(asked, header or row) if isinstance(asked, int) else _matches(header or [], role, asked)
    if len(found) != 1:
        raise AdviceError(
            "{} fits no one column in {}. {}", Argument(role, asked), name, _listing(header or row)
        )
    return found[0]


def _listing(cells: list[Any]) -> str:
    return f"Its columns are {', '.join(repr(str(cell)[:40]) for cell in cells[:TOP])}."


def _numbered(number: int, cells: list[Any]) -> list[int]:
    return [number % len(cells)] if -len(cells) <= number < len(cells) else []


def _unclear(name: str, role: str, asked: Column, cells: list[Any], labelled: bool = True) -> AdviceError:
    problem = (
        f"The {role} column is unclear"
        if asked is None
        else Advice("{} fits no one column", Argument(role, asked))
    )
    text, first = Argument("text", "..."), Argument("text", 0)
    if labelled:
        advice = Advice(
            "Pass {} and {} with two of these names, or {} if there are no labels. "
            "If the file has no header row, pass column numbers, as in {}, {}.",
            text,
            Argument("label", "..."),
            Argument("label", False),
            first,
            Argument("label", 1),
        )
    else:
        advice = Advice("Pass {} with one of these names, or {} if the file has no header row.", text, first)
    return AdviceError("{} in {}. {} {}", problem, name, _listing(cells), advice)
