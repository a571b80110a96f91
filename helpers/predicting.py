"""Labelling a whole file with a saved classifier or tagger. `publius predict` calls this."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from helpers.classifier import Classifier
from helpers.files import beside, read_table, write_documents, write_tagged
from helpers.files.documents import OwnTable
from helpers.files.exports import TABLE_WRITERS, ending_of
from helpers.files.formats import UserFile
from helpers.files.names import free_name, free_path
from helpers.files.tables import LINES
from helpers.files.untagged import read_tokens
from helpers.files.user_files import FilePath, existing, nothing_in
from helpers.pretrained import ModelError
from helpers.sentence import Sentence

if TYPE_CHECKING:  # PyTorch is slow to import, and a classifier does without it
    from helpers.tagger.trained import Found, Tagger

PICKLES = (".joblib", ".pkl")
_TAGGER_ENDINGS = [*TABLE_WRITERS, ".conll"]
TEXTS_AT_ONCE = 2_000
Progress = Callable[[Iterable[Any], int], Iterable[Any]]  # wraps the items, given their number


class Written(NamedTuple):
    path: Path
    account: str
    notes: list[str]


def load_model(path: FilePath, *, encoder: str | None = None, device: str = "cpu") -> "Classifier | Tagger":
    """Only a file named .joblib or .pkl is unpickled, which can run code: such a file must be your own."""
    if (path := existing(path)).suffix.lower() in PICKLES:
        if encoder or device != "cpu":
            raise ValueError("Only a tagger's encoder can be moved to another folder or device.")
        return Classifier.load(path)
    from helpers.tagger.storage import load_tagger

    try:
        return load_tagger(path, encoder=encoder, device=device)
    except ModelError:
        raise
    except ValueError as problem:
        hint = (
            ""
            if path.suffix == ".npz"
            else " A model is a .joblib from lesson 20, or an .npz from lesson 21."
        )
        raise ValueError(f"{problem}{hint}") from None


def predict_file(
    model: "Classifier | Tagger",
    path: FilePath,
    out: FilePath | None = None,
    *,
    text: Sequence[str | int] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = lambda items, total: items,
) -> Written:
    """Write the model's answers for a file to `out`, or else to a new file beside it."""
    file = UserFile(path, encoding, sheet=sheet)
    if isinstance(model, Classifier):
        table = _read_texts(file, text, model.text_columns)
        target = _target(file, out, _usual_ending(file, table, ".csv"), TABLE_WRITERS)
        texts = table.documents["text"]
        starts = (i for i in progress(range(len(texts)), len(texts)) if i % TEXTS_AT_ONCE == 0)
        answers = pd.concat(model.answers(texts.iloc[i : i + TEXTS_AT_ONCE]) for i in starts)
        write_documents(beside(table.rows, answers), target)
        return Written(target, f"Labelled {_texts_read(texts, table)}.", table.summary.notes)
    if not text and (sentences := read_tokens(file)) is not None:
        if not sentences:
            raise nothing_in(file.name, "sentences")
        target = _target(
            file, out, ".jsonl" if file.ending.startswith(".json") else ".conll", _TAGGER_ENDINGS
        )
        tags = model.predict(progress(sentences, len(sentences)), constrained=True)
        tagged = [
            Sentence(each.tokens, its, each.features) for each, its in zip(sentences, tags, strict=True)
        ]
        if target.suffix.lower() in (".conll", ".jsonl"):
            write_tagged(tagged, target)
        else:
            cells = [
                (n, *pair)
                for n, each in enumerate(tagged, 1)
                for pair in zip(each.tokens, each.tags, strict=True)
            ]
            write_documents(pd.DataFrame(cells, columns=["sentence", "word", "tag"]), target)
        return Written(target, f"Tagged {_counted(len(tagged), 'sentence')}, token by token as given.", [])

    table = _read_texts(file, text, ())
    target = _target(file, out, _usual_ending(file, table, ".jsonl"), _TAGGER_ENDINGS)
    rows, texts = table.rows, table.documents["text"]
    if table.summary.format == LINES and model.cutter.unit != "line":  # a name may run over a line break
        texts = pd.Series(model.cutter.units(file.content))
        rows = texts.to_frame("text")
    found = pd.Series(list(progress(model.annotate_all(texts), len(texts))), texts.index)
    if target.suffix.lower() == ".conll":
        write_tagged(_as_sentences(model, texts, found), target)
    else:
        write_documents(
            (_as_records if target.suffix.lower() == ".jsonl" else _as_rows)(rows, texts, found), target
        )
    account = f"Found {_counted(found.map(len).sum(), 'span')} in {_texts_read(texts, table)}."
    return Written(target, account, table.summary.notes)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _texts_read(texts: pd.Series, table: OwnTable) -> str:
    source = "" if table.summary.format == LINES else f" from the column {table.summary.text_column}"
    return _counted(len(texts), "text") + source


def _read_texts(file: UserFile, asked: Sequence[str | int] | None, trained_on: Sequence[str]) -> OwnTable:
    """From the columns asked for, or those that the model learnt from, or else the one that stands out."""

    def read(columns: Sequence[str | int] | None) -> OwnTable:
        return read_table(file.path, columns, False, file.asked_encoding, sheet=file.sheet)

    if asked or not trained_on:
        return read(asked)
    try:
        return read(trained_on)
    except ValueError:
        table = read(None)
        if len(trained_on) > 1 and len(table.rows.columns) > 1:  # one column would be half of the evidence
            raise
        return table


def _usual_ending(file: UserFile, table: OwnTable, otherwise: str) -> str:
    """An Excel that writes semicolons does not split at commas, so it gets XLSX back."""
    if table.summary.format.startswith("XLSX") or "semicolons" in table.summary.format:
        return ".xlsx"
    return file.ending if file.ending in TABLE_WRITERS else otherwise


def _target(file: UserFile, out: FilePath | None, ending: str, endings: Iterable[str]) -> Path:
    if out is None:
        source = file.path.resolve()
        return free_path(source.with_name(f"{source.stem}-predictions{ending}"))
    if (target := Path(out).expanduser()).exists() and target.samefile(file.path):
        raise ValueError(
            f"{file.name} is the input, which is never overwritten. Name another file for the output."
        )
    ending_of(target, endings)
    return target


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


def _as_sentences(tagger: "Tagger", texts: pd.Series, found: pd.Series) -> Iterable[Sentence]:
    from helpers.tagger.places import tags_over

    for text, spans in zip(texts, found, strict=True):
        for tokens in filter(None, tagger.cutter.sentences(text)):
            tags = [tag if tagger.scheme else tag[2:] for tag in tags_over(tokens, spans)]
            yield Sentence([token.text for token in tokens], tags)
