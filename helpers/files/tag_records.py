"""Tagged sentences from records: lists of tokens and tags, or texts with spans from an annotation tool."""

import ast
import json
import re
import sys
from contextlib import suppress
from typing import Any

from helpers.files.advice import AdviceError, Argument
from helpers.files.cells import Tagged
from helpers.files.json_records import Record, answer_names, json_records, record_notes
from helpers.files.summaries import caution, tally
from helpers.files.table_headers import Table
from helpers.files.tag_offsets import cuts_a_word, marks_of, placed, tagged_sentence
from helpers.sentence import Sentence

SPLIT_WORDS = "Spans that start or end inside a word, which was split there; check their offsets"
TOKEN_KEYS = ("tokens", "words")
_SPAN_KEYS = ("label", "labels", "entities", "spans", "annotations")
_NUMPY_LIST = re.compile(r"""\[\s*(['"]).*?\1\s+['"].*\]""", re.S)  # as NumPy prints one, with no commas


def record_file(content: str, name: str, column: str | int | None) -> Tagged:
    return _tagged(*json_records(content, name), name, column)


def record_table(table: Table, name: str, column: str | int | None) -> Tagged:
    """A table with a row for each sentence, and lists in its cells."""
    header = [str(cell).strip() for cell in table.rows[0][1]]
    records = [
        Record(place, {key: cell if key.lower() == "text" else _listed_in(cell) for key, cell in pairs})
        for place, cells in table.rows[1:]
        for pairs in [zip(header, cells, strict=False)]
    ]
    found = _tagged(records, table.format, name, column)
    return found._replace(notes=table.notes + found.notes)


def _listed_in(cell: Any) -> Any:
    """The list that a cell spells in JSON, or in Python as pandas writes it. Neither parser runs code."""
    if isinstance(cell, str) and cell.startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError):
                # Python reads ['a' 'b'] as ['ab'].
                return cell if len(found := parse(cell)) == 1 and _NUMPY_LIST.fullmatch(cell) else found
    return cell


def _tagged(every: list[Record], kind: str, name: str, column: str | int | None) -> Tagged:
    skipped = [each.place for each in every if not each.annotated and not each.rejected]
    notes = caution("Tasks with no annotation were skipped", skipped) + record_notes(every)
    if not (records := [each for each in every if each.annotated]):
        return Tagged(kind, "", [], lambda s, t: "", notes)
    lists: dict[str, Any] = {}  # for each key that holds lists, the first entry seen
    for record in records:
        lists |= {k: v[0] for k, v in record.fields.items() if k not in lists and isinstance(v, list) and v}
    keys = list(dict.fromkeys(key for record in records for key in record.fields))
    spans = [key for key, entry in lists.items() if key not in TOKEN_KEYS and _is_span(entry)]
    token_key = next((key for key in TOKEN_KEYS if isinstance(lists.get(key), str)), None)
    if token_key:
        fitting = [key for key in lists if key not in (token_key, "features") and key not in spans]
        fitting = ["tags"] if "tags" in fitting else fitting
    else:
        spans = [key for key in spans if key in answer_names(records)] or spans
        fitting = spans or [key for key in _SPAN_KEYS if key in keys and key not in lists]
    if column not in keys and (column is not None or len(fitting) != 1):
        raise AdviceError(
            "The tags are unclear in {}. Its keys are {}. Pass {} with one of them. "
            'A record needs "tokens" and a list of tags, or "text" and a list of spans. '
            "In a table, write a list with its commas, or give each token a row.",
            name,
            keys,
            Argument("column", "..."),
        )
    key = fitting[0] if column is None else str(column)
    sentences, places, moved, cut, bare = [], [], [], [], []
    for record in records:
        try:
            if token_key:
                sentence = listed_sentence(record.fields, token_key, key)
            else:
                text, entries = _text(record), record.fields.get(key) or []
                if not isinstance(entries, list):
                    raise ValueError(f"{key!r} holds no list of spans. For whole texts, use read_documents.")
                given = [mark for entry in entries for mark in marks_of(entry)]
                marks = placed(text, given)
                sentence = tagged_sentence(text, marks)
                moved += [record.place for a, b in zip(given, marks, strict=True) if a[:2] != b[:2]]
                cut += [
                    f"{text[m.start : m.end][:40]!r}, {record.place}" for m in marks if cuts_a_word(text, m)
                ]
                bare += [] if marks else [record.place]
        except ValueError as problem:
            raise ValueError(f"{name}, {record.place}: {problem}") from None
        sentences.append(sentence)
        places.append(record.place)
    notes += tally("Spans that were moved or trimmed", moved)
    notes += caution(SPLIT_WORDS, cut)
    notes += tally("Texts with no span count as all O; remove any not yet annotated", bare)
    kind += ", tokens and tags" if token_key else ", texts with spans"
    return Tagged(kind, key, sentences, lambda s, t: places[s], notes, len(moved))


def _is_span(entry: Any) -> bool:
    if isinstance(entry, dict):
        return "start" in entry or "start_offset" in entry
    return isinstance(entry, list | tuple) and len(entry) == 3 and isinstance(entry[0], int)


def _text(record: Record) -> str:
    """The field called text, or else the only string that is not the tool's bookkeeping."""
    strings = {
        key.strip().lower(): value
        for key, value in record.fields.items()
        if isinstance(value, str) and key not in ("id", "annotator", "created_at", "updated_at")
    }
    if "text" not in strings and (len(strings) != 1 or "text" in record.fields):
        raise ValueError(
            f'its text is missing or unclear among {list(record.fields)}. Give a string as "text".'
        )
    return strings["text"] if "text" in strings else strings.popitem()[1]


def listed_sentence(fields: dict[str, Any], token_key: str, tag_key: str) -> Sentence:
    for key, kinds in ((token_key, {str}), (tag_key, {str, int})):
        if not isinstance(values := fields.get(key), list) or set(map(type, values)) - kinds or "" in values:
            raise ValueError(f"{key!r} must be a list of strings, none empty, but is {str(values)[:80]}.")
    rows = fields.get("features")
    if rows is not None and not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
        raise ValueError('"features" must hold a list for each token, as in [["DT"], ["NN"]].')
    features = [tuple(map(str, row)) for row in rows] if rows else None
    return Sentence(fields[token_key], [sys.intern(str(tag).strip()) for tag in fields[tag_key]], features)
