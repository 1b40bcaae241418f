"""The server that a client starts when none is named."""

import functools
import json
import os
import re
import resource
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import FOLDED, assert_serves, is_alive, write_functions

from service import PROGRAMS, wait_for

WRITES_A_FILE = ["compile", "add.mlir", "-p", "snapshot-op-locations{filename=made.mlir}"]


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


def test_servers_with_other_workers_live_side_by_side(client, helpers):
    for tree in "a", "b":
        os.mkdir(tree)
        shutil.copy(helpers / "faulty-worker", f"{tree}/worker")
    runs = [functools.partial(client, cwd=tree, MLIRD_SERVER_WORKER="worker") for tree in "ab"]
    pids = [pid_of(run) for run in (client, *runs)]
    assert len(set(pids)) == 3 and pids == [pid_of(run) for run in (client, *runs)]
    assert [run("passes", "probe").returncode for run in (client, *runs)] == [1, 0, 0]
    client("stop")
    assert not any(map(is_alive, pids))


def test_outlives_the_temporary_folder_of_its_first_caller(client):
    os.mkdir("scratch")
    pid = pid_of(client, TMPDIR=os.path.abspath("scratch"), SECRET="of the first caller")
    os.rmdir("scratch")
    for _ in range(8):
        assert client(*WRITES_A_FILE, "--no-cache").returncode == 0
    assert pid_of(client) == pid and b"SECRET" not in Path(f"/proc/{pid}/environ").read_bytes()


@pytest.mark.parametrize(
    "launcher",
    [
        ["prlimit", "--fsize=100000000"],
        ["nice"],
        ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))],
        ["env", "MLIRD_SERVER_MAX_OUTPUT=1K"],
    ],
    ids=lambda launcher: launcher[0],
)
def test_keeps_no_restriction_of_its_first_caller(client, launcher):
    first = client(*launcher[1:], PROGRAMS / "mlird", "compile", "add.mlir", program=launcher[0])
    assert first.returncode == 0
    write_functions("many.mlir", 1000)
    assert client("compile", "many.mlir").returncode == 0
    pid = pid_of(client)
    assert resource.prlimit(pid, resource.RLIMIT_FSIZE) == resource.getrlimit(resource.RLIMIT_FSIZE)
    assert os.getpriority(os.PRIO_PROCESS, pid) == os.getpriority(os.PRIO_PROCESS, 0)
    assert os.sched_getaffinity(pid) >= os.sched_getaffinity(0)


def test_makes_its_folders_again(client):
    run = functools.partial(client, MLIRD_SERVER_WORK_DIR="work")
    pid = pid_of(run)
    for folder in "work", client.folder / "mlird":
        shutil.rmtree(folder)
    assert run(*WRITES_A_FILE).returncode == 0 and pid_of(run) == pid
    assert len(list((client.folder / "mlird").iterdir())) == 1


def test_limit_names_a_step_that_works(client):
    client("status", MLIRD_SERVER_MAX_INPUT="10")
    done = client("compile", "add.mlir")
    assert done.returncode == 4 and "mlird-server" not in done.stderr
    [variable] = re.findall(r"a higher (\w+) in its environment", done.stderr)
    assert client("compile", "add.mlir", **{variable: "1.5KiB"}).returncode == 0


def test_config_file_is_followed_and_not_handed_on(client, helpers):
    Path("team.toml").write_text(f'worker = "{helpers}/faulty-worker"\nmax-input = 10\n')
    team = functools.partial(client, MLIRD_SERVER_CONFIG="team.toml")
    team("status")
    assert (team("compile", "add.mlir").returncode, client("passes", "probe").returncode) == (4, 1)
    Path("team.toml").write_text("max-input = 1000\n")
    assert team("compile", "add.mlir").returncode == 0
