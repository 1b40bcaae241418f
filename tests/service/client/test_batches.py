"""Many files in one run, and one large file on many threads."""

import json
import re
import shutil
from pathlib import Path

import pytest
from helpers import (
    FOLDED,
    compile_json,
    fault,
    run_on_terminal,
    start_job,
    wait_for_jobs,
    write_functions,
)


def test_batch_carries_on_after_failures_and_sums_up(serve):
    names = [f"{i}.mlir" for i in range(30)]
    for i, name in enumerate(names):
        body = "" if i % 10 else "%x = arith.bad"
        Path(name).write_text(f"func.func @f{i}() {{ {body} return }}")
    flags = ["--out-dir=out", "-j8", "-p", fault("warn", 3)]
    done = serve().run("mlird", "compile", *names, "absent.mlir", *flags)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.splitlines()[-1].startswith("31 files: 27 ok, 4 failed, 0 from the cache")
    speakers = re.findall(r"^(\w+\.mlir):", done.stderr, re.MULTILINE)
    expected = [name for i, name in enumerate(names) for _ in range(3 if i % 10 else 1)]
    assert speakers == [*expected, "absent.mlir"]
    for i, name in enumerate(names):
        result = Path("out", name)
        assert f"@f{i}(" in result.read_text() if i % 10 else not result.exists()


def test_exit_status_is_the_highest(serve):
    Path("bad.mlir").write_text("nonsense")
    Path("empty.mlir").write_text("module {}")
    files = ["bad.mlir", "add.mlir", "empty.mlir"]
    done = serve().run("mlird", "compile", *files, "--json", "-p", fault("abort"))
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["file"] for reply in replies] == files
    assert [reply["outcome"] for reply in replies] == ["error", "crash", "ok"]
    assert done.returncode == 3


def test_batch_keeps_the_server_full_over_one_connection(serve):
    server = serve("--workers=3")
    batch = server.start("mlird", "compile", *["add.mlir"] * 9, "--no-cache", "-p", fault("hang"))
    wait_for_jobs(server, running=3, queued=3)
    held = [str(path.readlink()) for path in Path(f"/proc/{batch.pid}/fd").iterdir()]
    batch.kill()
    assert sum(target.startswith("socket:") for target in held) == 1


def test_inputs_with_one_base_name_get_results_of_their_own(serve):
    for folder in "a", "b":
        Path(folder).mkdir()
        Path(folder, "add.mlir").write_text(f"func.func private @{folder}()")
    flags = ["--out-dir=out", "-p", "canonicalize"]
    assert serve().run("mlird", "compile", "add.mlir", "a/add.mlir", "b/add.mlir", *flags).stderr
    assert FOLDED in Path("out/add.mlir").read_text()
    assert all(f"@{folder}()" in Path("out", folder, "add.mlir").read_text() for folder in "ab")


def test_terminal_gets_progress_and_colour(serve):
    shutil.copy("add.mlir", "twin.mlir")
    flags = ["--out-dir=out", "-p", fault("fail")]
    shown = run_on_terminal(serve(), "mlird", "compile", "add.mlir", "twin.mlir", *flags)
    assert "[1/2] 1 failed" in shown and "\x1b[1;31merror: " in shown


@pytest.mark.parametrize("program", [["mlird", "compile", "-p"], ["mlird-opt", "-p"]])
def test_large_module_uses_idle_cores_and_gives_the_same_answer(serve, program):
    server = serve()
    cores = server.status()["jobs"]["workers"]
    if cores < 2:
        pytest.skip("this machine has one core")
    write_functions("large.mlir", 3000, " %a = arith.constant 1 : i32")

    def run(passes):
        pipeline = f"builtin.module(func.func({passes}))"
        done = server.run(*program, pipeline, "large.mlir", "--no-cache")
        return done.stdout, done.stderr

    works = [f"canonicalize,{fault('warn', 1)}", fault("error")]
    assert f"remark: {cores} threads" in run(fault("threads"))[1]
    threaded = [run(work) for work in works]
    holders = [start_job(server, fault("hang"), "--no-cache") for _ in range(cores - 1)]
    assert "remark: 1 threads" in run(fault("threads"))[1]
    assert [run(work) for work in works] == threaded
    assert threaded[0][1].count("warning: x") == threaded[1][1].count("error: x") == 3000
    for holder in holders:
        holder.kill()


def test_diagnostics_from_threads_name_their_pass(serve):
    write_functions("large.mlir", 6000)
    pipeline = f"func.func({fault('threads')},cse)"
    reply = compile_json(serve(), "large.mlir", "-p", pipeline)
    found = [(entry["line"], entry["pass"]) for entry in reply["diagnostics"]]
    assert found == [(line, "fault") for line in range(1, 6001)]
