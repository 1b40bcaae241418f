"""--reproducer, and replaying what it writes."""

import re
import subprocess
from pathlib import Path

import pytest
from helpers import FOLDED, LLVM, compile_add, compile_json, fault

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


def test_input_that_is_too_large_to_print_is_its_own_reproducer(serve):
    text = "".join(f"func.func private @function_{n}()\n" for n in range(40_000))
    Path("add.mlir").write_text(text)
    assert compile_add(serve("--max-output=1M"), "cse", FLAG).returncode == 4
    assert Path("r.mlir").read_text().startswith(text) and passes_left() == "builtin.module(cse)"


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


SCRIPT = """#map = affine_map<(i, j)
  -> (j)>
module attributes {transform.with_named_sequence, my.note = #map} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.match.operation_name %root ["func.func"] : !transform.any_op
    transform.yield
  }
}"""
PRELOAD = "transform-preload-library{transform-library-paths=script.mlir},transform-interpreter"


@pytest.mark.parametrize("flags", [["cse", "--transform=script.mlir"], [PRELOAD]])
def test_script_with_an_alias_of_the_module(serve, flags):
    Path("script.mlir").write_text(SCRIPT)
    Path("add.mlir").write_text("func.func private @f() attributes {note = affine_map<(i) -> (i)>}")
    server = serve(faulty=False)
    for run in compile_add(server, *flags, FLAG), replay(server):
        assert run.returncode == 1 and "wrong operation name" in run.stderr


def test_no_input_or_other_output_is_replaced(serve):
    Path("script.mlir").write_text(SCRIPT)
    server, text = serve(faulty=False), Path("add.mlir").read_text()
    assert "would replace" in compile_add(
        server, PRELOAD, "--reproducer=script.mlir").stderr
    with open("add.mlir") as source:
        done = server.run("mlird", "compile", "-", "-pnone", "--reproducer=add.mlir", stdin=source)
    assert done.returncode == 2
    assert (Path("script.mlir").read_text(), Path("add.mlir").read_text()) == (SCRIPT, text)

    assert compile_add(server, "cse", "--trace=t").returncode == 0
    for flags in (
        [FLAG, "-o", "./r.mlir"],
        ["--trace=t", "--transform=t/000-input.mlir"],
        ["--trace=t/", "-o", "t/index.html"],
        ["--trace=new", "--reproducer=new/001-cse.mlir"],
    ):
        assert compile_add(server, "cse", *flags).returncode == 2
