"""The server, while whatever reads its log has stalled."""

import fcntl
import json
import os
import pty
import re
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import grpc
import pytest
from helpers import health_of, open_channel, stub_for
from mlird.v1.compile_pb2 import OUTCOME_OK, CompileRequest

from service import PROGRAMS, isolated_environment

# Its line in the log has over 1,000 bytes.
REQUEST = CompileRequest(input_name="\1" * 250, input=b"module {}")


def make_pipe():
    ours, theirs = os.pipe()
    fcntl.fcntl(theirs, fcntl.F_SETPIPE_SZ, 4096)
    return ours, theirs


def make_socket():
    ours, theirs = socket.socketpair()
    theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    return ours.detach(), theirs.detach()


@pytest.fixture
def start():
    """Starts a server, and reads its log only until it listens."""
    with ExitStack() as stack:
        def run(*flags, make=make_pipe, **variables):
            ours, theirs = make()
            log = stack.enter_context(open(ours, errors="replace"))
            addresses = ["--listen=127.0.0.1:0", "--http=127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(
                [PROGRAMS / "mlird-server", "--workers=1", *addresses, *flags],
                env=isolated_environment(Path.cwd()) | variables, stderr=theirs))
            stack.callback(process.kill)
            os.close(theirs)
            head = ""
            for line in log:
                head += line
                if "listening on" in line:
                    break
            http, address = re.findall(r"(?:HTTP|listening) on ([\d.:]+)", head)
            return SimpleNamespace(process=process, log=log, head=head, http=http, address=address)

        yield run


def send(server, count):
    """Gives the ids of the requests."""
    stub = stub_for(server)
    results = [stub.Compile(REQUEST, timeout=20).result for _ in range(count)]
    assert {result.outcome for result in results} == {OUTCOME_OK}
    return [result.request_id for result in results]


def assert_answers_and_stops(server):
    send(server, 1)
    for page in "livez", "readyz", "metrics":
        opener = build_opener(ProxyHandler({}))
        assert opener.open(f"http://{server.http}/{page}", timeout=20).status == 200
    assert health_of(server) == "SERVING"
    server.process.terminate()
    assert server.process.wait(30) == 0


@pytest.mark.parametrize("make", [make_pipe, make_socket, pty.openpty])
def test_stalled_reader_stops_nothing(start, make):
    server = start(make=make)
    send(server, 150)
    assert_answers_and_stops(server)


def test_reader_that_has_left_stops_nothing(start):
    server = start()
    server.log.close()
    assert_answers_and_stops(server)


def test_lines_of_protobuf_stop_nothing(start):
    server = start()
    call = open_channel(server).unary_unary("/mlird.v1.Compiler/Compile")
    for _ in range(100):
        # Its input_name is not UTF-8.
        with pytest.raises(grpc.RpcError) as raised:
            call(b"\x12\x01\xff", timeout=20)
        assert raised.value.code() != grpc.StatusCode.DEADLINE_EXCEEDED
    server.process.terminate()
    assert server.log.read().count(" warning protobuf: ") == 100


def test_lines_of_grpc_stop_nothing(start):
    server = start(GRPC_VERBOSITY="info", GRPC_TRACE="api")
    assert " info gRPC: " in server.head
    send(server, 50)
    assert_answers_and_stops(server)


def test_reader_that_comes_back_by_the_exit_loses_nothing(start):
    server = start()
    sent = send(server, 200)
    server.process.terminate()
    log = server.log.read()
    assert re.findall(r"request=(\S+)", log) == sent and log.endswith(" info draining\n")
    assert server.process.wait(30) == 0


def test_log_says_how_many_lines_were_dropped(start):
    server = start("--log-format=json")
    sent, kept, size = send(server, 2500), [], 0
    for line in server.log:
        if "request_id" not in (entry := json.loads(line)):
            break
        kept.append(entry["request_id"])
        size += len(line)
    assert kept == sent[:len(kept)] and 1 << 20 <= size < 2.1 * (1 << 20)
    assert entry["level"] == "warning"
    assert entry["message"].startswith(f"dropped {len(sent) - len(kept)} lines")
    assert send(server, 1) == [json.loads(server.log.readline())["request_id"]]


def test_terminal_gets_colour(start):
    assert " \x1b[32minfo\x1b[m listening" in start(make=pty.openpty, TERM="xterm").head
