"""Files with a token on each line: CoNLL columns, and tables that number their sentences."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, groupby, zip_longest
from typing import Any

from helpers.files.advice import Advice, AdviceError, Argument
from helpers.files.cells import (
    DOCUMENT_HEADING,
    SPAN_TAG,
    Block,
    Cells,
    Tagged,
    blocks,
    chosen,
    document_marks,
)
from helpers.files.summaries import Caution, tally
from helpers.files.table_headers import TOP, Column, Table, number_of
from helpers.files.user_files import OPENING
from helpers.sentence import Sentence

COLUMN_ENDINGS = (".conll", ".iob", ".bio")
_STUDIO_FILLER = " -X- _ "
_IDENTIFIER = re.compile(r"[A-Z]?\d[\d.:_-]*")
_COMMENT = re.compile(r"#(?: +\S|[\w.]+ *=|#*$)")
_TOKEN_HEADING = re.compile(r"(token|word|form)s?|parola|শব্দ")
_TAG_HEADING = re.compile(r"(\w*tag|label|ner|bio|iob|u?pos)s?|etichetta|ট্যাগ|লেবেল")
_SENTENCE_HEADING = re.compile(r"(sent(ence)?|frase|বাক্য)[\s_#.]*(id|idx|index|no|nr|num|number)?")
_NESTED_FOR_EACH_STRAY = 20  # tokens of inner spans within outer ones, for each that lies outside
_CHUNKS = {"B-NP", "I-NP", "B-VP", "B-PP"}


def splitter(content: str) -> tuple[Callable[[str], list[str]], str]:
    """What cuts a line into its cells, and the name of the separator."""
    lines = (line for block in blocks(content) for _, line in block)
    if "\t" in content and any("\t" in line and not _COMMENT.match(line) for line in lines):
        return _at_tabs, "tabs"
    return _as_label_studio if _STUDIO_FILLER in content[:OPENING] else _at_spaces, "spaces"


def column_cells(content: str, name: str) -> tuple[Cells, list[str], str, list[str]]:
    """The cells, the header if there is one, the name of the format, and notes."""
    split, separator = splitter(content)
    comments: list[str] = []
    sentences = _without_comments(content, split, comments)
    first = next(sentences, [])
    header = token_header(first[0][1]) if first else []
    top = [line for block in blocks(content[:OPENING]) for _, line in block]
    widths = Counter(len(split(line)) for line in [line for line in top if line[0] != "#"] or top)
    cells = Cells(name, len(header) or max(2, max(widths, key=lambda each: (widths[each], each), default=2)))
    for sentence in chain([first[bool(header) :]], sentences):
        cells.add_sentence(sentence)
    cells.marks = document_marks(content)
    if split is _as_label_studio and len(cells.marks) == 1:  # it opens every export with one
        cells.marks = []
    notes = tally("Comments were skipped", comments)
    notes += [f"The first row was read as a header: {header}"] if header else []
    return cells, header, f"CoNLL columns, separated by {separator}", notes


def barred_cells(content: str, name: str) -> tuple[Cells, list[str], str, list[str]]:
    """spaCy's IOB: a sentence on each line, as `a|O Lecce|B-LOC`, perhaps with a POS before each tag."""
    bars = min(2, *(word.count("|") for word in _at_spaces(next(blocks(content))[0][1])))
    cells = Cells(name, bars + 1)
    word_to_a_line = not re.search(r"\S +\S", content)
    for block in blocks(content):
        for lines in [block] if word_to_a_line else [[line] for line in block]:
            cells.add_sentence(
                [(n, word.rsplit("|", bars)) for n, line in lines for word in _at_spaces(line)]
            )
    cells.marks = document_marks(content)
    return cells, [], "spaCy's IOB", []


def column_table(table: Table, name: str, column: Column, group: Column) -> Tagged:
    """A sheet with a row for each token. An empty row ends a sentence, as does a new sentence number."""
    top = next((i for i, (_, cells) in enumerate(table.rows[:TOP]) if token_header(cells)), None)
    header = [] if top is None else token_header(table.rows[top][1])
    rows = table.rows if top is None else table.rows[top + 1 :]
    numbered = [(number_of(place), list(map(str, cells))) for place, cells in rows]
    cells = Cells(name, len(table.rows[top or 0][1]), unit=table.rows[-1][0].split()[0])
    starts = [number for number, row in numbered if "-DOCSTART-" in row]
    cells.marks = [(line, str(count)) for count, line in enumerate(starts, 1)]
    numbered = [(number, row) for number, row in numbered if "-DOCSTART-" not in row]
    for _, run in groupby(enumerate(numbered), key=lambda pair: pair[1][0] - pair[0]):
        cells.add_sentence([row for _, row in run])
    notes = table.notes + ([f"Rows above the header were skipped as a title: {top}"] if top else [])
    return tagged_cells(cells, header, f"{table.format}, a row for each token", notes, column, group)


