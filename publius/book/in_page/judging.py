"""Takes the place of helpers/course/judging/process.py, since a page cannot start a process.

The copy of an answer runs here instead. All else in a check is the notebook's own.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from helpers.course.judging.outcomes import Outcome
from helpers.course.judging.parcel import Parcel, pickled
from helpers.course.judging.slips.rewriting import Rewrite
from helpers.course.judging.worker import Request, Runner
from publius.book.in_page.absent import NotHereError
from publius.book.in_page.deadline import DEADLINE, TimeIsUp

_runner = Runner(DEADLINE)
_latest: list[Parcel] = []  # the one that the runner holds


def run_apart(
    parcel: Parcel,
    drive: Callable[..., Any],
    arguments: tuple[Any, ...],
    seconds: float,
    rewrite: Rewrite | None = None,
) -> Outcome:
    packed = None if parcel in _latest else (parcel.data, dict(parcel.stand_ins))
    _latest[:] = [parcel]
    outcome = _runner.attempt(pickled(Request(packed, pickled(drive), arguments, seconds, rewrite)))
    error, _, words = outcome.detail.partition(": ")
    if error == NotHereError.__name__ and not rewrite:
        raise NotHereError(words)
    return replace(outcome, ending="too slow", variables={}) if error == TimeIsUp.__name__ else outcome


def end_leftovers() -> None:
    """Nothing here can start a process, so the answer's copy is all that is left."""
    _latest.clear()
