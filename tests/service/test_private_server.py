"""The server that a client starts when none is named."""

import functools
import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import FOLDED, assert_serves, is_alive

from service import PROGRAMS, wait_for


@pytest.fixture
def installed(client, helpers):
    """Runs the client of an installation whose files the test may change."""
    folder = Path("bin").absolute()
    folder.mkdir()
    for name in "mlird", "mlird-server":
        shutil.copy(PROGRAMS / name, folder)
    shutil.copy(helpers / "faulty-worker", folder / "mlird-worker")
    yield functools.partial(client, program=folder / "mlird")
    client("stop", program=folder / "mlird")


def pid_of(run, **variables):
    return json.loads(run("status", "--json", **variables).stdout)["pid"]


def test_twenty_clients_at_once_get_one_server(client):
    # Each client's pipes reach their end, so the server holds none of them.
    with ThreadPoolExecutor(20) as pool:
        pids = set(pool.map(lambda _: pid_of(client), range(20)))
    assert len(pids) == 1
    assert FOLDED in client("compile", "add.mlir", "-p", "canonicalize").stdout


def test_socket_is_its_owners_alone(client):
    client("status")
    [socket] = client.folder.rglob("*.sock")
    assert socket.stat().st_mode & 0o777 == 0o600
    assert socket.parent.stat().st_mode & 0o777 == 0o700


def test_folder_that_others_can_use_is_refused(client):
    folder = client.folder / f"mlird-{os.geteuid()}"
    folder.mkdir()
    folder.chmod(0o777)
    done = client("status")
    assert done.returncode == 5 and "only you can use" in done.stderr


def test_rebuilt_toolchain_replaces_the_stale_server(installed):
    stale = pid_of(installed)
    assert pid_of(installed) == stale
    os.replace(shutil.copy("bin/mlird-worker", "rebuilt"), "bin/mlird-worker")
    assert pid_of(installed) != stale
    wait_for(lambda: not is_alive(stale))


def test_client_without_a_server_program_says_what_to_do(installed):
    os.remove("bin/mlird-server")
    done = installed("compile", "add.mlir", PATH="/nonexistent")
    assert done.returncode == 5
    assert "install mlird-server" in done.stderr and "MLIRD_SERVER" in done.stderr


def test_killed_server_is_started_again(client):
    os.kill(pid_of(client), signal.SIGKILL)
    assert FOLDED in client("compile", "add.mlir", "-p", "canonicalize").stdout


def test_stop_stops_the_private_server_and_no_other(client, installed, serve):
    shared, own, foreign = serve(), pid_of(client), pid_of(installed)
    assert "stopped" in client("stop", MLIRD_SERVER=shared.address).stdout
    assert not is_alive(own) and is_alive(foreign)
    assert_serves(shared)
    again = client("stop")
    assert (again.returncode, again.stdout) == (0, "no private server was running\n")


def test_exits_when_idle(client):
    pid = pid_of(client, MLIRD_SERVER_IDLE_EXIT_SECONDS="1")
    wait_for(lambda: not is_alive(pid))


def test_has_a_cache_on_disk(client):
    for expected in False, True:
        assert json.loads(client("compile", "add.mlir", "--json").stdout)["cached"] == expected
        client("stop")


def test_failure_to_start_is_explained(installed):
    os.remove("bin/mlird-worker")
    done = installed("compile", "add.mlir")
    assert done.returncode == 5 and "mlird-worker': No such file" in done.stderr


def test_naming_another_worker_replaces_the_server(client, helpers):
    assert client("passes", "probe").returncode == 1
    worker = str(helpers / "faulty-worker")
    assert "probe" in client("passes", "probe", MLIRD_SERVER_WORKER=worker).stdout
