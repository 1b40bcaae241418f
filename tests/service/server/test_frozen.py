"""Servers, workers and spare jobs that stop without a word."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from farm import Farm
from helpers import (
    FOLDED,
    assert_serves,
    compile_add,
    fault,
    is_alive,
    start_job,
    stub_for,
    worker_of,
)
from mlird.v1.compile_pb2 import OUTCOME_OK, CompileRequest, CompileResponse

from service import PROGRAMS, children, wait_for

# The promise is 20 s. The rest is for a busy machine.
PATIENCE = 30
SLOW_JOB = ["compile", "add.mlir", "-p", f"{fault('sleep', 1500)},canonicalize"]


@contextlib.contextmanager
def frozen(*pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in filter(is_alive, pids):
            os.kill(pid, signal.SIGCONT)


def started(server):
    return server.status()["jobs"]["started"]


def assert_job_moves(servers, environment):
    command = [PROGRAMS / "mlird", *SLOW_JOB]
    client = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
    try:
        first = wait_for(lambda: next(filter(started, servers), None))
        with frozen(first.process.pid):
            assert FOLDED in client.communicate(timeout=PATIENCE)[0]
    finally:
        client.kill()
    assert sum(map(started, servers)) == 2


def test_stream_has_heartbeats(serve):
    request = CompileRequest(input=Path("add.mlir").read_bytes(), pipeline=fault("sleep", 4500))
    *beats, last = stub_for(serve()).CompileStream(iter([request]))
    assert len(beats) >= 2 and all(beat == CompileResponse() for beat in beats)
    assert last.result.outcome == OUTCOME_OK


def test_job_leaves_a_frozen_server(serve):
    servers = [serve(), serve()]
    addresses = ",".join(server.address for server in servers)
    assert_job_moves(servers, servers[0].environment | {"MLIRD_SERVER": addresses})


def test_proxy_moves_a_job_from_a_frozen_server_and_not_from_a_slow_one(helpers):
    with Farm() as farm:
        farm.start(True, "--workers=2", "--worker", helpers / "faulty-worker")
        assert_job_moves(farm.servers, farm.environment)
        done = farm.run("compile", "add.mlir", "-p", f"{fault('sleep', 12_000)},canonicalize")
        assert FOLDED in done.stdout and sum(map(started, farm.servers)) == 3


def test_batch_does_not_go_back_to_a_frozen_server(serve):
    stopped, healthy = serve(), serve()
    command = [PROGRAMS / "mlird", "compile", "-j1", "--no-cache", *["add.mlir"] * 100]
    environment = healthy.environment | {"MLIRD_SERVER": f"{stopped.address},{healthy.address}"}
    with frozen(stopped.process.pid):
        subprocess.run(command, env=environment, check=True, capture_output=True, timeout=PATIENCE)
    assert started(healthy) == 100


def test_frozen_worker_is_replaced(serve):
    server = serve("--workers=1")
    worker = worker_of(server)
    with frozen(worker, *wait_for(lambda: children(worker))):
        done = compile_add(server, "canonicalize", f"--timeout={PATIENCE}")
        assert FOLDED in done.stdout and not is_alive(worker)
    assert "the worker is frozen" in server.log


def test_frozen_spare_job_is_replaced(serve):
    server = serve("--workers=1", "--max-job-seconds=5")
    with frozen(*wait_for(lambda: children(worker_of(server)))):
        assert FOLDED in compile_add(server, "canonicalize", f"--timeout={PATIENCE}").stdout


def test_batch_gives_up_on_its_only_server_once(serve):
    server = serve()
    command = [PROGRAMS / "mlird", "compile", "-j1", *["add.mlir"] * 100]
    with frozen(server.process.pid):
        done = subprocess.run(
            command, env=server.environment, capture_output=True, text=True, timeout=PATIENCE
        )
    assert done.returncode == 5 and "may be frozen" in done.stderr


def test_short_timeout_still_replaces_a_frozen_private_server(client):
    with frozen(json.loads(client("status", "--json").stdout)["pid"]):
        assert [client("compile", "add.mlir", "--timeout=2").returncode for _ in "ab"] == [5, 0]


def test_spare_job_that_died_is_no_crash(serve):
    server = serve("--workers=1")
    [spare] = wait_for(lambda: children(worker_of(server)))
    os.kill(spare, signal.SIGKILL)
    wait_for(lambda: not is_alive(spare))
    # mlird would hide a crash by trying again.
    request = CompileRequest(input=b"module {}")
    assert stub_for(server).Compile(request).result.outcome == OUTCOME_OK


def test_hangup_does_not_end_the_server(serve):
    server = serve()
    client = start_job(server, f"{fault('sleep', 300)},canonicalize")
    server.process.send_signal(signal.SIGHUP)
    assert FOLDED in client.communicate()[0]
    assert_serves(server)


@pytest.mark.parametrize("command", [["compile", "add.mlir"], ["stop"]])
def test_frozen_private_server_is_ended(client, command):
    server = json.loads(client("status", "--json").stdout)["pid"]
    [worker] = children(server)
    with frozen(server, worker):
        assert client(*command, MLIRD_TIMEOUT=str(PATIENCE)).returncode == 0
        wait_for(lambda: not is_alive(server) and not is_alive(worker), 5)
