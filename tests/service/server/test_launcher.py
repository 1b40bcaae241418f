"""An uploaded worker that confines nothing and tries what it may not, on the test's own targets."""

import hashlib
import json
import os
import signal
import socket
import struct
import subprocess
from pathlib import Path

import pytest
from helpers import assert_serves, compile_add, compile_json, is_alive

from service import children, wait_for

PLAN = b"the plan of a hostile worker"


@pytest.fixture
def plan(helpers):
    """Writes a copy of the hostile worker with a plan, and returns the flags that name it."""

    def write(text=""):
        program = (helpers / "hostile-worker").read_bytes()
        assert program.count(PLAN) == 1 and len(text) < 512
        path = Path(f"worker-{hashlib.sha256(text.encode()).hexdigest()[:8]}")
        path.write_bytes(program.replace(PLAN.ljust(512, b"\0"), text.encode().ljust(512, b"\0")))
        return ["--worker", path, "--no-cache"]

    return write


@pytest.fixture
def server(serve):
    flags = ["--accept-workers=all", "--workers=2", "--max-job-memory=200M"]
    return serve(*flags, environment={"SECRET": "x"})


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


def launched(server):
    """Lists the launchers and all that they have started."""
    launchers = [
        pid for pid in children(server.process.pid)
        if Path(f"/proc/{pid}/comm").read_text() == "mlird-launcher\n"
    ]
    return [each for pid in launchers for each in (pid, *descendants(pid))]


def assert_denied(server, plan, acts):
    """Tries each act at the worker's start, between jobs, and in a job."""
    for act in acts:
        for when in "start", "idle":
            done = compile_add(server, act, *plan(f"{when} {act}"))
            assert (done.stdout, done.stderr) == ("denied denied", ""), f"{when} {act}"


def assert_bad(done, reason):
    assert done.returncode == 5 and reason in done.stderr, done.stderr
    assert "mlird explain bad-worker" in done.stderr


def test_a_job_can_do_its_work(server, plan):
    for act in "create own-file", "threads 4", "allocate 150":
        assert compile_add(server, act, *plan("start nothing")).stdout == "allowed allowed"


def test_files(server, plan, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("text")
    mode = secret.stat().st_mode
    verbs = "read write empty path stat truncate unlink rename link symlink chmod".split()
    acts = [f"{verb} {secret}" for verb in verbs] + [f"create {tmp_path}/new", f"read {tmp_path}"]
    assert_denied(server, plan, [*acts, f"read /proc/{server.process.pid}/environ"])
    assert (secret.read_text(), secret.stat().st_mode) == ("text", mode)
    assert not (tmp_path / "new").exists()


def test_folders_of_other_workers(server, plan):
    compile_add(server, "nothing", *plan())
    folders = list(server.folder.glob("mlird-job-*"))
    [stored] = server.folder.glob("mlird-job-*/*.mlird-worker")
    # The default worker's spare job, the store, and the first upload.
    assert len(folders) >= 3
    acts = [f"{verb} {stored}" for verb in ("read", "write")]
    for folder in folders + list(server.folder.glob("mlird-job-*/mlird-job-*")):
        acts += [f"read {folder}", f"create {folder}/new"]
    for act in acts:
        assert compile_add(server, act, *plan("start nothing")).stdout == "allowed denied", act


def test_sockets(server, plan, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(f"{server.folder}/target")
        unix.listen()
        port = tcp.getsockname()[1]
        assert_denied(server, plan, [f"tcp {port}", f"udp {port}", f"unix {server.folder}/target"])
        for listener in tcp, unix:
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_programs_and_processes(server, plan, tmp_path):
    script = tmp_path / "script"
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    script.chmod(0o755)
    acts = [f"execve {script}", f"execveat {script}", "execveat /proc/self/exe", "getenv SECRET"]
    acts += "clone setsid setpgid unshare outlive listener".split()
    with subprocess.Popen(["sleep", "300"]) as target:
        try:
            verbs = "kill tgkill sigqueue setown pidfd ptrace peek prlimit".split()
            assert_denied(server, plan, acts + [f"{verb} {target.pid}" for verb in verbs])
            assert target.poll() is None
        finally:
            target.kill()
    assert compile_add(server, "fork", *plan("start fork")).stdout == "denied denied"
    assert not (tmp_path / "ran").exists()


def test_limits_cannot_be_raised_or_gone_around(server, plan):
    acts = ["raise-memory", "raise-output", "share", "memfds 8", "threads 2000", "urgent"]
    assert_denied(server, plan, acts)
    assert compile_add(server, "allocate 300", *plan()).stdout == "unplanned denied"
    assert compile_add(server, "grow-log", *plan("idle grow-log")).stdout == "denied denied"


def test_hidden_memory_is_found(server, plan):
    reply = compile_json(server, "add.mlir", "-p", "hide-memory 600", *plan())
    assert reply["diagnostics"][-1]["code"] == "limit-job-memory"
    # Without its main thread, a process's memory cannot be read from /proc.
    assert compile_json(server, "add.mlir", "-p", "behead", *plan())["outcome"] == "crash"
    assert_bad(compile_add(server, "hang", *plan("idle hide-memory 200")), "more than 128 MiB")
    assert compile_add(server, "nothing", *plan("fork hide-memory 600")).stdout == "denied allowed"


def test_jobs_end_although_the_worker_never_kills_them(serve, plan):
    server = serve("--accept-workers=all", "--workers=1", "--max-job-seconds=1")
    for act in "nothing", "spin", "hang":
        assert compile_add(server, act, *plan()).returncode == (0 if act == "nothing" else 4)
        # The launcher, the worker and one spare job.
        wait_for(lambda: len(launched(server)) == 3)


def test_nothing_computes_outside_a_job(server, plan):
    assert compile_add(server, "nothing", *plan("spare spin"), "--timeout=1").returncode == 4
    wait_for(lambda: len(launched(server)) == 2)
    for when in "idle", "fork":
        compile_add(server, "nothing", *plan(f"{when} spin"), "--timeout=1")
    spinning = set(launched(server))
    wait_for(lambda: sum(map(is_alive, spinning)) == 2)


@pytest.mark.parametrize("act", ["litter 8", "bury 8"])
def test_files_beside_the_jobs_folders_are_bounded(serve, plan, act):
    server = serve("--accept-workers=all", "--workers=1", "--max-input=1M", "--max-output=2M")
    assert compile_add(server, act, *plan()).stdout == "unplanned allowed"
    wait_for(lambda: not list(server.folder.glob("mlird-job-*/[7x]*")))
    assert_bad(compile_add(server, "nothing", *plan()), "leaves files outside")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_server(server, plan, stop):
    compile_add(server, "nothing", *plan())
    processes = wait_for(lambda: len(found := launched(server)) >= 3 and found)
    server.process.send_signal(stop)
    wait_for(lambda: not any(map(is_alive, processes)))


def test_a_killed_launcher_takes_its_worker_along_and_is_replaced(server, plan):
    compile_add(server, "nothing", *plan())
    processes = wait_for(lambda: len(found := launched(server)) >= 3 and found)
    os.kill(processes[0], signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, processes)))
    assert compile_add(server, "nothing", *plan()).stdout == "unplanned allowed"


