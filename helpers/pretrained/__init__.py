"""Pretrained models: fetching them, loading them, and their vectors for texts and words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers.pretrained.choosing import encoder_for
from helpers.pretrained.names import ENGLISH, INSTRUCTED, MULTILINGUAL, SENTIMENT
from helpers.pretrained.store import MODELS, ModelError, missing, require

if TYPE_CHECKING:
    from helpers.pretrained.encoder import FrozenEncoder
    from helpers.pretrained.loading import load
    from helpers.pretrained.text_features import TextVectors

_NEEDING_TORCH = {"FrozenEncoder": "encoder", "load": "loading", "TextVectors": "text_features"}
__all__ = [
    "ENGLISH",
    "INSTRUCTED",
    "MODELS",
    "MULTILINGUAL",
    "SENTIMENT",
    "FrozenEncoder",
    "ModelError",
    "TextVectors",
    "encoder_for",
    "load",
    "missing",
    "require",
]


def __getattr__(name: str) -> Any:
    """Fetching a model, or asking whether it is there, needs no PyTorch."""
    if name in _NEEDING_TORCH:
        return getattr(import_module(f"{__name__}.{_NEEDING_TORCH[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
