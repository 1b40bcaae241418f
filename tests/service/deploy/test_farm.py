"""The farm of docs/operations/farm.md, while its parts fail."""

import itertools
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from farm import DEPLOY, HOSTS, Farm, read_metrics
from helpers import FOLDED, compile_json, fault, wait_for_jobs

from service import PROGRAMS, wait_for

JOBS = 2000
with_tls = pytest.mark.parametrize("farm", [True], ids=["tls"], indirect=True)
with_and_without_tls = pytest.mark.parametrize(
    "farm", [False, True], ids=["plain", "tls"], indirect=True
)


@pytest.fixture
def farm(request, helpers):
    with Farm() as farm:
        farm.start(request.param, "--workers=2", "--worker", helpers / "faulty-worker")
        yield farm


def write_job(n, padding=0):
    """Its answer holds a number that no other job's does."""
    Path(f"{n}.mlir").write_text(
        f"func.func @f() -> i32 {{ %a = arith.constant {n} : i32 "
        "%b = arith.addi %a, %a : i32 return %b : i32 }" + " " * padding
    )
    return f"{n}.mlir"


def check_jobs(farm, numbers):
    files = [write_job(n, padding=2 << 20 if n % 97 == 0 else 0) for n in numbers]
    done = farm.run("compile", "--json", "-p", "canonicalize", *files)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["file"] for reply in replies] == files, done.stderr
    for n, reply in zip(numbers, replies):
        assert reply["outcome"] == "ok", json.dumps(reply)
        assert f"arith.constant {2 * n} : i32" in reply["output"]


def started(server):
    return server.status()["jobs"]["started"]


def is_shared(source, other, n):
    """Compiles something new on one server, and tells whether the other has it."""
    arguments = [write_job(n), "-p", "canonicalize"]
    first = compile_json(source, *arguments)
    # The write to Redis may come after the reply.
    source.status()
    second = compile_json(other, *arguments)
    assert not first["cached"] and first["output"] == second["output"]
    return second["cached"]


def start_hanging_job(farm):
    """Returns a client of the proxy, and the server that runs its job."""
    command = [PROGRAMS / "mlird", "compile", "add.mlir", "-p", fault("hang")]
    client = farm.enter_context(subprocess.Popen(command, env=farm.environment))
    farm.callback(client.kill)
    return client, wait_for(lambda: next(filter(started, farm.servers), None))


@with_and_without_tls
def test_no_job_is_lost_while_parts_fail(farm):
    killed, drained, survivor = farm.servers
    unused = itertools.count(JOBS)
    # Of each 50 jobs, 10 have a client to themselves and 40 share one.
    edges = [n for n in range(JOBS + 1) if n % 50 <= 10]
    runs = [range(*ends) for ends in itertools.pairwise(edges)]

    with ThreadPoolExecutor(8) as pool:
        def load(fifth):
            """Returns once a fifth of the jobs is well under way."""
            share = [run for run in runs if run.start * 5 // JOBS == fifth]
            futures = [pool.submit(check_jobs, farm, run) for run in share]
            futures[len(futures) // 4].result()
            return futures

        futures = load(0)
        assert all(started(server) > 0 for server in farm.servers)
        futures += load(1)
        killed.process.kill()
        futures += load(2)
        farm.redis.kill()
        futures += load(3)
        drained.process.terminate()
        futures += load(4)
        farm.start_redis()
        for future in futures:
            future.result()

    assert sum(map(len, runs)) == JOBS and len(futures) == len(runs)
    assert drained.process.wait(60) == 0
    metrics = read_metrics(HOSTS[2], farm.http_port)
    assert float(re.search(r"^mlird_redis_errors_total (\S+)", metrics, re.M)[1]) > 0

    # A server that comes back gets work again, and shares results through the new Redis.
    farm.wait_for_servers(1)
    returned = farm.start_server(HOSTS[0])
    farm.wait_for_servers(2)
    check_jobs(farm, list(itertools.islice(unused, 20)))
    assert started(returned) > 0
    wait_for(lambda: is_shared(survivor, returned, next(unused)))


@with_tls
def test_a_running_job_moves_when_its_server_is_killed(farm):
    client, server = start_hanging_job(farm)
    server.process.kill()
    others = [other for other in farm.servers if other is not server]
    wait_for(lambda: any(map(started, others)) or client.poll() is not None)
    assert client.poll() is None


@with_and_without_tls
def test_a_client_that_leaves_cancels_its_job(farm):
    client, server = start_hanging_job(farm)
    client.kill()
    wait_for_jobs(server, running=0)


@with_tls
def test_a_draining_server_turns_no_job_away(farm):
    """It stays up for its hanging job, and has the fewest calls, since it refuses them at once."""
    client, server = start_hanging_job(farm)
    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(check_jobs, farm, range(n, n + 20)) for n in range(0, 320, 20)]
        futures[0].result()
        server.process.terminate()
        for future in futures:
            future.result()
    farm.wait_for_servers(2)
    assert client.poll() is None and server.process.poll() is None


@with_tls
def test_full_servers_make_large_jobs_wait(farm):
    """A refusal comes while the upload is still under way."""
    for server in farm.servers:
        server.close()
    farm.wait_for_servers(0)
    flags = [flag for flag in farm.flags if flag != "--workers=2"]
    server = farm.start_server(HOSTS[0], *flags, "--workers=1", "--max-queue-jobs=0")
    farm.wait_for_servers(1)
    files = [write_job(n, padding=2 << 20) for n in range(24)]
    done = farm.run("compile", "-j12", "--out-dir=out", *files)
    assert done.returncode == 0, done.stderr
    assert "is busy" in server.log


@with_tls
def test_clients_need_the_authority_and_a_token(farm):
    def compile_with(**variables):
        return farm.run("compile", "add.mlir", "-p", "canonicalize", **variables)

    assert FOLDED in compile_with().stdout
    Path("wrong.token").write_text("wrong\n")
    refused = compile_with(MLIRD_TOKEN_FILE="wrong.token")
    assert refused.returncode == 5 and "token" in refused.stderr
    subprocess.run([DEPLOY / "make-secrets", "other", "127.0.0.1"], check=True)
    assert compile_with(MLIRD_TLS_CA="other/tls/ca.crt").returncode == 5


@with_tls
def test_the_proxy_refuses_a_server_of_another_authority(farm):
    for server in farm.servers:
        server.close()
    farm.wait_for_servers(0)
    subprocess.run([DEPLOY / "make-secrets", "other", "127.0.0.1"], check=True)
    flags = [flag.replace("secrets/tls", "other/tls") for flag in map(str, farm.flags)]
    stranger = farm.start_server(HOSTS[0], *flags)
    farm.wait_for_servers(1)
    assert farm.run("compile", "add.mlir").returncode == 5
    assert "request=" not in stranger.log


@with_tls
def test_alerts_and_the_autoscaler_name_real_metrics(farm):
    check_jobs(farm, [1])
    served = "".join(read_metrics(host, farm.http_port) for host in HOSTS)
    files = ["prometheus/alerts.yml", "kubernetes/queue-autoscaling/kustomization.yaml"]
    text = "".join((DEPLOY / name).read_text() for name in files)
    assert set(re.findall(r"mlird_\w+", text)) <= set(re.findall(r"^mlird_\w+", served, re.M))
    assert 'mlird_jobs_total{outcome="crash"}' in served
    assert 'mlird_jobs_total{outcome="limit"}' in served
