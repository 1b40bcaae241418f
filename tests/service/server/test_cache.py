"""What is cached, under which key, and what damage costs."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from helpers import FOLDED, compile_json, fault, start_job, worker_of, write_functions

from service import children, wait_for


def is_hit(server, *arguments, **options):
    return compile_json(server, *arguments, **options)["cached"]


def test_hit_is_the_same_reply(serve):
    server = serve()
    for pipeline, outcome in (fault("warn", 2), "ok"), (fault("fail"), "error"):
        first, second = (compile_json(server, "add.mlir", "-p", pipeline) for _ in range(2))
        assert (first["cached"], second["cached"], second["outcome"]) == (False, True, outcome)
        assert first["diagnostics"] and first["diagnostics"] == second["diagnostics"]
        assert first["output"] == second["output"]
        assert second["timings"]["run_ms"] == second["timings"]["parse_ms"] == 0
    assert "2 hits, 2 misses" in server.run("mlird", "status").stdout
    assert server.status()["cache"]["memory_bytes"] > 4000


def test_key_covers_bytes_names_pipeline_and_options(serve):
    server = serve()
    shutil.copy("add.mlir", "twin.mlir")
    Path("side").write_text("1")
    reads_side = ["add.mlir", "-p", "probe{call=redirected target=side}"]
    options = "--emit=bytecode --print-generic --print-locations --allow-unregistered-dialect"
    requests = [["add.mlir"], ["twin.mlir"], ["add.mlir", "-p", "cse"], reads_side]
    requests += [["add.mlir", option] for option in options.split()]
    assert not any(is_hit(server, *request) for request in requests)
    assert all(is_hit(server, *request) for request in requests)
    Path("side").write_text("2")
    Path("twin.mlir").write_text(Path("add.mlir").read_text().replace("20", "21"))
    assert not is_hit(server, *reads_side) and not is_hit(server, "twin.mlir")


def test_key_covers_the_toolchain(serve):
    assert not is_hit(serve("--cache-dir=cache"), "add.mlir")
    assert not is_hit(serve("--cache-dir=cache", faulty=False), "add.mlir")
    assert is_hit(serve("--cache-dir=cache"), "add.mlir")


def test_crashes_limits_cancels_and_measurements_are_not_cached(serve):
    server = serve("--max-diagnostics=1")
    for _ in range(2):
        assert not is_hit(server, "add.mlir", "-p", fault("abort"))
        assert not is_hit(server, "add.mlir", "-p", fault("warn", 2))
        start_job(server, fault("hang")).kill()
        wait_for(lambda: server.status()["jobs"]["running"] == 0)
        for flag in "--mlir-timing", "--mlir-pass-statistics":
            assert "report" in server.run("mlird-opt", "--cse", flag, "add.mlir").stderr
    status = server.status()
    assert status["cache"]["hits"] == status["cache"]["memory_bytes"] == 0
    assert status["jobs"]["started"] == 12  # Each crash is tried twice.


def test_no_cache_neither_reads_nor_fills(serve):
    server = serve()
    flags = [["--no-cache"], [], ["--no-cache"], []]
    assert [is_hit(server, "add.mlir", *each) for each in flags] == [False, False, False, True]


def test_base_folder_lets_checkouts_share_hits(serve, tmp_path):
    server = serve()
    for name in "one", "two":
        checkout = tmp_path / name
        (checkout / "build").mkdir(parents=True)
        (checkout / ".mlird.toml").write_text('base-dir = "."')
        source = shutil.copy("add.mlir", checkout)
        assert is_hit(server, source, cwd=checkout / "build") == (name == "two")
        done = server.run("mlird-opt", source, "--mlir-print-debuginfo", cwd=checkout / "build")
        assert 'loc("../add.mlir":1:1)' in done.stdout
    assert server.status()["jobs"]["started"] == 2


@pytest.mark.parametrize("cancelled", [0, 1])
def test_identical_jobs_run_once_and_survive_a_cancel(serve, cancelled):
    server = serve()
    [job] = wait_for(lambda: children(worker_of(server)))
    os.kill(job, signal.SIGSTOP)
    clients = [start_job(server, "canonicalize")]
    clients += [server.start("mlird", "compile", "add.mlir", "-p", "canonicalize") for _ in "ab"]
    held = Path(f"/proc/{server.process.pid}/fd")
    wait_for(lambda: sum("memfd:request" in os.path.realpath(p) for p in held.iterdir()) == 3)
    victim = clients.pop(cancelled)
    victim.kill()
    victim.wait()
    server.status()
    os.kill(job, signal.SIGCONT)
    assert all(FOLDED in client.communicate()[0] for client in clients)
    assert server.status()["jobs"]["started"] == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry, other: entry[: len(entry) // 2],
        lambda entry, other: entry.replace(b"42", b"43"),
        lambda entry, other: b"",
        lambda entry, other: other,
    ],
    ids=["half-written", "changed", "empty", "misplaced"],
)
def test_damaged_entry_costs_a_miss(serve, damage):
    server = serve("--cache-dir=cache", "--cache-memory=0")
    compile_json(server, "add.mlir", "-p", "canonicalize")
    [entry] = Path("cache").iterdir()
    compile_json(server, "add.mlir")
    [other] = set(Path("cache").iterdir()) - {entry}
    entry.write_bytes(damage(entry.read_bytes(), other.read_bytes()))
    for expected in False, True:
        reply = compile_json(server, "add.mlir", "-p", "canonicalize")
        assert reply["cached"] == expected and FOLDED in reply["output"]


def test_disk_that_takes_no_more_costs_a_miss(serve):
    server = serve("--cache-dir=cache", "--cache-memory=0", launcher=["prlimit", "--fsize=65536"])
    Path("one.mlir").write_text("func.func @f() { return }")
    for _ in range(2):  # The reply is larger than any file that this server may write.
        reply = compile_json(server, "one.mlir", "-p", fault("warn", 100))
        assert (reply["outcome"], reply["cached"], len(reply["diagnostics"])) == ("ok", False, 100)
    assert not list(Path("cache").iterdir())


def test_leftover_of_a_killed_write_is_removed_and_other_files_stay(serve):
    Path("cache").mkdir()
    for name in "mlird-partial-abcdef", "notes.txt":
        Path("cache", name).write_text("x" * 10_000)
    serve("--cache-dir=cache", "--cache-disk=4K")
    assert os.listdir("cache") == ["notes.txt"]


@pytest.mark.parametrize(
    "flags", [["--cache-memory=100K"], ["--cache-memory=0", "--cache-dir=d", "--cache-disk=100K"]]
)
def test_least_recently_used_entry_goes(serve, flags):
    server = serve(*flags)
    for name in "abc":
        write_functions(name, 1000)  # Two replies fit, and three do not.
    assert [is_hit(server, name) for name in "abacab"] == [False, False, True, False, True, False]
    cache = server.status()["cache"]
    assert 60_000 < cache["memory_bytes"] + cache["disk_bytes"] <= 100 * 1024
    assert sum(path.stat().st_size for path in Path().glob("d/*")) <= 100 * 1024


def test_crash_that_mlir_recovers_from_is_not_cached(serve):
    server = serve()
    flags = ["--fault=kind=segfault", "--mlir-pass-pipeline-crash-reproducer=again.mlir"]
    assert server.run("mlird-opt", "add.mlir", *flags).returncode == 1
    assert "fault{" in Path("again.mlir").read_text()
    assert server.status()["cache"]["memory_bytes"] == 0
