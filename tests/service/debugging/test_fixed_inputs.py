"""--input-shape and --input-value in traces, reproducers and the cache."""

from pathlib import Path

import pytest
from helpers import compile_json

MODEL = """func.func @main(%a: tensor<?xf32> {onnx.name = "a, {b}=c"}, %b: tensor<?xf32>,
    %c: tensor<f32>) -> tensor<?xf32> {
  %0 = "onnx.Add"(%a, %b) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
"""
ODD = "--input-shape=a, {b}=c="
LOWER = ["model.mlir", "-p", "lower-to-linalg", "--input-value=arg2=1"]


@pytest.fixture
def server(serve):
    Path("model.mlir").write_text(MODEL)
    return serve(faulty=False)


def first_error(server, *arguments):
    return compile_json(server, *arguments)["diagnostics"][0]["message"]


def test_each_shape_has_its_own_answer(server):
    for size in 2, 3:
        reply = compile_json(server, *LOWER, f"{ODD}{size}")
        assert f"%arg0: tensor<{size}xf32>" in reply["output"] and not reply["cached"]


def test_the_trace_begins_with_the_pass(server):
    done = server.run("mlird", "compile", *LOWER, ODD + "2", "--trace=t")
    assert done.stdout == server.run("mlird", "compile", *LOWER, ODD + "2").stdout
    steps = sorted(Path("t").glob("*.mlir"))
    assert "fix-inputs" in steps[1].name and "%arg0: tensor<2xf32>" in steps[1].read_text()


@pytest.mark.parametrize("other", ["3", "3x3"], ids=["after the pass", "in the pass"])
def test_a_reproducer_fixes_the_inputs_once(server, other):
    flags = [ODD + "2", f"--input-shape=arg1={other}", "--reproducer=r.mlir"]
    error = first_error(server, *LOWER, *flags)
    assert first_error(server, "r.mlir") == error
    assert "input_" not in Path("r.mlir").read_text()


def test_flags_are_recorded_and_can_be_overridden(server):
    Path("model.mlir").write_text(MODEL + "mistake")
    server.run("mlird", "compile", *LOWER, ODD + "2", "--input-shape=arg1=3", "--reproducer=r.mlir")
    Path("r.mlir").write_text(Path("r.mlir").read_text().replace("mistake", ""))
    assert compile_json(server, "r.mlir")["outcome"] == "error"
    output = compile_json(server, "r.mlir", "--input-shape=arg1=1")["output"]
    assert "%arg0: tensor<2xf32>" in output and "%arg1: tensor<1xf32>)" in output
