"""--reproducer, and replaying what it writes."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import FOLDED, compile_add, compile_json, fault

LLVM = Path(os.environ.get("MLIRD_LLVM_PROGRAMS", "/usr/lib/llvm-22/bin"))
FLAG = "--reproducer=r.mlir"


def passes_left():
    [pipeline] = re.findall(r'pipeline: "(.*)"', Path("r.mlir").read_text())
    return re.sub(r"\{.*?\}", "", pipeline)


def replay(server, *flags):
    return server.run("mlird-opt", "--run-reproducer", "r.mlir", *flags)


@pytest.mark.parametrize("kind, status, flags", [
    ("error", 1, []),
    ("error", 1, ["--trace=t"]),
    ("segfault", 3, []),
    ("hang", 4, ["--timeout=1.5"]),
])
def test_it_begins_at_the_failing_pass(serve, kind, status, flags):
    server = serve()
    done = compile_add(server, f"func.func(canonicalize,cse,{fault(kind)}),cse", FLAG, *flags)
    assert done.returncode == status and "mlird-opt --run-reproducer r.mlir" in done.stderr
    assert FOLDED in Path("r.mlir").read_text()
    assert passes_left() == "builtin.module(func.func(fault),cse)"
    assert replay(server, *(flags if kind == "hang" else [])).returncode == status


def test_success_writes_nothing_and_uses_the_cache(serve):
    server = serve()
    compile_add(server)
    assert compile_json(server, "add.mlir", "-p", "canonicalize", FLAG)["cached"]
    assert not Path("r.mlir").exists() and server.status()["jobs"]["started"] == 1


def test_input_that_does_not_parse_is_its_own_reproducer(serve):
    server = serve()
    done = server.run("mlird", "compile", "-", "-p", "cse", FLAG, input="func.func @f() { %0 }")
    assert done.returncode == 1 and passes_left() == "builtin.module(cse)"
    assert "r.mlir:1:" in replay(server).stderr


def test_stock_mlir_opt_replays_it_and_needs_no_script(serve):
    Path("script.mlir").write_text("""!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.match.operation_name %root ["func.func"] : !op
    transform.yield
  }
}""")
    server = serve(faulty=False)
    done = compile_add(server, "cse", "--transform=script.mlir", FLAG)
    Path("script.mlir").unlink()
    command = [LLVM / "mlir-opt", "--run-reproducer", "r.mlir"]
    for run in done, replay(server), subprocess.run(command, capture_output=True, text=True):
        assert run.returncode == 1 and "wrong operation name" in run.stderr


@pytest.mark.parametrize("flags", [["--reproducer=add.mlir"], [FLAG, "add.mlir"]])
def test_wrong_usage(serve, flags):
    assert compile_add(serve(), fault("error"), *flags).returncode == 2
