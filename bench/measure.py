"""Timing whole processes, for the benchmarks."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from service import PROGRAMS, Server, children  # noqa: E402

__all__ = ["PROGRAMS", "Server", "children"]

MLIR_OPT = Path("/usr/lib/llvm-22/bin/mlir-opt")
MEBIBYTE = 1 << 20
# A job's time is counted once it has exited, which is after its reply.
SETTLE_SECONDS = 0.1
# For modules made with `function`.
PIPELINE = "builtin.module(func.func(canonicalize,cse,linalg-generalize-named-ops))"


@dataclass(frozen=True)
class Run:
    seconds: float
    status: int


def run(
    command: Sequence[str | Path], environment: Mapping[str, str], stdin: Path | None = None
) -> Run:
    """Times a command from its start to its exit, and throws its output away."""
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, str(stdin or os.devnull), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    start = time.perf_counter()
    pid = os.posix_spawnp(command[0], tuple(command), environment, file_actions=streams)
    _, status = os.waitpid(pid, 0)
    return Run(time.perf_counter() - start, os.waitstatus_to_exitcode(status))


def timer(
    command: Sequence[str | Path],
    environment: Mapping[str, str],
    stdin: Path | None = None,
    status: int = 0,
) -> Callable[[], float]:
    """Returns a function that times the command, which must exit with `status`."""

    def measure() -> float:
        done = run(command, environment, stdin)
        if done.status != status:
            raise subprocess.CalledProcessError(done.status, command[:8])
        return done.seconds

    return measure


def medians(rounds: int, *contenders: Callable[[], float]) -> list[float]:
    """The contenders take turns, so that a busy moment falls on all alike."""
    times = [[measure() for measure in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def status_field_bytes(pid: int, field: str) -> int:
    """Reads a size such as VmRSS or VmHWM from /proc."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(f"{field}:"))


def cpu_seconds(pid: int) -> float:
    """The CPU time of a process and of all that descend from it, also those that have ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(map(cpu_seconds, children(pid)))


@dataclass(frozen=True)
class Cost:
    """The CPU times and the peaks are those of the client, the server and a job added up."""

    seconds: float
    cpu_seconds: float
    mebibytes: float


def cost(*arguments: str | Path, programs: Path = PROGRAMS) -> Cost:
    """Runs `mlird compile` on a new server. The output must go to files."""
    with Server(programs=programs) as server:
        server.run("mlird-opt", input="")  # The worker starts.
        time.sleep(SETTLE_SECONDS)
        before = cpu_seconds(server.process.pid)
        command = ["/usr/bin/time", "-f%e %U %S %M", str(programs / "mlird"), "compile", "--json"]
        done = subprocess.run(
            [*command, *arguments], env=server.environment, capture_output=True, check=True
        )
        seconds, user, system, client = map(float, done.stderr.split())
        job = max(json.loads(line)["peak_memory_bytes"] for line in done.stdout.splitlines())
        total = client * 1024 + job + status_field_bytes(server.process.pid, "VmHWM")
        time.sleep(SETTLE_SECONDS)
        served = cpu_seconds(server.process.pid) - before
    return Cost(seconds, user + system + served, total / MEBIBYTE)


def function(number: int) -> str:
    """Returns a small linalg function that differs for each number."""
    left, right, result = (f"tensor<{shape}xf32>" for shape in ("4x8", "8x4", "4x4"))
    return (
        f"func.func @f{number}(%a: {left}, %b: {right}) -> {result} {{\n"
        f"  %start = arith.constant {number}.0 : f32\n"
        f"  %empty = tensor.empty() : {result}\n"
        f"  %init = linalg.fill ins(%start : f32) outs(%empty : {result}) -> {result}\n"
        f"  %c = linalg.matmul ins(%a, %b : {left}, {right}) outs(%init : {result}) -> {result}\n"
        f"  return %c : {result}\n"
        "}\n"
    )


def format_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"
