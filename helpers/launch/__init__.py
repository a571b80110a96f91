"""Getting started on a learner's computer: the check of an installation, and plain words for its errors."""
