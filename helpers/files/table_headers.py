"""Finding a table's header, and its text and label columns."""

from collections import Counter
from typing import Any, NamedTuple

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
_ROW_NUMBERS = {"", "id", "index", "#", "unnamed: 0"}


class Table(NamedTuple):
    format: str
    rows: list[Row]
    notes: list[str]
    named: bool = False  # whether the first row is sure to be the header


def folded(cell: object) -> str:
    return " ".join(normalize(str(cell)).casefold().replace("_", " ").split())


def _matches(cells: list[Any], role: str, asked: Column) -> list[int]:
    """The columns headed with the name asked for, or else the role's own name, or else a usual one."""
    if isinstance(asked, str) and cells.count(asked) == 1:
        return [cells.index(asked)]
    names = [folded(cell) for cell in cells]
    wanted = [folded(asked)] if isinstance(asked, str) else [role] if role in names else _NAMES[role].split()
    return [i for i, name in enumerate(names) if name in wanted]


def named_header(rows: list[Row], text: Column, label: Column) -> tuple[int, int]:
    """How many of the two columns the likeliest header names (0 if there is none), and its row."""
    top, best = [cells for _, cells in rows[:TOP]], (0, 0)
    for index, cells in enumerate(top):
        found = [at[0] for at in (_matches(cells, "text", text), _matches(cells, "label", label)) if at]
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
        if 2 * len(set(values)) <= len(values) and max(map(len, values)) <= 40:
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
    rows, notes = table.rows, []
    known, first = (1, 0) if table.named else named_header(rows, text, label)
    numbered = type(text) is int and not isinstance(label, str)
    if not known:  # a title fills only one cell
        first = next((i for i, (_, cells) in enumerate(rows[:TOP]) if sum(map(bool, cells)) > 1), 0)
        first = 0 if numbered else first
    cells = rows[first][1]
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
            notes.append("The columns were told apart by their contents. To choose, pass text= and label=.")
            seen = Counter(folded(row[guess[1]]) for _, row in rows[first:] if len(row) > guess[1])
            has_header = has_header and (bool(known) or seen[folded(cells[guess[1]])] == 1)
    unlabelled = label is False or (label is None and not others and not found["label"])
    for role in ("text",) if unlabelled else ("text", "label"):
        if len(found[role]) != 1 or (role == "label" and found["label"] == found["text"]):
            raise ValueError(_unclear(name, role, asked[role], cells))
    if first:
        notes.append(f"Rows above {rows[first][0]} were skipped as a title: {first}")
    if not has_header:
        notes.append(f"There is no header: {rows[first][0]} was read as a document.")
    header = [str(cell).strip() for cell in cells] if has_header else None
    label_at = None if unlabelled else found["label"][0]
    return Layout(header, rows[first + has_header :], found["text"][0], label_at, notes)


def _numbered(number: int, cells: list[Any]) -> list[int]:
    return [number % len(cells)] if -len(cells) <= number < len(cells) else []


def _unclear(name: str, role: str, asked: Column, cells: list[Any]) -> str:
    problem = f"The {role} column is unclear" if asked is None else f"{role}={asked!r} fits no one column"
    return (
        f"{problem} in {name}. Its columns are {', '.join(repr(str(cell)[:40]) for cell in cells[:TOP])}. "
        'Pass text="..." and label="..." with two of these names, or label=False if there are no labels. '
        "If the file has no header row, pass column numbers, as in text=0, label=1."
    )
