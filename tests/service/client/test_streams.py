"""Standard streams that are closed, do not block or never end, and scarce descriptors."""

import array
import fcntl
import json
import os
import resource
import subprocess
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from helpers import FOLDED
from mlird.v1 import compiler_pb2_grpc
from mlird.v1.compile_pb2 import OUTCOME_OK, CompileResponse
from mlird.v1.status_pb2 import GetStatusResponse

from service import PROGRAMS, Server, isolated_environment, wait_for

COMPILE, OPT = "mlird compile - -p canonicalize", "mlird-opt --canonicalize"
BOTH = pytest.mark.parametrize("command", [COMPILE, OPT])
MIB = 1 << 20


@pytest.fixture(scope="module")
def server():
    with Server("--max-input=128M") as started:
        yield started


def start(environment, command, **streams):
    path = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
    return subprocess.Popen(["sh", "-c", command], env=environment | path, text=True, **streams)


def run(environment, command, text=""):
    process = start(environment, command)
    output, errors = process.communicate(text, timeout=120)
    return process.returncode, output, errors


def padded(size):
    """add.mlir after a comment, so that a lost end shows."""
    text = Path("add.mlir").read_text()
    return "/" * (size - len(text) - 1) + "\n" + text


def waiting_bytes(pipe):
    count = array.array("i", [0])
    fcntl.ioctl(pipe, termios.FIONREAD, count)
    return count[0]


@pytest.mark.parametrize("command, reason", [
    (f"{OPT} <&-", "cannot read standard input: Bad file descriptor"),
    (f"{OPT} < .", "cannot read standard input: Is a directory"),
    (f"{OPT} /dev/stdin <&-", "cannot read '/dev/stdin': Bad file descriptor"),
    (f"{COMPILE} <&-", "cannot read standard input: Bad file descriptor"),
    (f"{COMPILE} < .", "cannot read standard input: Is a directory"),
])
def test_input_that_cannot_be_read_is_an_error(server, command, reason):
    Path("out").write_text("earlier")
    status, output, errors = run(server.environment, f"{command} -o out")
    assert (status, output, Path("out").read_text()) == (1, "", "earlier") and reason in errors


@BOTH
@pytest.mark.parametrize("flags", ["", "-o /dev/fd/1"])
def test_closed_output_is_an_error(server, command, flags):
    status, _, errors = run(server.environment, f"{command} {flags} < add.mlir >&-")
    assert status == 1 and "Bad file descriptor" in errors


@BOTH
def test_input_that_does_not_block(server, command):
    theirs, ours = os.pipe()
    os.set_blocking(theirs, False)
    text = Path("add.mlir").read_bytes()
    os.write(ours, text[:10])
    process = start(server.environment, command, stdin=theirs)
    wait_for(lambda: waiting_bytes(theirs) == 0)
    time.sleep(0.2)  # The next read finds the pipe empty.
    os.write(ours, text[10:])
    os.close(ours)
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "") and FOLDED in output
    assert not os.get_blocking(theirs)
    os.close(theirs)


@pytest.mark.parametrize("stream, command", [
    ("stdout", "mlird compile large.mlir"),
    ("stdout", "mlird compile large.mlir -o /dev/stdout"),
    ("stdout", "mlird-opt large.mlir"),
    ("stderr", "mlird compile large.mlir -p print-ir"),
    ("stderr", "mlird-opt large.mlir --cse --mlir-print-ir-after-all"),
])
def test_output_that_does_not_block(server, stream, command):
    Path("large.mlir").write_text(f'module attributes {{a.text = "{"x" * 200_000}"}} {{}}')
    expected = run(server.environment, command)[1 if stream == "stdout" else 2]
    ours, theirs = os.pipe()
    os.set_blocking(theirs, False)
    streams = dict(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) | {stream: theirs}
    process = start(server.environment, command, **streams)
    os.close(theirs)
    wait_for(lambda: waiting_bytes(ours))
    time.sleep(0.2)  # The next write finds the pipe full.
    with open(ours) as pipe:
        received = pipe.read()
    assert len(received) == len(expected) > 200_000 and received == expected
    assert process.wait() == 0


def test_help_waits_for_a_full_pipe(server):
    ours, theirs = os.pipe()
    os.set_blocking(theirs, False)
    os.write(theirs, bytes(MIB))  # As much as fits.
    process = start(server.environment, "mlird --help", stdout=theirs)
    os.close(theirs)
    time.sleep(0.2)
    with open(ours) as pipe:
        assert "Subcommands:" in pipe.read() and process.wait() == 0


