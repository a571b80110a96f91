"""The course's own data."""

from helpers.datasets.comparisons import simulate
from helpers.datasets.essay_blocks import split_blocks
from helpers.datasets.essay_passages import draw_split
from helpers.datasets.federalist_papers import (
    federalist,
    federalist_blocks,
    federalist_essays,
    federalist_markers,
)
from helpers.datasets.recorded import recorded_runs
from helpers.datasets.reviews import italian_reviews
from helpers.datasets.shop_orders import bangla_orders, gloss
from helpers.sentence import Sentence

__all__ = [
    "Sentence",
    "bangla_orders",
    "draw_split",
    "federalist",
    "federalist_blocks",
    "federalist_essays",
    "federalist_markers",
    "gloss",
    "italian_reviews",
    "recorded_runs",
    "simulate",
    "split_blocks",
]
