"""Print a tagger's F1 on the same sentences in each layout of raw text, for docs/tagger.md.

It trains on the first sentences of a tagged file. Of the rest, the first half is for tuning the cutter, and
the second for reporting.
"""

import argparse
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import regex

from benchmarks.timing import print_row
from helpers.files import read_tagged
from helpers.predicting import predict_file
from helpers.sentence import Sentence
from helpers.spans import score, score_spans
from helpers.tagger import Tagger, load_tagger, save_tagger, train_tagger
from helpers.tagger.places import gold_spans

Spans = list[tuple[str, int, int]]
_NO_SPACE = regex.compile(r" (?=[.,;:!?।\p{Pe}\p{Pf}](?: |$))|(?<=[\p{Ps}\p{Pi}]|\p{L}['’]) ")


def paragraphs(lines: list[str], size: int) -> list[str]:
    return [" ".join(lines[at : at + size]) for at in range(0, len(lines), size)]


def wrapped(lines: list[str], width: int, between: str) -> str:
    return between.join(textwrap.fill(each, width, break_long_words=False) for each in paragraphs(lines, 5))


LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "a sentence to a line": "\n".join,
    "25 to a line": lambda lines: "\n".join(paragraphs(lines, 25)),
    "all on one line": " ".join,
    "wrapped at 72, with blank lines": lambda lines: wrapped(lines, 72, "\n\n"),
    "wrapped at 72, without": lambda lines: wrapped(lines, 72, "\n"),
    "wrapped at 40, without": lambda lines: wrapped(lines, 40, "\n"),
}


def unspaced(texts: Sequence[str], spans: Sequence[Sequence[Sequence]]) -> Spans:
    """The spans of all the texts, counting no white space, so that every layout has the same places."""
    places, before = [], 0
    for text, its_spans in zip(texts, spans, strict=True):
        counts = [before]
        for character in text:
            counts.append(before := before + (not character.isspace()))
        places += [(label, counts[start], counts[end]) for label, start, end, *_ in its_spans]
    return places


def from_file(tagger: Tagger, text: str) -> Spans:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "new.txt")).write_text(text, encoding="utf-8")
        records = pd.read_json(predict_file(tagger, file).path, lines=True, dtype=False)
    spans = [[(label, start, end) for start, end, label in each] for each in records["label"]]
    return unspaced(list(records["text"]), spans)


def report(tagger: Tagger, sentences: list[Sentence]) -> None:
    spaced = [sentence.located()[0] for sentence in sentences]
    gold = unspaced(spaced, list(map(gold_spans, sentences)))
    lines = [_NO_SPACE.sub("", " ".join(text.split())) for text in spaced]  # as a person would type them

    def f1(found: Spans) -> str:
        return f"{100 * score_spans([gold], [found]).f1:.1f}"

    as_tokens = score([sentence.tags for sentence in sentences], tagger.predict(sentences)).f1
    print(f"{len(sentences):,} sentences, {len(gold):,} spans. As the file's tokens: {100 * as_tokens:.1f}.")
    print(f"Each sentence as a text of its own: {f1(unspaced(lines, list(tagger.annotate_all(lines))))}.\n")
    print_row("Layout", "`annotate_all`", "`predict_file`")
    print_row(*["---"] * 3)
    for name, lay_out in LAYOUTS.items():
        text = lay_out(lines)
        print_row(name, f1(unspaced([text], list(tagger.annotate_all([text])))), f1(from_file(tagger, text)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="tagged sentences, in the order of their documents")
    parser.add_argument("--first", type=int, default=1500, help="sentences to train on; a tenth are dev")
    parser.add_argument("--part", choices=["tuning", "reporting"], default="reporting")
    parser.add_argument("--tagger", type=Path, help="where to keep the tagger between runs")
    given = parser.parse_args()
    sentences, n_train = read_tagged(given.file), given.first * 9 // 10
    if given.tagger and given.tagger.exists():
        tagger = load_tagger(given.tagger)
    else:
        tagger = train_tagger(sentences[:n_train], sentences[n_train : given.first], features=False)
        if given.tagger:
            save_tagger(tagger, given.tagger)
    middle = (given.first + len(sentences)) // 2
    report(tagger, sentences[given.first : middle] if given.part == "tuning" else sentences[middle:])


if __name__ == "__main__":
    main()
