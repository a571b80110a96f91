"""Convert a classifier of your own from an earlier release to a file that runs no code."""

import argparse
import warnings
from pathlib import Path

from publius.commands import options


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Convert a classifier that an earlier release saved as .joblib. The old file is left as it is. "
        "Opening it runs any code in it, so convert only a file that you made yourself."
    )
    parser.add_argument("old", type=Path, metavar="OLD.joblib")
    options.add_output(parser, "MODEL", "default: the same name, ending in .npz")


def run(given: argparse.Namespace) -> None:
    import joblib

    from helpers.classifier import Classifier
    from helpers.files.names import Output
    from helpers.files.user_files import existing

    with options.reporting(given), Output(given.out, given.replace) as output:
        target = output.claim(old := existing(given.old), ".npz")
        try:
            # Only the arrays are taken, so it does not matter which release of scikit-learn wrote them.
            with warnings.catch_warnings(action="ignore"):
                pipeline = joblib.load(old)
        except Exception as error:  # damage surfaces as almost any error
            raise ValueError(
                f"{old.name} is damaged, or is no classifier of an earlier release "
                f"({type(error).__name__}: {error!s:.200})."
            ) from error
        Classifier(pipeline, **getattr(pipeline, "publius_", {})).save(target)
    print(f"The model is in {target}")
