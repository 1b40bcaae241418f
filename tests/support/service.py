"""Starts an mlird-server for a test or a benchmark, and runs clients against it."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

PROGRAMS = Path(os.environ.get("MLIRD_PROGRAMS") or Path(__file__).parents[2] / "build" / "bin")

Word = str | Path
T = TypeVar("T")


def wait_for(condition: Callable[[], T | None], seconds: float = 60) -> T:
    """Returns the first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s: {condition}")
        time.sleep(0.01)
    return value


def children(pid: int) -> list[int]:
    """Lists the children of a process that are alive."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if int(parent) == pid and state != "Z":
            found.append(int(stat.parent.name))
    return found


def isolated_environment(folder: Path) -> dict[str, str]:
    """This process's environment, less whatever would lead to the user's own settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MLIRD_")}
    places = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "TMPDIR")
    return kept | {name: str(folder) for name in places}


class Server:
    """A server with a temporary folder. It listens on a socket there unless `listen` is given."""

    def __init__(
        self,
        *flags: Word,
        listen: str = "",
        programs: Word = PROGRAMS,
        environment: Mapping[str, str] = {},
        launcher: Sequence[Word] = (),
    ) -> None:
        self.programs = Path(programs)
        self.folder = Path(tempfile.mkdtemp(prefix="mlird-test-"))
        self.environment = isolated_environment(self.folder)
        command = [*launcher, self.programs / "mlird-server", *flags]
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "--listen", listen or f"unix:{self.folder}/socket"],
                env=self.environment | dict(environment),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.address = wait_for(self._find_address)
        self.environment["MLIRD_SERVER"] = self.address

    def _find_address(self) -> str | None:
        if match := re.search(r"listening on (\S+)", self.log):
            return match[1]
        if self.process.poll() is not None:
            log = self.log
            self.close()
            raise RuntimeError(f"mlird-server exited with {self.process.returncode}: {log}")
        return None

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def run(
        self, program: str, *arguments: Word, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Runs a client to its end. `options` go to subprocess.run."""
        options.setdefault("env", self.environment)
        command = [self.programs / program, *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    def start(self, program: str, *arguments: Word) -> subprocess.Popen[str]:
        """Starts a client and leaves it running."""
        return subprocess.Popen(
            [self.programs / program, *arguments],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def status(self) -> Any:
        return json.loads(self.run("mlird", "status", "--json").stdout)

    def close(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
            shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
