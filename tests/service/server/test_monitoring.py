"""Probes, metrics and the log."""

import contextlib
import json
import os
import re
import signal
import socket
from pathlib import Path

import grpc
import pytest
from mlird.v1.compile_pb2 import CompileRequest

from helpers import (
    compile_add, fault, fetch, http_port, metrics, open_channel, start_job, stub_for,
    wait_for_jobs, worker_of,
)
from service import wait_for

HTTP = "--http=127.0.0.1:0"


def json_log(server):
    return [json.loads(line) for line in (server.folder / "log").read_bytes().splitlines()]


def entry_named_in(message, server):
    request = re.search(r"request ([0-9a-f]{16})", message)[1]
    [entry] = [entry for entry in json_log(server) if entry.get("request_id") == request]
    return entry


def test_only_known_paths_and_methods_are_served(serve):
    server = serve(HTTP)
    assert fetch(server, "/livez") == fetch(server, "/readyz?verbose") == (200, "ok\n")
    assert fetch(server, "/readyz", "HEAD") == (200, "")
    assert fetch(server, "/add.mlir")[0] == 404
    assert fetch(server, "/metrics", "POST")[0] == 405


def test_server_is_alive_but_not_ready_while_it_drains(serve):
    server = serve(HTTP)
    client = start_job(server, fault("hang"))
    server.process.terminate()
    wait_for(lambda: fetch(server, "/readyz") == (503, "draining\n"))
    assert fetch(server, "/livez")[0] == 200
    assert metrics(server).items() >= {"ready": 0, "jobs_running": 1}.items()
    client.kill()
    assert server.process.wait() == 0


def test_server_is_not_ready_without_a_worker(serve, helpers):
    program = Path("worker").absolute()
    program.symlink_to(helpers / "faulty-worker")
    server = serve(HTTP, "--worker", program, faulty=False)
    program.unlink()
    os.kill(worker_of(server), signal.SIGKILL)
    wait_for(lambda: fetch(server, "/readyz") == (503, "no worker\n"))
    assert fetch(server, "/livez")[0] == 200
    program.symlink_to(helpers / "faulty-worker")
    wait_for(lambda: fetch(server, "/readyz")[0] == 200)


def test_slow_and_silent_clients_hold_up_no_probe(serve):
    server = serve(HTTP)
    address = "127.0.0.1", http_port(server)
    with contextlib.ExitStack() as stack:
        peers = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(100)]
        for peer in peers[:50]:
            peer.sendall(b"GET /livez HTTP/1.1\r\nHost: x\r\n")
        assert fetch(server, "/readyz")[0] == 200
        # The probe did not have to wait for the first of them to be dropped.
        peers[0].sendall(b"\r\n")
        assert peers[0].recv(100).startswith(b"HTTP/1.1 200")
        assert peers[-1].recv(100) == b""


def test_unusable_http_address_stops_the_server_from_starting(serve):
    for address in "7448", ":7448", "127.0.0.1:", "127.0.0.1:65536", "unix:socket":
        with pytest.raises(RuntimeError, match="(?s)exited with 2.*--http takes HOST:PORT"):
            serve("--http", address)
    taken = f"127.0.0.1:{http_port(serve(HTTP))}"
    with pytest.raises(RuntimeError, match=f"(?s)exited with 1.*{taken}: Address already in use"):
        serve("--http", taken)


def test_metrics_count_outcomes_jobs_and_hits(serve):
    flags = HTTP, "--workers=3", "--max-input=1K", "--cache-dir=cache"
    server = serve(*flags)
    assert metrics(server)['jobs_total{outcome="crash"}'] == 0
    for pipeline in "cse", "cse", "cse", "no-such-pass", fault("abort"):
        compile_add(server, pipeline)
    Path("large.mlir").write_text(" " * 2000)
    server.run("mlird", "compile", "large.mlir")
    found = metrics(server)
    expected = {
        'jobs_total{outcome="ok"}': 3,
        'jobs_total{outcome="error"}': 1,
        'jobs_total{outcome="crash"}': 2,  # The client tries again.
        'jobs_total{outcome="limit"}': 1,
        'cache_hits_total{tier="memory"}': 2,
        'cache_hits_total{tier="disk"}': 0,
        'cache_hits_total{tier="redis"}': 0,
        "cache_misses_total": 4,
        "redis_errors_total": 0,
        "job_wait_seconds_count": 4,
        "job_run_seconds_count": 4,
        "workers": 3,
        "ready": 1,
    }
    assert {name: found[name] for name in expected} == expected

    server.process.terminate()
    server.process.wait()
    successor = serve(*flags)
    compile_add(successor, "cse")
    assert metrics(successor)['cache_hits_total{tier="disk"}'] == 1