def _at_tabs(line: str) -> list[str]:
    return line.split("\t")


def _at_spaces(line: str) -> list[str]:
    return [cell for cell in line.split(" ") if cell]  # line.split() would cut at a no-break space too


def _as_label_studio(line: str) -> list[str]:
    """Its types may hold a space, as in `Lecce -X- _ B-Home Town`."""
    token, filler, tag = line.partition(_STUDIO_FILLER)
    return [token, *filler.split(), tag] if filler else _at_spaces(line)


def _without_comments(
    content: str, split: Callable[[str], list[str]], comments: list[str]
) -> Iterator[list[tuple[int, list[str]]]]:
    """`# id = 7` above a sentence is a comment, and its place joins `comments`. `# O` is a token."""

    @cache
    def usual_ends() -> tuple[set[tuple[int, str]], set[int]]:
        rows = (split(line) for block in blocks(content) for _, line in block if line[0] != "#")
        ends = {(len(cells), cells[-1]) for cells in rows}
        return ends, {width for width, _ in ends}

    def is_comment(block: Block, at: int) -> bool:
        line, following = block[at][1], block[min(at + 1, len(block) - 1)][1]
        if not (_COMMENT.match(line) or (line.startswith("#\t") and following.startswith("1\t"))):
            return False
        cells, (ends, widths) = split(line), usual_ends()
        fits = (len(cells) in widths or not ends) and SPAN_TAG.fullmatch(cells[-1])
        return line.startswith("# text =") or not (fits or (len(cells), cells[-1]) in ends)

    for block in blocks(content):
        skipped = next((at for at in range(len(block)) if not is_comment(block, at)), len(block))
        comments += [f"line {number}" for number, _ in block[:skipped]]
        if skipped < len(block):
            yield [(number, split(line)) for number, line in block[skipped:]]


def token_header(row: list[str]) -> list[str]:
    """The row in small letters, if it names a column of tokens and one of tags."""
    cells = [str(cell).strip(' "').lower() for cell in row]
    return (
        cells if any(map(_TOKEN_HEADING.fullmatch, cells)) and any(map(_TAG_HEADING.fullmatch, cells)) else []
    )


def _regrouped(cells: Cells, header: list[str], names: list[str], group: Column) -> list[int]:
    """Start a sentence wherever its number or its document changes. Gives the columns that say so."""
    counted = [at for at, each in enumerate(header) if _SENTENCE_HEADING.fullmatch(each)]
    if counted and len(changes := sorted({0, *_changes(cells.columns[counted[0]])})) > 1:
        cells.starts = changes
    grouped = [at for at, each in enumerate(header) if DOCUMENT_HEADING.fullmatch(each)]
    if group is not None:
        grouped.insert(0, chosen(group, names, cells.name, "group"))
    if grouped:
        changes = list(_changes(documents := _unquoted(cells.columns[grouped[0]])))
        cells.starts = sorted({*cells.starts, *changes})
        cells.marks = [(cells.lines[at], documents[at]) for at in changes]
    return counted + grouped


