"""Running an answer in a process of its own, so that nothing it does can harm the learner's kernel.

This guards against accidents. It is a sandbox only for a parcel that comes with a confinement, as in marking.
"""

import atexit
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import lru_cache
from typing import Any

import psutil

from helpers.course.judging.outcomes import MOST_REPLY_BYTES, Outcome, from_line
from helpers.course.judging.parcel import Confinement, Parcel, pickled
from helpers.course.judging.slips.rewriting import Rewrite
from helpers.course.judging.worker import LOADING_SECONDS, Request

MOST_BYTES = 1_500_000_000
_POLL_SECONDS = 0.05
_MOST_LOG_BYTES = 100_000
_MOST_SLOWDOWN = 5
_BUSY_BELOW = 0.7  # an answer that had less of a core than this was waiting for the machine
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}


class _Worker:
    def __init__(self, confinement: Confinement | None) -> None:
        self.confinement = confinement
        self.parcel: Parcel | None = None
        self.share_of_core = 1.0  # during the latest call
        self._runner: psutil.Process | None = None  # on Windows, a venv's Python only starts the real one
        self._seen: set[psutil.Process] = set()  # an orphan can no longer be found through its parent
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._reader = ThreadPoolExecutor(1)
        as_here = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        python, environment = confinement or ([sys.executable], as_here)
        self._process = psutil.Popen(
            [*python, "-P", "-c", "from helpers.course.judging.worker import serve; serve()"],
            env=environment | _SETTINGS,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # Jupyter's Stop button is for the kernel
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def has_children(self) -> bool:
        if sys.platform != "win32":  # a shell's `&` leaves an orphan, which stays in the process group
            for pid in set(psutil.pids()) - {self._process.pid}:
                with suppress(OSError):
                    if pid and os.getpgid(pid) == self._process.pid:
                        return True
        with suppress(psutil.Error):
            return bool(self._runner and self._runner.children())
        return False

    def run(self, parcel: Parcel, request: Request) -> Outcome:
        if parcel is not self.parcel:
            request = request._replace(parcel=(parcel.data, dict(parcel.stand_ins)))
        reply = self._reader.submit(self._exchange, pickled(request))
        wait([reply], timeout=_POLL_SECONDS)  # most calls are over before they need watching
        began, cpu_before = time.monotonic(), 0 if reply.done() else _cpu_seconds(self._family())
        give_up = began + request.seconds + LOADING_SECONDS
        while wait([reply], timeout=_POLL_SECONDS).not_done:
            if not self.alive:  # a process that it forked may be holding the pipe open
                return self._ended(self._last_words(parcel))
            family = self._family()
            if (used := _cpu_seconds(family) - cpu_before) >= 0:
                self.share_of_core = used / (time.monotonic() - began)
            if _memory(family) > MOST_BYTES:
                return self._ended(Outcome("too large"))
            if time.monotonic() > give_up:
                return self._ended(Outcome("too slow"))
        if reply.exception():
            return self._ended(self._last_words(parcel))
        self.parcel = parcel
        return reply.result()

    def stop(self) -> None:
        if self._log.closed:  # its number may be another process's by now
            return
        for process in {*self._family(), *self._seen}:
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._reader.shutdown()
        for stream in (self._process.stdin, self._process.stdout, self._log):
            with suppress(OSError):
                stream.close()

    def _exchange(self, message: bytes) -> Outcome:
        if not self._runner:
            own_number = int(self._process.stdout.readline())  # a sandbox numbers its processes afresh
            self._runner = self._process if self.confinement else psutil.Process(own_number)
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()
        return from_line(self._process.stdout.readline(MOST_REPLY_BYTES))

    def _ended(self, outcome: Outcome) -> Outcome:
        self.stop()
        return outcome

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            family = [*self._process.children(recursive=True), self._process]
            self._seen.update(family)
            return family
        return []

    def _last_words(self, parcel: Parcel) -> Outcome:
        """What faulthandler wrote as the process ended. It spells file names in ASCII."""
        self._log.seek(0)
        log = self._log.read(_MOST_LOG_BYTES).decode("ascii", "replace")
        files = {file.encode("ascii", "backslashreplace").decode(): file for file in parcel.sources}
        stack = [(files.get(file, file), int(line), name.strip()) for file, line, name in _FRAME.findall(log)]
        return Outcome("too slow" if "Timeout (" in log else "crashed", stack=stack[::-1])


def _cpu_seconds(family: list[psutil.Process]) -> float:
    with suppress(psutil.Error):
        return sum(sum(process.cpu_times()[:2]) for process in family)
    return -1


def _memory(family: list[psutil.Process]) -> int:
    with suppress(psutil.Error):
        return sum(process.memory_info().rss for process in family)
    return 0


_workers: dict[int, _Worker] = {}  # by process ID, so that a forked process starts its own
_turn = threading.Lock()
_pickled_once = lru_cache(1)(pickled)  # a task's cases share one drive, whose code is slow to copy


def _worker_for(parcel: Parcel) -> _Worker:
    """No two submissions share a worker, since each has a confinement of its own."""
    worker = _workers.get(os.getpid())
    if not worker or not worker.alive or worker.confinement is not parcel.confinement:
        stop_worker()
        worker = _workers[os.getpid()] = _Worker(parcel.confinement)
    return worker


def run_apart(
    parcel: Parcel,
    drive: Callable[..., Any],
    arguments: tuple[Any, ...],
    seconds: float,
    rewrite: Rewrite | None = None,
) -> Outcome:
    """The outcome of `drive(answer, *arguments)`. One worker serves every check, until it has to be ended."""
    request = Request(None, _pickled_once(drive), arguments, seconds, rewrite)
    with _turn:
        try:
            worker = _worker_for(parcel)
            outcome = worker.run(parcel, request)
            if outcome.ending == "too slow" and worker.share_of_core < _BUSY_BELOW:
                longer = seconds / max(worker.share_of_core, 1 / _MOST_SLOWDOWN)
                outcome = _worker_for(parcel).run(parcel, request._replace(seconds=longer))
            return outcome
        except KeyboardInterrupt:
            stop_worker()
            raise


def end_leftovers() -> None:
    """End whatever an answer has left running, with its worker. A sandbox is ended whole, by its owner."""
    with _turn:
        if (worker := _workers.get(os.getpid())) and not worker.confinement and worker.has_children:
            stop_worker()


@atexit.register
def stop_worker() -> None:
    if worker := _workers.pop(os.getpid(), None):
        worker.stop()
