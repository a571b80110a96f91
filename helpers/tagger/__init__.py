"""The CRF layer, and BiLSTM taggers trained with it or without it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers.tagger.constraints import allowed_moves
from helpers.tagger.crf import CRF
from helpers.tagger.settings import Settings
from helpers.tagger.vocabulary import PAD, UNKNOWN, Vocabulary, pad

if TYPE_CHECKING:
    from helpers.tagger.cutting import Cutter
    from helpers.tagger.repeatable import run_seeds, seeded
    from helpers.tagger.storage import load_tagger, save_tagger
    from helpers.tagger.trained import Tagger
    from helpers.tagger.training import train_tagger, train_word_tagger

__all__ = [
    "CRF",
    "PAD",
    "UNKNOWN",
    "Cutter",
    "Settings",
    "Tagger",
    "Vocabulary",
    "allowed_moves",
    "load_tagger",
    "pad",
    "run_seeds",
    "save_tagger",
    "seeded",
    "train_tagger",
    "train_word_tagger",
]


def __getattr__(name: str) -> Any:
    """Load the taggers on first use: they need pandas and widgets, and the CRF layer does not."""
    if name in __all__:
        for module in ("cutting", "repeatable", "trained", "training", "storage"):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
