"""CoNLL-U. Only two fields are cut out: `conllu.parse` builds them all, and takes several times as long."""

import re
from functools import cache

from helpers.files.advice import AdviceError, Argument
from helpers.files.cells import Cells, Tagged, blocks, chosen, document_marks, wrong_width
from helpers.files.user_files import OPENING
from helpers.sentence import Sentence

_FIRST_WORD = re.compile(r"1(?:-\d+)?(?:\t[^\t]+){9}")
_FEWEST_FIELDS = 8  # of ten: with fewer, the file is no damaged treebank, whatever its ending


def is_treebank(content: str, name: str) -> bool:
    lines = (line for block in blocks(content[:OPENING]) for _, line in block)
    first = next((line for line in lines if line[0] != "#" or line.startswith("# global.columns")), "")
    return (
        (name.lower().endswith((".conllu", ".conllup")) and len(first.split()) >= _FEWEST_FIELDS)
        or first[:1] == "#"
        or bool(_FIRST_WORD.fullmatch(first))
    )


def treebank_file(content: str, name: str, column: str | int | None) -> Tagged:
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS, parse_id_value

    declared = re.search(r"^# global\.columns *=(.*)", content[:OPENING], re.M)
    names = declared[1].lower().split() if declared else list(DEFAULT_FIELDS)
    id_at, form_at = chosen("id", names, name), chosen("form", names, name)
    tag_at = chosen("upos" if column is None else column, names, name)
    parse_id, words = cache(parse_id_value), Cells(name, 2)
    for block in blocks(content):
        kept: list[tuple[int, list[str]]] = []
        for number, cells in ((number, line.split("\t")) for number, line in block if line[0] != "#"):
            if len(cells) != len(names):
                raise wrong_width(cells, len(names), f"{name}, line {number}")
            if not cells[form_at]:
                raise ValueError(f"{name}, line {number}: the word is empty. Fill it in.")
            try:
                parsed = parse_id(cells[id_at].strip())
            except ParseException:
                parsed = None
            if parsed == len(kept) + 1:
                kept.append((number, [cells[form_at], cells[tag_at]]))
            elif not isinstance(parsed, tuple):  # a tuple is a contraction, 1-2, or an elided word, 3.1
                raise ValueError(
                    f"{name}, line {number}: expected word {len(kept) + 1} but found {cells[id_at]!r}. "
                    "Number each sentence's words from 1, and leave a blank line between sentences."
                )
        words.add_sentence(kept)
    tokens, tags = words.columns
    if set(tags) == {"_"}:
        raise AdviceError(
            "{} has no tags in {}. Pass {} with one of {}.",
            name,
            names[tag_at],
            Argument("column"),
            ", ".join(names),
        )
    if names[tag_at] == "upos" and "_" in tags:  # every word has one, though it may lack the other fields
        tags = ["" if tag == "_" else tag for tag in tags]
    words.marks = document_marks(content)
    sentences = words.name_documents([Sentence(tokens[part], tags[part]) for part in words.bounds()])
    return Tagged("CoNLL-U", names[tag_at], sentences, words.places(), [])
