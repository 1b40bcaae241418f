"""Each limit gives exit status 4, its value and its flag."""

import threading
from pathlib import Path

import grpc
import pytest
from helpers import (
    assert_serves,
    compile_add,
    compile_json,
    fault,
    start_job,
    stub_for,
    write_functions,
)
from mlird.v1.compile_pb2 import OUTCOME_LIMIT, CompileRequest, File


def assert_limit(done, flag, value):
    assert (done.returncode, done.stdout) == (4, "")
    assert f" is {value}; raise it with mlird-server {flag}\n" in done.stderr


@pytest.mark.parametrize(
    "flag, setting, value, over, under",
    [
        ("--max-job-seconds", "1", "1 s", fault("hang"), fault("sleep", 10)),
        ("--max-job-memory", "128M", "128 MiB", fault("allocate", 200), fault("allocate", 64)),
        ("--max-stack", "2M", "2 MiB", fault("recurse"), "cse"),
        ("--max-output", "64K", "64 KiB", fault("print", 65), fault("print", 64)),
        ("--max-output", "64K", "64 KiB", fault("litter"), "cse"),
        ("--max-diagnostics", "10", "10", fault("warn", 11), fault("warn", 10)),
        ("--max-diagnostic-bytes", "16K", "16 KiB", fault("warn", 17), fault("warn", 8)),
    ],
)
def test_job_limit(serve, flag, setting, value, over, under):
    server = serve(flag, setting)
    done = compile_add(server, over)
    assert_limit(done, flag, value)
    assert "diagnostic" in flag or "the pass 'fault'" in done.stderr
    assert compile_add(server, under).returncode == 0


@pytest.mark.parametrize("kind", ["allocate-at-once", "grow-list", "unchecked-malloc"])
def test_memory_runs_out_in_other_ways(serve, kind):
    done = compile_add(serve("--max-job-memory", "128M"), fault(kind, 20_000))
    assert_limit(done, "--max-job-memory", "128 MiB")


def test_output_limit_covers_the_ir(serve):
    write_functions("many.mlir", 1000)
    server = serve("--max-output=4K")
    assert_limit(server.run("mlird", "compile", "many.mlir"), "--max-output", "4 KiB")
    assert_limit(server.run("mlird-opt", "many.mlir"), "--max-output", "4 KiB")


def test_linker_s_files_stay_on_the_server_after_a_limit(serve):
    done = serve("--max-output=2K", faulty=False).run("mlird", "compile", "add.mlir", "-o", "a.so")
    assert_limit(done, "--max-output", "2 KiB")
    assert done.stderr.count("error:") == 1


def test_large_input_is_refused(serve):
    with open("huge.mlir", "wb") as file:
        file.truncate(1 << 36)
    server = serve("--max-input=1M")
    assert_limit(server.run("mlird", "compile", "huge.mlir"), "--max-input", "1 MiB")
    assert_serves(server)


def test_input_is_refused_at_the_chunk_that_passes_the_limit(serve):
    answered = threading.Event()

    def pieces():  # The stream never ends, and gives no size ahead.
        yield from [CompileRequest(input=b" " * 1000)] * 2
        answered.wait()

    reply = next(stub_for(serve("--max-input=1500")).CompileStream(pieces()))
    answered.set()
    assert reply.result.outcome == OUTCOME_LIMIT


def test_time_in_the_queue_is_not_counted(serve):
    server = serve("--workers=1", "--max-job-seconds=1")
    first = start_job(server, fault("hang"))
    second = server.start("mlird", "compile", "add.mlir", "-p", fault("sleep", 700))
    reply = compile_json(server, "add.mlir", "-p", fault("sleep", 701))
    assert (first.wait(), second.wait(), reply["outcome"]) == (4, 0, "ok")


@pytest.mark.parametrize("program", [["mlird", "compile"], ["mlird-opt"]])
def test_deep_nesting(serve, program):
    server = serve()
    for depth in 1000, 100_000:
        Path(f"{depth}.mlir").write_text("module {" * depth + "}" * depth)
    assert server.run(*program, "1000.mlir").stdout.count("module") == 1000
    done = server.run(*program, "100000.mlir")
    assert_limit(done, "--max-stack", "8 MiB")
    assert "nested too deeply" in done.stderr


def test_stack_runs_out_on_a_pool_thread(serve):
    write_functions("many.mlir", 10_000)
    done = serve("--workers=2").run("mlird", "compile", "many.mlir", "-p", fault("recurse"))
    assert_limit(done, "--max-stack", "8 MiB")


def test_limits_come_from_the_environment_too(serve):
    server = serve(environment={"MLIRD_SERVER_MAX_DIAGNOSTICS": "2"})
    assert_limit(compile_add(server, fault("warn", 3)), "--max-diagnostics", "2")


@pytest.mark.parametrize("kind", ["hang", "recurse"])
def test_what_a_job_printed_survives_a_limit(serve, kind):
    flags = [f"--fault=kind={kind}", "--mlir-print-ir-before-all"]
    done = serve("--max-job-seconds=1").run("mlird-opt", "add.mlir", *flags)
    assert done.returncode == 4 and "IR Dump Before" in done.stderr


def test_too_many_files(serve):
    files = [File(name=b"%d" % number) for number in range(10_001)]
    with pytest.raises(grpc.RpcError, match="at most 10000 files; name a smaller folder"):
        stub_for(serve()).Compile(CompileRequest(input=b"module {}", files=files))
