"""Crashes, cancels, and the death of a worker or of the server."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from helpers import (
    FOLDED,
    assert_serves,
    compile_add,
    compile_json,
    fault,
    health_of,
    is_alive,
    start_job,
    wait_for_jobs,
    worker_of,
)

from service import children, wait_for


@pytest.mark.parametrize(
    "kind, cause",
    [
        ("abort", "SIGABRT"),
        ("segfault", "SIGSEGV"),
        ("fatal", "the fault's last words"),
        ("segfault-after-enomem", "SIGSEGV"),
    ],
)
def test_crash_is_reported_and_harms_nothing(serve, kind, cause):
    server = serve()
    bystander = start_job(server, f"{fault('sleep', 300)},canonicalize")
    done = compile_add(server, f"cse,{fault(kind)}")
    assert (done.returncode, done.stdout) == (3, "")
    assert cause in done.stderr
    assert "the pass 'fault' on func.func @add at add.mlir:1:1" in done.stderr
    assert "FaultPass::runOnOperation" in done.stderr.partition("stack trace")[2]
    assert FOLDED in bystander.communicate()[0]
    assert_serves(server)


@pytest.mark.parametrize("kind", ["senseless-list", "negative-size"])
def test_senseless_allocation_is_a_crash_and_not_a_lack_of_memory(serve, kind):
    done = compile_add(serve("--max-job-memory=256M"), fault(kind, 8))
    assert (done.returncode, done.stdout) == (3, "")
    assert "bytes at once, which is out of all proportion" in done.stderr
    assert "FaultPass::runOnOperation" in done.stderr.partition("stack trace")[2]


@pytest.mark.parametrize("kind", ["exit", "garbage", "lie"])
def test_job_that_breaks_the_protocol_has_crashed(serve, kind):
    server = serve()
    assert compile_json(server, "add.mlir", "-p", fault(kind))["outcome"] == "crash"
    assert_serves(server)


def test_half_a_message_cannot_outlast_the_time_limit(serve):
    assert compile_add(serve("--max-job-seconds=1"), fault("half-frame")).returncode == 4


def test_crash_keeps_earlier_diagnostics(serve):
    reply = compile_json(serve(), "add.mlir", "-p", f"{fault('warn', 1)},{fault('abort')}")
    assert [entry["severity"] for entry in reply["diagnostics"]] == ["warning", "error"]


def test_ctrl_c_kills_the_job(serve):
    server = serve("--workers=1")
    [job] = wait_for(lambda: children(worker_of(server)))
    client = start_job(server, fault("hang"))
    client.send_signal(signal.SIGINT)
    assert client.wait() == -signal.SIGINT
    wait_for(lambda: not is_alive(job))
    assert_serves(server)


def test_deadline_kills_the_job(serve):
    server = serve("--workers=1")
    [job] = wait_for(lambda: children(worker_of(server)))
    done = compile_add(server, fault("hang"), "--timeout=1")
    assert done.returncode == 4 and "--timeout" in done.stderr
    wait_for(lambda: not is_alive(job))
    assert_serves(server)


def test_dead_worker_is_replaced_and_its_job_runs_again(serve):
    server = serve()
    client = start_job(server, f"{fault('sleep', 500)},canonicalize")
    os.kill(worker_of(server), signal.SIGKILL)
    assert FOLDED in client.communicate()[0]
    assert "the worker has died" in server.log


def test_health_is_not_serving_without_a_worker(serve, helpers):
    program = Path("worker").absolute()
    program.symlink_to(helpers / "faulty-worker")
    server = serve("--worker", program, faulty=False)
    program.unlink()
    os.kill(worker_of(server), signal.SIGKILL)
    wait_for(lambda: health_of(server) == "NOT_SERVING")
    assert server.run("mlird", "status").returncode == 5
    program.symlink_to(helpers / "faulty-worker")
    wait_for(lambda: health_of(server) == "SERVING")
    assert_serves(server)


def test_no_job_outlives_a_killed_server(serve):
    server = serve()
    client = start_job(server, fault("hang"))
    worker = worker_of(server)
    processes = [worker, *children(worker)]
    server.process.kill()
    wait_for(lambda: not any(map(is_alive, processes)))
    assert len(processes) > 1 and client.wait() == 5


def test_next_server_removes_the_folders_of_a_killed_one(serve):
    killed = serve("--work-dir=.")
    killed.process.kill()
    killed.process.wait()
    [folder] = Path().glob("mlird-job-*")
    os.utime(folder, (0, 0))
    serve("--work-dir=.")
    assert not folder.exists()


def test_sigterm_lets_running_jobs_finish_and_takes_no_more(serve):
    server = serve()
    [job] = wait_for(lambda: children(worker_of(server)))
    os.kill(job, signal.SIGSTOP)
    client = start_job(server, "canonicalize")
    server.process.terminate()
    wait_for(lambda: health_of(server) == "NOT_SERVING")
    refused = compile_add(server, "cse")
    assert refused.returncode == 5 and "shutting down" in refused.stderr
    os.kill(job, signal.SIGCONT)
    assert FOLDED in client.communicate()[0]
    assert server.process.wait() == 0
    assert not list(server.folder.glob("mlird-job-*"))


def test_drain_ends_at_the_grace_period(serve):
    server = serve("--drain-seconds=1")
    client = start_job(server, fault("hang"))
    wait_for_jobs(server, running=1)
    server.process.terminate()
    assert server.process.wait() == 0
    assert client.wait() == 5


def test_program_that_is_no_worker_stops_the_server_from_starting(serve):
    with pytest.raises(RuntimeError, match="exited with 1.*did not start"):
        serve("--worker", shutil.which("true"), faulty=False)


def test_second_server_does_not_take_the_socket(serve):
    first = serve()
    with pytest.raises(RuntimeError, match="already listens"):
        serve(listen=first.address)
    assert_serves(first)
