"""Tagged sentences from records: lists of tokens and tags, or texts with spans from an annotation tool."""

import re
import sys
from typing import Any

from helpers.files.advice import AdviceError, Argument
from helpers.files.cells import DOCUMENT_HEADING, Tagged
from helpers.files.json_records import Record, answer_names, record_notes
from helpers.files.label_studio import BOOKKEEPING, TEXT_FIELD, path_notes, repeated_tasks
from helpers.files.listed import listed
from helpers.files.summaries import caution, tally
from helpers.files.table_headers import Column, Table, folded
from helpers.files.tag_offsets import Mark, doubtful, marks_of, placed, span_notes, tagged_sentence
from helpers.sentence import Sentence

TOKEN_KEYS = ("tokens", "words")
SPAN_KEYS = ("label", "labels", "entities", "spans", "annotations")
_ROWS_SAMPLED = 1000
_LIST = re.compile(r"""\[\s*['"{\[(].+\]""", re.S)


def has_lists(table: Table) -> bool:
    """Whether a row may be a whole sentence, and not one token."""
    cells = (cell for _, row in table.rows[:_ROWS_SAMPLED] for cell in row)
    return any(isinstance(listed(cell), list) for cell in cells if _LIST.fullmatch(str(cell)))


def table_records(table: Table) -> list[Record]:
    header = [str(cell).strip() for cell in table.rows[0][1]]
    return [
        Record(place, {key: cell if key.lower() == "text" else listed(cell) for key, cell in pairs})
        for place, cells in table.rows[1:]
        for pairs in [zip(header, cells, strict=False)]
    ]


def tagged_records(every: list[Record], kind: str, name: str, column: Column, group: Column) -> Tagged:
    if by_annotation := any("annotation_id" in each.fields for each in every):  # Label Studio's flat exports
        every = [
            each._replace(annotated=each.fields.get("annotation_id") not in ("", None)) for each in every
        ]
    skipped = [each.place for each in every if not each.annotated and not each.rejected]
    notes = caution("Tasks with no annotation were skipped", skipped) + record_notes(every)
    if not (records := [each for each in every if each.annotated]):
        return Tagged(kind, "", [], lambda s, t: "", notes)
    keys = list(dict.fromkeys(key for record in records for key in record.fields))
    token_key, key = _tag_keys(records, keys, name, column)
    document_key = _document_key(keys, name, group)
    if token_key:
        sentences = [listed_sentence(record, token_key, key, name) for record in records]
        moved: list[str] = []
    else:
        texts = _texts(records, key, document_key, name)
        notes += path_notes(texts, name)
        sentences, moved, remarks = _span_sentences(records, texts, key, name)
        notes += remarks
    for record, sentence in zip(records, sentences, strict=True) if document_key else ():
        if (document := record.fields.get(document_key or "")) is not None:
            sentence.document = str(document).strip() or None
    places = [record.place for record in records]
    if by_annotation:
        tasks = (record.fields.get("id") for record in records)
        repeats = repeated_tasks(zip(places, tasks, sentences, strict=True), name)
        notes += tally("Further annotations that agree with the first were left out", repeats)
        kept = dict(zip(places, sentences, strict=True))
        for place in repeats:
            del kept[place]
        places, sentences = list(kept), list(kept.values())
    kind += ", tokens and tags" if token_key else ", texts with spans"
    return Tagged(kind, key, sentences, lambda s, t: places[s], notes, len(moved))


def _tag_keys(records: list[Record], keys: list[str], name: str, column: Column) -> tuple[str | None, str]:
    """The key of the tokens, if there are any, and that of the tags or spans."""
    lists: dict[str, Any] = {}  # for each key that holds lists, the first entry seen
    for record in records:
        lists |= {k: v[0] for k, v in record.fields.items() if k not in lists and isinstance(v, list) and v}
    spans = [key for key, entry in lists.items() if key not in TOKEN_KEYS and is_span(entry)]
    token_key = next((key for key in TOKEN_KEYS if isinstance(lists.get(key), str)), None)
    if token_key:
        fitting = [key for key in lists if key not in (token_key, "features") and key not in spans]
        fitting = ["tags"] if "tags" in fitting else fitting
    else:
        spans = [key for key in spans if key in answer_names(records)] or spans
        fitting = spans or [key for key in SPAN_KEYS if key in keys and key not in lists]
    if column not in keys and (column is not None or len(fitting) != 1):
        raise AdviceError(
            "The tags are unclear in {}. Its keys are {}. Pass {} with one of them. "
            'A record needs "tokens" and a list of tags, or "text" and a list of spans.',
            name,
            keys,
            Argument("column", "..."),
        )
    return token_key, fitting[0] if column is None else str(column)


