"""A scikit-learn pipeline as plain arrays, which can be saved with no code and outlive its version."""

from dataclasses import asdict
from typing import Any

import numpy as np

from helpers.classifier.features import ANALYZERS, OPTIONS, Counts, Vectors
from helpers.classifier.linear import LinearModel


def as_linear(pipeline: Any) -> LinearModel:
    """It reads only what training stored, so the pipeline may come from another release of scikit-learn."""
    try:
        *first, last = (step for _, step in pipeline.steps)
        features, (weights, bias) = _features(first), _weights(last)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ValueError(
            "A Classifier takes a trained pipeline of word or character counts, with or without TF-IDF, or "
            "of TextVectors, and then LogisticRegression or MultinomialNB. Use train_classifier for the rest."
        ) from None
    return LinearModel(last.classes_.tolist(), [features], [weights], bias, np.zeros(len(bias)))


def _kind(step: Any) -> str:
    return type(step).__name__


def _features(steps: list[Any]) -> Counts | Vectors:
    kinds = list(map(_kind, steps))
    if kinds == ["TextVectors"]:
        return Vectors(asdict(steps[0].encoder_))
    if kinds not in (["CountVectorizer"], ["CountVectorizer", "TfidfTransformer"], ["TfidfVectorizer"]):
        raise TypeError
    counter, tfidf = steps[0], steps[-1] if kinds != ["CountVectorizer"] else None
    options = {name: getattr(counter, name) for name in OPTIONS}
    if callable(counter.analyzer):
        options["analyzer"] = {function: name for name, function in ANALYZERS.items()}[counter.analyzer]
    if counter.tokenizer or counter.preprocessor or callable(counter.strip_accents):
        raise TypeError
    vocabulary = sorted(counter.vocabulary_, key=counter.vocabulary_.get)
    if tfidf is None:
        return Counts(options, vocabulary, np.ones(len(vocabulary)), logarithmic=False, unit_length=False)
    scale = tfidf.idf_ if tfidf.use_idf else np.ones(len(vocabulary))
    return Counts(options, vocabulary, scale, tfidf.sublinear_tf, {"l2": True, None: False}[tfidf.norm])


def _weights(step: Any) -> tuple[np.ndarray, np.ndarray]:
    if _kind(step) == "MultinomialNB":
        return step.feature_log_prob_.T, step.class_log_prior_
    if _kind(step) != "LogisticRegression":
        raise TypeError
    if len(step.coef_) == 1:  # the sigmoid is a softmax whose first logit is 0
        return np.vstack([0 * step.coef_, step.coef_]).T, np.array([0, *step.intercept_])
    return step.coef_.T, step.intercept_
