"""Running a command for start.py. This needs nothing but Python itself."""

import signal
import subprocess
import sys
from pathlib import Path


def run(
    command: list[str], folder: Path, failure: str = "", environment: dict[str, str] | None = None
) -> int:
    """Run a command to its end. Ctrl-C reaches it too, a request to end is passed on, and it stops itself.

    If it fails and `failure` is given, this process exits with that message.
    """
    sys.stdout.flush()
    received: list[int] = []
    started: list[subprocess.Popen[bytes]] = []

    def on_signal(number: int, _frame: object) -> None:
        received.append(number)
        if number == signal.SIGTERM and started:
            started[0].terminate()

    before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        started.append(subprocess.Popen(command, cwd=folder, env=environment))
        if signal.SIGTERM in received:  # it came while the command was starting
            started[0].terminate()
        status = started[0].wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if signal.SIGTERM in received:
        sys.exit(128 + signal.SIGTERM)
    if status and received:
        raise KeyboardInterrupt
    if status and failure:
        sys.exit(failure)
    return status
