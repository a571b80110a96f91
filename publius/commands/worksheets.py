"""Write printable worksheets, and their answer keys in a separate file."""

import argparse
import sys
from pathlib import Path

from publius.worksheets import TOPICS, make_sheet
from publius.worksheets.page import document


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, nargs="+", default=[1], help="a version for each (default: 1)")
    parser.add_argument("--topic", choices=TOPICS, nargs="+", default=list(TOPICS), help="default: all")
    parser.add_argument("--out", type=Path, default=Path("build/worksheets"), help="default: %(default)s")


def run(given: argparse.Namespace) -> None:
    try:
        given.out.mkdir(parents=True, exist_ok=True)
        for seed in given.seed:
            sheets = [make_sheet(topic, seed) for topic in given.topic]
            for name, is_key in [("worksheets", False), ("keys", True)]:
                path = given.out / f"{name}-{seed}.html"
                path.write_text(document(sheets, seed, is_key), encoding="utf-8")
                print(path)
    except OSError as error:
        sys.exit(f"Cannot write the worksheets in {given.out}: {error.strerror}")