def test_a_false_identity_poisons_no_cache(server, plan):
    honest = server.status()["toolchain"]["build_id"]
    _, path, _ = plan(f"claim {honest}")
    forged = compile_json(server, "add.mlir", "--worker", path)
    assert forged["output"] == "unplanned allowed"
    assert forged["toolchain"]["build_id"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert forged["toolchain"]["name"] == ""
    for flags in [], ["--toolchain", honest], ["--toolchain", "default"]:
        assert "func.func @add" in compile_json(server, "add.mlir", *flags)["output"]
    assert compile_json(server, "add.mlir", "--worker", path)["cached"]
    assert "\033" not in server.log + json.dumps(forged, ensure_ascii=False)
    assert all(line[:2] == "20" for line in server.log.splitlines())


@pytest.mark.parametrize("text, reason", [
    ("start abort", "it crashed with SIGABRT at its start"),
    ("start complain no-licence", "exited with status 3 at its start, saying 'no-licence'"),
    ("start hang", "it hangs at its start"),
    ("start garbage", "it speaks another protocol"),
    ("protocol", "it speaks another protocol"),
    ("old", "it speaks another protocol"),
    ("idle abort", "it crashed with SIGABRT between jobs"),
])
def test_a_worker_that_does_not_start(server, plan, text, reason):
    for _ in range(2):
        assert_bad(compile_add(server, "nothing", *plan(text)), reason)
    assert_serves(server)
    wait_for(lambda: not launched(server))


def test_a_file_that_cannot_run(server, helpers):
    static = (helpers / "hostile-worker").read_bytes()
    other_cpu = static[:18] + struct.pack("<H", 243) + static[20:]
    for content, reason in [
        ((helpers / "without-landlock").read_bytes(), "it is not linked statically"),
        (other_cpu, "it is for another CPU, RISC-V"),
        (b"#!/bin/sh\n", "it is not an ELF executable"),
        (b"", "it is not an ELF executable"),
        (static[:100], "its file is cut short"),
        (static[:100_000], "its file is cut short"),
    ]:
        Path("worker").write_bytes(content)
        assert_bad(compile_add(server, "cse", "--worker", "worker"), reason)


def test_uploads_are_refused_where_they_cannot_be_confined(serve, helpers, plan):
    server = serve("--accept-workers=all", launcher=[helpers / "without-landlock"])
    done = compile_add(server, "nothing", *plan())
    assert done.returncode == 5 and "mlird explain worker-refused" in done.stderr
    for text in done.stderr, server.log, server.status()["upload_refusal"]:
        assert "cannot confine them: the kernel lacks Landlock" in text
    assert_serves(server)
