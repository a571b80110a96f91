"""The process in which answers run. It reads a request, runs it, and writes back an Outcome."""

import builtins
import faulthandler
import functools
import inspect
import io
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import warnings
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout, suppress
from math import inf
from numbers import Integral
from types import FunctionType
from typing import Any, NamedTuple, Protocol

from helpers.course.judging.outcomes import Outcome, as_line
from helpers.course.judging.slips.rewriting import Rewrite, rewritten
from helpers.course.judging.values import Tolerance, TooLargeError, drained, leaves, plain, same

LOADING_SECONDS = 120  # importing PyTorch on a slow laptop takes a good part of this
IMPORT_SECONDS = 10  # allowed afresh for each module that an answer is the first to import
_REWRITE_SECONDS = 0.7  # for a case. A change can make a loop endless, and that must not cost us the worker.
_MOST_PRINTED = 500
_TICK_SECONDS = 0.05


class Request(NamedTuple):
    """Call `drive(answer, *arguments)`. With no parcel, the answer is the one sent last."""

    parcel: tuple[bytes, dict[str, Any]] | None  # its data and its stand-ins
    drive: bytes  # pickled
    arguments: tuple[Any, ...]
    seconds: float
    rewrite: Rewrite | None = None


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


class Deadline(Protocol):
    """What stops an answer that runs on. The book's pages, which have no threads, bring their own."""

    def set(self, seconds: float) -> None:
        """Allow this long from now. Zero is no limit."""

    def interrupting(self, seconds: float) -> AbstractContextManager[None]:
        """Raise an error in the block if it lasts this long."""


class _ProcessDeadline:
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

    @contextmanager
    def interrupting(self, seconds: float) -> Iterator[None]:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background process starts without it
        (timer := threading.Timer(seconds, interrupt_main)).start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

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

    return functools.update_wrapper(watched, function, updated=())


def _parameter(function: Callable[..., Any], place: int | str) -> str:
    if isinstance(place, str):
        return place
    names = inspect.getfullargspec(function).args[isinstance(function, type) :]
    return names[place] if place < len(names) else f"number {place + 1}"


def _described(value: Any) -> str:
    if isinstance(shape := getattr(value, "shape", None), tuple) and shape:
        return f"has shape {tuple(shape)}"
    if type(value) in (list, tuple, dict, set):
        return f"is a {type(value).__name__} of {len(value)}"
    return f"is {value}" if isinstance(value, Integral) and abs(int(value)) < 10**9 else ""


def _error(problem: BaseException, own_files: set[str]) -> Outcome:
    frames = list(traceback.walk_tb(problem.__traceback__))
    stack = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames]
    words = traceback.format_exception_only(problem)[0].strip().partition(":")[2].strip()
    unfinished = isinstance(problem, NotImplementedError) and not words
    detail = f"{type(problem).__name__}: {words}".removesuffix(": ")[:_MOST_PRINTED]
    outcome = Outcome("blank" if unfinished else "raised", detail=detail, stack=stack)
    with suppress(Exception):  # a learner's own class may fail to give its shape
        for frame in [frame for frame, _ in frames if frame.f_code.co_filename in own_files][-2:]:
            outcome.variables |= {name: _described(value) for name, value in frame.f_locals.items()}
    return outcome


class Runner:
    """Holds the latest answer, and calls it."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._packed: tuple[bytes, dict[str, Any]] | None = None
        self._answer: Any = None
        self._functions: list[FunctionType] = []

    def attempt(self, message: bytes) -> Outcome:
        printed = _Printed()
        try:
            with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings(action="ignore"):
                value = self._run(message)
            is_blank = any(leaf is ... for leaf in leaves(value))
            outcome = Outcome("blank") if is_blank else Outcome("returned", value)
        except _ChangedError as change:
            outcome = Outcome("changed", detail=str(change))
        except (TooLargeError, MemoryError):
            outcome = Outcome("too large")
        except BaseException as problem:  # even SystemExit is only something to tell the learner
            outcome = _error(problem, {function.__code__.co_filename for function in self._functions})
        self._deadline.set(0)
        outcome.printed = printed.text
        return outcome

    def _run(self, message: bytes) -> Any:
        self._deadline.set(LOADING_SECONDS)
        request = pickle.loads(message)
        drive = pickle.loads(request.drive)
        self._packed = request.parcel or self._packed
        if self._packed:  # if unpacking fails, every call says so
            data, stand_ins = self._packed
            self._answer, self._functions = pickle.loads(data)
            for function in self._functions:
                function.__globals__.update(stand_ins)
            self._packed = None
        self._deadline.set(request.seconds)
        answer = _watched(self._answer) if callable(self._answer) else self._answer
        if not request.rewrite:
            return plain(drive(answer, *request.arguments))
        with rewritten(self._functions, request.rewrite), self._deadline.interrupting(_REWRITE_SECONDS):
            return plain(drive(answer, *request.arguments))


def serve() -> None:
    # The pipes move out of reach of input() and print(), and of libraries that write past sys.stdout.
    requests, replies, log = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os.dup(2)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    vars(builtins)["display"] = print  # IPython provides one, so notebooks never import it
    runner = Runner(_ProcessDeadline(log))
    replies.write(b"%d\n" % os.getpid())
    replies.flush()
    while requests.peek(1):  # until the notebook's kernel goes away
        replies.write(as_line(runner.attempt(pickle.load(requests))))
        replies.flush()