def tagged_cells(
    cells: Cells, header: list[str], kind: str, notes: list[str], column: Column, group: Column = None
) -> Tagged:
    names = header or [str(at) for at in range(len(cells.columns))]
    counted = _regrouped(cells, header, names, group)
    notes += tally("Rows with O and no token were skipped", cells.tokenless)
    if not counted and len(cells.starts) == 1 and "id" in header:
        notes.append(
            Caution('All rows were read as one sentence. Head the column that numbers them "sentence".')
        )
    bounds = cells.bounds()
    used = [at for at, each in enumerate(names) if at not in counted and (each or any(cells.columns[at]))]
    if len(used) > 2 and _numbers_tokens(cells.columns[used[0]], bounds):
        notes.append(f"Column {used.pop(0)} only numbers the tokens, and was skipped.")
    columns = {at: _unquoted(cells.columns[at]) for at in used}
    if not bounds or len(columns) < 2:
        return Tagged(kind, "", [], cells.places(), notes)

    spans = [at for at, values in columns.items() if _are_spans(set(values) - {""})]
    if column is None:
        tag_at, choice = _tag_column(columns, spans, header, cells.name)
        notes += choice
    elif (tag_at := chosen(column, names, cells.name)) not in columns:
        raise AdviceError(
            "In {}, column {} only holds numbers. Pass another as {}.",
            cells.name,
            repr(column),
            Argument("column"),
        )
    rest = [at for at in columns if at != tag_at]
    token_at = min([at for at in rest if _TOKEN_HEADING.fullmatch(names[at])] or rest)
    notes += [
        Advice("Column {} also holds span tags. To learn those, pass {}.", at, Argument("column", at))
        for at in spans
        if at != tag_at
    ]
    # Later columns are further answers, which no new text will come with.
    extra = [at for at in rest if token_at < at < tag_at and set(columns[at]) - {"-X-", "_", ""}]
    if extra and not header and all(map(_IDENTIFIER.fullmatch, columns[token_at])):
        raise ValueError(
            f"In {cells.name}, column {token_at} holds ids such as {columns[token_at][0]!r}, and not words. "
            'Remove it, or add a header that calls the right columns "token" and "tag".'
        )
    for at in (token_at, *extra):
        cells.check_filled(at, tag_at)
    features = (
        _sliced(list(map(cache(lambda *row: row), *(columns[at] for at in extra))), bounds) if extra else []
    )
    for at in set(columns) - {token_at, tag_at}:
        columns[at].clear()
    tokens, tags = _sliced(columns[token_at], bounds), _sliced(columns[tag_at], bounds)
    sentences = cells.name_documents([Sentence(*parts) for parts in zip_longest(tokens, tags, features)])
    return Tagged(kind, names[tag_at], sentences, cells.places(), notes)


def _sliced(column: list[Any], bounds: list[slice]) -> list[list[Any]]:
    """Each sentence's part of a column, which is emptied so that the two are never in memory together."""
    parts = []
    for part in reversed(bounds):
        parts.append(column[part])
        del column[part]
    return parts[::-1]


def _changes(numbers: list[str]) -> Iterator[int]:
    """Where a sentence's number changes. Some files give it only beside the first token."""
    current = None
    for at, number in enumerate(numbers):
        if number.strip() and number != current:
            current = number
            yield at


def _numbers_tokens(values: list[str], bounds: list[slice]) -> bool:
    """Whether the column counts from 0 or 1, in each sentence or, as pandas does, all through."""
    return any(
        all(value == str(n) for part in parts for n, value in enumerate(values[part], base))
        for parts in (bounds, [slice(None)])
        for base in (0, 1)
    )


def _are_spans(seen: set[str]) -> bool:
    return all(map(SPAN_TAG.fullmatch, seen)) and any("-" in tag or tag == "O" for tag in seen)


def mostly_span_tags(values: list[str]) -> bool:
    return 2 * sum(count for tag, count in Counter(values).items() if _are_spans({tag})) >= len(values)


def _tag_column(
    columns: dict[int, list[str]], spans: list[int], header: list[str], name: str
) -> tuple[int, list[str]]:
    """The last column, or the last with a tag's heading, unless it holds only the inner of nested names."""
    last = max([at for at in columns if header and _TAG_HEADING.fullmatch(header[at])] or columns)
    likely = [at for at, values in columns.items() if mostly_span_tags(values)]
    if likely and last not in likely and last not in spans:
        raise AdviceError(
            "In {}, column {} holds span tags but column {} does not. Pass {} or {} to say which to learn.",
            name,
            likely[0],
            last,
            Argument("column", likely[0]),
            Argument("column", last),
        )
    if last in spans and last - 1 in spans and not _CHUNKS & set(outer := columns[last - 1]):
        pairs = Counter((around != "O", tag != "O") for around, tag in zip(outer, columns[last], strict=True))
        if pairs[True, False] > pairs[True, True] >= _NESTED_FOR_EACH_STRAY * pairs[False, True]:
            return last - 1, [
                Caution(f"Column {last - 1} was read, since column {last}'s spans lie inside its spans.")
            ]
    return last, []


def _unquoted(values: list[str]) -> list[str]:
    """Undo a spreadsheet's quoting of every cell, or of those that hold a quotation mark or a separator."""
    seen = set(values) - {""}
    quoted = [cell for cell in seen if '"' in cell]
    needed = "" if len(quoted) == len(seen) else '(?=.+[",;].)'
    if not quoted or not all(re.fullmatch(f'{needed}"(?:[^"]|"")+"', cell) for cell in quoted):
        return values
    plain = {cell: cell[1:-1].replace('""', '"') for cell in quoted}
    return [plain.get(cell, cell) for cell in values]
