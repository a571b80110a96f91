"""A user's tagged sentences, with span tags of any scheme rewritten as BIO."""

import gc
import re
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, chain

from helpers.files.json_records import JSON_SUFFIXES
from helpers.files.summaries import TagSummary, note
from helpers.files.tag_columns import SPAN_TAG, Tagged, column_file
from helpers.files.tag_records import SPLIT_WORDS, record_file
from helpers.files.user_files import FilePath, decode, existing, nothing_in, unknown_format
from helpers.sentence import Sentence
from helpers.spans.schemes import SCHEMES, Reading, spell

_COLUMN_SUFFIX = re.compile(r"|\.(conll\w*|iob\d?|bio(es)?|bilou|ner|pos|txt|tsv|tab|train|dev|test[ab]?)")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, so searching for cycles would only slow it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def read_tagged(
    path: FilePath, column: str | int | None = None, scheme: str | None = None, encoding: str | None = None
) -> list[Sentence]:
    """Sentences from CoNLL columns, CoNLL-U, JSON Lines, or an export of doccano or Label Studio.

    Span tags become BIO; plain tags, such as UPOS, stay. `column` says where the tags are, and `scheme`
    ("BIO", "IOB1", "BIOES", "BILOU" or "plain") how the file spells them.
    """
    sentences, summary = read_tagged_with_summary(path, column, scheme, encoding)
    for remark in summary.notes:
        if remark.startswith(SPLIT_WORDS):  # shifted offsets look just like this
            warnings.warn(f"{summary.file}: {remark}", stacklevel=2)
    return sentences


@_collector_paused()
def read_tagged_with_summary(
    path: FilePath, column: str | int | None = None, scheme: str | None = None, encoding: str | None = None
) -> tuple[list[Sentence], TagSummary]:
    """What `read_tagged` gives, and an account of how the file was read."""
    if scheme not in (None, "plain", *SCHEMES):
        raise ValueError(f"Unknown scheme {scheme!r}: choose one of {', '.join(SCHEMES)} or plain.")
    path = existing(path)
    suffix = path.suffix.lower()
    if path.is_dir() or not (suffix in JSON_SUFFIXES or _COLUMN_SUFFIX.fullmatch(suffix)):
        raise unknown_format(
            path.name, "one file: .conll (a token and its tag on each line), .conllu or .jsonl"
        )
    content, encoding = decode(path, encoding)
    is_json = suffix in JSON_SUFFIXES or re.match(r'\s*\[?\s*\{\s*"[^"\n]*" *:', content)
    found = (record_file if is_json else column_file)(content, path.name, column)
    if not (sentences := [sentence for sentence in found.sentences if sentence.tokens]):
        raise nothing_in(path.name, "tagged sentences")
    types = Counter(chain.from_iterable(sentence.tags for sentence in sentences))
    scheme = scheme or _scheme_of(found, set(types))
    mended: list[str] = []
    if scheme != "plain":
        _check_tags(found, set(types), scheme, path.name)
        types, mended = _rewrite_as_bio(found, scheme)
    empty = [found.place(i, 0) for i, sentence in enumerate(found.sentences) if not sentence.tokens]
    lengths = [len(sentence.tokens) for sentence in sentences]
    return sentences, TagSummary(
        file=path.name,
        format=found.format,
        encoding=encoding,
        notes=found.notes
        + note("Empty records were skipped", empty)
        + note(f"Spans that break the rules of {scheme} were kept, and their tags mended", mended),
        tag_column=found.column,
        scheme=scheme,
        sentences=len(sentences),
        tokens=sum(lengths),
        longest_sentence=max(lengths),
        features=len((sentences[0].features or [()])[0]),
        types=dict(types.most_common()),
        duplicates=len(sentences) - len({tuple(sentence.tokens) for sentence in sentences}),
        mended_tags=len(mended),
        mended_offsets=found.mended_offsets,
    )


def _scheme_of(found: Tagged, tags: set[str]) -> str:
    """The scheme that the tags break least. BIO and IOB1 yield the same spans, so a near tie does no harm."""
    well_formed = {tag for tag in tags if SPAN_TAG.fullmatch(tag)}
    spelt_as_spans = well_formed == tags and ("O" in tags or "-" in "".join(tags) or tags <= {"B", "I"})
    if not spelt_as_spans and not any(re.match("[BI][-_].", tag, re.I) for tag in tags):
        return "plain"
    prefixes = {tag[0] for tag in well_formed}
    if prefixes & set("ESLU"):
        return "BIOES" if prefixes & set("ES") else "BILOU"
    if well_formed != tags:
        return "BIO"
    rows = [sentence.tags for sentence in found.sentences]
    return max(("BIO", "IOB1"), key=lambda name: Reading(rows, name).allowed().sum())


def _check_tags(found: Tagged, tags: set[str], scheme: str, name: str) -> None:
    prefixes = ["O", *SCHEMES[scheme].prefixes]
    strays = {tag for tag in tags if not SPAN_TAG.fullmatch(tag) or tag[0] not in prefixes}
    for s, sentence in enumerate(found.sentences if strays else []):
        for t, tag in enumerate(sentence.tags):
            if tag in strays:
                raise ValueError(
                    f"{name}, {found.place(s, t)}: {tag!r} is not a {scheme} tag, like O, B-LOC or I-LOC. "
                    'Correct it, or pass column= or scheme=. With scheme="plain", every tag stays as it is.'
                )


def _rewrite_as_bio(found: Tagged, scheme: str) -> tuple[Counter[str], list[str]]:
    """Read leniently. Gives the count of each type's spans, and the places of the ill-formed ones."""
    reading = Reading([sentence.tags for sentence in found.sentences], scheme)
    labels, starts, ends = (part.tolist() for part in reading.spans(strict=False))
    firsts = list(accumulate((len(sentence.tags) + 1 for sentence in found.sentences), initial=0))
    spelt = [(spell("B", label), spell("I", label)) for label in reading.labels]
    tags = ["O"] * firsts[-1]
    for label, start, end in zip(labels, starts, ends, strict=True):
        tags[start:end] = [spelt[label][0]] + [spelt[label][1]] * (end - start - 1)
    for sentence, first in zip(found.sentences, firsts, strict=False):
        sentence.tags = tags[first : first + len(sentence.tags)]
    broken = sorted(set(starts) - set(reading.spans(strict=True)[1].tolist()))
    places = [found.place(s := bisect_right(firsts, start) - 1, start - firsts[s]) for start in broken]
    return Counter(reading.labels[label] for label in labels), places
