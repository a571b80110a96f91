"""Running an answer in a process of its own, so that nothing it does can harm the learner's kernel.

This guards against accidents. It is no sandbox: the answer can do whatever its user can.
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
from typing import Any

import cloudpickle
import psutil

from helpers.course.judging.parcel import Parcel
from helpers.course.judging.worker import LOADING_SECONDS, Outcome, Request

MOST_BYTES = 1_500_000_000
_MOST_SLOWDOWN = 5
_BUSY_BELOW = 0.7  # an answer that had less of a core than this was waiting for the machine
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}


class _Worker:
    def __init__(self) -> None:
        self.parcel: Parcel | None = None
        self.share_of_core = 1.0  # during the latest call
        self._runner: psutil.Process | None = None  # on Windows, a venv's Python only starts the real one
        self._seen: set[psutil.Process] = set()  # an orphan can no longer be found through its parent
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._reader = ThreadPoolExecutor(1)
        self._process = psutil.Popen(
            [sys.executable, "-P", "-c", "from helpers.course.judging.worker import serve; serve()"],
            env=os.environ | _SETTINGS | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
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

    def run(
        self, parcel: Parcel, drive: Callable[..., Any], arguments: tuple[Any, ...], seconds: float
    ) -> Outcome:
        request = Request(None if parcel is self.parcel else parcel.data, drive, arguments, seconds)
        reply = self._reader.submit(self._exchange, cloudpickle.dumps(request))
        began, cpu_before = time.monotonic(), self._cpu_seconds()
        give_up = began + seconds + LOADING_SECONDS
        while wait([reply], timeout=0.05).not_done:
            if not self.alive:  # a process that it forked may be holding the pipe open
                return self._ended(self._last_words(parcel))
            if (used := self._cpu_seconds() - cpu_before) >= 0:
                self.share_of_core = used / (time.monotonic() - began)
            if self._memory() > MOST_BYTES:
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
        self._runner = self._runner or psutil.Process(pickle.load(self._process.stdout))
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _ended(self, outcome: Outcome) -> Outcome:
        self.stop()
        return outcome

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            family = [*self._process.children(recursive=True), self._process]
            self._seen.update(family)
            return family
        return []

    def _cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return sum(sum(process.cpu_times()[:2]) for process in self._family())
        return -1

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return sum(process.memory_info().rss for process in self._family())
        return 0

    def _last_words(self, parcel: Parcel) -> Outcome:
        """What faulthandler wrote as the process ended. It spells file names in ASCII."""
        self._log.seek(0)
        log = self._log.read().decode("ascii", "replace")
        files = {file.encode("ascii", "backslashreplace").decode(): file for file in parcel.files}
        stack = [(files.get(file, file), int(line), name.strip()) for file, line, name in _FRAME.findall(log)]
        return Outcome("too slow" if "Timeout (" in log else "crashed", stack=stack[::-1])


_workers: dict[int, _Worker] = {}  # by process ID, so that a forked process starts its own
_turn = threading.Lock()


def _live_worker() -> _Worker:
    if os.getpid() not in _workers or not _workers[os.getpid()].alive:
        stop_worker()
        _workers[os.getpid()] = _Worker()
    return _workers[os.getpid()]


def run_apart(
    parcel: Parcel, drive: Callable[..., Any], arguments: tuple[Any, ...], seconds: float
) -> Outcome:
    """The outcome of `drive(answer, *arguments)`. One worker serves every check, until it has to be ended."""
    with _turn:
        try:
            worker = _live_worker()
            outcome = worker.run(parcel, drive, arguments, seconds)
            if outcome.ending == "too slow" and worker.share_of_core < _BUSY_BELOW:
                longer = seconds / max(worker.share_of_core, 1 / _MOST_SLOWDOWN)
                outcome = _live_worker().run(parcel, drive, arguments, longer)
            return outcome
        except KeyboardInterrupt:
            stop_worker()
            raise


def end_leftovers() -> None:
    """End whatever an answer has started and left running, with the worker that it belongs to."""
    with _turn:
        if (worker := _workers.get(os.getpid())) and worker.has_children:
            stop_worker()


@atexit.register
def stop_worker() -> None:
    if worker := _workers.pop(os.getpid(), None):
        worker.stop()
