"""Runs a command with its output passed through and kept, and stops it, with its children, when told to."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from reporter.model.capture import Ending
from reporter.model.limits import MIB
from reporter.workflows.capture.windows import windows_command

KEPT_AT_EACH_END = 6 * MIB
GRACE_SECONDS = 3.0
"""How long a command has to end after it was asked to, before it is killed."""

EXIT_TIMEOUT, EXIT_CANNOT_RUN, EXIT_NOT_FOUND, EXIT_SIGNAL = 124, 126, 127, 128

_TICK = 0.05
_TICKS_FOR_STRAGGLERS = 20
_STOP_SIGNALS = [number for number in signal.Signals if number.name[3:] in {"INT", "TERM", "HUP", "QUIT", "BREAK"}]


@dataclass(frozen=True)
class Finished:
    """`exit_code` is what a shell, or timeout(1), would give."""

    ending: Ending
    exit_code: int
    stdout: str = ""
    stderr: str = ""
    bytes_left_out: int = 0


class _Tee(threading.Thread):
    """Copies a pipe to one of our own streams, and keeps its head and tail."""

    def __init__(self, pipe: IO[bytes], target: int) -> None:
        super().__init__(daemon=True)
        self._pipe, self._target = pipe, target
        self._kept, self._lock = bytearray(), threading.Lock()
        self._listened_to = True
        self.left_out = 0
        self.writing = False
        self.start()

    def run(self) -> None:
        with self._pipe:
            # When our reader has gone, the command may finish for the record, but not write without end.
            while (self._listened_to or not self.left_out) and (block := self._pipe.read(MIB)):
                self._keep(block)
                self._pass_on(block)

    def text(self) -> str:
        with self._lock:
            self._trim()
            notice = f"\n[… {self.left_out} bytes left out …]\n".encode() if self.left_out else b""
            return (self._kept[:KEPT_AT_EACH_END] + notice + self._kept[KEPT_AT_EACH_END:]).decode(errors="replace")

    def _keep(self, block: bytes) -> None:
        with self._lock:
            self._kept += block
            if len(self._kept) > 3 * KEPT_AT_EACH_END:
                self._trim()

    def _trim(self) -> None:
        self.left_out += max(0, len(self._kept) - 2 * KEPT_AT_EACH_END)
        del self._kept[KEPT_AT_EACH_END:-KEPT_AT_EACH_END]

    def _pass_on(self, block: bytes) -> None:
        self.writing = True
        while block and self._listened_to:
            try:
                block = block[os.write(self._target, block) :]
            except BlockingIOError:  # CI runners written in Node hand out pipes that do not block.
                time.sleep(_TICK)
            except OSError:
                self._listened_to = False
        self.writing = False


@contextmanager
def held_signals() -> Iterator[list[int]]:
    """Collect the signals that would end this process, so that it can stop the command and save its record first."""
    received: list[int] = []
    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # As under nohup.
    before = {number: signal.signal(number, lambda number, _: received.append(number)) for number in heeded}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run(argv: Sequence[str], timeout: float | None, signals: list[int]) -> Finished:
    """Run a command to its end, or until the timeout passes or a signal appears in `signals`."""
    if signals:
        return Finished("interrupted", EXIT_SIGNAL + signals[0])
    try:
        command = windows_command(argv) if sys.platform == "win32" else argv
        child = subprocess.Popen(
            command, bufsize=0, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
        )
    except OSError as error:
        code = EXIT_NOT_FOUND if isinstance(error, FileNotFoundError) else EXIT_CANNOT_RUN
        return Finished("refused", code, stderr=f"{argv[0]} could not be started: {error.strerror}.")
    out, err = (_Tee(pipe, target) for pipe, target in ((child.stdout, 1), (child.stderr, 2)) if pipe)
    ending, code = _wait(child, timeout, signals)
    _drain([out, err], signals, patient=ending == "exited")
    return Finished(ending, code, out.text(), err.text(), out.left_out + err.left_out)


def _wait(child: subprocess.Popen[bytes], timeout: float | None, signals: list[int]) -> tuple[Ending, int]:
    deadline = time.monotonic() + (timeout or float("inf"))
    while not _has_ended(child):
        if signals:
            _stop(child, signals[0], signals)
            return "interrupted", EXIT_SIGNAL + signals[0]
        if time.monotonic() > deadline:
            _stop(child, signal.SIGTERM, signals)
            return "timeout", EXIT_TIMEOUT
    return "exited", child.returncode if child.returncode >= 0 else EXIT_SIGNAL - child.returncode


def _has_ended(child: subprocess.Popen[bytes]) -> bool:
    with suppress(subprocess.TimeoutExpired):
        child.wait(_TICK)
    return child.returncode is not None


def _stop(child: subprocess.Popen[bytes], number: int, signals: list[int]) -> None:
    """Ask the command's whole group to end, then kill what is left of it. A further signal cuts the wait short."""
    if sys.platform == "win32":
        import psutil  # Windows has no such groups, and behind a batch file the child is only cmd.

        with suppress(psutil.Error, OSError):
            for descendant in psutil.Process(child.pid).children(recursive=True):
                with suppress(psutil.Error, OSError):
                    descendant.kill()
        child.kill()
    else:
        deadline, heard = time.monotonic() + GRACE_SECONDS, len(signals)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, number)
            while not _has_ended(child) and time.monotonic() < deadline and len(signals) == heard:
                pass
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _drain(tees: list[_Tee], signals: list[int], *, patient: bool) -> None:
    """Wait for the last output, but not for a daemon that the command left holding its pipes."""
    ticks = _TICKS_FOR_STRAGGLERS
    while ticks and (busy := [tee for tee in tees if tee.is_alive()]):
        busy[0].join(_TICK)
        held_up_by_our_reader = patient and not signals and any(tee.writing for tee in busy)
        ticks -= not held_up_by_our_reader