def feed_without_end(environment, command):
    """Gives the status, the messages, the bytes that were taken and the peak of memory."""
    process = start(environment, f"exec {command}", stdout=subprocess.DEVNULL)
    taken = peak = 0
    try:
        # A client that takes it all must not take the machine.
        while taken < 256 * MIB:
            taken += os.write(process.stdin.fileno(), b"/" * MIB)
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max(peak, int((status.partition("RssAnon:")[2] or "0").split()[0]) << 10)
    except BrokenPipeError:
        pass
    errors = process.communicate(timeout=60)[1]
    return process.returncode, errors, taken, peak


@pytest.mark.parametrize("command", [
    COMPILE,
    OPT,
    "mlird compile /dev/stdin",
    "mlird compile add.mlir --transform -",
    "mlird reduce - -p cse -o small",
    "mlird-opt add.mlir --irdl-file=/dev/stdin",
])
def test_endless_pipe_is_refused_at_the_limit(server, command):
    status, errors, taken, _ = feed_without_end(server.environment, command)
    assert status == 4 and 128 * MIB < taken < 131 * MIB
    assert "the limit on a request's files is 128 MiB" in errors and "--max-input" in errors


def test_long_pipe_is_not_held_in_memory(server):
    # A sanitizer would hold on to each chunk that is freed.
    options = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
    *_, peak = feed_without_end(server.environment | {"ASAN_OPTIONS": options}, COMPILE)
    assert 0 < peak < 100 * MIB


def test_refusal_of_a_pipe_is_that_of_a_file(serve):
    environment = serve("--max-input=2M").environment
    Path("large.mlir").write_text(padded(2 * MIB + 1))
    piped, named = (
        json.loads(run(environment, f"cat large.mlir | mlird compile --json {name}")[1])
        for name in ("-", "large.mlir")
    )
    assert (piped["outcome"], piped["diagnostics"]) == ("limit", named["diagnostics"])
    assert piped["diagnostics"][0]["code"] == "limit-input"


@BOTH
def test_private_server_that_stands_in_sets_the_limit(client, command):
    environment = isolated_environment(client.folder) | {"MLIRD_SERVER_MAX_INPUT": "2M"}
    command += " --server unix:nobody --fallback-local"
    status, errors, taken, _ = feed_without_end(environment, command)
    assert status == 4 and taken < 5 * MIB and "files is 2 MiB" in errors
    status, output, _ = run(environment, command, padded(2 * MIB))
    assert status == 0 and FOLDED in output


@pytest.mark.parametrize("setup", ["", "export TMPDIR=/no/such", "trap '' XFSZ; ulimit -f 3000"])
def test_long_pipe_arrives_whole_with_or_without_temporary_space(server, setup):
    text = f'module attributes {{a.text = "{os.urandom(2 * MIB).hex()}"}} {{\n}}\n'
    status, output, _ = run(server.environment, f"{setup}\n{COMPILE}", text)
    assert status == 0 and output.strip() == text.strip()


class CountingServer(compiler_pb2_grpc.CompilerServicer):
    """As an old server does, it gives no limit."""

    def __init__(self):
        self.calls = []

    def GetStatus(self, request, context):
        self.calls.append("status")
        return GetStatusResponse()

    def CompileStream(self, pieces, context):
        self.calls.append("compile")
        size = sum(len(piece.input) for piece in pieces)
        yield CompileResponse(output=b"%d" % size, result=dict(outcome=OUTCOME_OK))


@pytest.mark.parametrize("size, calls", [(MIB - 1, []), (3 * MIB, ["status"])])
def test_no_call_waits_for_a_slow_producer(client, size, calls):
    counter, mock = CountingServer(), grpc.server(ThreadPoolExecutor(1))
    compiler_pb2_grpc.add_CompilerServicer_to_server(counter, mock)
    mock.add_insecure_port(f"unix:{client.folder}/mock")
    mock.start()
    environment = isolated_environment(client.folder)
    process = start(environment, f"{COMPILE} --server unix:{client.folder}/mock")
    process.stdin.write("/" * size)
    process.stdin.flush()
    time.sleep(0.2)
    before_the_end = list(counter.calls)
    output, _ = process.communicate(timeout=60)
    mock.stop(0).wait()
    assert (output, before_the_end, counter.calls) == (str(size), calls, calls + ["compile"])


@pytest.mark.parametrize("private", [False, True], ids=["named", "private"])
def test_more_jobs_than_descriptors(server, client, private):
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 256:
        pytest.skip("the limit on descriptors is lower still")
    for i in range(400):
        Path(f"f{i}.mlir").write_text(f"func.func private @f{i}()")
    environment = isolated_environment(client.folder) if private else server.environment
    status, _, errors = run(environment, "ulimit -n 256; mlird compile f*.mlir -j1024 --out-dir o")
    assert status == 0 and errors.startswith("400 files: 400 ok"), errors[:1000]
    assert all(f"@f{i}(" in Path(f"o/f{i}.mlir").read_text() for i in range(400))
