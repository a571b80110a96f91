"""WebAnno TSV 3, as INCEpTION saves it: a token on each line, and a column for each feature of each layer."""

import re

from helpers.files.advice import AdviceError, Argument
from helpers.files.cells import Cells, Tagged, blocks, chosen
from helpers.files.user_files import OPENING
from helpers.sentence import Sentence

_FIXED = ["id", "offsets", "token"]
_TOKEN_ID = re.compile(r"\d+-\d+(\.\d+)?")  # with a full stop, a part of a token
_VALUE = re.compile(r"((?:\\.|[^\\|\[])+)(\[\d+\])?")  # the tokens of one span share the number
_WORD_LAYERS = ("pos.", "lemma.")


def webanno_file(content: str, name: str, column: str | int | None) -> Tagged:
    sentences = [[(n, line.split("\t")) for n, line in block if line[0] != "#"] for block in blocks(content)]
    rows = [row for sentence in sentences for row in sentence]
    names = _FIXED + [
        f"{layer.split('.')[-1]}.{feature}".lower()
        for layer, features in re.findall(r"^#T_SP=([^|\n]*)\|?(.*)", content[:OPENING], re.M)
        for feature in features.strip().split("|")
    ]
    if names == _FIXED and "#T_" not in content[:OPENING]:
        names = names + [str(at) for at in range(len(names), len(rows[0][1]) if rows else 0)]
    for number, cells in rows:
        if len(cells) < len(names) or not _TOKEN_ID.fullmatch(cells[0]):
            raise ValueError(f"{name}, line {number}: not a token's line of WebAnno TSV 3. Export it again.")
    at = _layer(names, rows, name) if column is None else chosen(column, names, name)
    words = Cells(name, 2)
    for sentence in sentences:
        tagged, before = [], None
        for number, cells in sentence:
            value, is_part = "_" if at is None else cells[at], "." in cells[0]
            if not (span := _VALUE.fullmatch(value)) or (is_part and value != "_"):
                fault = "a span ends inside a token" if span else f"the spans {value} overlap"
                raise ValueError(f"{name}, line {number}: {fault}. A token has one tag, so change the span.")
            if not is_part:
                plain = at is not None and names[at].startswith(_WORD_LAYERS)
                tagged.append((number, [_unescaped(cells[2]), _tag(span, before, plain)]))
                before = span[2]
        words.add_sentence(tagged)
    tokens, tags = words.columns
    found = [Sentence(tokens[part], tags[part]) for part in words.bounds()]
    return Tagged("WebAnno TSV 3", "" if at is None else names[at], found, words.places(), [])


def _layer(names: list[str], rows: list[tuple[int, list[str]]], name: str) -> int | None:
    """The one column that has labels, if any has."""
    filled = [at for at in range(len(_FIXED), len(names)) if any(row[at][:1] not in "_*" for _, row in rows)]
    if len(filled) > 1:
        raise AdviceError(
            "{} has several layers of tags. Pass {} with one of {}.",
            name,
            Argument("column", "..."),
            ", ".join(names[at] for at in filled),
        )
    return filled[0] if filled else None


def _tag(span: re.Match[str], before: str | None, plain: bool) -> str:
    if span[1] in ("_", "*"):  # no span, or one that was never given a label
        return "O" if span[1] == "_" and not plain else ""
    prefix = "" if plain else "I-" if span[2] and span[2] == before else "B-"
    return prefix + _unescaped(span[1])


def _unescaped(cell: str) -> str:
    return re.sub(r"\\([\\\[\]|_;*]|->)", r"\1", cell)
