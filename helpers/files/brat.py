"""brat's standoff files: a text in NAME.txt, and its spans in NAME.ann."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from helpers.files.cells import Tagged
from helpers.files.summaries import caution, tally
from helpers.files.tag_offsets import Mark, doubtful, placed, span_notes, tagged_sentence
from helpers.files.user_files import check_size, decode, files_in, tidy_lines
from helpers.sentence import Sentence

_SPAN = re.compile(r"T\S*\t(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?")
_OTHER = re.compile(r"(?:[REAMN#]\S*|\*)\t")  # relations, events, attributes, links and remarks


def annotation_files(path: Path) -> list[Path]:
    """The .ann files in a folder, or the one that goes with a file."""
    if path.is_dir():
        return [path / file for file in files_in(path) if file.suffix == ".ann"]
    beside = path.with_suffix(".ann")
    return [beside] if path.suffix in (".ann", ".txt") and beside.is_file() else []


def brat_files(path: Path, encoding: str | None) -> tuple[Tagged, set[str]]:
    """A sentence for each line of each text, and the encodings that were used."""
    pairs = {file.with_suffix(".txt"): file for file in annotation_files(path)}
    if lost := [file for file in pairs if not file.is_file()] if pairs else [path.with_suffix(".txt")]:
        raise ValueError(
            f"brat needs a .txt file and an .ann file for each text, but {lost[0].stem} lacks one. "
            "Put both in one folder, and give that folder's path."
        )
    check_size(path.name, sum(file.stat().st_size for pair in pairs.items() for file in pair))
    sentences, places, encodings = [], [], set()
    others: list[str] = []
    bare: list[str] = []
    moved: list[str] = []
    cut: list[str] = []
    for text_file, file in pairs.items():
        (text, first), (lines, second) = decode(text_file, encoding), decode(file, encoding)
        encodings |= {first, second}
        document = file.relative_to(path).with_suffix("").as_posix() if path.is_dir() else None
        numbered = [(n, line) for n, line in enumerate(tidy_lines(lines).split("\n"), 1) if line.strip()]
        others += [f"{file.name}, line {n}" for n, line in numbered if _OTHER.match(line)]
        try:
            given = [_mark(text, n, line) for n, line in numbered if not _OTHER.match(line)]
            marks = placed(text, given)
            found = list(_lines(text, sorted(marks)))
        except ValueError as problem:
            raise ValueError(f"{file.name}: {problem}") from None
        shifted, split = doubtful(text, given, marks, file.name)
        moved += shifted
        cut += split
        bare += [] if marks else [file.name]
        for number, sentence in found:
            sentence.document = document
            sentences.append(sentence)
            places.append(f"{text_file.name}, line {number}")
    alone = [each for each in files_in(path) if each.suffix == ".txt" and path / each not in pairs]
    notes = caution("Texts with no .ann file were left out", [each.as_posix() for each in alone])
    notes += tally("Relations, events, attributes and remarks were skipped", others)
    notes += span_notes(moved, cut, bare)
    return Tagged("brat", "spans", sentences, lambda s, t: places[s], notes, len(moved)), encodings


def _mark(text: str, number: int, line: str) -> Mark:
    if not (span := _SPAN.fullmatch(line)):
        raise ValueError(f"line {number} is no brat annotation, such as 'T1<tab>LOC 8 13<tab>Lecce'.")
    pieces = [[int(offset) for offset in piece.split()] for piece in span[2].split(";")]
    # brat also cuts a span at each line break.
    if any(text[before[1] : after[0]].strip() for before, after in pairwise(pieces)):
        raise ValueError(
            f"the span on line {number} has a gap, which tags cannot show. Mark it as one piece."
        )
    return Mark(pieces[0][0], pieces[-1][1], span[1], span[3])


def _lines(text: str, marks: list[Mark]) -> Iterator[tuple[int, Sentence]]:
    """Each line with its number. One that ends inside a span runs on."""
    start = first = last = 0
    for number, line_end in enumerate(re.finditer(r"\r\n?|\n|\Z", text), 1):
        while last < len(marks) and marks[last].start < line_end.start():
            last += 1
        if all(mark.end <= line_end.start() for mark in marks[first:last]):
            inside = [m._replace(start=m.start - start, end=m.end - start) for m in marks[first:last]]
            if (sentence := tagged_sentence(text[start : line_end.start()], inside)).tokens:
                yield number, sentence
            start, first = line_end.end(), last
