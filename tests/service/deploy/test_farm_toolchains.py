"""Which servers the farm's proxy picks for a toolchain."""

import json
import signal
from pathlib import Path

import pytest
from farm import ANSWERS, UPLOADS, Farm
from helpers import FOLDED, build_worker, fault, with_own_mount, write_functions

from service import wait_for

FOLD = ["compile", "add.mlir", "-p", "canonicalize", "--no-cache"]


@pytest.fixture
def farm():
    with Farm() as farm:
        yield farm


@pytest.fixture
def build(helpers):
    return lambda name: build_worker(name, helpers / "faulty-worker", name)


def count_jobs(farm, state="started"):
    return [server.status()["jobs"][state] for server in farm.servers]


def find_server(farm, worker):
    """Runs one job, and returns the index of the server that answered it."""
    before = farm.count(ANSWERS)
    done = farm.run(*FOLD, "--worker", worker)
    assert FOLDED in done.stdout, done.stderr
    wait_for(lambda: farm.count(ANSWERS) != before)
    return [new - old for old, new in zip(before, farm.count(ANSWERS))].index(1)


def run_batch(farm, count, *flags):
    """Returns the toolchain of each answer."""
    for i in range(count):
        write_functions(f"{i}.mlir", i + 1)
    done = farm.run("compile", "--json", "--no-cache", *flags, *(f"{i}.mlir" for i in range(count)))
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["outcome"] for reply in replies] == ["ok"] * count, done.stdout
    return [reply["toolchain"] for reply in replies]


def test_a_worker_keeps_to_one_server_and_workers_spread_out(farm, build):
    farm.start(True, "--accept-workers=ci")
    # By chance alone, a server would get none of them once in 60,000 runs.
    workers = [build(f"w{i}") for i in range(30)]
    homes = [find_server(farm, worker) for worker in workers]
    assert set(homes) == {0, 1, 2}
    for worker, home in list(zip(workers, homes))[:4]:
        assert [find_server(farm, worker) for _ in range(3)] == [home] * 3
    assert sum(farm.count(UPLOADS)) == len(workers)

    # When a server goes, only its own workers move.
    farm.hosts = farm.hosts[:2]
    farm.servers[2].process.kill()
    farm.wait_for_servers(2)
    for worker, home in list(zip(workers, homes))[:12]:
        assert home in (find_server(farm, worker), 2)


def test_a_parallel_suite_gets_several_servers_but_not_all(farm, build):
    farm.start(False, "--accept-workers=all", "--workers=12", own_flags=[()] * 6)
    worker = build("own")
    for calls in range(1, 13):
        farm.spawn("compile", "add.mlir", "-p", fault("sleep", 99_000 + calls), "--worker", worker)
        wait_for(lambda: sum(farm.count("jobs_running")) == calls)
    # A server takes at most 150% of the average of two calls.
    running = farm.count("jobs_running")
    assert max(running) == 3 and 0 in running
    assert farm.count(UPLOADS) == [bool(count) for count in running]


def test_clients_that_start_together_cause_at_most_one_upload_for_a_server(farm, build):
    farm.start(True, "--accept-workers=ci")
    worker = build("own")
    for client in [farm.spawn(*FOLD, "--worker", worker) for _ in range(20)]:
        output, errors = client.communicate()
        assert FOLDED in output and errors == ""
    assert max(farm.count(UPLOADS)) == 1
    # Nor did a client send it in vain.
    assert max(farm.count("received_bytes_total")) < worker.stat().st_size / 2


def test_a_batch_keeps_to_one_build_while_the_other_servers_idle(farm, build):
    farm.start(True, "--workers=2", own_flags=[["--worker", build(name)] for name in "abc"])
    toolchains = run_batch(farm, 100, "-j8")
    assert len({toolchain["build_id"] for toolchain in toolchains}) == 1
    # The first eight jobs began before there was an answer to keep to.
    *others, chosen = sorted(count_jobs(farm))
    assert chosen == 100 and sum(others) < 8


def test_a_toolchain_that_one_server_has_is_found_while_that_is_the_busiest(farm, build):
    farm.start(True, "--workers=3", own_flags=[[], [f"--worker=team={build('own')}"], []])
    farm.spawn("compile", "add.mlir", "-p", fault("hang"), "--toolchain=team")
    wait_for(lambda: count_jobs(farm, "running") == [0, 1, 0])
    for _ in range(10):
        assert [each["name"] for each in run_batch(farm, 2, "--toolchain=team")] == ["team"] * 2
    assert count_jobs(farm) == [0, 21, 0]
    done = farm.run(*FOLD, "--toolchain=absent")
    assert done.returncode == 5 and "team (" in done.stderr


def test_a_worker_finds_the_one_server_that_accepts_it(farm, build):
    farm.start(True, own_flags=[[], [], ["--accept-workers=ci"]])
    assert [find_server(farm, build(f"w{i}")) for i in range(8)] == [2] * 8


@pytest.mark.parametrize("options", ["size=1M", "noexec"])
def test_a_worker_leaves_a_server_whose_store_is_unusable(farm, build, options):
    farm.start(False, "--accept-workers=all")
    worker = build("own")
    home = find_server(farm, worker)
    farm.servers[home].close()
    farm.wait_for_servers(2)
    Path("store").mkdir()
    launcher = with_own_mount(f"-t tmpfs -o {options} tmpfs store")
    flags = [*farm.flags, "--store-dir=store"]
    farm.servers[home] = farm.start_server(farm.hosts[home], *flags, launcher=launcher)
    farm.wait_for_servers(3)
    assert find_server(farm, worker) != home
    assert "request=" in farm.servers[home].log


def test_a_call_with_a_worker_leaves_a_frozen_server(farm, build):
    farm.start(True, "--accept-workers=ci")
    worker = build("own")
    home = farm.servers[find_server(farm, worker)].process
    home.send_signal(signal.SIGSTOP)
    farm.callback(home.kill)
    done = farm.run(*FOLD, "--worker", worker, "--timeout=60")
    assert FOLDED in done.stdout, done.stderr
