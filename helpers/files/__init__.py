"""Users' own files: reading them, checking them, and writing results back."""

from helpers.files.documents import (
    check_classes,
    duplicate_groups,
    read_documents,
    read_documents_with_summary,
)
from helpers.files.exports import beside, write_documents, write_tagged
from helpers.files.groups_and_splits import read_table
from helpers.files.tagged import read_tagged, read_tagged_with_summary
from helpers.sentence import Sentence

__all__ = [
    "Sentence",
    "beside",
    "check_classes",
    "duplicate_groups",
    "read_documents",
    "read_documents_with_summary",
    "read_table",
    "read_tagged",
    "read_tagged_with_summary",
    "write_documents",
    "write_tagged",
]
