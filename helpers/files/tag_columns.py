"""Files with a token on each line: CoNLL columns and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from helpers.files.summaries import note
from helpers.sentence import Sentence

SPAN_TAG = re.compile(r"O|[BIELSU](?:-.+)?")
_COMMENT = re.compile(r"#(?: +\S|[\w.]+ *=|#*$)")
_TOKEN_HEADING = re.compile(r"(token|word|form)s?")
_TAG_HEADING = re.compile(r"(\w*tag|label|ner|bio|iob|u?pos)s?")
_TREEBANK = re.compile(r"^# global\.columns *=|\A\s*(?:#.*\n\s*)*1(?:-\d+)?(?:\t[^\t\n]+){9}\s*$", re.M)

# A word's line number, and the line with tabs between its cells.
Block = list[tuple[int, str]]


class Tagged(NamedTuple):
    """Sentences with their tags as the file spells them."""

    format: str
    column: str
    sentences: list[Sentence]
    place: Callable[[int, int], str]  # from the numbers of a sentence and a token
    notes: list[str]
    mended_offsets: int = 0


def _blocks(content: str) -> list[Block]:
    """The runs of lines between blank lines and document marks."""
    blocks: list[Block] = [[]]
    for number, line in enumerate(content.split("\n"), 1):
        if (line := line.rstrip()) and not line.startswith("-DOCSTART-"):
            blocks[-1].append((number, line))
        elif blocks[-1]:
            blocks.append([])
    return [block for block in blocks if block]


def _check_width(blocks: list[Block], width: int, name: str) -> None:
    for block in blocks:
        for number, line in block:
            if line.count("\t") != width - 1:
                cells = line.split("\t")
                raise ValueError(
                    f"{name}, line {number}: expected {width} columns but found {len(cells)}: {cells[:12]}. "
                    "Give each token a line with every column. Separate the columns alike throughout, "
                    "with tabs if a token holds a space."
                )


def _column(blocks: list[Block], at: int, name: str) -> list[list[str]]:
    shared = cache(str.strip)  # one string for all the uses of a word
    values = [[shared(line.split("\t", at + 1)[at]) for _, line in block] for block in blocks]
    for block, row in zip(blocks, values, strict=True):
        if "" in row:
            raise ValueError(f"{name}, line {block[row.index('')][0]}: column {at} is empty. Fill it in.")
    return values


def _chosen(column: str | int, names: list[str], name: str) -> int:
    if isinstance(column, str) and column.lower() in names:
        return names.index(column.lower())
    if isinstance(column, int) and -len(names) <= column < len(names):
        return column % len(names)
    raise ValueError(f"{name} has no column {column!r}. Pass column= with one of {', '.join(names)}.")


def _are_spans(values: list[list[str]]) -> bool:
    seen = set().union(*values)
    return all(map(SPAN_TAG.fullmatch, seen)) and any("-" in tag or tag == "O" for tag in seen)


def _without_comments(blocks: list[Block], spaced: bool) -> tuple[list[Block], list[str]]:
    """`# id = 7` above a sentence is a comment. `# O` is a token, since it ends in a tag."""
    rows = (
        [[(number, _spaces_to_tabs(line)) for number, line in block] for block in blocks]
        if spaced
        else blocks
    )
    if not any(block[0][1].startswith("#") for block in blocks):
        return rows, []
    ends = {(line.count("\t"), line.rpartition("\t")[2]) for row in rows for _, line in row if line[0] != "#"}
    widths, comments = {tabs for tabs, _ in ends}, []
    for block, row in zip(blocks, rows, strict=True):
        skipped = 0
        for (number, typed), (_, line) in zip(block, row, strict=True):
            tabs, last = line.count("\t"), line.rpartition("\t")[2]
            token = (tabs, last) in ends or ((tabs in widths or not ends) and SPAN_TAG.fullmatch(last))
            if not _COMMENT.match(typed) or (token and not typed.startswith("# text =")):
                break
            comments.append(f"line {number}")
            skipped += 1
        del row[:skipped]
    return [row for row in rows if row], note("Comments were skipped", comments)


def _spaces_to_tabs(line: str) -> str:
    line = line.lstrip(" ")
    return re.sub(" +", "\t", line) if "  " in line else line.replace(" ", "\t")


def _header(blocks: list[Block], name: str) -> list[str]:
    """The first row, if it names a column of tokens and one of tags."""
    cells = [cell.strip(' "') for cell in blocks[0][0][1].lower().split("\t")] if blocks else []
    if not any(map(_TOKEN_HEADING.fullmatch, cells)) or not any(map(_TAG_HEADING.fullmatch, cells)):
        return []
    if len(blocks) == 1 and any(cell.startswith("sent") for cell in cells):
        raise ValueError(f"{name} numbers its sentences in a column. Put a blank line after each sentence.")
    return cells


def column_file(content: str, name: str, column: str | int | None) -> Tagged:
    if name.lower().endswith((".conllu", ".conllup")) or _TREEBANK.search(content[:100_000]):
        return _treebank(content, name, column)
    blocks = _blocks(content)
    tabs = "\t" in content and any(
        "\t" in line and not _COMMENT.match(line) for block in blocks for _, line in block
    )
    blocks, notes = _without_comments(blocks, spaced=not tabs)
    if header := _header(blocks, name):
        del blocks[0][0]
        blocks = [block for block in blocks if block]
        notes.append(f"The first row was read as a header: {header}")
    widths = Counter(line.count("\t") + 1 for block in blocks for _, line in block)
    width = len(header) or max(2, max(widths, key=lambda each: (widths[each], each), default=2))
    _check_width(blocks, width, name)
    names = header or [str(at) for at in range(width)]
    columns = {at: _unquoted(_column(blocks, at, name)) for at in range(width)}
    numbers = (all(row == [str(n + base) for n in range(len(row))] for row in columns[0]) for base in (0, 1))
    if numbered := width > 2 and any(numbers):
        notes.append("Column 0 only numbers the tokens, and was skipped.")
    spans = [at for at, values in columns.items() if _are_spans(values)]
    last = max((at for at, each in enumerate(header) if _TAG_HEADING.fullmatch(each)), default=width - 1)
    if column is None and spans and not any(map(SPAN_TAG.fullmatch, set().union(*columns[last]))):
        raise ValueError(
            f"In {name}, column {spans[0]} holds span tags but column {last} does not. "
            f"Pass column={spans[0]} or column={last} to say which to learn."
        )
    tag_at = last if column is None else _chosen(column, names, name)
    tags = columns.pop(tag_at)
    headed = [at for at in columns if _TOKEN_HEADING.fullmatch(names[at])]
    token_at = min(headed or [at for at in columns if at or not numbered])
    tokens = columns.pop(token_at)
    notes += [
        f"Column {at} also holds span tags. To learn those, pass column={at}."
        for at in spans
        if at in columns
    ]
    # Later columns are further answers, which no new text will come with.
    extra = [
        rows for at, rows in columns.items() if token_at < at < tag_at and set().union(*rows) - {"-X-", "_"}
    ]
    sentences = [
        Sentence(words, labels, list(zip(*rest, strict=True)) or None)
        for words, labels, *rest in zip(tokens, tags, *extra, strict=True)
    ]
    kind = f"CoNLL columns, separated by {'tabs' if tabs else 'spaces'}"
    return Tagged(kind, names[tag_at], sentences, lambda s, t: f"line {blocks[s][t][0]}", notes)


def _unquoted(values: list[list[str]]) -> list[list[str]]:
    """Undo a spreadsheet's quoting of every cell, or of those that hold a quotation mark or a separator."""
    seen = set().union(*values)
    quoted = [cell for cell in seen if '"' in cell]
    needed = "" if len(quoted) == len(seen) else '(?=.+[",;].)'
    if not quoted or not all(re.fullmatch(f'{needed}"(?:[^"]|"")+"', cell) for cell in quoted):
        return values
    plain = {cell: cell[1:-1].replace('""', '"') for cell in quoted}
    return [[plain.get(cell, cell) for cell in row] for row in values]


