"""mlird check: which pass it names, and what it leaves and prints."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from browser import Browser
from service import PROGRAMS

ROOT = Path(__file__).parents[3]
POWERS = ROOT / "examples/powers.mlir"
BOTTOM_UP = "symbol-dce,canonicalize{top-down=false},cse"
PRODUCT = """
func.func @product(%a: tensor<?x12xf32>, %b: tensor<12x5xf32>) -> tensor<?x5xf32> {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0 : index
  %rows = tensor.dim %a, %first : tensor<?x12xf32>
  %empty = tensor.empty(%rows) : tensor<?x5xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x5xf32>) -> tensor<?x5xf32>
  %c = linalg.matmul ins(%a, %b : tensor<?x12xf32>, tensor<12x5xf32>)
      outs(%start : tensor<?x5xf32>) -> tensor<?x5xf32>
  return %c : tensor<?x5xf32>
}"""
BYTE_LOOP = """
func.func @total(%start: i32) -> i32 {
  %from = arith.constant 10 : i8
  %to = arith.constant 220 : i8
  %step = arith.constant 30 : i8
  %sum = scf.for unsigned %i = %from to %to step %step iter_args(%a = %start) -> i32 : i8 {
    %term = arith.extui %i : i8 to i32
    %next = arith.addi %a, %term : i32
    scf.yield %next : i32
  }
  return %sum : i32
}"""


def write(name, text):
    Path(name).write_text(text)
    return name


def script(op, step):
    return "--transform", write("script.mlir", f"""
        module attributes {{transform.with_named_sequence}} {{
          transform.named_sequence @__transform_main(%root: !transform.any_op) {{
            %op = transform.structured.match ops{{["{op}"]}} in %root
                : (!transform.any_op) -> !transform.any_op
            {step}
            transform.yield
          }}
        }}""")


def fuse(sizes):
    return script("linalg.matmul", f"""%tile, %loop = transform.structured.fuse %op
        tile_sizes {sizes} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)""")


def shell(server, command, **options):
    options["env"] = server.environment | {"PATH": f"{PROGRAMS}:{os.environ['PATH']}"}
    return subprocess.run(command, shell=True, capture_output=True, text=True, **options)


def assert_repeats(server, reply):
    again = json.loads(shell(server, reply["command"] + " --json").stdout)
    assert (again["pass"], again["difference"]) == (reply["pass"], reply["difference"])


def test_upstream_moves_an_if_down_wrongly(server, check):
    reply = check("differs", POWERS, "-p", BOTTOM_UP)
    assert reply["pass"] == "canonicalize"
    assert reply["passes"] == [{"position": 2, "name": "canonicalize"}]
    assert sorted(os.listdir(reply["folder"])) == [
        "after.mlir", "before.mlir", "calls.json", "inputs", "repeat.sh"]
    before, after = (Path(reply["folder"], f"{n}.mlir").read_text() for n in ("before", "after"))
    assert "@unused" not in before and "scf.if" in before and "scf.if" not in after

    limit, powers = np.load(Path(reply["folder"], "inputs/arg0.npy")), 2 ** np.arange(31)
    assert int(reply["difference"]["before"]) == 2 * powers[powers < limit].sum()
    assert "before.mlir -p 'canonicalize{" in reply["command"]
    assert_repeats(server, reply)
    assert shell(server, str(Path(reply["folder"], "repeat.sh").resolve()), cwd="/").returncode == 6
    assert not Path("mlird-check-2").exists()


def test_upstream_fuses_a_fill_into_the_sum(server, check):
    start = write("m.mlir", PRODUCT), "-p", "cse,transform-interpreter,canonicalize"
    check("same", *start, *fuse([2, 0, 0]))
    reply = check("differs", *start, *fuse([0, 0, 4]))
    assert reply["pass"] == "transform-interpreter"
    a, b = (np.load(f"mlird-check/inputs/arg{i}.npy") for i in (0, 1))
    difference = reply["difference"]
    index = tuple(difference["index"])
    assert float(difference["before"]) == (a @ b)[index]
    assert float(difference["after"]) == (a[:, 8:] @ b[8:])[index]
    assert difference["count"] == np.count_nonzero(a[:, :8] @ b[:8])
    Path("script.mlir").unlink()
    assert_repeats(server, reply)


def test_upstream_unrolls_an_unsigned_byte_loop_wrongly(check):
    unroll = script("scf.for", "transform.loop.unroll %op {factor = 2} : !transform.any_op")
    reply = check("differs", write("m.mlir", BYTE_LOOP), "-p", "cse", *unroll)
    assert reply["passes"] == [{"position": 1, "name": "transform-interpreter"}]
    check("same", "m.mlir", "-p", "scf-unroll-loops{factor=2},cse")


def test_without_a_pipeline_the_code_generator_is_checked(server, check):
    write("m.mlir", PRODUCT)
    assert check("same", "m.mlir", "--target-cpu", "native", "--threads", "2")["pass"] is None
    done = server.run("mlird", "check", ROOT / "examples/row_sum.onnx")
    assert done.stdout.startswith("same: the optimized code gives the values of the plain code\n")
    assert not any(Path().glob("mlird*"))


def test_passes_that_change_how_a_function_is_called(check):
    bufferize = "one-shot-bufferize{bufferize-function-boundaries" \
        " function-boundary-type-conversion=identity-layout-map}"
    start = write("m.mlir", PRODUCT), "--input-shape", "arg0=3x12"
    passes = f"canonicalize,{bufferize},buffer-results-to-out-params,convert-linalg-to-loops"
    check("same", *start, "-p", passes)
    reply = check("differs", *start, "-p", passes, *fuse([0, 0, 4]))
    assert reply["passes"] == [{"position": 1, "name": "transform-interpreter"}]


def test_the_text_names_the_pass_and_both_values(server):
    np.save("limit.npy", np.int32(10))
    done = server.run("mlird", "check", POWERS, "-p", BOTTOM_UP, "--input", "limit.npy")
    assert done.returncode == 6 and "mlird explain values-differ" in done.stderr
    assert done.stdout.splitlines()[:3] == [
        "differs: pass 2 of 3, 'canonicalize', changes the values",
        "  sum_of_powers: result0 is 30 before and 0 after",
        "  the inputs and the modules are in 'mlird-check'",
    ]


def test_no_file_is_replaced_and_any_name_is_quoted(server, check):
    name = "it's $(here) now"
    for taken in "mlird-check", name:
        Path(taken).mkdir()
        Path(taken, "before.mlir").write_text("mine")
    assert check("differs", POWERS, "-p", BOTTOM_UP)["folder"] == "mlird-check-2"
    reply = check("differs", "-", "-p", BOTTOM_UP, "--out-dir", name, input=POWERS.read_text())
    assert reply["folder"] == f"{name}/mlird-check"
    assert_repeats(server, reply)
    assert {Path(taken, "before.mlir").read_text() for taken in ("mlird-check", name)} == {"mine"}

    done = server.run("mlird", "check", POWERS, "-p", BOTTOM_UP, "--out-dir", "add.mlir/x")
    assert done.returncode == 6 and "cannot create 'add.mlir/x'" in done.stderr


def test_large_constants_go_with_the_modules(server, check):
    weights = np.arange(300_000, dtype=np.int32)
    text = POWERS.read_text().replace("return %last#2", f"""
        %table = arith.constant dense<"0x{weights.tobytes().hex()}"> : tensor<300000xi32>
        %at = arith.index_cast %last#2 : i32 to index
        %item = tensor.extract %table[%at] : tensor<300000xi32>
        return %item""")
    reply = check("differs", write("m.mlir", text), "-p", BOTTOM_UP)
    assert Path(reply["folder"], "mlird-constants.bin").read_bytes() == weights.tobytes()
    assert_repeats(server, reply)


TOSA = """
func.func @f(%x: tensor<4xi32>) -> tensor<4xi32> {
  BROKEN
  %twice = tosa.add %x, %x : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %y = arith.select %broken, %x, %twice : tensor<4xi32>
  return %y : tensor<4xi32>
}"""
LOWER_TOSA = "func.func(tosa-to-linalg)"


def test_a_dialect_that_needs_a_lowering(server, check, breakable):
    start = breakable(TOSA)
    reply = check("not-checked", *start)
    assert "the original cannot be lowered" in reply["reason"] and "tosa.add" in reply["reason"]
    assert reply["diagnostics"][-1]["code"] == "not-checked"
    assert_repeats(server, check("differs", *start, "--lower-with", LOWER_TOSA))

    # The steps that can be run are compared, but cannot vouch for the others.
    reply = check("differs", *start, "-p", f"{LOWER_TOSA},transform-interpreter")
    assert reply["pass"] == "transform-interpreter"
    reply = check("not-checked", "m.mlir", "-p", f"{LOWER_TOSA},canonicalize")
    assert reply["passes"] == [{"position": 1, "name": "tosa-to-linalg"}]


def test_steps_that_cannot_be_lowered_widen_the_answer(server, check, breakable):
    start = breakable("""
        func.func private @unused() { return }
        func.func @f(%x: i32) -> i32 {
          BROKEN
          %twice = arith.addi %x, %x : i32
          %y = arith.select %broken, %x, %twice : i32
          return %y : i32
        }""")
    to_c, back = "convert-arith-to-emitc", "reconcile-unrealized-casts"
    reply = check("not-checked", "m.mlir", "-p", f"symbol-dce,{to_c},{back}")
    assert [one["name"] for one in reply["passes"]] == [to_c]
    assert check("differs", *start, "-p", to_c)["pass"] == "transform-interpreter"

    # Between the two passes, the function cannot be called.
    write("break.mlir", Path("break.mlir").read_text().replace("transform.yield", """
        %f = transform.structured.match attributes {sym_name = "f"} in %root
            : (!transform.any_op) -> !transform.any_op
        %public = transform.param.constant "public" -> !transform.any_param
        transform.annotate %f "sym_visibility" = %public : !transform.any_op, !transform.any_param
        transform.yield"""))
    reply = check("differs", *start, "-p", "symbol-dce,symbol-privatize,transform-interpreter")
    assert reply["pass"] == "symbol-privatize,transform-interpreter"
    assert reply["reason"].startswith("the module after 'symbol-privatize' cannot be ")
    assert_repeats(server, reply)


@pytest.mark.parametrize("flag", ["-p", "--lower-with"])
@pytest.mark.parametrize("passes", ["no-such-pass", "cse{no=1}", "func.func(cse"])
def test_a_pipeline_that_fails_is_an_error(server, flag, passes):
    done = server.run("mlird", "check", POWERS, flag, passes, "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["verdict"] == "not-checked"


def test_github_gets_the_verdict(server):
    shutil.copy(POWERS, "m.mlir")
    flags = "m.mlir", "--diagnostics-format", "github"
    done = server.run("mlird", "check", *flags, "-p", BOTTOM_UP)
    assert "::error file=m.mlir,title=mlird explain values-differ::pass 2 of 3, " in done.stderr
    assert "::notice file=m.mlir" in server.run("mlird", "check", *flags, "-p", "cse").stderr


def test_github_gets_an_input_from_outside_the_workspace(server, scalar):
    start = scalar("i8", "%right = arith.addi %x, %x : i8 %wrong = arith.muli %x, %x : i8")
    flags = "--diagnostics-format", "github"
    assert "::error file=m.mlir," in server.run("mlird", "check", *start, *flags).stderr
    done = server.run("mlird", "check", POWERS, *start[1:], *flags)
    assert f"::notice file=break.mlir,title=mlird::{POWERS}: 1 pass keeps" in done.stderr


def test_reduce_counts_a_script_as_a_pass(server, scalar):
    start = scalar("i8", "%right = arith.addi %x, %x : i8 %wrong = arith.muli %x, %x : i8")
    done = server.run("mlird", "reduce", *start, "--check", "-o", "small.mlir")
    assert " and 1 pass, " in done.stderr
    assert done.stdout.startswith("pipeline: transform-interpreter\n")


def test_the_trace_page_marks_the_pass(check):
    check("differs", POWERS, "-p", BOTTOM_UP, "--trace", "trace")
    with Browser() as page:
        page.open("trace/index.html")
        assert page.texts("#outcome, #heading") == ["values differ", "canonicalize"]
        assert page.texts(".step.differs .facts") == ["changes the values"]
        assert "sum_of_powers: result0 is " in page.texts("#diagnostics")[0]
        assert page.reported("Runtime.exceptionThrown") == []


def test_reduce_keeps_the_difference(server, breakable):
    start = breakable("""
        func.func @other(%x: f32) -> f32 { return %x : f32 }
        func.func @f(%x: i32, %y: i32) -> (i32, i32) {
          BROKEN
          %sum = arith.addi %x, %y : i32
          %product = arith.muli %sum, %y : i32
          %z = arith.select %broken, %sum, %product : i32
          return %sum, %z : i32, i32
        }""")
    flags = "-p", "symbol-dce,transform-interpreter,cse", "--check", "--seed", "5"
    done = server.run("mlird", "reduce", *start, *flags, "-o", "small.mlir")
    assert done.returncode == 0 and "the values differ at 'transform-interpreter'" in done.stderr
    assert done.stdout.endswith("\ncommand: mlird check small.mlir --seed 5\n")
    small = Path("small.mlir").read_text()
    assert "@other" not in small and "arith.muli" not in small
    again = shell(server, done.stdout.partition("command: ")[2])
    assert again.stdout.startswith("differs: pass 1 of 1, 'transform-interpreter',")

    done = server.run("mlird", "reduce", "m.mlir", "-p", "cse", "--check", "-o", "small.mlir")
    assert done.returncode == 1 and "no difference to reduce" in done.stderr


@pytest.mark.parametrize("flags", [
    "--rtol=-1", "--atol=nan", "--seed=-1", "--time-limit=0", "--memory-limit=much", "--entry=no",
    "--input=no=x.npy", "--expect=y.npy", "--calls=c.json --entry=f", "--input=- --transform=-",
    "-p cse --target-cpu=native",
])
def test_mistakes_in_the_command_line(server, flags):
    done = server.run("mlird", "check", POWERS, *flags.split())
    assert done.returncode == 2 and done.stderr.startswith("mlird: error: ")
