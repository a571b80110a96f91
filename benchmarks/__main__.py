"""Print the tables of docs/performance.md, in Markdown."""

import platform
from importlib.metadata import version
from itertools import chain

from threadpoolctl import threadpool_limits

from benchmarks import crf, span_scores, training
from benchmarks.timing import print_row
from helpers.tagger import seeded


def print_speed(work: str, against: str, ratio: float) -> None:
    print_row(work, against, f"{ratio:.1f}× as fast")


def main() -> None:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "torch", "pytorch-crf", "seqeval"))
    print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, {packages}.\n")

    print_row("Work", "Against", "Measured")
    print_row(*["---"] * 3)
    for row in chain(crf.rows(), span_scores.rows()):
        print_speed(*row)
    seconds, work = training.seconds(), "`train_word_tagger` on the orders"
    print_speed(work, "packed BiLSTM with pytorch-crf", seconds["packed"] / seconds["crf"])
    print_row(work, "our softmax", f"{seconds['crf'] / seconds['softmax']:.2f}× the time")

    print()
    print_row("Growth (linear is 10×)", "Time", "Peak memory")
    print_row(*["---"] * 3)
    for work, time_ratio, memory_ratio in chain(crf.growth(), span_scores.growth()):
        print_row(work, f"{time_ratio:.1f}×", f"{memory_ratio:.1f}×")


if __name__ == "__main__":
    with seeded(0), threadpool_limits(1):  # one thread for torch, and one for NumPy's matrix products
        main()
