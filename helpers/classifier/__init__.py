"""A classifier of whole documents, for a user's own data."""

from helpers.classifier.trained import Classifier
from helpers.classifier.training import train_classifier

__all__ = ["Classifier", "train_classifier"]
