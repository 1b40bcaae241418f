"""Workers that clients bring: who may, how often they are sent, and how long they are kept."""

import hashlib
import json
import os
import subprocess
import time
from pathlib import Path

import grpc
import pytest
from helpers import (
    FOLDED, build_worker, compile_add, compile_json, fault, metrics, run_on_terminal, start_job,
    stub_for,
)
from mlird.v1.compile_pb2 import CompileRequest

from service import Server, wait_for

OPEN = ["--accept-workers=all", "--http=127.0.0.1:0"]


@pytest.fixture
def build(helpers):
    """Makes a worker, and returns its digest."""

    def make(path, commit=None):
        worker = build_worker(path, helpers / "faulty-worker", commit or path)
        return hashlib.sha256(worker.read_bytes()).hexdigest()

    return make


def uploads(server):
    return metrics(server)["worker_uploads_total"]


def use(server, worker, *flags):
    return compile_json(server, "add.mlir", "--no-cache", "--worker", worker, *flags)


def stored(server):
    return {each["build_id"] for each in server.status()["toolchains"] if not each["name"]}


def test_it_is_sent_once_and_compressed(serve, build):
    server, digest = serve(*OPEN), build("own")
    words = ["compile", "add.mlir", "-p", "canonicalize", "--no-cache", "--worker=own"]
    clients = [server.start("mlird", *words) for _ in range(20)]
    for client in clients:
        output, errors = client.communicate()
        assert FOLDED in output and errors == ""
    counts = metrics(server)
    assert counts["worker_uploads_total"] == counts["stored_workers"] == 1
    assert counts["received_bytes_total"] < counts["stored_bytes"] / 2
    assert counts[f'toolchain_jobs_total{{build="{digest[:12]}",toolchain="uploaded"}}'] == 20
    by_id = compile_json(server, "add.mlir", "--toolchain", digest[:12])
    assert by_id["toolchain"]["build_id"] == digest
    assert compile_json(server, "add.mlir")["toolchain"]["name"] == "default"


def test_other_commands_send_it_too(serve, build):
    server = serve(*OPEN, faulty=False)
    for name in "abc":
        build(name)
    assert "\nprobe " in server.run("mlird", "passes", "--worker=a").stdout
    assert "@renamed" in server.run("mlird-opt", "add.mlir", "--fault=kind=rename",
                                    "--worker", "b").stdout
    shown = run_on_terminal(server, "mlird", "compile", "add.mlir", "--worker=c")
    assert "\rsending the worker: " in shown and "\r\033[Kmodule" in shown
    assert uploads(server) == 3


def test_its_jobs_are_like_any_others(serve, build):
    server = serve(*OPEN, "--max-job-memory=200M", "--max-output=1M", "--max-job-seconds=2")
    build("own")
    crash = use(server, "own", "-p", fault("segfault"))["diagnostics"][0]
    assert "FaultPass::runOnOperation" in crash["notes"][-1]["message"]
    for code, pipeline in [
        ("compiler-crash", fault("abort")),
        ("limit-job-memory", fault("allocate", 300)),
        ("limit-stack", fault("recurse")),
        ("limit-output", fault("print", 2000)),
        ("limit-job-seconds", fault("hang")),
    ]:
        assert use(server, "own", "-p", pipeline)["diagnostics"][-1]["code"] == code
    assert use(server, "own", "-p", fault("allocate", 170))["outcome"] == "ok"


def test_a_build_is_hashed_once_and_a_change_is_noticed(serve, build):
    server, digest = serve(*OPEN), build("own")
    time.sleep(0.1)  # Until then, a further write could have the same time.
    assert use(server, "own")["toolchain"]["build_id"] == digest
    # The client believes its record, so it has not read the file.
    [record] = server.folder.glob("mlird-*/*.sha256")
    record.write_text(record.read_text().replace(digest, "0" * 64))
    assert "does not have the digest" in use(server, "own")["diagnostics"][0]["message"]

    before = os.stat("own")
    with open("own", "r+b") as file:
        file.seek(9)
        file.write(b"x")
    os.utime("own", ns=(before.st_atime_ns, before.st_mtime_ns))
    changed = hashlib.sha256(Path("own").read_bytes()).hexdigest()
    assert use(server, "own")["toolchain"]["build_id"] == changed != digest


def test_uploads_are_off_unless_the_user_is_named(serve, build):
    build("own")
    Path("tokens").write_text("ada a\nbob b\n")
    closed, guarded = serve(), serve("--token-file=tokens", "--accept-workers=eve,ada")
    for server, reason in (closed, "accepts no uploaded workers"), (guarded, "from 'bob'"):
        done = compile_add(server, "cse", "--worker=own", "--token=b", "--fallback-local")
        assert (done.returncode, done.stdout) == (5, "") and reason in done.stderr
        assert "--accept-workers" in done.stderr and "explain worker-refused" in done.stderr
    assert use(guarded, "own", "--token=a")["outcome"] == "ok"


def test_an_installed_copy_needs_no_upload(serve, build):
    build("own", 1), build("installed", 1), build("other", 2)
    server = serve("--worker=team=installed")
    assert use(server, "own")["toolchain"]["name"] == "team"
    assert use(server, "other")["diagnostics"][0]["code"] == "worker-refused"


