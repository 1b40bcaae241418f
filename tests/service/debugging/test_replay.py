"""mlird compile and mlird reduce on reproducers, and what a reproducer records."""

import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import FOLDED, LLVM, compile_add, compile_json, fault

import onnx_writer as onnx

EXAMPLES = Path(__file__).parents[3] / "examples"
FLAG = "--reproducer=r.mlir"
YIELD = """func.func @other(%a: i32) -> i32 { return %a : i32 }
func.func @recur(%a: tensor<8xf32>, %b: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%c = %a) -> tensor<8xf32> {
    scf.yield %b : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}
"""
NOT_EQUIVALENT = "Yield operand #0 is not equivalent to the corresponding iter bbArg"
SCRIPT = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    BODY
    transform.yield
  }
}"""
FAILS = SCRIPT.replace(
    "BODY", 'transform.match.operation_name %root ["func.func"] : !transform.any_op'
)
PRELOAD = "transform-preload-library{transform-library-paths=%s},transform-interpreter"


def stock(*arguments):
    return subprocess.run([LLVM / "mlir-opt", *arguments], capture_output=True, text=True)


def record(pipeline, verify_each="true"):
    """As upstream and the first release of mlird write it."""
    return f"""
{{-#
  external_resources: {{
    mlir_reproducer: {{
      pipeline: "{pipeline}",
      disable_threading: true,
      verify_each: {verify_each}
    }}
  }}
#-}}
"""


def append(text):
    Path("add.mlir").write_text(Path("add.mlir").read_text() + text)


def first_error(reply):
    error = next(one for one in reply["diagnostics"] if one["severity"] == "error")
    return reply["outcome"], error["pass"], error["message"]


def replay_elsewhere(server, name="r.mlir"):
    """Compiles the file in a folder that has nothing else."""
    Path("elsewhere").mkdir(exist_ok=True)
    shutil.copy(name, "elsewhere")
    return compile_json(server, name, cwd="elsewhere")


def check_replays(server, *arguments, reduces=True):
    """The reproducer, its own reproducer and its reduction all fail as the compile does."""
    reply = compile_json(server, *arguments, FLAG)
    expected, advice = first_error(reply), reply["diagnostics"][-1]["notes"][-1]["message"]
    assert advice.startswith("wrote a reproducer; replay it with: ")
    assert first_error(replay_elsewhere(server)) == expected
    server.run("mlird", "compile", "r.mlir", "--reproducer=../again.mlir", cwd="elsewhere")
    assert first_error(replay_elsewhere(server, "again.mlir")) == expected
    if reduces:
        done = server.run("mlird", "reduce", "r.mlir", "-o", "../small.mlir", cwd="elsewhere")
        assert done.returncode == 0, done.stderr
        assert first_error(replay_elsewhere(server, "small.mlir")) == expected
    return advice.partition("with: ")[2]


@pytest.mark.parametrize("bytecode", [False, True])
def test_crash_reproducer_of_mlir_opt(serve, bytecode):
    Path("add.mlir").write_text(YIELD)
    passes = ["--cse", "--affine-loop-tile", "--one-shot-bufferize"]
    stock("add.mlir", *passes, "--mlir-pass-pipeline-crash-reproducer=r")
    if bytecode:
        assert stock("r", "--emit-bytecode", "-o", "r").returncode == 0
    server = serve(faulty=False)
    assert first_error(compile_json(server, "r")) == ("error", "one-shot-bufferize", NOT_EQUIVALENT)

    done = server.run("mlird", "reduce", "r", "-o", "small.mlir")
    assert done.stdout.startswith("pipeline: one-shot-bufferize{"), done.stderr
    assert done.stdout.endswith("\ncommand: mlird compile small.mlir\n")
    assert "@other" not in Path("small.mlir").read_text()
    assert NOT_EQUIVALENT in server.run("mlird", "compile", "small.mlir").stderr
    assert NOT_EQUIVALENT in stock("small.mlir", "--run-reproducer").stderr


def test_generated_reproducer_of_mlir_opt(serve):
    stock("add.mlir", "--cse", "--canonicalize", "--mlir-generate-reproducer=r.mlir")
    reply = compile_json(serve(), "r.mlir", "--timing")
    assert [one["name"] for one in reply["passes"]] == ["cse", "canonicalize"]


def test_result_is_no_reproducer_and_a_given_pipeline_wins(serve):
    server = serve()
    plain, folded = (compile_add(server, passes).stdout for passes in ("", "canonicalize"))
    append(record("builtin.module(canonicalize)"))
    done = server.run("mlird", "compile", "add.mlir")
    assert (done.stdout, done.stderr) == (folded, "") and FOLDED in folded
    assert compile_add(server, "cse").stdout == compile_add(server, "").stdout == plain


def test_record_in_a_comment_or_a_string_is_not_run(serve):
    line = " ".join(record(f"builtin.module({fault('abort')})").split())
    quoted = line.replace('"', '\\"')
    append(f'// {line}\nmodule attributes {{a.note = "{quoted}"}} {{}}')
    assert compile_json(serve(), "add.mlir")["outcome"] == "ok"


def test_damaged_record(serve):
    append(record("builtin.module(cse)", verify_each='"yes"'))
    server = serve()
    [error] = compile_json(server, "add.mlir")["diagnostics"]
    assert error["code"] == "damaged-reproducer" and "'verify_each'" in error["message"]
    assert compile_add(server, "cse").returncode == 0


def test_without_verify_each_a_later_pass_gets_invalid_ir(serve):
    server, text = serve(), Path("add.mlir").read_text()
    append(record(f"builtin.module({fault('change-type')},{fault('abort')})", "false"))
    assert compile_json(server, "add.mlir", "--trace=t")["outcome"] == "crash"
    assert '"arith.addi"' in Path("t/001-fault.mlir").read_text()
    check_replays(server, "add.mlir")

    Path("add.mlir").write_text(text + record(f"any({fault('change-type')})", "false"))
    assert "the pipeline left invalid IR" in server.run("mlird", "compile", "add.mlir").stderr


def test_werror(serve):
    command = check_replays(serve(), "add.mlir", "-p", fault("warn", 1), "--werror")
    assert command == "mlird compile r.mlir"


def test_unregistered_dialect(serve):
    append('"other.op"() : () -> ()')
    server = serve()
    check_replays(server, "add.mlir", "-p", fault("error"), "--allow-unregistered-dialect")
    assert '"other.op"' in compile_json(server, "r.mlir", "-p", "cse")["output"]


@pytest.mark.parametrize("flags", [
    ["--emit=tflite"],
    ["--emit=obj", "--target-cpu=abacus"],
    ["--emit=llvm", "--target-triple=abacus-none"],
    ["--emit=obj", "--symbol-prefix=a-b"],
])
def test_format_and_target(serve, flags):
    check_replays(serve(faulty=False), "add.mlir", *flags, reduces=len(flags) == 1)
    # An unknown target fails in a pass that stock mlir-opt lacks, but it still reads the file.
    in_step = "abacus" in flags[-1]
    assert ("builtin.module(codegen-set-target" in Path("r.mlir").read_text()) == in_step
    assert stock("r.mlir", *([] if in_step else ["--run-reproducer"])).returncode == 0


def test_recorded_format_that_works_still_gives_text(serve):
    append('{-# external_resources: { mlird_reproducer: { emit: "obj", later: true } } #-}')
    done = serve(faulty=False).run("mlird", "compile", "add.mlir")
    assert done.returncode == 0 and "arith.addi" in done.stdout
    assert "remark: this replay lacks 'later', which this release does not know" in done.stderr


@pytest.mark.parametrize("flags", [
    ["--transform=script.mlir"],
    ["--transform=0x.mlirbc"],
    ["-p", PRELOAD % "library"],
    ["-p", PRELOAD % "0x.mlirbc"],
])
def test_scripts(serve, flags):
    Path("library").mkdir()
    for name in "script.mlir", "library/script.mlir":
        Path(name).write_text(FAILS)
    stock("script.mlir", "--emit-bytecode", "-o", "0x.mlirbc")
    check_replays(serve(faulty=False), "add.mlir", *flags)


def test_reduction_carries_its_script_and_nests_its_passes(serve):
    server = serve(faulty=False)
    Path("script.mlir").write_text(FAILS)
    server.run("mlird", "reduce", "add.mlir", "--transform=script.mlir", "-o", "small.mlir")
    assert first_error(replay_elsewhere(server, "small.mlir"))[2] == "wrong operation name"

    server = serve()
    server.run("mlird", "reduce", "add.mlir", "-p", fault("error"), "-o", "small.mlir")
    assert "error: x" in server.run("mlird-opt", "--run-reproducer", "small.mlir").stderr


def test_file_that_is_too_large_is_named(serve):
    Path("big.mlir").write_text(" " * (4 << 20) + "not MLIR")
    server = serve(faulty=False)
    done = compile_add(server, PRELOAD % "big.mlir", FLAG)
    assert "which lacks the file 'big.mlir'" in done.stderr
    remark = replay_elsewhere(server)["diagnostics"][0]["message"]
    assert remark.startswith("this replay lacks the file 'big.mlir'")


def test_reproducer_gets_no_file_from_outside_its_folder(serve):
    Path("script.mlir").write_text(FAILS)
    append(record(f"builtin.module({PRELOAD % Path('script.mlir').absolute()})"))
    reply = replay_elsewhere(serve(faulty=False), "add.mlir")
    assert "neither a file nor a directory" in first_error(reply)[2]


def test_binary_input_that_fails_before_a_pass(serve):
    check_replays(serve(faulty=False), EXAMPLES / "row_sum.onnx", "-p", "csee", reduces=False)


def test_external_data(serve):
    Path("weights.bin").write_bytes(bytes(range(256)) * 16)
    weights = onnx.external_tensor("w", 1, [1024], "weights.bin")
    nodes = [onnx.node("Add", ["x", "w"], ["y"])]
    ends = [[onnx.value(name, 1, [1024])] for name in "xy"]
    Path("m.onnx").write_bytes(onnx.model(onnx.graph(nodes, *ends, [weights])))
    server = serve(faulty=False)
    check_replays(server, "m.onnx", "--emit=tflite")
    assert bytes(range(256)).hex().upper() in Path("r.mlir").read_text()

    Path("weights.bin").write_bytes(b"short")
    done = server.run("mlird", "compile", "m.onnx", "--reproducer=none.mlir")
    assert "send the input itself, and 'weights.bin'" in done.stderr
    assert not Path("none.mlir").exists()


def test_limit_is_named(serve):
    server = serve("--max-job-memory=128M")
    done = compile_add(server, fault("allocate", 200), FLAG)
    assert done.returncode == 4 and "which lacks the limit that ended the compile" in done.stderr
    [remark] = replay_elsewhere(serve())["diagnostics"]
    assert "this replay lacks the limit" in remark["message"] and "128 MiB" in remark["message"]
