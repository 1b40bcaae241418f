"""Two commits of examples/custom-worker, built against an installed mlird."""

import itertools
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from farm import ANSWERS, UPLOADS, Farm, read_metrics
from helpers import LLVM, build_environment

from service import PROGRAMS, wait_for

EXAMPLE = Path(__file__).parents[3] / "examples" / "custom-worker"
WORKER = "build/acme-worker"
ADD = "IRRewriter(op).replaceOpWithNewOp<arith::AddIOp>(op, half, half);"
SHIFT = """IRRewriter rewriter(op);
      Value one = arith::ConstantIntOp::create(rewriter, op.getLoc(), half.getType(), 1);
      rewriter.replaceOpWithNewOp<arith::ShLIOp>(op, half, one);"""
OWN_TESTS, MORE_TESTS = len(list(EXAMPLE.glob("test/*.mlir"))), 40


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.fixture(scope="module")
def commits(tmp_path_factory):
    """The built checkouts, by the op that each lowers acme.twice to."""
    folder = tmp_path_factory.mktemp("commits")
    first, second = folder / "first", folder / "second"

    def cmake(*arguments):
        subprocess.run(["cmake", *arguments], cwd=second, check=True)

    shutil.copytree(EXAMPLE, second, ignore=shutil.ignore_patterns("build"))
    cmake("--install", PROGRAMS.parent, "--component", "development", "--prefix", folder / "usr")
    cmake("--preset=default", f"-Dmlird_ROOT={folder}/usr")
    cmake("--build", "build")
    shutil.copytree(second, first)
    edit(second / "Acme.cpp", ADD, SHIFT)
    edit(second / "test/lower.mlir", "arith.addi", "arith.shli")
    cmake("--build", "build")
    yield {"arith.addi": first, "arith.shli": second}
    shutil.rmtree(folder)


def test_example_builds_and_is_served(serve, commits):
    worker = commits["arith.addi"] / WORKER
    server = serve("--worker", worker, faulty=False)
    done = server.run("mlird", "compile", EXAMPLE / "twice.mlir", "-p", "acme-lower,canonicalize")
    assert "arith.constant 42" in done.stdout
    assert "arith.addi" in server.run("mlird-opt", EXAMPLE / "twice.mlir", "--acme-lower").stdout
    assert "Lower acme ops" in server.run("mlird", "passes", "acme").stdout

    listing = ["--acme-list-ops", EXAMPLE / "twice.mlir"]
    served = server.run("mlird-translate", *listing).stdout
    assert "acme.twice" in served.split()
    alone = subprocess.check_output([worker, "--translate", *listing], text=True)
    assert alone == served
    assert "ModuleID" in server.run("mlird-translate", "--mlir-to-llvmir", input="").stdout
    assert "acme-list-ops" not in server.run("mlird-opt", "--help").stdout


def add_tests(checkout, op, run):
    """Both commits get the same requests, so that a cache that mixed them up would show."""
    for n in range(MORE_TESTS):
        name = f"@f{run}_{n}"
        source = (EXAMPLE / "twice.mlir").read_text().replace("@answer", name)
        (checkout / f"test/{n}.input").write_text(source)
        (checkout / f"test/{n}.mlir").write_text(
            f"// RUN: acme-opt --acme-lower < %S/{n}.input | FileCheck %s\n"
            f"// CHECK: {name}(\n// CHECK: {op}\n"
        )


def run_lit(farm, checkout, **variables):
    """Returns the numbers of tests that passed and failed, and the output."""
    environment = build_environment(farm.servers[0]) | {"MLIRD_SERVER": f"127.0.0.1:{farm.port}"}
    environment["PATH"] += f":{LLVM}"
    command = [sys.executable, LLVM / "lit", "-v", "-j4", checkout / "test"]
    done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
    counts = [len(re.findall(f"^{word}: acme", done.stdout, re.M)) for word in ("PASS", "FAIL")]
    return counts, done.stdout + done.stderr


def has_unread_call(host, port):
    address = f"{socket.inet_aton(host)[::-1].hex()}:{port:04x}".upper()
    # gRPC listens on an IPv6 socket where it can.
    lines = [line for table in Path("/proc/net").glob("tcp*") for line in table.open()]
    queues = [row[4] for row in map(str.split, lines) if row[1].endswith(address)]
    # Pings and acknowledgements are smaller.
    return any(int(queue.partition(":")[2], 16) > 300 for queue in queues)


def kill_and_replace_the_busiest(farm):
    jobs = farm.count(ANSWERS)
    index = jobs.index(max(jobs))
    host, victim = farm.hosts[index], farm.servers[index].process
    # A job is too short to aim at, so the server is held until a call waits for it.
    victim.send_signal(signal.SIGSTOP)
    try:
        wait_for(lambda: has_unread_call(host, farm.grpc_port))
    finally:
        victim.kill()
    farm.wait_for_servers(2)
    farm.start_server(host)
    return index


def test_two_commits_are_tested_at_once_on_a_farm_that_loses_a_server(commits):
    is_over = threading.Event()

    def keep_testing(op):
        for run in itertools.count():
            add_tests(commits[op], op, run)
            counts, output = run_lit(farm, commits[op])
            assert counts == [OWN_TESTS + MORE_TESTS, 0], output
            if is_over.is_set():
                return

    def wait_while_testing(condition):
        wait_for(lambda: any(suite.done() for suite in suites) or condition(), 120)

    with Farm() as farm, ThreadPoolExecutor() as pool:
        farm.start(True, "--workers=2", "--accept-workers=ci")
        assert farm.count("stored_workers") == [0, 0, 0]
        suites = [pool.submit(keep_testing, op) for op in commits]
        try:
            wait_while_testing(lambda: sum(farm.count(ANSWERS)) > MORE_TESTS)
            index = kill_and_replace_the_busiest(farm)
            wait_while_testing(lambda: farm.count(ANSWERS)[index] > 0)
        finally:
            is_over.set()
            for suite in suites:
                suite.result()
        assert max(farm.count(UPLOADS)) <= len(commits)
        cut_off = r'haproxy_backend_response_errors_total{proxy="by-digest"} [1-9]'
        assert re.search(cut_off, read_metrics("127.0.0.1", farm.stats_port))

        # The suites can tell the commits apart.
        for op, other in itertools.permutations(commits):
            counts, output = run_lit(farm, commits[op], MLIRD_WORKER=str(commits[other] / WORKER))
            assert counts == [OWN_TESTS - 1, MORE_TESTS + 1], output
            assert output.count("error: CHECK: expected string not found") == MORE_TESTS + 1
