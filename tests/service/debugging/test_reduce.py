"""mlird reduce, and the shrink jobs behind it."""

import os
import shlex
import signal
from pathlib import Path

import pytest
from mlird.v1 import compile_pb2

import buried_failures as buried
from helpers import compile_json, fault, stub_for, write_functions
from service import wait_for

SMALL = Path("small.mlir")


def reduce(server, pipeline, *flags, file="large.mlir"):
    return server.run("mlird", "reduce", file, "-p", pipeline, "-o", SMALL, *flags)


def repeat(server, printed):
    """Runs the command that a reduction printed."""
    return server.run(*shlex.split(printed.partition("\ncommand: ")[2]))


def test_buried_error(serve):
    server = serve(faulty=False)
    Path("large.mlir").write_text(buried.cannot_prove())
    assert buried.cannot_prove().count("func.func") == 200
    [before] = compile_json(server, "large.mlir", "-p", buried.CANNOT_PROVE_PIPELINE)["diagnostics"]
    assert before["message"].startswith("cannot prove")

    done = reduce(server, buried.CANNOT_PROVE_PIPELINE)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("pipeline: tf-lower-globals\n")
    assert len(SMALL.read_text().splitlines()) < 30
    assert f"error: {before['message']}\n" in repeat(server, done.stdout).stderr


def test_crash_in_pass_seven_of_ten(serve):
    server = serve()
    Path("large.mlir").write_text(buried.crash())
    done = reduce(server, buried.CRASH_PIPELINE)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"pipeline: {buried.CRASHING_PASS}\n")
    assert len(SMALL.read_text().splitlines()) < 10
    again = repeat(server, done.stdout)
    assert again.returncode == 3 and "SIGSEGV" in again.stderr


def test_result_does_not_depend_on_parallelism(serve):
    server = serve("--workers", "4")
    causes = buried.crash().replace("xori", "muli").split("func.func")[:9]
    Path("large.mlir").write_text("func.func".join(causes))
    results = {
        (reduce(server, buried.CRASH_PIPELINE, "-j", jobs).stdout, SMALL.read_text())
        for jobs in ("1", "7")
    }
    [(_, module)] = results
    assert module.count("arith.divsi") == 1


def test_a_similar_error_passes_only_with_match(serve):
    server = serve(faulty=False)
    handles = ", ".join(f"%v{n}: !h {{tf_saved_model.bound_input = @v{n}}}" for n in range(3))
    Path("large.mlir").write_text("!h = tensor<!tf_type.resource<tensor<f32>>>" + "".join(
        f"""
        "tf_saved_model.global_tensor"() <{{sym_name = "v{n}", type = tensor<f32>,
          value = dense<1.0> : tensor<f32>}}> : () -> ()""" for n in range(3)
    ) + f"""
        func.func @read(%c: i1, {handles}) {{
          %either = arith.select %c, %v0, %v1 : !h
          %any = arith.select %c, %either, %v2 : !h
          %value = "tf.ReadVariableOp"(%any) : (!h) -> tensor<f32>
          return
        }}""")
    for flags, tensors in ([], 3), (["--match", "cannot prove"], 2):
        done = reduce(server, "tf-lower-globals", *flags)
        assert "cannot prove" in repeat(server, done.stdout).stderr
        assert SMALL.read_text().count("global_tensor") == tensors


def test_match(serve):
    server = serve()
    pipeline = f"{fault('abort')},{fault('segfault')}"
    assert fault("abort") in reduce(server, pipeline, file="add.mlir").stdout
    done = reduce(server, pipeline, "--match", "the compiler crashed", file="add.mlir")
    assert done.stdout.startswith("pipeline: fault") and "," not in done.stdout
    done = reduce(server, pipeline, "--match", "SIGBUS", file="add.mlir")
    assert done.returncode == 1 and "does not fail with 'SIGBUS', but with" in done.stderr


def test_limit(serve):
    server = serve()
    done = reduce(server, f"cse,{fault('recurse')}", file="add.mlir")
    assert "keeping: the job ran out of stack" in done.stderr
    assert "arith" not in SMALL.read_text()
    assert repeat(server, done.stdout).returncode == 4


def test_input_that_the_server_does_not_take(serve):
    done = reduce(serve("--max-input=16"), "cse", file="add.mlir")
    assert done.returncode == 4 and "mlird explain limit-input" in done.stderr


