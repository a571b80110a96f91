"""Spans, the tag schemes that spell them, and exact-match scores."""

from helpers.spans.comparison import compare_spans, error_kinds
from helpers.spans.conversion import Span, to_spans, to_tags
from helpers.spans.schemes import invalid_positions, is_allowed, tag_set
from helpers.spans.scoring import Score, score, score_spans

__all__ = [
    "Score",
    "Span",
    "compare_spans",
    "error_kinds",
    "invalid_positions",
    "is_allowed",
    "score",
    "score_spans",
    "tag_set",
    "to_spans",
    "to_tags",
]
