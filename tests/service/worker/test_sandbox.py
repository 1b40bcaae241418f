"""A job reaches nothing but its request. Every target here is one that the test made."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import (
    FOLDED, assert_serves, compile_add, compile_json, fault, start_job, stub_for, worker_of
)
from mlird.v1.compile_pb2 import OUTCOME_OK, CompileRequest, File, OptCommand

from service import PROGRAMS, children, wait_for

AS_NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups --bounding-set=-all".split()


def probe(server, call, target="none"):
    pipeline = f"probe{{call={call} target={target}}}"
    reply = compile_json(server, "add.mlir", "--no-cache", "-p", pipeline)
    assert reply["outcome"] == "ok", reply
    return reply["diagnostics"][0]["message"]


@pytest.fixture(params=["landlock", "no landlock"])
def server(request, serve, helpers):
    launcher = [helpers / "without-landlock"] if request.param == "no landlock" else []
    return serve(launcher=launcher, environment={"SERVER_SECRET": "1"})


@pytest.fixture
def ordinary_server(serve, helpers):
    """A server that is not root's, with `work` as a folder that it can read."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        for program in PROGRAMS / "mlird-server", PROGRAMS / "mlird", helpers / "faulty-worker":
            shutil.copy(program, folder)
        server = serve(
            *("--worker", folder / "faulty-worker", "--work-dir", folder),
            faulty=False,
            programs=folder,
            listen=f"unix:{folder}/socket",
            launcher=AS_NOBODY if os.geteuid() == 0 else [],
        )
        server.work = folder
        yield server


@pytest.fixture
def secret():
    path = Path("secret.txt").absolute()
    path.write_text("the host's secret\n")
    return path


def test_probes_can_succeed(serve):
    server = serve()
    if not server.status()["sandbox"]["landlock_abi"]:
        pytest.skip("this kernel lacks Landlock")
    assert probe(server, "create", "own-file") == "allowed"
    assert probe(server, "read", ".") == "allowed"


def test_host_files(server, secret):
    before = secret.stat()
    for call in "read write truncate path mode-3 stream stat unlink chmod symlink".split():
        assert probe(server, call, secret) == "denied", call
    assert probe(server, "create", secret.with_name("new")) == "denied"
    assert probe(server, "read", "..") == "denied"
    assert secret.stat() == before and not secret.with_name("new").exists()


def test_path_that_the_client_did_not_send_does_not_exist(serve, secret):
    pipeline = f"probe{{call=redirected target={secret}}}"
    reply = stub_for(serve()).Compile(CompileRequest(input=b"module {}", pipeline=pipeline))
    assert reply.diagnostics[0].message == "denied"
    assert reply.result.missing_files == [bytes(secret)]


def test_location_does_not_quote_a_host_file(server, secret):
    Path("quote.mlir").write_text(f'func.func @f() -> i32 {{ return loc("{secret}":1:1) }}')
    for program in ["mlird", "compile"], ["mlird-opt"]:
        done = server.run(*program, "quote.mlir")
        assert f"{secret}:1:1: error" in done.stderr
        assert "host's secret" not in done.stderr


def test_programs(server):
    script = Path("script").absolute()
    script.write_text(f"#!/bin/sh\ntouch {script}.ran\n")
    script.chmod(0o755)
    assert probe(server, "exec", script) == probe(server, "fork") == "denied"


def test_network(server):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(str(server.folder / "target"))
        unix.listen()
        assert probe(server, "tcp", tcp.getsockname()[1]) == "denied"
        assert probe(server, "unix", unix.getsockname()) == "denied"


def test_other_processes(server):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        for call in "kill tgkill ptrace peek pidfd".split():
            assert probe(server, call, other.pid) == "denied", call
        assert other.poll() is None


def test_other_jobs(server):
    client = start_job(server, fault("hang"))
    if server.status()["jobs"]["workers"] > 1:
        job = min(children(worker_of(server)))
        for entry in "mem", "fd/1", "cwd":
            assert probe(server, "read", f"/proc/{job}/{entry}") == "denied"
    client.kill()
    client.wait()
    assert probe(server, "sockets") == "denied"


def test_environment_and_limits(server):
    assert probe(server, "getenv", "SERVER_SECRET") == "denied"
    assert Path(f"/proc/{worker_of(server)}/environ").read_bytes().count(b"SECRET") == 0
    assert probe(server, "share") == probe(server, "rlimit") == "denied"


def test_file_names_cannot_leave_the_folder(serve, tmp_path):
    server = serve()
    for name in f"{tmp_path}/escaped", "../escaped", f"a/{'../' * 20}{tmp_path}/escaped":
        request = CompileRequest(
            input=b"module {}",
            pipeline=f"probe{{call=redirected target={name}}}",
            files=[File(name=name.encode(), content=b"x")],
        )
        assert stub_for(server).Compile(request).diagnostics[0].message == "allowed"
        command = OptCommand(arguments=[b"--cse", f"--mlir-generate-reproducer={name}".encode()])
        files = [File(name=b"-", content=b"module {}")]
        reply = stub_for(server).Compile(CompileRequest(opt=command, files=files))
        assert reply.result.outcome == OUTCOME_OK and reply.files[0].name == name.encode()
    assert not [*tmp_path.rglob("escaped"), *server.folder.rglob("escaped")]


def test_without_landlock_says_so_and_refuses_what_needs_a_file(serve, helpers):
    server = serve(launcher=[helpers / "without-landlock"])
    assert "no Landlock" in server.run("mlird", "status").stdout
    assert "lacks Landlock" in server.log
    assert_serves(server)
    assert FOLDED in server.run("mlird-opt", "--canonicalize", "add.mlir").stdout
    done = server.run("mlird-opt", "--cse", "--mlir-generate-reproducer=out.mlir", "add.mlir")
    assert done.returncode == 1
    assert "needs the file 'out.mlir', but this server's kernel lacks Landlock" in done.stderr


def test_works_for_an_ordinary_user_without_capabilities(ordinary_server, secret):
    readable = shutil.copy(secret, ordinary_server.work)
    assert_serves(ordinary_server)
    assert probe(ordinary_server, "create", "own-file") == "allowed"
    assert probe(ordinary_server, "read", readable) == "denied"


def test_jobs_cannot_dump_core(ordinary_server):
    """The kernel gives root the /proc files of a process that it will not dump."""
    def is_dumpable(pid):
        return Path(f"/proc/{pid}/stat").stat().st_uid != 0

    with start_job(ordinary_server, fault("hang")) as client:
        try:
            worker = worker_of(ordinary_server)
            assert is_dumpable(worker)
            # A job that is forked ahead takes a moment to confine itself.
            wait_for(lambda: {is_dumpable(job) for job in children(worker)} == {False}, seconds=20)
        finally:
            client.kill()
    crash = compile_add(ordinary_server, fault("segfault"))
    assert crash.returncode == 3 and "FaultPass::runOnOperation" in crash.stderr


def test_shipped_worker_has_no_faulty_passes(serve):
    lines = serve(faulty=False).run("mlird", "passes").stdout.splitlines()
    names = [line.split()[0] for line in lines]
    assert "canonicalize" in names and not {"fault", "probe"} & set(names)
