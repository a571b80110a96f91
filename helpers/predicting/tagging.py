"""Labelling a file with a tagger: its raw texts, or its tokens as they stand."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd

from helpers.files import beside, write_documents, write_tagged
from helpers.files.exports import TABLE_WRITERS, usual_ending
from helpers.files.formats import UserFile
from helpers.files.names import Output, free_name
from helpers.files.tables import LINES
from helpers.files.untagged import read_tokens
from helpers.files.user_files import nothing_in
from helpers.predicting.inputs import Progress, read_texts
from helpers.predicting.outputs import Written, counted, output_path, texts_read
from helpers.pretrained.grouping import chunks
from helpers.sentence import Sentence
from helpers.tagger import Tagger
from helpers.tagger.places import Found, tags_over
from helpers.tagger.trained import CHUNK_TOKENS

_ENDINGS = [*TABLE_WRITERS, ".conll"]
LONGEST_REPEATED = 100  # characters of a cell that every span's row repeats
SHEET_CELL = 30_000  # characters, a little under what a sheet allows
LONGEST_SENTENCE = 5_000  # tokens. Such a "sentence" is a file without blank lines, and is tagged in parts


def tag_file(
    tagger: Tagger, file: UserFile, out: Output, text: Sequence[str | int] | None, progress: Progress
) -> Written:
    if not text and (sentences := read_tokens(file)) is not None:
        return _tag_tokens(tagger, file, sentences, out, progress)
    table = read_texts(file, text, ())
    target = output_path(file, out, usual_ending(table.summary.format, file.ending, ".jsonl"), _ENDINGS)
    rows, texts = table.rows, table.documents["text"]
    read, notes = texts, list(table.summary.notes)
    if table.summary.format == LINES:
        flat = tagger.cutter.unwrapped(file.content)
        if flat != file.content or tagger.cutter.unit != "line":  # a name may run over a line break
            units = [(a, b) for a, b in tagger.cutter.units(file.content) if flat[a:b].strip()]
            texts, read = (pd.Series([each[a:b] for a, b in units]) for each in (file.content, flat))
            rows = texts.to_frame("text")
    found = pd.Series(list(progress(tagger.annotate_all(read, notes.append), len(texts))), texts.index)
    if (ending := target.suffix.lower()) == ".conll":
        write_tagged(_as_sentences(tagger, read, found), target)
    elif ending == ".jsonl":
        write_documents(_as_records(rows, texts, found), target)
    else:
        write_documents(_as_rows(rows, texts, found, SHEET_CELL if ending == ".xlsx" else None), target)
    account = f"Found {counted(found.map(len).sum(), 'span')} in {texts_read(texts, table)}."
    return Written(target, account, notes)


def _tag_tokens(
    tagger: Tagger, file: UserFile, sentences: list[Sentence], out: Output, progress: Progress
) -> Written:
    if not sentences:
        raise nothing_in(file.name, "sentences")
    target = output_path(file, out, ".jsonl" if file.ending.startswith(".json") else ".conll", _ENDINGS)
    parts = [part for sentence in sentences for part in _in_parts(sentence)]
    # The tagger reads far ahead of its work, so progress is counted in what comes out.
    groups = chunks(parts, lambda part: len(part.tokens), CHUNK_TOKENS)
    answers = (answer for group in groups for answer in tagger.predict(group, constrained=True))
    flat = chain.from_iterable(list(progress(answers, len(parts))))
    tags = [list(islice(flat, len(each.tokens))) for each in sentences]
    tagged = [Sentence(each.tokens, its, each.features) for each, its in zip(sentences, tags, strict=True)]
    if target.suffix.lower() in (".conll", ".jsonl"):
        write_tagged(tagged, target)
    else:
        cells = [
            (number, token, tag)
            for number, sentence in enumerate(tagged, 1)
            for token, tag in zip(sentence.tokens, sentence.tags, strict=True)
        ]
        write_documents(pd.DataFrame(cells, columns=["sentence", "word", "tag"]), target)
    note = tagger.note_on([part.tokens for part in parts])
    account = f"Tagged {counted(len(tagged), 'sentence')}, token by token as given."
    return Written(target, account, [*file.notes, *([note] if note else [])])


def _in_parts(sentence: Sentence) -> list[Sentence]:
    if len(sentence.tokens) <= LONGEST_SENTENCE:
        return [sentence]
    cuts = [slice(at, at + LONGEST_SENTENCE) for at in range(0, len(sentence.tokens), LONGEST_SENTENCE)]
    tokens, tags, features = sentence.tokens, sentence.tags, sentence.features
    return [
        Sentence(tokens[cut], tags[cut], features and features[cut], document=sentence.document)
        for cut in cuts
    ]


def _as_rows(rows: pd.DataFrame, texts: pd.Series, found: pd.Series, cell_size: int | None) -> pd.DataFrame:
    """A row for each span, which repeats the user's short cells. A text with no span keeps its row."""
    answers = dict(zip(texts.index, zip(texts, found, strict=True), strict=True))
    own, results = [], []
    for number, (index, *cells) in enumerate(rows.itertuples(name=None), 1):
        text, spans = answers.get(index, ("", []))
        once = [_written_once(cell, cell_size) for cell in cells]
        for at in range(max(1, len(spans), *map(len, once))):
            own.append([its.get(at) if its else cell for cell, its in zip(cells, once, strict=True)])
            if at < len(spans):
                label, start, end, confidence = spans[at]
                results.append([text[start:end], label, start, end, round(confidence, 3), number])
            else:
                results.append([None] * 5 + [number])
    names = ["span", "predicted", "start", "end", "confidence", "text number"]
    return beside(
        pd.DataFrame(own, columns=rows.columns, dtype=object),
        pd.DataFrame(results, columns=names, dtype=object),
    )


def _written_once(cell: Any, cell_size: int | None) -> dict[int, Any]:
    """What a long cell puts in its text's first rows: all in one, if that fits. Empty for a short cell."""
    if len(str(cell)) <= LONGEST_REPEATED:
        return {}
    if cell_size and isinstance(cell, str):
        return dict(enumerate(cell[at : at + cell_size] for at in range(0, len(cell), cell_size)))
    return {0: cell}


def _as_records(rows: pd.DataFrame, texts: pd.Series, found: pd.Series) -> pd.DataFrame:
    """As doccano imports them. It needs the keys "text" and "label", so the user's own give way."""
    texts = texts.reindex(rows.index, fill_value="")
    spans: list[list[Found]] = [found.get(index, []) for index in rows.index]
    records: dict[str, Any] = {
        "text": texts,
        "label": [[[start, end, label] for label, start, end, _ in each] for each in spans],
        "confidence": [[round(span.confidence, 3) for span in each] for each in spans],
    }
    same = "text" in rows and list(rows["text"]) == list(texts)
    taken = {
        name: free_name(f"given {name}", rows.columns) for name in records if not (name == "text" and same)
    }
    return rows.rename(columns=taken).assign(**records)


def _as_sentences(tagger: Tagger, texts: pd.Series, found: pd.Series) -> Iterable[Sentence]:
    for text, spans in zip(texts, found, strict=True):
        starts = [span.start for span in spans]
        for tokens in tagger.cutter.sentences(text):
            within = spans[bisect_left(starts, tokens[0].start) : bisect_left(starts, tokens[-1].end)]
            tags = [tag if tagger.scheme else tag[2:] for tag in tags_over(tokens, within)]
            yield Sentence([token.text for token in tokens], tags)
