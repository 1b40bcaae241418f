"""--trace and --timing."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from helpers import FOLDED, compile_add, compile_json, fault, stub_for, worker_of
from mlird.v1 import compiler_pb2_grpc
from mlird.v1.compile_pb2 import (
    OUTCOME_OK,
    CompileOptions,
    CompileRequest,
    CompileResponse,
    CompileResult,
    TraceStep,
)

from service import wait_for

START = ["000-input.mlir", "001-canonicalize.mlir", "002-cse.unchanged"]
DIES = START + ["003-fault.failed", "index.html"]


def listing(folder="t"):
    return sorted(name for name in os.listdir(folder) if not name.startswith("."))


def write_large(megabytes):
    text = "x" * (megabytes << 20)
    Path("add.mlir").write_text(
        f'module attributes {{big.text = "{text}"}} {{\n{Path("add.mlir").read_text()}}}'
    )


def test_each_pass_is_one_step_over_the_whole_module(serve):
    text = Path("add.mlir").read_text()
    Path("add.mlir").write_text(text + text.replace("@add", "@other"))
    server = serve()
    pipeline = "builtin.module(func.func(canonicalize, cse), cse)"
    done = compile_add(server, pipeline, "--trace=t")
    assert (done.returncode, done.stderr) == (0, "")
    assert listing() == START + ["003-cse.unchanged", "index.html"]
    assert Path("t/000-input.mlir").read_text() == compile_add(server, "").stdout
    assert Path("t/001-canonicalize.mlir").read_text() == done.stdout
    assert done.stdout == compile_add(server, pipeline).stdout and done.stdout.count(FOLDED) == 2


@pytest.mark.parametrize("pipeline", [
    "builtin.module(builtin.module(canonicalize,cse))",
    "any(canonicalize,affine-loop-tile)",
    "lower-to-linalg,canonicalize,buffer-deallocation-pipeline",
    "sparsifier",
])
def test_result_is_the_same(serve, pipeline):
    text = Path("add.mlir").read_text()
    Path("add.mlir").write_text(f"{text}module @inner {{ {text} }}")
    server = serve(faulty=False)
    plain = compile_add(server, pipeline)
    assert plain.returncode == 0
    for flag in "--trace=t", "--timing":
        assert compile_add(server, pipeline, flag).stdout == plain.stdout


@pytest.mark.parametrize("kind, status", [("error", 1), ("segfault", 3), ("recurse", 4)])
def test_failure_leaves_the_earlier_steps(serve, kind, status):
    done = compile_add(serve(), f"canonicalize,cse,{fault(kind)},cse", "--trace=t")
    assert (done.returncode, listing()) == (status, DIES)
    assert FOLDED in Path("t/001-canonicalize.mlir").read_text()


def test_timeout_leaves_the_earlier_steps(serve):
    done = compile_add(serve(), f"canonicalize,cse,{fault('hang')}", "--trace=t", "--timeout=2")
    assert (done.returncode, listing()) == (4, DIES)


def start_hanging(server):
    pipeline = f"canonicalize,cse,{fault('hang')}"
    client = server.start("mlird", "compile", "add.mlir", "-p", pipeline, "--trace=t")
    wait_for(Path("t", START[-1]).exists)
    return client


def test_steps_come_while_the_job_runs_and_outlast_ctrl_c(serve):
    client = start_hanging(serve())
    assert listing() == START
    client.send_signal(signal.SIGINT)
    client.communicate()
    assert (client.returncode, listing()) == (-signal.SIGINT, DIES)


def test_retry_starts_afresh(serve):
    server = serve()
    client = start_hanging(server)
    Path("t", START[-1]).write_text("from the first attempt")
    os.kill(worker_of(server), signal.SIGKILL)
    wait_for(lambda: server.status()["jobs"]["started"] == 2)
    wait_for(lambda: [entry.stat().st_size for entry in Path("t").glob(START[-1])] == [0])
    client.terminate()
    client.communicate()
    assert listing() == DIES


def test_resend_for_a_missing_file_starts_afresh(serve):
    Path("lib.mlir").write_text("module {}")
    pipeline = "canonicalize,transform-preload-library{transform-library-paths=lib.mlir}"
    server = serve(faulty=False)
    assert compile_add(server, pipeline, "--trace=t").returncode == 0
    assert server.status()["jobs"]["started"] == 2
    assert listing() == START[:2] + ["002-transform-preload-library.unchanged", "index.html"]


def test_only_the_files_of_an_earlier_trace_go(serve):
    server = serve()
    compile_add(server, "canonicalize,cse", "--trace=t")
    Path("t/007-mine.mlir").write_text("mine")
    done = server.run("mlird", "compile", "t/000-input.mlir", "--trace=t")
    assert done.returncode == 2 and "which the compile reads" in done.stderr
    assert compile_add(server, "", "--trace=t").returncode == 0
    assert listing() == ["000-input.mlir", "007-mine.mlir", "index.html"]


def test_file_of_the_user_is_not_replaced(serve):
    Path("index.html").write_text("mine")
    done = compile_add(serve(), "cse", "--trace=.")
    assert done.returncode == 1 and "not from an earlier trace" in done.stderr
    assert Path("index.html").read_text() == "mine"


def test_several_inputs_get_a_folder_each(serve):
    Path("b.mlir").write_text("module {}")
    assert compile_add(serve(), "canonicalize,cse", "b.mlir", "--trace=t").returncode == 0
    assert listing() == ["add", "b"]
    assert listing("t/add") == START + ["index.html"]
    assert "001-canonicalize.unchanged" in listing("t/b")


def test_large_step_comes_whole(serve):
    write_large(9)
    done = compile_add(serve(), "canonicalize", "--trace=t")
    assert done.returncode == 0 and Path("t/001-canonicalize.mlir").read_text() == done.stdout


def test_trace_counts_against_the_output_limit(serve):
    write_large(3)
    done = compile_add(serve("--max-output=5M"), "canonicalize", "--trace=t")
    assert done.returncode == 4 and "the trace is too large" in done.stderr
    assert "mlird explain limit-trace" in done.stderr
    assert listing() == ["000-input.mlir", "index.html"]


def test_name_of_a_pass_is_not_a_path(client):
    class Mock(compiler_pb2_grpc.CompilerServicer):
        def CompileStream(self, requests, context):
            list(requests)
            named = TraceStep(index=1, ir=b"b", ir_size=1, **{"pass": {"name": "/../../x"}})
            yield CompileResponse(steps=[TraceStep(ir=b"a", ir_size=1), named])
            yield CompileResponse(result=CompileResult(outcome=OUTCOME_OK))

    mock = grpc.server(ThreadPoolExecutor(1))
    compiler_pb2_grpc.add_CompilerServicer_to_server(Mock(), mock)
    address = f"unix:{client.folder}/mock"
    mock.add_insecure_port(address)
    mock.start()
    done = client("compile", "add.mlir", "--trace=t", "--server", address)
    mock.stop(None).wait()
    assert done.returncode == 0
    assert listing() == ["000-input.mlir", "001-_______x.mlir", "index.html"]


def test_unary_call_gives_whole_steps(serve):
    write_large(1)
    request = CompileRequest(
        input=Path("add.mlir").read_bytes(),
        pipeline="canonicalize",
        options=CompileOptions(trace=True),
    )
    reply = stub_for(serve()).Compile(request)
    before, after = reply.steps
    assert (before.op_count, after.op_count) == (6, 4)
    assert before.remaining_pipeline.startswith("builtin.module(canonicalize{")
    assert (after.ir, after.remaining_pipeline) == (reply.output, "builtin.module()")


def test_timing_names_each_pass_and_is_never_cached(serve):
    server = serve()
    arguments = ["add.mlir", "-p", f"func.func(cse,{fault('sleep', 50)})", "--timing"]
    for _ in range(2):
        reply = compile_json(server, *arguments)
        assert not reply["cached"] and reply["timings"]["transfer_ms"] > 0
        assert [entry["name"] for entry in reply["passes"]] == ["cse", "fault"]
        assert 50 <= reply["passes"][1]["ms"] <= reply["timings"]["passes_ms"]
    table = server.run("mlird", "compile", *arguments).stderr
    for row in "transfer", "queue", "parse", "pass cse", "pass fault", "total", "peak memory":
        assert f"  {row}\n" in table


def test_timing_outlasts_a_crash(serve):
    done = compile_add(serve(), f"cse,{fault('abort')},cse", "--timing", "--json")
    passes = [(entry["name"], entry["failed"]) for entry in json.loads(done.stdout)["passes"]]
    assert passes == [("cse", False), ("fault", True)]
