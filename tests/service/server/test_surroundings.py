"""Faults of the server's machine, which are no answer to a request."""

import os
import resource
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from farm import free_ports, is_listening
from helpers import (
    assert_serves,
    compile_add,
    compile_json,
    fault,
    health_of,
    start_job,
    with_own_mount,
)

from service import wait_for

WRITES_A_FILE = ["add.mlir", "--cse", "--mlir-generate-reproducer=made.mlir"]


@pytest.fixture
def serve_on_small_disk(serve):
    """Starts a server whose --work-dir is a small disk that it alone has mounted."""

    def start(*flags):
        work = Path("work").resolve()
        work.mkdir()
        launcher = with_own_mount("-t tmpfs -o size=64k,nr_inodes=16 none work")
        server = serve("--workers=1", "--work-dir", work, *flags, launcher=launcher)
        return server, Path(f"/proc/{server.process.pid}/root{work}")

    return start


@pytest.fixture
def redis():
    [port] = free_ports(1)
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: is_listening(port))
        yield f"--redis=redis://127.0.0.1:{port}"
        process.kill()


def use_up_space(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(1 << 20))


def use_up_inodes(disk):
    with pytest.raises(OSError, match="No space"):
        for n in range(100):
            (disk / f"filler{n}").touch()


def empty(disk):
    for filler in disk.glob("filler*"):
        filler.unlink()


def readiness(port):
    try:
        return build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/readyz").status
    except HTTPError as error:
        return error.code


@pytest.mark.parametrize("use_up", [use_up_space, use_up_inodes])
def test_full_disk_is_not_cached_and_the_job_goes_elsewhere(
    serve, serve_on_small_disk, redis, use_up
):
    full, disk = serve_on_small_disk(redis, "--cache-dir=cache")
    roomy = serve(redis)
    use_up(disk)
    done = full.run("mlird-opt", *WRITES_A_FILE)
    assert done.returncode == 5 and "No space left" in done.stderr and "--work-dir" in done.stderr
    assert not list(Path("cache").iterdir())
    both = f"--server={full.address},{roomy.address}"
    for _ in range(8):
        assert full.run("mlird-opt", *WRITES_A_FILE, both, "--no-cache").returncode == 0
    empty(disk)
    for server in roomy, full:
        os.remove("made.mlir")
        assert server.run("mlird-opt", *WRITES_A_FILE).returncode == 0
        assert "func.func @add" in Path("made.mlir").read_text()


def test_server_with_a_full_disk_is_not_ready_by_either_probe(serve_on_small_disk):
    [port] = free_ports(1)
    server, disk = serve_on_small_disk(f"--http=127.0.0.1:{port}")
    use_up_space(disk)
    server.run("mlird-opt", *WRITES_A_FILE)
    assert (readiness(port), health_of(server)) == (503, "NOT_SERVING")
    empty(disk)
    assert (readiness(port), health_of(server)) == (200, "SERVING")


def test_health_follows_a_missing_work_folder(serve):
    os.mkdir("work")
    server = serve("--work-dir", Path("work").resolve())
    shutil.rmtree("work")
    wait_for(lambda: health_of(server) == "NOT_SERVING", 20)
    assert server.run("mlird-opt", *WRITES_A_FILE).returncode == 5
    os.mkdir("work")
    wait_for(lambda: health_of(server) == "SERVING")
    assert server.run("mlird-opt", *WRITES_A_FILE).returncode == 0


def test_job_that_loses_its_folder_runs_again(serve):
    os.mkdir("work")
    server = serve("--work-dir", Path("work").resolve())
    flags = ["--fault=kind=sleep amount=1000", "--mlir-print-ir-after-all"]
    client = server.start("mlird-opt", "add.mlir", *flags, "--mlir-print-ir-tree-dir=dumps")
    wait_for(lambda: server.status()["jobs"]["running"])
    for folder in Path("work").iterdir():
        folder.rmdir()
    assert client.communicate()[1] == "" and client.returncode == 0
    assert len(list(Path("dumps").rglob("*.mlir"))) == 1


@pytest.mark.parametrize("kind, status", [("segfault", 3), ("abort", 3), ("hang", 4)])
def test_dumps_from_before_a_crash_or_a_limit_come_back(serve, kind, status):
    flags = ["--canonicalize", f"--fault=kind={kind}", "--mlir-print-ir-before-all"]
    server = serve("--max-job-seconds=1")
    done = server.run("mlird-opt", "add.mlir", *flags, "--mlir-print-ir-tree-dir=./dumps")
    assert done.returncode == status
    dumps = {path.stem.split("_")[-1]: path.read_text() for path in Path("dumps").rglob("*.mlir")}
    assert set(dumps) == {"canonicalize", "fault"}
    assert "arith.addi" in dumps["canonicalize"] and "constant 42" in dumps["fault"]


def test_server_accepts_again_after_running_out_of_descriptors(serve):
    server = serve("--workers=1", listen="127.0.0.1:0")
    descriptors = Path(f"/proc/{server.process.pid}/fd")
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (100, 100))
    host, port = server.address.split(":")
    with ExitStack() as idle:
        for _ in range(120):
            idle.enter_context(socket.create_connection((host, int(port))))
        wait_for(lambda: len(list(descriptors.iterdir())) >= 97)
        assert compile_add(server, "cse", "--timeout=1").returncode == 5
    assert_serves(server)


def install_worker(source):
    os.replace(shutil.copy(source, "new"), "worker")


def test_rebuilt_worker_takes_the_next_job(serve, helpers):
    install_worker(helpers / "faulty-worker")
    server = serve("--workers=2", "--worker", Path("worker").resolve(), faulty=False)
    before = compile_json(server, "add.mlir")["toolchain"]
    running = start_job(server, fault("sleep", 2000))
    install_worker(server.programs / "mlird-worker")
    after = compile_json(server, "add.mlir")
    assert after["toolchain"] != before and not after["cached"]
    assert "was rebuilt" in server.log
    assert running.communicate()[1] == "" and running.returncode == 0


def test_rebuilt_worker_that_does_not_start_is_logged(serve, helpers):
    install_worker(helpers / "faulty-worker")
    server = serve("--worker", Path("worker").resolve(), faulty=False)
    install_worker(shutil.which("true"))
    for _ in range(3):
        assert_serves(server)
    assert server.log.count("has changed on disk, but jobs stay on build") == 1


def test_rebuilt_worker_that_hangs_is_tried_once(serve, helpers):
    install_worker(helpers / "faulty-worker")
    server = serve("--worker", Path("worker").resolve(), faulty=False)
    Path("slow").write_text(f"#!/bin/sh\necho >> {Path('tries').resolve()}; exec sleep 5\n")
    Path("slow").chmod(0o755)
    install_worker("slow")
    assert server.status()["serving"]
    assert compile_add(server, fault("sleep", 3000)).returncode == 0
    assert Path("tries").read_text() == "\n"
