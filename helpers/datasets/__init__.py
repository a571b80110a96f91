"""The course's own data. The readers and writers of `helpers.files` answer to this name too."""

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
from helpers.datasets.shop_orders import bangla_orders, gloss, orders
from helpers.files import (
    check_classes,
    duplicate_groups,
    read_documents,
    read_documents_with_summary,
    read_tagged,
    read_tagged_with_summary,
    write_documents,
    write_tagged,
)
from helpers.sentence import Sentence

__all__ = [
    "Sentence",
    "bangla_orders",
    "check_classes",
    "draw_split",
    "duplicate_groups",
    "federalist",
    "federalist_blocks",
    "federalist_essays",
    "federalist_markers",
    "gloss",
    "italian_reviews",
    "orders",
    "read_documents",
    "read_documents_with_summary",
    "read_tagged",
    "read_tagged_with_summary",
    "recorded_runs",
    "simulate",
    "split_blocks",
    "write_documents",
    "write_tagged",
]