def test_metrics_agree_with_what_a_client_saw(serve):
    server = serve(HTTP)
    request = CompileRequest(pipeline="cse", input_name="a.mlir", input=b"module {}")
    reply = stub_for(server).Compile(request)
    found = metrics(server)
    assert found["received_bytes_total"] == request.ByteSize()
    assert found["sent_bytes_total"] == reply.ByteSize()
    assert found["job_peak_memory_bytes_sum"] == reply.result.peak_memory_bytes > 0
    assert found["job_run_seconds_sum"] == pytest.approx(reply.result.timings.run_ms / 1000)
    assert found["job_wait_seconds_sum"] == pytest.approx(reply.result.timings.queue_ms / 1000)
    compile_add(server)
    for name in "received_bytes_total", "sent_bytes_total":
        assert metrics(server)[name] > found[name]


def test_metrics_show_the_queue_and_cancelled_jobs(serve):
    server = serve(HTTP, "--workers=1")
    clients = [
        server.start("mlird", "compile", "add.mlir", "-p", fault("hang", n)) for n in range(3)
    ]
    wait_for_jobs(server, running=1, queued=2)
    assert metrics(server).items() >= {"jobs_running": 1, "queue_length": 2}.items()
    for client in clients:
        client.kill()
    wait_for(lambda: metrics(server)['jobs_total{outcome="cancelled"}'] == 3)


def test_json_log_has_typed_fields_and_keeps_text_as_text(serve):
    server = serve("--log-format=json")
    name = 'café\n"},{"level":"%v{}\x1b.mlir'
    # The log's limit on a field falls within the last character.
    request = CompileRequest(input_name=name, input=b"module {}", pipeline=" " * 255 + "é")
    reply = stub_for(server).Compile(request)
    entry = entry_named_in(f"request {reply.result.request_id}", server)
    assert entry["input"] == name
    assert entry["pipeline"] == " " * 255 + "\\xC3"
    assert (entry["level"], entry["outcome"], entry["in"]) == ("info", "error", 9)
    assert entry["cached"] is False and entry["total_ms"] >= entry["run_ms"]
    # Protobuf complains of this request, whose input_name is not UTF-8.
    with pytest.raises(grpc.RpcError):
        open_channel(server).unary_unary("/mlird.v1.Compiler/Compile")(b"\x12\x01\xff")
    assert json_log(server)[-1]["message"].startswith("protobuf: ")
    assert all(entry.keys() >= {"time", "level", "message"} for entry in json_log(server))


def test_failure_to_start_is_logged_as_json(serve):
    with pytest.raises(RuntimeError) as raised:
        serve("--log-format=json", listen="unix:missing/socket")
    lines = str(raised.value).partition(": ")[2].splitlines()
    messages = [json.loads(line)["message"] for line in lines]
    assert messages[-2].startswith("gRPC: ")
    assert messages[-1] == "cannot listen on unix:missing/socket"


def test_id_of_a_crash_or_a_limit_finds_its_log_line(serve):
    server = serve("--log-format=json", "--max-input=1K")
    crashed = compile_add(server, fault("abort"))
    assert entry_named_in(crashed.stderr, server)["outcome"] == "crash"
    Path("add.mlir").write_text(" " * 2000)
    assert entry_named_in(compile_add(server).stderr, server)["outcome"] == "limit"


def test_id_of_a_call_during_the_drain_finds_its_log_line(serve):
    server = serve("--log-format=json")
    client = start_job(server, fault("hang"))
    server.process.terminate()
    wait_for(lambda: not server.status()["serving"])
    with pytest.raises(grpc.RpcError) as raised:
        stub_for(server).Compile(CompileRequest())
    entry = entry_named_in(raised.value.details(), server)
    assert entry["outcome"] == "unavailable" and "shutting down" in entry["reason"]
    assert dict(raised.value.trailing_metadata())["mlird-request-id"] == entry["request_id"]
    client.kill()


def test_id_of_a_call_without_a_token_finds_its_log_line(serve):
    Path("tokens").write_text("ada a-long-enough-secret-token\n")
    server = serve(HTTP, "--log-format=json", "--token-file=tokens")
    for command in ["compile", "add.mlir"], ["status"], ["passes"]:
        refused = server.run("mlird", *command)
        assert entry_named_in(refused.stderr, server)["outcome"] == "unauthenticated"
    assert metrics(server)['jobs_total{outcome="unauthenticated"}'] == 1


def test_server_that_cannot_start_jobs_is_not_ready(serve):
    work = Path("work").resolve()
    work.mkdir()
    server = serve(HTTP, "--workers=1", "--work-dir", work)
    work.rename("away")
    wait_for(lambda: compile_add(server, "cse", "--no-cache").returncode == 5)
    assert fetch(server, "/readyz") == (503, "cannot start jobs\n")
    Path("away").rename(work)
    assert fetch(server, "/readyz")[0] == 200
    assert compile_add(server, "cse", "--no-cache").returncode == 0
