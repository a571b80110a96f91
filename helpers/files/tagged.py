"""A user's tagged sentences, with span tags of any scheme rewritten as BIO."""

from collections.abc import Sequence

from helpers.files.advice import AdviceError, Argument
from helpers.files.cells import Tagged
from helpers.files.formats import UserFile
from helpers.files.kinds import DOCUMENTS, not_tagged
from helpers.files.summaries import TagSummary, caution, tally
from helpers.files.tag_spellings import as_bio
from helpers.files.user_files import FilePath, nothing_in
from helpers.sentence import Sentence
from helpers.spans.schemes import SCHEMES

LONG_SENTENCE = 500  # tokens
_MOST_LISTED = 100  # tokens with no tag


def holds_tags(path: FilePath, encoding: str | None = None, *, sheet: str | None = None) -> bool:
    """Whether a file holds tagged text, for `read_tagged`, and not only documents, for `read_table`."""
    return UserFile(path, encoding, sheet=sheet).holds().tags


def read_tagged(
    path: FilePath,
    column: str | int | None = None,
    scheme: str | None = None,
    encoding: str | None = None,
    *,
    names: Sequence[str] | None = None,
    sheet: str | None = None,
    group: str | int | None = None,
    skip_untagged: bool = False,
) -> list[Sentence]:
    """Sentences from CoNLL columns, CoNLL-U, a table, JSON, or the export of an annotation tool.

    Span tags become BIO; plain tags, such as UPOS, stay. `column` says where the tags are, `scheme` ("BIO",
    "IO", "IOB1", "BIOES", "BILOU" or "plain") how the file spells them, and `names` what their numbers mean.
    `group` is a column of documents' ids. `skip_untagged` leaves out sentences that lack a tag.
    """
    sentences, summary = read_tagged_with_summary(
        path, column, scheme, encoding, names=names, sheet=sheet, group=group, skip_untagged=skip_untagged
    )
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
    group: str | int | None = None,
    skip_untagged: bool = False,
) -> tuple[list[Sentence], TagSummary]:
    """What `read_tagged` gives, and an account of how the file was read."""
    if scheme not in (None, "plain", "IO", *SCHEMES):
        raise ValueError(f"Unknown scheme {scheme!r}: choose one of {', '.join(SCHEMES)}, IO or plain.")
    file = UserFile(path, encoding, sheet=sheet, column=column, group=group)
    if column is None and file.holds() == DOCUMENTS:
        raise not_tagged(file.name)
    found = file.tagged()
    empty = [found.place(i, 0) for i, sentence in enumerate(found.sentences) if not sentence.tokens]
    found.notes.extend(tally("Empty records were skipped", empty))
    _without_untagged(found, file.name, skip_untagged)
    if not (sentences := [sentence for sentence in found.sentences if sentence.tokens]):
        raise nothing_in(file.name, "tagged sentences")
    scheme, types, mended = as_bio(found, file.name, scheme, names)
    long = [found.place(i, 0) for i, each in enumerate(found.sentences) if len(each.tokens) > LONG_SENTENCE]
    advice = "Split such texts" if sentences[0].text else "A blank line should end each sentence"
    return sentences, TagSummary(
        file=file.name,
        format=found.format,
        encoding=file.encoding,
        notes=file.notes
        + found.notes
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


def _without_untagged(found: Tagged, name: str, skip: bool) -> None:
    """Empty each sentence that has a token with no tag, so that the others keep their numbers."""
    faulty = {i: each for i, each in enumerate(found.sentences) if "" in each.tags}
    places = [(i, at) for i, each in faulty.items() for at, tag in enumerate(each.tags) if not tag]
    if places and not skip:
        shown = [f"{found.place(i, at)} ({faulty[i].tokens[at][:40]!r})" for i, at in places[:_MOST_LISTED]]
        raise AdviceError(
            "In {}, {} no tag: {}{}. Give each its tag, which is O outside a span, "
            "or pass {} to leave out their sentences, {} of {}.",
            name,
            "1 token has" if len(places) == 1 else f"{len(places):,} tokens have",
            ", ".join(shown),
            ", and so on" * (len(places) > len(shown)),
            Argument("skip_untagged", True),
            f"{len(faulty):,}",
            f"{len(found.sentences):,}",
        )
    left_out = [found.place(i, each.tags.index("")) for i, each in faulty.items()]
    found.notes.extend(caution("Sentences with an untagged token were left out", left_out))
    for i in faulty:
        found.sentences[i] = Sentence([], [])