def test_interrupt_leaves_the_best_so_far(serve):
    server = serve()
    write_functions("large.mlir", 8)
    pipeline = f"func.func({fault('sleep', 100)},{fault('error')})"
    client = server.start("mlird", "reduce", "large.mlir", "-p", pipeline, "-o", SMALL)
    wait_for(SMALL.exists)
    client.send_signal(signal.SIGINT)
    printed, _ = client.communicate(timeout=60)
    assert client.returncode == -signal.SIGINT
    assert "error: x" in repeat(server, printed).stderr
    assert sorted(os.listdir()) == ["add.mlir", "large.mlir", "small.mlir"]


@pytest.mark.parametrize("text, pipeline, message", [
    ("module {}", "cse", "compiles, so there is no failure to reduce"),
    ("func.func @f(", "cse", "only a valid module"),
    ("module {}", "no-such-pass", "unknown pass 'no-such-pass'"),
])
def test_nothing_to_reduce(serve, text, pipeline, message):
    Path("large.mlir").write_text(text)
    done = reduce(serve(), pipeline)
    assert (done.returncode, done.stdout) == (1, "") and message in done.stderr
    assert not SMALL.exists()


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_input_is_not_overwritten(serve, link):
    link("add.mlir", SMALL)
    done = reduce(serve(), fault("error"), file="add.mlir")
    assert done.returncode == 2 and "which the compile reads" in done.stderr
    assert "arith.addi" in SMALL.read_text()


def test_file_that_the_pipeline_names(serve):
    server = serve(faulty=False)
    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op) {
        %sums = transform.structured.match ops{["arith.addi"]} in %root
          : (!transform.any_op) -> !transform.any_op
        %wrong = transform.cast %sums : !transform.any_op to !transform.op<"arith.muli">
        transform.yield
      }
    }"""
    pipeline = "cse,transform-preload-library{transform-library-paths=%s},transform-interpreter"
    Path("script.mlir").write_text(script)
    done = reduce(server, pipeline % "script.mlir", file="add.mlir")
    assert done.returncode == 0, done.stderr
    assert "cse" not in done.stdout and "arith.addi" in SMALL.read_text()
    assert repeat(server, done.stdout).returncode == 1

    SMALL.write_text(script)
    assert reduce(server, pipeline % SMALL, file="add.mlir").returncode == 2
    assert SMALL.read_text() == script


def test_model(serve):
    server = serve(faulty=False)
    model = Path(__file__).parents[3] / "examples" / "row_sum.onnx"
    [before] = compile_json(server, model, "--emit", "tflite")["diagnostics"]
    done = reduce(server, "cse", "--emit", "tflite", file=model)
    assert done.returncode == 0, done.stderr
    assert before["message"] in repeat(server, done.stdout).stderr
    assert len(SMALL.read_text()) < len(server.run("mlird", "compile", model).stdout)


VARIED = """
func.func private @hidden() { return }
func.func private @helper(%x: i32, %unused: f32) -> (i32, f32) {
  return %x, %unused : i32, f32
}
func.func @main(%c: i1, %a: i32, %f: f32, %spare: i8 {x.note}) -> i32 {
  %big = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]> : tensor<9xi32>
  "x.call"() <{callee = @hidden}> ({ "x.end"() : () -> () }) : () -> ()
  %pair:2 = call @helper(%a, %f) : (i32, f32) -> (i32, f32)
  %r = scf.if %c -> i32 {
    %sum = arith.addi %pair#0, %a : i32
    scf.yield %sum : i32
  } else {
    scf.yield %a : i32
  }
  cf.cond_br %c, ^left(%r : i32), ^right
^left(%v: i32):
  return %v : i32
^right:
  return %a : i32
}
"""


def test_each_kind_of_edit(serve):
    stub = stub_for(serve(faulty=False))

    def shrink(**edit):
        options = {"allow_unregistered_dialects": True, "shrink": edit}
        return stub.Compile(compile_pb2.CompileRequest(
            input=VARIED.encode(), pipeline="cse,func.func(cse,sccp)", options=options
        ))

    start, cached = shrink(count=0), shrink(count=0)
    assert start.result.shrink.passes == ["cse", "func.func(cse)", "func.func(sccp)"]
    assert cached.result.cached and cached.result.shrink == start.result.shrink
    # All symbols can go together, but not one that a property names.
    assert shrink(count=1).output == start.output
    assert b"func" not in shrink(count=99).output
    for kind, places in enumerate(start.result.shrink.places):
        replies = [shrink(kind=kind, first=first, count=1) for first in range(places + 1)]
        assert {reply.output for reply in replies} - {b"", start.output}, kind
        replies.append(shrink(kind=kind, count=places))
        assert [r for r in replies if r.result.outcome == compile_pb2.OUTCOME_CRASH] == []
    assert shrink(kind=99).result.outcome == compile_pb2.OUTCOME_ERROR
