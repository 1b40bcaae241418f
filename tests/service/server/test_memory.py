"""How jobs share the memory, on a machine that seems to have little."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import (
    FOLDED,
    compile_add,
    compile_json,
    fault,
    start_job,
    wait_for_jobs,
    with_own_mount,
)

from service import PROGRAMS


def on_machine_with(mebibytes):
    """A launcher under which the control group says that there is this much memory."""
    groups = Path(f"groups-{mebibytes}")
    for folder, name in (groups, "memory.max"), (groups / "memory", "memory.limit_in_bytes"):
        os.makedirs(folder, exist_ok=True)
        (folder / name).write_text(f"{mebibytes << 20}\n")
    return with_own_mount(f"--bind {groups} /sys/fs/cgroup")


@pytest.mark.parametrize("memory", [1024, 2048, 3840])
def test_default_limits_fit_in_the_memory(memory):
    command = [*on_machine_with(memory), PROGRAMS / "mlird-server", "--help"]
    usage = subprocess.check_output(command, text=True)

    def default(flag):
        number, unit = re.search(rf"--{flag} SIZE=([\d.]+) ([MG])iB", usage).groups()
        return float(number) * {"M": 1, "G": 1024}[unit]

    flags = "max-job-memory", "max-input", "max-output", "max-queue-bytes", "cache-memory"
    assert sum(map(default, flags)) < memory
    assert memory < 3840 or (default("max-job-memory") >= 2.3 * 1024 and default("max-input") > 440)


@pytest.fixture
def server(serve):
    """Each of its four workers has a share of 140 MiB, and one job may have 432."""
    return serve("--workers=4", launcher=on_machine_with(1024))


def test_large_job_gets_what_idle_workers_do_not_use(server):
    assert compile_add(server, fault("allocate", 300)).returncode == 0
    done = compile_add(server, fault("allocate", 500))
    assert done.returncode == 4 and "a job's memory is 432 MiB" in done.stderr


def test_large_output_gets_it_too(server):
    flags = ["add.mlir", "--fault=kind=print amount=100000"]
    done = server.run("mlird-opt", *flags)
    assert (done.returncode, len(done.stderr)) == (0, 100_000 * 1024)


def test_large_jobs_take_turns_while_small_ones_pass(server):
    large = f"{fault('allocate', 300)},{fault('hang')}"
    clients = [start_job(server, large, "--no-cache") for _ in range(2)]
    wait_for_jobs(server, running=1, queued=1, started=3)
    assert FOLDED in compile_add(server, "canonicalize", "--timeout=30").stdout
    for client in clients:
        client.kill()
        client.communicate()


def test_job_that_is_run_again_reports_everything_once(server):
    pipeline = f"canonicalize,{fault('warn', 1)},{fault('allocate', 300)},cse"
    reply = compile_json(server, "add.mlir", "-p", pipeline, "--trace=trace", "--timing")
    assert reply["outcome"] == "ok" and len(reply["diagnostics"]) == 1, json.dumps(reply)
    assert [step["name"] for step in reply["passes"]] == ["canonicalize", "fault", "fault", "cse"]
    steps = sorted(Path("trace").glob("*.mlir"))
    assert [step.read_text().count("func.func") for step in steps] == [1] * len(steps) != []


def test_all_runs_of_a_job_share_its_limit_on_time(serve):
    server = serve("--workers=4", "--max-job-seconds=2", launcher=on_machine_with(1024))
    done = compile_add(server, f"{fault('sleep', 1200)},{fault('allocate', 300)}")
    assert done.returncode == 4 and "--max-job-seconds" in done.stderr


def test_job_that_has_written_a_file_gets_more_too(server):
    flags = ["--fault=kind=unchecked-malloc amount=300", "--log-actions-to=actions"]
    assert server.run("mlird-opt", "add.mlir", *flags).returncode == 0
