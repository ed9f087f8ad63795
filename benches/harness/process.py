"""A contender's process, seen from outside."""

import ctypes
import re
import subprocess
import time
from pathlib import Path
from typing import IO, Self

PIPE_BYTES = 1 << 16


def status_bytes(status: str, key: str) -> int:
    """A size in the text of /proc/PID/status."""
    return int(re.findall(rf"^{key}:\s*(\d+) kB", status, re.MULTILINE)[0]) * 1024


class Process:
    def __init__(self, *command: str | Path, stderr: IO[bytes] | None = None) -> None:
        self.name = " ".join(map(str, command))
        self._child = subprocess.Popen(
            command, PIPE_BYTES, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr
        )
        assert self._child.stdin and self._child.stdout
        self._input, self._output = self._child.stdin, self._child.stdout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._child:
            self._child.kill()

    def ask(self, text: bytes, answers: int = 1) -> list[bytes]:
        self.send(text)
        return self.receive(answers)

    def send(self, text: bytes) -> None:
        self._input.write(text)
        self._input.flush()

    def receive(self, answers: int) -> list[bytes]:
        lines = [self._output.readline() for _ in range(answers)]
        if not lines[-1]:
            raise SystemExit(f"error: {self.name} stopped")
        return lines

    def is_running(self) -> bool:
        return self._child.poll() is None

    def cpu(self) -> float:
        """Seconds so far, user and system, on every thread."""
        # The clock of a process that is on a core lags by up to a tick.
        time.sleep(0.002)
        clock = ctypes.c_int()
        if error := ctypes.CDLL(None).clock_getcpuclockid(self._child.pid, ctypes.byref(clock)):
            raise OSError(error, f"{self.name} has no clock")
        return time.clock_gettime(clock.value)

    def resident_bytes(self) -> int:
        return status_bytes(self._status(), "VmRSS")

    def peak_bytes(self) -> int:
        return status_bytes(self._status(), "VmHWM")

    def threads(self) -> int:
        return len(list(Path(f"/proc/{self._child.pid}/task").iterdir()))

    def _status(self) -> str:
        return Path(f"/proc/{self._child.pid}/status").read_text()
