"""Print the reading times and memory of docs/your-files.md, for generated files of each format."""

import json
import platform
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.span_scores import corpus
from benchmarks.timing import interleaved
from helpers.datasets import Sentence
from helpers.files import read_documents, read_tagged, write_documents, write_tagged
from helpers.spans import to_spans

LENGTH = 25  # tokens in a sentence or a document, on average


def sentences(count: int) -> list[Sentence]:
    """Words of Zipf's frequencies from a vocabulary of 50,000, with a span every 9 tokens or so."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdeèfghilmnoprstuv", k=rng.randint(2, 9))) for _ in range(50_000)]
    tags = corpus(count, LENGTH)[0]
    stream = iter(rng.choices(words, [1 / rank for rank in range(1, 50_001)], k=sum(map(len, tags))))
    return [Sentence([next(stream) for _ in row], row) for row in tags]


def marks(sentence: Sentence) -> Iterator[tuple[int, int, str, str]]:
    for label, start, end in to_spans(sentence.tags):
        first, quote = sum(len(word) + 1 for word in sentence.tokens[:start]), sentence.tokens[start:end]
        yield first, first + len(" ".join(quote)), label, " ".join(quote)


def four_columns(sentence: Sentence) -> str:
    return "".join(
        f"{word} NN I-NP {tag}\n" for word, tag in zip(sentence.tokens, sentence.tags, strict=True)
    )


def treebank(sentence: Sentence) -> str:
    return f"# text = {' '.join(sentence.tokens)}\n" + "".join(
        f"{i}\t{word}\t{word}\tNOUN\tS\tGender=Masc|Number=Sing\t{i - 1}\tnmod\t_\t_\n"
        for i, word in enumerate(sentence.tokens, 1)
    )


def doccano(sentence: Sentence) -> str:
    return json.dumps({"text": " ".join(sentence.tokens), "label": [mark[:3] for mark in marks(sentence)]})


def label_studio(sentence: Sentence) -> str:
    result = [
        {"value": {"start": start, "end": end, "text": quote, "labels": [label]}, "from_name": "label"}
        for start, end, label, quote in marks(sentence)
    ]
    return json.dumps({"annotations": [{"result": result}], "data": {"text": " ".join(sentence.tokens)}})


def save(spell: Callable[[Sentence], str], data: list[Sentence], path: Path) -> None:
    path.write_text("\n".join(map(spell, data)), encoding="utf-8")


def save_documents(data: list[Sentence], path: Path) -> None:
    rows = [(" ".join(sentence.tokens), sentence.tags[0]) for sentence in data]
    write_documents(pd.DataFrame(rows, columns=["text", "label"]), path)


Writer = Callable[[list[Sentence], Path], object]
TAGGED: dict[str, tuple[str, Writer]] = {
    "CoNLL, 2 columns": (".conll", write_tagged),
    "CoNLL, 4 columns": (".txt", partial(save, four_columns)),
    "CoNLL-U": (".conllu", partial(save, treebank)),
    "JSON Lines of tokens": (".jsonl", write_tagged),
    "doccano": (".jsonl", partial(save, doccano)),
    "Label Studio": (".json", partial(save, label_studio)),
}
DOCUMENTS: dict[str, tuple[str, Writer]] = {
    "CSV": (".csv", save_documents),
    "XLSX": (".xlsx", save_documents),
}


def peak_memory(read: Callable[[Path], object], path: Path) -> float:
    """In MB, of a new process that imports the readers and reads the file. It needs Linux."""
    code = f"import sys, helpers.files; helpers.files.{read.__name__}(sys.argv[1]); "
    code += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return int(subprocess.check_output([sys.executable, "-c", code, path])) * 1024 / 1e6


def report(
    formats: dict[str, tuple[str, Writer]], read: Callable[[Path], object], count: int, size: str
) -> None:
    with TemporaryDirectory() as folder:
        data = sentences(count)
        files = {}
        for name, (suffix, write) in formats.items():
            files[name] = large, small = [Path(folder, f"{name} {each}{suffix}") for each in ("all", "tenth")]
            write(data, large)
            write(data[: count // 10], small)
        del data  # or the garbage collector would keep walking it
        for name, (large, small) in files.items():
            seconds = interleaved({"small": partial(read, small), "large": partial(read, large)}, rounds=3)
            cells = f"{large.stat().st_size / 1e6:.0f} MB | {seconds['large']:.1f} s"
            cells += f" | {peak_memory(read, large):.0f} MB"
            print(f"| {name} | {size} | {cells} | {seconds['large'] / seconds['small']:.1f}× |", flush=True)


if __name__ == "__main__":
    print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}.\n")
    print("| Format | Content | File | CPU time | Peak memory | Time against a tenth (linear is 10×) |")
    print("|---|---|---|---|---|---|")
    report(TAGGED, read_tagged, 2_500_000 // LENGTH, "2.5M tokens")
    report(DOCUMENTS, read_documents, 100_000, "100,000 documents")
