"""What is shown of IR that a pass left invalid."""

import subprocess
from pathlib import Path

import pytest
from helpers import LLVM, compile_add, compile_json, fault

LOOPS = """func.func @NAME(%a: memref<4xf32>, %n: index, %v: f32) {
  affine.for %i = 0 to 4 {
    scf.for %j = %n to %n step %n {
      affine.store %v, %a[%i] : memref<4xf32>
    }
  }
  return
}
"""
CAUSE = "'affine.for' op expects region #0 to have 0 or 1 blocks"
HEADING = "the broken op, in generic form:\n"


def notes(error):
    return [note["message"] for note in error["notes"]]


@pytest.mark.parametrize("workers", ["1", "4"])
@pytest.mark.parametrize("pipeline", [
    "convert-scf-to-cf",
    "func.func(convert-scf-to-cf,cse)",
    "composite-fixed-point-pass{pipeline=convert-scf-to-cf}",
])
def test_error_blames_the_pass_and_shows_the_op(serve, pipeline, workers):
    # A large input gets a thread for each worker.
    functions = "".join(LOOPS.replace("NAME", f"f{i}") for i in range(20))
    Path("loops.mlir").write_text(functions + " " * (128 << 10))
    server = serve("--workers", workers, faulty=False)
    errors = compile_json(server, "loops.mlir", "-p", pipeline)["diagnostics"]
    assert errors[0]["line"] == 2
    for error in errors:
        assert error["message"] == f"the pass 'convert-scf-to-cf' left invalid IR: {CAUSE}"
        assert (error["code"], error["pass"]) == ("invalid-ir", "convert-scf-to-cf")
        [shown] = notes(error)
        assert shown.startswith(HEADING + '"affine.for"()') and '"cf.cond_br"' in shown


@pytest.mark.parametrize("pipeline", ["convert-scf-to-cf", "func.func(convert-scf-to-cf)"])
def test_trace_has_the_invalid_ir_and_the_reproducer_does_not(serve, pipeline):
    Path("add.mlir").write_text(LOOPS)
    server = serve(faulty=False)
    assert compile_add(server, f"cse,{pipeline},cse", "--trace=t", "--reproducer=r").returncode == 1
    [step] = Path("t").glob("002-*")
    assert step.name == "002-convert-scf-to-cf.mlir" and not list(Path("t").glob("003-*"))
    assert step.read_text().count('"cf.cond_br"') == 1
    assert CAUSE in server.run("mlird", "compile", step).stderr
    assert "scf.for" in Path("r").read_text()


def test_op_is_told_from_others_at_its_location(serve):
    Path("add.mlir").write_text("""func.func @f(%a: i32) {
      %0 = arith.muli %a, %a : i32 loc(unknown)
      %1 = arith.addi %0, %a : i32 loc(unknown)
      %2 = arith.subi %0, %a : i32 loc(unknown)
      return loc(unknown)
    } loc(unknown)""")
    [error] = compile_json(serve(), "add.mlir", "-p", fault("change-type"))["diagnostics"]
    [shown] = notes(error)
    assert shown.startswith(HEADING + '%1 = "arith.addi"(%0, %arg0)') and shown.endswith("index")


def test_large_op_is_shown_without_its_regions(serve):
    store = "affine.store %v, %a[%i] : memref<4xf32>\n"
    Path("add.mlir").write_text(LOOPS.replace(store, store * 1000))
    reply = compile_json(serve(faulty=False), "add.mlir", "-p", "convert-scf-to-cf")
    [shown] = notes(reply["diagnostics"][0])
    assert shown.endswith("({...}) : () -> ()") and len(shown) < 400


def test_what_lies_between_functions(serve):
    Path("add.mlir").write_text("func.func @f() { call @f() : () -> ()\n return }")
    [error] = compile_json(serve(), "add.mlir", "-p", f"cse,{fault('rename')}")["diagnostics"]
    assert error["message"].startswith("a nested pass left invalid IR: 'func.call' op 'f' does not")
    call = '"func.call"() <{callee = @f}> : () -> ()'
    assert notes(error) == [HEADING + call, "it is among: fault"]


def test_ir_with_a_lost_operand_is_not_printed(serve):
    reply = compile_json(serve(), "add.mlir", "-p", fault("drop-uses"), "--trace=t")
    [error] = reply["diagnostics"]
    assert error["message"] == "the pass 'fault' left invalid IR: null operand found"
    assert notes(error)[0].startswith("the IR cannot be printed, because this 'arith.addi'")
    assert Path("t/001-fault.failed").exists()


def test_error_of_the_pass_itself_is_left_alone(serve):
    [error] = compile_json(serve(), "add.mlir", "-p", fault("error"))["diagnostics"]
    assert (error["message"], error["code"], error["notes"]) == ("x", "", [])


def test_mlird_opt_says_what_mlir_opt_does(serve):
    Path("add.mlir").write_text(LOOPS)
    words = ["add.mlir", "--convert-scf-to-cf"]
    stock = subprocess.run([LLVM / "mlir-opt", *words], capture_output=True, text=True)
    assert CAUSE in stock.stderr
    assert serve(faulty=False).run("mlird-opt", *words).stderr == stock.stderr
