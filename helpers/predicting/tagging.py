"""Labelling a file with a tagger: its raw texts, or its tokens as they stand."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from helpers.files import beside, write_documents, write_tagged
from helpers.files.exports import TABLE_WRITERS
from helpers.files.formats import UserFile
from helpers.files.names import free_name
from helpers.files.tables import LINES
from helpers.files.untagged import read_tokens
from helpers.files.user_files import FilePath, nothing_in
from helpers.predicting.inputs import Progress, read_texts
from helpers.predicting.outputs import Written, counted, output_path, texts_read, usual_ending
from helpers.sentence import Sentence
from helpers.tagger import Tagger
from helpers.tagger.places import Found, tags_over

_ENDINGS = [*TABLE_WRITERS, ".conll"]


def tag_file(
    tagger: Tagger, file: UserFile, out: FilePath | None, text: Sequence[str | int] | None, progress: Progress
) -> Written:
    if not text and (sentences := read_tokens(file)) is not None:
        return _tag_tokens(tagger, file, sentences, out, progress)
    table = read_texts(file, text, ())
    target = output_path(file, out, usual_ending(file, table, ".jsonl"), _ENDINGS)
    rows, texts = table.rows, table.documents["text"]
    if table.summary.format == LINES and tagger.cutter.unit != "line":  # a name may run over a line break
        texts = pd.Series(tagger.cutter.units(file.content))
        rows = texts.to_frame("text")
    found = pd.Series(list(progress(tagger.annotate_all(texts), len(texts))), texts.index)
    if target.suffix.lower() == ".conll":
        write_tagged(_as_sentences(tagger, texts, found), target)
    else:
        laid_out = _as_records if target.suffix.lower() == ".jsonl" else _as_rows
        write_documents(laid_out(rows, texts, found), target)
    account = f"Found {counted(found.map(len).sum(), 'span')} in {texts_read(texts, table)}."
    return Written(target, account, table.summary.notes)


def _tag_tokens(
    tagger: Tagger, file: UserFile, sentences: list[Sentence], out: FilePath | None, progress: Progress
) -> Written:
    if not sentences:
        raise nothing_in(file.name, "sentences")
    target = output_path(file, out, ".jsonl" if file.ending.startswith(".json") else ".conll", _ENDINGS)
    tags = tagger.predict(progress(sentences, len(sentences)), constrained=True)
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
    return Written(target, f"Tagged {counted(len(tagged), 'sentence')}, token by token as given.", [])


def _as_rows(rows: pd.DataFrame, texts: pd.Series, found: pd.Series) -> pd.DataFrame:
    """A row for each span, which repeats the user's own. A text with no span keeps its row."""
    spans = [
        (index, text[start:end], label, start, end, round(confidence, 3))
        for index, text, its_spans in zip(texts.index, texts, found, strict=True)
        for label, start, end, confidence in its_spans
    ]
    names = ["row", "span", "predicted", "start", "end", "confidence"]
    return beside(rows, pd.DataFrame(spans, columns=names, dtype=object).set_index("row").rename_axis(None))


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
        for tokens in filter(None, tagger.cutter.sentences(text)):
            tags = [tag if tagger.scheme else tag[2:] for tag in tags_over(tokens, spans)]
            yield Sentence([token.text for token in tokens], tags)
