"""Telling tagged text from labelled documents, by what a file's opening shows."""

import re
from collections import Counter
from itertools import zip_longest
from typing import Any, NamedTuple

from helpers.files.advice import AdviceError, Argument
from helpers.files.cells import uncommented
from helpers.files.json_records import Record
from helpers.files.table_headers import TOP, Table, is_heading, is_phrase, named_header, number_of
from helpers.files.tag_columns import COLUMN_ENDINGS, mostly_span_tags, splitter, token_header
from helpers.files.tag_records import SPAN_KEYS, TOKEN_KEYS, has_lists, is_span, table_records
from helpers.files.user_files import OPENING

_SAMPLE = 1000  # rows or records


class Holds(NamedTuple):
    """A file may show signs of both kinds, or of neither. Then either reader may try it."""

    tags: bool = False
    documents: bool = False


TAGS, DOCUMENTS = Holds(tags=True), Holds(documents=True)
_LESSONS = "Lesson 20 is for documents, with read_documents, and lesson 21 for tagged text, with read_tagged."


def not_documents(name: str) -> AdviceError:
    return AdviceError(
        "{} holds tagged text, with a tag for each word or span. {} "
        "If it also has a label for each whole text, name that column with {}.",
        name,
        _LESSONS,
        Argument("label", "..."),
    )


def not_tagged(name: str) -> ValueError:
    return ValueError(f"{name} holds whole documents, and no tags for their words. {_LESSONS}")


def records_hold(records: list[Record]) -> Holds:
    tags = labels = waiting = False
    annotated = [each for each in records if each.annotated][:_SAMPLE]
    for record in annotated:
        lists = {key: value for key, value in record.fields.items() if isinstance(value, list)}
        firsts = {key: value[0] for key, value in lists.items() if value}
        tokens = any(isinstance(firsts.get(key), str) for key in TOKEN_KEYS)
        tags |= any(key not in TOKEN_KEYS and (tokens or is_span(first)) for key, first in firsts.items())
        labels |= any(
            isinstance(value, str | int)
            and value != ""
            and (key in record.answers or is_heading(key, "label"))
            for key, value in (record.fields | ({} if tokens else firsts)).items()
        )
        waiting |= tokens or any(key in SPAN_KEYS for key in lists) or "annotation_id" in record.fields
    return Holds(tags, labels or bool(annotated and not tags and not waiting))


def table_holds(table: Table) -> Holds:
    if has_lists(table):
        return records_hold(table_records(table._replace(rows=table.rows[:_SAMPLE])))
    gaps = sum(number < number_of(table.rows[-1][0]) for number in table.empty) if table.rows else 0
    return _rows_hold([cells for _, cells in table.rows[:_SAMPLE]], 0 < 2 * gaps < len(table.rows))


def text_holds(content: str, ending: str) -> Holds:
    """For a file that may have a token on each line, or a table, or prose."""
    top = uncommented(content[:OPENING])
    lines = [line for block in top for line in block][:_SAMPLE]
    split, separator = splitter(content[:OPENING])
    rows = [split(line) for line in lines]
    if separator != "tabs" and not mostly_span_tags([row[-1] for row in rows]):
        widths = Counter(map(len, rows))
        is_prose = max(widths) > 3 and 3 * max(widths.values()) < 2 * len(rows)
        if is_prose or _names_both([re.split("[,;|]", line.replace('"', "")) for line in lines[:TOP]]):
            return DOCUMENTS
    found = _rows_hold(rows, len(top) > 1 and 2 * len(top) <= sum(map(len, top)))
    return found._replace(tags=True) if ending.startswith(COLUMN_ENDINGS) else found


def _names_both(rows: list[list[Any]]) -> bool:
    return named_header([("", cells) for cells in rows[:TOP]], None, None)[0] == 2


def _rows_hold(rows: list[list[Any]], in_sentences: bool) -> Holds:
    columns = [list(map(str, each)) for each in zip_longest(*(row[:TOP] for row in rows), fillvalue="")]
    spans = [each for each in columns if mostly_span_tags(each)]
    phrases = any(2 * len(set(filter(is_phrase, each))) >= len(rows) for each in columns if each not in spans)
    if len(columns) < 2:
        return Holds(documents=phrases)
    if phrases:  # O may be a class, and a token may hold a space
        return Holds(any(tag.startswith(("B-", "I-")) for each in spans for tag in each), documents=True)
    if spans or any(map(token_header, rows[:TOP])):
        return TAGS
    if _names_both(rows):
        return DOCUMENTS
    last = [row[-1] for row in rows if len(row) > 1]
    in_capitals = all(re.fullmatch(r"[^a-z]*[A-Z][^a-z]*|\W+", str(tag)) for tag in last)
    return Holds(tags=in_capitals or (in_sentences and len(set(map(str, last))) < len(last)))