def _treebank(content: str, name: str, column: str | int | None) -> Tagged:
    """Only three fields are cut out: `conllu.parse` builds them all, and takes several times as long."""
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS, parse_id_value

    declared = re.match(r"\s*# global\.columns *=(.*)", content)
    names = declared[1].lower().split() if declared else list(DEFAULT_FIELDS)
    blocks = [[row for row in block if row[1][0] != "#"] for block in _blocks(content)]
    _check_width(blocks, len(names), name)
    id_at, form_at = _chosen("id", names, name), _chosen("form", names, name)
    tag_at = _chosen("upos" if column is None else column, names, name)
    parse_id, words = cache(parse_id_value), []
    for block, ids in zip(blocks, _column(blocks, id_at, name), strict=True):
        kept: Block = []
        for row, word_id in zip(block, ids, strict=True):
            try:
                parsed = parse_id(word_id)
            except ParseException:
                parsed = None
            if parsed == len(kept) + 1:
                kept.append(row)
            elif not isinstance(parsed, tuple):  # a tuple is a contraction, 1-2, or an elided word, 3.1
                raise ValueError(
                    f"{name}, line {row[0]}: expected word {len(kept) + 1} but found {word_id!r}. "
                    "Number each sentence's words from 1, and leave a blank line between sentences."
                )
        if kept:
            words.append(kept)
    tags = _column(words, tag_at, name)
    if set().union(*tags) == {"_"}:
        raise ValueError(
            f"{name} has no tags in {names[tag_at]}. Pass column= with one of {', '.join(names)}."
        )
    sentences = list(map(Sentence, _column(words, form_at, name), tags))
    return Tagged("CoNLL-U", names[tag_at], sentences, lambda s, t: f"line {words[s][t][0]}", [])