def _document_key(keys: list[str], name: str, group: Column) -> str | None:
    if group is None:  # in a record with no other text, a bare "document" is the text
        has_text = any(key.lower() in ("text", *TOKEN_KEYS) for key in keys)
        headings = ((key, DOCUMENT_HEADING.fullmatch(key.lower())) for key in keys)
        return next((key for key, heading in headings if heading and (has_text or heading[2])), None)
    if not (found := [key for key in keys if folded(key) == folded(group)]):
        raise AdviceError(
            "{} has no key {}. Pass {} with one of {}.", name, repr(group), Argument("group"), keys
        )
    return found[0]


def _span_sentences(
    records: list[Record], texts: list[str], key: str, name: str
) -> tuple[list[Sentence], list[str], list[str]]:
    """The sentences, the places of spans that were moved, and notes."""
    sentences, moved, cut, bare = [], [], [], []
    for record, text in zip(records, texts, strict=True):
        try:
            if not isinstance(entries := record.fields.get(key) or [], list):
                raise ValueError(f"{key!r} holds no list of spans. For whole texts, use read_documents.")
            given = [mark for entry in entries for mark in marks_of(entry)]
            _check_field(record, text, given)
            sentences.append(tagged_sentence(text, marks := placed(text, given)))
        except ValueError as problem:
            raise ValueError(f"{name}, {record.place}: {problem}") from None
        shifted, split = doubtful(text, given, marks, record.place)
        moved += shifted
        cut += split
        bare += [] if marks else [record.place]
    return sentences, moved, span_notes(moved, cut, bare)


def _check_field(record: Record, text: str, marks: list[Mark]) -> None:
    """A span of another field must not be moved to where the same words occur in this one."""
    for start, end, _, quote in marks:
        for key, other in record.fields.items() if quote and text[start:end] != quote else ():
            if isinstance(other, str) and other[start:end] == quote:
                raise ValueError(
                    f"the span {quote!r} lies in the field {key!r}, which is not the text that is read. "
                    "Give each text a record of its own."
                )


def is_span(entry: Any) -> bool:
    if isinstance(entry, dict):
        return "start" in entry or "start_offset" in entry
    return isinstance(entry, list | tuple) and len(entry) == 3 and isinstance(entry[0], int)


def _texts(records: list[Record], key: str, document_key: str | None, name: str) -> list[str]:
    """The field that the spans name, or the one called text, or the only string that is no bookkeeping."""
    entries = (each for record in records if key in record.answers for each in record.fields[key])
    named = {each[TEXT_FIELD] for each in entries if isinstance(each, dict) and each.get(TEXT_FIELD)}
    if len(named) > 1:
        raise ValueError(
            f"In {name}, the spans of {key!r} lie in several fields of a task: {sorted(named)}. "
            "Give each text a task of its own."
        )
    texts, wanted = [], [*(each.lower() for each in named), "text"]
    for place, fields, *_ in records:
        strings = {
            field.strip().lower(): value
            for field, value in fields.items()
            if isinstance(value, str) and field not in BOOKKEEPING and field not in (key, document_key)
        }
        found = [strings[field] for field in wanted if field in strings]
        if not found and (len(strings) != 1 or "text" in fields):
            raise ValueError(
                f'{name}, {place}: its text is unclear among {list(fields)}. Give a string as "text".'
            )
        texts.append(found[0] if found else strings.popitem()[1])
    return texts


def listed_sentence(record: Record, token_key: str, tag_key: str, name: str) -> Sentence:
    tokens, tags, rows = (record.fields.get(key) for key in (token_key, tag_key, "features"))
    try:
        if not isinstance(tokens, list) or set(map(type, tokens)) - {str} or "" in tokens:
            raise ValueError(
                f"{token_key!r} must be a list of strings, none empty, but is {str(tokens)[:80]}."
            )
        if not isinstance(tags, list) or set(map(type, tags)) - {str, int, type(None)}:
            raise ValueError(f"{tag_key!r} must be a list of strings or numbers, but is {str(tags)[:80]}.")
        if rows is not None and not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
            raise ValueError('"features" must hold a list for each token, as in [["DT"], ["NN"]].')
        features = [tuple(map(str, row)) for row in rows] if rows else None
        return Sentence(
            tokens, ["" if tag is None else sys.intern(str(tag).strip()) for tag in tags], features
        )
    except ValueError as problem:
        raise ValueError(f"{name}, {record.place}: {problem}") from None
