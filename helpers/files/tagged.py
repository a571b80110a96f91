"""A user's tagged sentences, with span tags of any scheme rewritten as BIO."""

from collections.abc import Sequence

from helpers.files.formats import UserFile
from helpers.files.summaries import TagSummary, tally
from helpers.files.tag_spellings import as_bio
from helpers.files.user_files import FilePath, nothing_in
from helpers.sentence import Sentence
from helpers.spans.schemes import SCHEMES

LONG_SENTENCE = 500  # tokens


def read_tagged(
    path: FilePath,
    column: str | int | None = None,
    scheme: str | None = None,
    encoding: str | None = None,
    *,
    names: Sequence[str] | None = None,
    sheet: str | None = None,
) -> list[Sentence]:
    """Sentences from CoNLL columns, CoNLL-U, a table, JSON, or the export of an annotation tool.

    Span tags become BIO; plain tags, such as UPOS, stay. `column` says where the tags are, `scheme` ("BIO",
    "IO", "IOB1", "BIOES", "BILOU" or "plain") how the file spells them, and `names` what their numbers mean.
    """
    sentences, summary = read_tagged_with_summary(path, column, scheme, encoding, names=names, sheet=sheet)
    summary.warn()
    return sentences


def read_tagged_with_summary(
    path: FilePath,
    column: str | int | None = None,
    scheme: str | None = None,
    encoding: str | None = None,
    *,
    names: Sequence[str] | None = None,
    sheet: str | None = None,
) -> tuple[list[Sentence], TagSummary]:
    """What `read_tagged` gives, and an account of how the file was read."""
    if scheme not in (None, "plain", "IO", *SCHEMES):
        raise ValueError(f"Unknown scheme {scheme!r}: choose one of {', '.join(SCHEMES)}, IO or plain.")
    file = UserFile(path, encoding, sheet=sheet, column=column)
    found = file.tagged()
    if not (sentences := [sentence for sentence in found.sentences if sentence.tokens]):
        raise nothing_in(file.name, "tagged sentences")
    empty = [found.place(i, 0) for i, sentence in enumerate(found.sentences) if not sentence.tokens]
    found.notes.extend(tally("Empty records were skipped", empty))
    scheme, types, mended = as_bio(found, file.name, scheme, names)
    long = [found.place(i, 0) for i, each in enumerate(found.sentences) if len(each.tokens) > LONG_SENTENCE]
    advice = "Split such texts" if sentences[0].text else "A blank line should end each sentence"
    return sentences, TagSummary(
        file=file.name,
        format=found.format,
        encoding=file.encoding,
        notes=found.notes
        + tally(f"{advice}. Sentences of over {LONG_SENTENCE} tokens, which train slowly", long),
        tag_column=found.column,
        scheme=scheme,
        sentences=len(sentences),
        tokens=sum(len(sentence.tokens) for sentence in sentences),
        longest_sentence=max(len(sentence.tokens) for sentence in sentences),
        features=len((sentences[0].features or [()])[0]),
        types=dict(types.most_common()),
        duplicates=len(sentences) - len({hash(tuple(sentence.tokens)) for sentence in sentences}),
        mended_tags=mended,
        mended_offsets=found.mended_offsets,
    )
