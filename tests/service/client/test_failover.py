"""Several addresses, retries, and the private server as a stand-in."""

import os
import signal
from pathlib import Path

from helpers import FOLDED, fault, start_job, wait_for_jobs, worker_of

from service import children, wait_for

COMPILE = ("compile", "add.mlir", "--no-cache", "-p")


def started(*servers):
    return [server.status()["jobs"]["started"] for server in servers]


def run_on(servers, pipeline, *flags):
    addresses = ",".join(server.address for server in servers)
    return servers[0].run("mlird", *COMPILE, pipeline, "--server", addresses, *flags)


def test_one_shot_runs_are_spread(serve):
    servers = [serve(), serve(), serve()]
    for _ in range(60):
        assert run_on(servers, "canonicalize").returncode == 0
    assert sum(started(*servers)) == 60 and min(started(*servers)) > 0


def test_error_is_not_retried_and_crash_is_once_elsewhere(serve):
    servers = [serve(), serve()]
    assert run_on(servers, fault("segfault")).returncode == 3
    assert started(*servers) == [1, 1]
    assert run_on(servers, fault("error")).returncode == 1
    assert sum(started(*servers)) == 3


def test_job_killed_once_succeeds(serve):
    server = serve("--workers", "1")
    job = start_job(server, f"{fault('sleep', 1000)},canonicalize")
    # The other child is the spare that waits for the next job.
    os.kill(min(children(worker_of(server))), signal.SIGKILL)
    output, errors = job.communicate()
    assert FOLDED in output, errors
    assert started(server) == [2]


def test_job_leaves_a_busy_a_draining_and_a_dead_server(serve):
    busy, draining, dead, free = (serve("--workers=1", "--max-queue-jobs=0") for _ in range(4))
    jobs = [start_job(server, fault("hang")) for server in (busy, draining)]
    draining.process.terminate()
    dead.process.kill()
    wait_for(lambda: "draining" in draining.log)
    for _ in range(12):
        assert FOLDED in run_on([free, busy, draining, dead], "canonicalize").stdout
    assert started(free) == [12]
    for job in jobs:
        job.kill()
        job.communicate()
    wait_for_jobs(busy, running=0)


def test_fallback_is_asked_for_and_announced_once(client):
    absent = f"unix:{client.folder}/absent"
    assert client(*COMPILE, "canonicalize", MLIRD_SERVER=absent).returncode == 5
    done = client(*COMPILE, "canonicalize", "add.mlir", "--fallback-local", MLIRD_SERVER=absent)
    assert done.returncode == 0 and done.stdout.count(FOLDED) == 2
    assert done.stderr.count("using the private server") == 1 and absent in done.stderr


def test_no_fallback_from_a_server_that_answers(serve, client):
    Path("tokens").write_text("0123456789abcdef0123456789abcdef\n")
    guarded, busy = serve("--token-file", "tokens"), serve("--workers=1", "--max-queue-jobs=0")
    job = start_job(busy, fault("hang"))
    for server in guarded, busy:
        done = client(*COMPILE, "", "--fallback-local", "--timeout=1", MLIRD_SERVER=server.address)
        assert done.returncode == 5 and "private server" not in done.stderr
    job.kill()
    job.communicate()


def test_passes_are_listed_by_the_fallback(client):
    done = client("passes", "cse", "--fallback-local", MLIRD_SERVER=f"unix:{client.folder}/absent")
    assert done.returncode == 0 and "cse" in done.stdout and "private server" in done.stderr