def test_a_digest_gives_nobody_another_users_worker(serve, build):
    Path("tokens").write_text("ada a\nbob b\n")
    server, digest = serve(*OPEN, "--token-file=tokens"), build("own")
    assert compile_json(server, "add.mlir", "--worker=own", "--token=a")["outcome"] == "ok"
    assert digest[:12] in server.run("mlird", "status", "--token=a").stdout
    assert digest[:12] not in server.run("mlird", "status", "--token=b").stdout
    assert compile_add(server, "cse", "--toolchain", digest, "--token=b").returncode == 5
    request = CompileRequest(input=Path("add.mlir").read_bytes(), input_name="add.mlir")
    request.toolchain.worker_sha256 = digest
    with pytest.raises(grpc.RpcError) as refusal:
        stub_for(server).Compile(request, metadata=[("authorization", "Bearer b")])
    assert ("mlird-error-code", "worker-missing") in refusal.value.trailing_metadata()
    assert use(server, "own", "--token=b")["outcome"] == "ok" and uploads(server) == 2


def offer(server, digest, size, *pieces):
    first = CompileRequest(toolchain=dict(worker_sha256=digest, worker_size=size))
    replies = stub_for(server).NegotiatedCompile(iter([first, *pieces]))
    with pytest.raises(grpc.RpcError) as failure:
        for reply in replies:
            assert reply.HasField("wanted")
    return failure.value.details()


def compress(content):
    message = CompileRequest(upload=content).SerializeToString()
    command = ["zstd", "-c", f"--stream-size={len(message)}"]
    return CompileRequest(compressed=subprocess.check_output(command, input=message))


def test_uploads_that_are_not_what_they_say(serve):
    server = serve(*OPEN, "--store-size=1M")
    content = b"x" * 1000
    digest = hashlib.sha256(content).hexdigest()
    assert "does not have the digest" in offer(server, "0" * 64, 1000, compress(content))
    assert "does not have the size" in offer(server, digest, 999, compress(content))
    assert "broke off" in offer(server, digest, 1001, compress(content))
    assert "at most 16 MiB" in offer(server, digest, 1000, compress(bytes(100 << 20)))
    assert "Zstandard" in offer(server, digest, 1000, CompileRequest(compressed=content))
    assert "--store-size" in offer(server, digest, 2 << 20)
    assert "64 lowercase" in offer(server, "../" + digest[3:], 1000)
    assert metrics(server)["stored_bytes"] == 0
    assert not list(server.folder.glob("mlird-job-*/*.mlird-worker"))


def test_a_waiting_client_takes_over_an_upload_that_broke_off(serve, build):
    server, digest = serve(*OPEN), build("own")
    choice = dict(worker_sha256=digest, worker_size=os.path.getsize("own"))

    def pieces():
        yield CompileRequest(toolchain=choice)
        wait_for(stalled.done)

    stalled = stub_for(server).NegotiatedCompile(pieces())
    assert next(stalled).wanted.worker
    waiting = server.start("mlird", "compile", "add.mlir", "--json", "--worker=own")
    with pytest.raises(subprocess.TimeoutExpired):
        waiting.wait(0.5)
    stalled.cancel()
    assert json.loads(waiting.communicate()[0])["outcome"] == "ok"


@pytest.mark.parametrize("bound", ["count", "size"])
def test_the_least_recently_used_is_dropped_but_never_in_a_job(serve, build, bound):
    digests = {name: build(name) for name in "abcd"}
    size = f"--store-size={os.path.getsize('a') * 5 // 2}"
    server = serve(*OPEN, "--workers=2", size if bound == "size" else "--max-stored-workers=2")
    for name in "abac":
        assert use(server, name)["outcome"] == "ok"
    assert stored(server) == {digests["a"], digests["c"]}
    running = start_job(server, fault("hang"), "--worker=a")
    for name in "cbd":
        assert use(server, name)["outcome"] == "ok"
    assert stored(server) == {digests["a"], digests["d"]} and running.poll() is None
    assert len(list(server.folder.glob("mlird-job-*/*.mlird-worker"))) == 2
    assert metrics(server)["warm_workers"] == 3
    running.kill()
    running.communicate()


def test_an_idle_one_is_dropped_and_sent_again(serve, build):
    server = serve(*OPEN, "--store-seconds=1")
    build("own")
    assert use(server, "own", "-p", fault("sleep", 2000))["outcome"] == "ok"
    wait_for(lambda: metrics(server)["stored_workers"] == 0)
    assert metrics(server)["warm_workers"] == 1
    assert use(server, "own")["outcome"] == "ok" and uploads(server) == 2


def test_a_store_outlasts_a_restart_and_is_checked(serve, build):
    kept, damaged = build("a"), build("b")
    with Server(*OPEN, "--store-dir=store") as first:
        use(first, "a"), use(first, "b")
        with pytest.raises(RuntimeError, match="a --store-dir of its own"):
            Server(*OPEN, "--store-dir=store")
    [file] = Path("store").glob(f"*{damaged}*")
    build(file, "something else")
    server = serve(*OPEN, "--store-dir=store")
    assert use(server, "a")["toolchain"]["build_id"] == kept and uploads(server) == 0
    assert use(server, "b")["outcome"] == "ok" and uploads(server) == 1
    assert file.read_bytes() == Path("b").read_bytes()
