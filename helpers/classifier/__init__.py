"""A classifier of whole documents, for a user's own data."""

from helpers.classifier.trained import Classifier

__all__ = ["Classifier"]
