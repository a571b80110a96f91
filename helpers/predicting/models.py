"""Opening a saved model of either kind."""

from typing import TYPE_CHECKING

from helpers.classifier import Classifier
from helpers.files.user_files import FilePath, existing
from helpers.pretrained import ModelError

if TYPE_CHECKING:  # PyTorch is slow to import, and a classifier does without it
    from helpers.tagger import Tagger

PICKLES = (".joblib", ".pkl")


def load_model(path: FilePath, *, encoder: str | None = None, device: str = "cpu") -> "Classifier | Tagger":
    """Only a file named .joblib or .pkl is unpickled, which can run code: such a file must be your own."""
    if (path := existing(path)).suffix.lower() in PICKLES:
        if encoder or device != "cpu":
            raise ValueError("Only a tagger's encoder can be moved to another folder or device.")
        return Classifier.load(path)
    from helpers.tagger.storage import load_tagger

    try:
        return load_tagger(path, encoder=encoder, device=device)
    except ModelError:
        raise
    except ValueError as problem:
        hint = (
            ""
            if path.suffix == ".npz"
            else " A model is a .joblib from lesson 20, or an .npz from lesson 21."
        )
        raise ValueError(f"{problem}{hint}") from None
