"""The process in which answers run. It reads a request, runs it, and writes back an Outcome."""

import builtins
import faulthandler
import inspect
import io
import os
import pickle
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple

from helpers.course.judging.parcel import unpack
from helpers.course.judging.values import Tolerance, TooLargeError, drained, leaves, plain, same

LOADING_SECONDS = 120  # importing PyTorch on a slow laptop takes a good part of this
IMPORT_SECONDS = 10  # allowed afresh for each module that an answer is the first to import
_MOST_PRINTED = 500
_TICK_SECONDS = 0.05


class Request(NamedTuple):
    """Call `drive(answer, *arguments)`. With no parcel, the answer is the one sent last."""

    parcel: bytes | None
    drive: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float


@dataclass
class Outcome:
    """What came of one call. `detail` is the error or the changed argument, and `stack` is innermost last."""

    ending: Literal["returned", "blank", "raised", "changed", "too slow", "too large", "crashed"]
    value: Any = None
    detail: str = ""
    stack: list[tuple[str, int, str]] = field(default_factory=list)  # file, line number, function
    printed: str = ""


class _ChangedError(BaseException):
    pass


class _Printed(io.TextIOBase):
    """Keeps the start of what is printed, so that a flood costs no memory."""

    text = ""

    def write(self, more: str) -> int:
        if len(self.text) <= _MOST_PRINTED:
            self.text += more
            if len(self.text) > _MOST_PRINTED:
                self.text = self.text[:_MOST_PRINTED] + " … (and more)"
        return len(more)


class _Deadline:
    """Ends this process when time is up, and writes where it had got to.

    A thread of ours does it, since it stops the answer while it looks. An answer inside a long library call
    can hold that thread off, so faulthandler's timer, a thread in C, follows. Neither needs a signal.
    """

    def __init__(self, log: int) -> None:
        self._log, self._seconds, self._end = log, 0.0, inf
        faulthandler.enable(log)
        sys.addaudithook(self._allow_for_imports)
        threading.Thread(target=self._watch, daemon=True).start()

    def set(self, seconds: float) -> None:
        self._seconds, self._end = seconds, time.monotonic() + (seconds or inf)
        if seconds:
            faulthandler.dump_traceback_later(seconds + 4 * _TICK_SECONDS, file=self._log, exit=True)
        else:
            faulthandler.cancel_dump_traceback_later()

    def _watch(self) -> None:
        while time.monotonic() < self._end:
            time.sleep(_TICK_SECONDS)
        os.write(self._log, b"Timeout (\n")  # as faulthandler's timer begins its report
        faulthandler.dump_traceback(self._log)
        os._exit(1)

    def _allow_for_imports(self, event: str, _: object) -> None:
        if event == "import" and self._seconds:
            self.set(max(self._seconds, IMPORT_SECONDS))


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """The usual `drive`: hand the case straight to the answer."""
    return function(*arguments)


def _watched(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, which now stops if it is unfinished or has changed an argument."""

    def snapshot(argument: Any) -> Any:
        return None if isinstance(argument, Iterator) else plain(argument)

    def watched(*arguments: Any, **keywords: Any) -> Any:
        given: list[tuple[int | str, Any]] = [*enumerate(arguments), *keywords.items()]
        before = [snapshot(argument) for _, argument in given]
        result = function(*arguments, **keywords)
        if result is ...:
            raise NotImplementedError
        if inspect.isgenerator(result):  # it has done nothing yet
            result = drained(result)
        for (place, argument), earlier in zip(given, before, strict=True):
            if (now := snapshot(argument)) != earlier and not same(now, earlier, Tolerance(0, 0)):
                raise _ChangedError(_parameter(function, place))
        return result

    return watched


def _parameter(function: Callable[..., Any], place: int | str) -> str:
    if isinstance(place, str):
        return place
    names = inspect.getfullargspec(function).args[isinstance(function, type) :]
    return names[place] if place < len(names) else f"number {place + 1}"


def _attempt(work: Callable[[], Any]) -> Outcome:
    printed = _Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings(action="ignore"):
            value = plain(work())
        outcome = Outcome("blank" if any(leaf is ... for leaf in leaves(value)) else "returned", value)
    except _ChangedError as change:
        outcome = Outcome("changed", detail=str(change))
    except (TooLargeError, MemoryError):
        outcome = Outcome("too large")
    except BaseException as problem:  # even SystemExit is only something to tell the learner
        stack = [
            (frame.f_code.co_filename, line, frame.f_code.co_name)
            for frame, line in traceback.walk_tb(problem.__traceback__)
        ]
        words = traceback.format_exception_only(problem)[0].strip().partition(":")[2].strip()
        unfinished = isinstance(problem, NotImplementedError) and not words
        detail = f"{type(problem).__name__}: {words}".removesuffix(": ")[:_MOST_PRINTED]
        outcome = Outcome("blank" if unfinished else "raised", detail=detail, stack=stack)
    outcome.printed = printed.text
    return outcome


def serve() -> None:
    # The pipes move out of reach of input() and print(), and of libraries that write past sys.stdout.
    requests, replies, log = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os.dup(2)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    vars(builtins)["display"] = print  # IPython provides one, so notebooks never import it
    deadline = _Deadline(log)
    held: dict[str, Any] = {}
    pickle.dump(os.getpid(), replies)
    replies.flush()

    def run(message: bytes) -> Any:
        deadline.set(LOADING_SECONDS)
        request = pickle.loads(message)
        if request.parcel is not None:
            held.clear()
            held["parcel"] = request.parcel
        if "answer" not in held:  # if unpacking fails, every call says so
            held["answer"] = unpack(held["parcel"])
        answer = held["answer"]
        deadline.set(request.seconds)
        return request.drive(_watched(answer) if callable(answer) else answer, *request.arguments)

    while requests.peek(1):  # until the notebook's kernel goes away
        message = pickle.load(requests)
        outcome = _attempt(lambda: run(message))  # noqa: B023
        deadline.set(0)
        pickle.dump(outcome, replies)
        replies.flush()
