"""New text for a tagger that comes already cut into tokens, with or without tags."""

from helpers.files.cells import uncommented
from helpers.files.formats import BARRED, FOLDER, JSON, PLAIN_TEXT, WEBANNO, UserFile
from helpers.files.table_headers import TOP
from helpers.files.tag_columns import COLUMN_ENDINGS, token_header
from helpers.files.tag_records import TOKEN_KEYS, listed_sentence
from helpers.files.treebank import is_treebank, treebank_file
from helpers.sentence import Sentence


def read_tokens(file: UserFile) -> list[Sentence] | None:
    """The file's sentences, or None if it holds raw texts. Their tags mean nothing."""
    if file.format is JSON:
        return _from_records(file)
    if file.format in (BARRED, WEBANNO):
        return file.tagged().sentences
    if file.format is not PLAIN_TEXT:
        has_tokens = file.format is not FOLDER and any(token_header(row) for _, row in file.table.rows[:TOP])
        return file.tagged().sentences if has_tokens else None
    if is_treebank(file.content, file.name):
        return treebank_file(file.content, file.name, "form").sentences
    top = [[line.split() for line in lines] for lines in uncommented(file.content[:20_000])]
    rows, named = [row for block in top for row in block][:-1], file.ending.startswith(COLUMN_ENDINGS)
    if all(len(row) == 1 for row in rows) and (named or 1 < len(top) < len(rows)):
        words = ([line.strip() for line in lines] for lines in uncommented(file.content) if lines)
        return [Sentence(tokens, ["O"] * len(tokens)) for tokens in words]
    if named or (rows and 3 * sum(row[-1] == "O" or row[-1][:2] in ("B-", "I-") for row in rows) > len(rows)):
        return file.tagged().sentences
    return None


def _from_records(file: UserFile) -> list[Sentence] | None:
    records = file.records[0]
    first = records[0].fields if records else {}
    key = next((key for key in TOKEN_KEYS if isinstance(first.get(key), list)), None)
    if key is None or "text" in first:
        return None
    return [listed_sentence(record, key, key, file.name) for record in records]
