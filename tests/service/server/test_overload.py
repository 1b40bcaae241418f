"""A full queue, fairness, and clients that stall."""

import threading
from pathlib import Path

import grpc
import pytest
from helpers import (
    FOLDED,
    assert_serves,
    compile_add,
    fault,
    start_job,
    stub_for,
    wait_for_jobs,
    write_functions,
)
from mlird.v1.compile_pb2 import CompileRequest

from service import wait_for


def test_full_queue_says_busy_with_a_time_to_wait(serve):
    server = serve("--workers=1", "--max-queue-jobs=0")
    holder = start_job(server, fault("hang"))
    with pytest.raises(grpc.RpcError) as raised:
        stub_for(server).Compile(CompileRequest(input=b"module {}"))
    holder.kill()
    assert raised.value.code() == grpc.StatusCode.UNAVAILABLE
    assert "busy" in raised.value.details()
    assert int(dict(raised.value.trailing_metadata())["mlird-retry-after-ms"]) > 0


def test_client_retries_a_busy_server_until_its_deadline(serve):
    server = serve("--workers=1", "--max-queue-jobs=0")
    holder = start_job(server, fault("hang"))
    impatient = compile_add(server, "cse", "--timeout=1")
    assert impatient.returncode == 5 and "busy" in impatient.stderr
    refusals = server.log.count("is busy")
    assert refusals > 1

    patient = server.start("mlird", "compile", "add.mlir", "-p", "canonicalize")
    wait_for(lambda: server.log.count("is busy") > refusals)
    holder.kill()
    assert FOLDED in patient.communicate()[0]


def test_queue_is_bounded_in_bytes_but_one_large_job_blocks_nobody(serve):
    server = serve("--workers=2", "--max-queue-bytes=64K")
    write_functions("large.mlir", 4000)
    holder = server.start("mlird", "compile", "large.mlir", "-p", fault("hang"))
    wait_for_jobs(server, running=1)
    assert_serves(server)
    refused = server.run("mlird", "compile", "large.mlir", "--timeout=1")
    assert refused.returncode == 5 and "--max-queue-bytes" in refused.stderr
    holder.kill()
    assert server.run("mlird", "compile", "large.mlir").returncode == 0


@pytest.mark.parametrize("other", ["ada", "bo"])
def test_batch_does_not_starve_a_single_file(serve, other):
    Path("tokens").write_text("ada\nbo\n")
    server = serve("--workers=1", "--max-queue-jobs=50", "--token-file=tokens")
    server.environment["MLIRD_TOKEN"] = "ada"
    flags = ["--no-cache", "--json", "-j100", "-p", fault("sleep", 200)]
    batch = server.start("mlird", "compile", *["add.mlir"] * 5000, *flags)
    wait_for_jobs(server, queued=50)
    server.environment["MLIRD_TOKEN"] = other
    before = server.status()["jobs"]["started"]
    assert_serves(server)
    # In the order of arrival it would have waited for fifty.
    assert server.status()["jobs"]["started"] - before < 25
    batch.kill()
    batch.wait()


def test_calls_that_wait_for_one_job_do_not_keep_others_out(serve):
    server = serve("--workers=2", "--max-queue-jobs=4")
    batch = server.start("mlird", "compile", *["add.mlir"] * 20, "-j20", "-p", fault("hang"))
    wait_for(lambda: "is busy" in server.log)
    assert FOLDED in compile_add(server, "canonicalize", "--timeout=30").stdout
    batch.kill()


@pytest.mark.parametrize("pause", [None, 0.2], ids=["silent", "trickling"])
def test_client_that_stalls_in_upload_holds_no_worker_and_is_dropped(serve, pause):
    server = serve("--workers=1", "--stall-seconds=1")
    over = threading.Event()

    def pieces():
        yield CompileRequest(input=b"module {")
        while not over.wait(pause):
            yield CompileRequest(input=b" ")

    call = stub_for(server).CompileStream(pieces(), timeout=60)
    assert_serves(server)
    assert call.code() == grpc.StatusCode.CANCELLED
    over.set()
    assert server.status()["jobs"]["started"] == 1


def test_client_that_never_reads_holds_no_worker_and_is_dropped(serve):
    server = serve("--workers=1", "--stall-seconds=1")
    request = CompileRequest(input=b"func.func @f() { return }", pipeline=fault("print", 65536))
    call = stub_for(server).CompileStream(iter([request]))
    wait_for_jobs(server, started=1, running=0)
    assert_serves(server)
    wait_for(lambda: "did not read the reply" in server.log)
    call.cancel()


def test_job_moves_to_a_server_that_is_up(serve):
    server = serve()
    for _ in range(8):
        addresses = f"unix:{server.folder}/none,{server.address}"
        assert FOLDED in compile_add(server, "canonicalize", "--server", addresses).stdout
