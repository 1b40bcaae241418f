"""mlird-translate beside stock mlir-translate: the same status, streams and files."""

import re
import shutil
import subprocess
from pathlib import Path

import grpc
import pytest
from helpers import LLVM, stub_for
from mlird.v1 import compile_pb2

from service import Server

STOCK = LLVM / "mlir-translate"
FUNCTION = "llvm.func @f(%x: i32) -> i32 { llvm.return %x : i32 }\n"
SPIRV = """spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @f() "None" { spirv.Return }
}"""
FILES = {
    "f.mlir": FUNCTION,
    "split.mlir": FUNCTION + "// -----\n// expected-error @+1 {{unknown}}\nllvm.bad\n",
    "f.ll": "define i32 @f(i32 %x) {\n  ret i32 %x, !odd !0\n}\n!0 = !{}\n",
    "c.mlir": """func.func @f(%x: i32) -> i32 {
      %y = emitc.add %x, %x : (i32, i32) -> i32
      return %y : i32
    }""",
    "spirv.mlir": SPIRV,
    "smt.mlir": 'smt.solver() : () -> () { %a = smt.declare_fun "a" : !smt.bool\n smt.assert %a }',
    "empty": "",
    "flags.rsp": "--mlir-to-llvmir 'f.mlir'",
}
SERIALIZE = "--no-implicit-module --serialize-spirv"


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def binary():
    return subprocess.check_output([STOCK, *SERIALIZE.split()], input=SPIRV.encode())


def observe(program, arguments, environment, merge, binary):
    """Runs in a fresh copy of the files, at the same path each time. `< FILE` may come last."""
    folder = Path("run").absolute()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "f.spv").write_bytes(binary)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    arguments, _, source = arguments.replace("$PWD", str(folder)).partition(" < ")
    done = subprocess.run(
        [program, *arguments.split()],
        cwd=folder,
        env=environment,
        input=(folder / (source or "empty")).read_bytes(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merge else subprocess.PIPE,
    )
    streams = [
        re.sub(rb"[\w/-]*mlird?-translate", b"PROGRAM", stream or b"")
        for stream in (done.stdout, done.stderr)
    ]
    # LLVM repeats this for each translation, and stock mlir-translate has two more.
    streams = [re.sub(rb"(Translations to perform option: .*\n)\1*", rb"\1", s) for s in streams]
    return done.returncode, streams, {path: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("merge", [False, True], ids=["apart", "merged"])
@pytest.mark.parametrize("status, arguments", [
    (0, "--mlir-to-llvmir f.mlir"),
    (0, "-mlir-to-llvmir < f.mlir"),
    (0, "--mlir-to-llvmir - -o out.ll < f.mlir"),
    (0, "--mlir-to-llvmir /dev/stdin < f.mlir"),
    (0, "--mlir-to-llvmir < empty"),
    (0, "--mlir-to-llvmir -o=out.ll -- f.mlir"),
    (0, "@flags.rsp"),
    (0, "--import-llvm $PWD/f.ll --mlir-print-debuginfo --emit-expensive-warnings"),
    (0, "--import-llvm f.ll --emit-expensive-warnings --error-diagnostics-only"),
    (0, "--mlir-to-llvmir --import-llvm f.mlir --mlir-print-op-generic"),
    (0, "--mlir-to-llvmir split.mlir --split-input-file --verify-diagnostics"),
    (1, "--mlir-to-llvmir split.mlir --split-input-file --output-split-marker=;"),
    (1, "--mlir-to-llvmir --split-input-file -o out.ll < split.mlir"),
    (1, "--import-llvm f.mlir --verify-diagnostics"),
    (0, "--mlir-to-cpp c.mlir --declare-variables-at-top"),
    (0, f"{SERIALIZE} spirv.mlir"),
    (0, f"{SERIALIZE} spirv.mlir -o out.spv"),
    (0, "--deserialize-spirv f.spv"),
    (0, "--deserialize-spirv < f.spv"),
    (1, "--deserialize-spirv f.mlir"),
    (0, "--no-implicit-module --test-spirv-roundtrip spirv.mlir"),
    (0, "--export-smtlib smt.mlir"),
    (1, "f.mlir"),
    (1, "--mlir-to-llvmir absent.mlir"),
    (1, "--mlir-to-llvmir f.mlir c.mlir"),
    (1, "--mlir-to-llvmir f.mlir -o no/such/folder"),
    (1, "--mlir-to-llvmr f.mlir"),
    (1, "--mlir-to-llvmir f.mlir --mlir-print-ir-after-all"),
])
def test_matches_mlir_translate(server, binary, status, arguments, merge):
    expected = observe(STOCK, arguments, server.environment, merge, binary)
    assert expected[0] == status
    for _ in "compiled", "cached":
        ours = server.programs / "mlird-translate"
        assert observe(ours, arguments, server.environment, merge, binary) == expected


def test_each_tool_has_only_its_own_flags(server):
    def flags(command):
        text = subprocess.check_output([*command, "--help-hidden"], env=server.environment)
        return set(re.findall(rb"^(?:  | {6})(--?\w[\w.-]*)", text, re.M))

    translate, opt = (flags([server.programs / f"mlird-{tool}"]) for tool in ("translate", "opt"))
    stock_translate, stock_opt = flags([STOCK]), flags([LLVM / "mlir-opt"])
    assert translate <= stock_translate
    assert not opt & (stock_translate - stock_opt)
    assert stock_translate - stock_opt - translate == {b"--test-to-llvmir", b"--test-import-llvmir"}


def test_help_writes_no_output_file(server):
    done = server.run("mlird-translate", "--help", "-o", "out", stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stderr) == (0, "") and not Path("out").exists()
    assert done.stdout.startswith("OVERVIEW: MLIR Translation Testing Tool\nUSAGE: mlird-translate")


def test_the_tools_share_no_cache_entry(server):
    for _ in "compiled", "cached":
        assert server.run("mlird-opt", "add.mlir").returncode == 0
        assert server.run("mlird-translate", "add.mlir").returncode == 1


@pytest.mark.parametrize("prefix", ["module", "saved/module"])
def test_spirv_validation_files_come_back(server, binary, prefix):
    Path("saved").mkdir()
    flags = [*SERIALIZE.split(), f"--spirv-save-validation-files-with-prefix={prefix}"]
    for count in 1, 2:
        done = server.run("mlird-translate", *flags, "-o", "out", input=SPIRV)
        assert (done.returncode, done.stderr) == (0, "")
        assert [path.read_bytes() for path in Path().glob(f"{prefix}*")] == [binary] * count


def test_offloaded_kernel_has_one_name(server):
    """Upstream names it after the inode of its file, of which each job has a new copy."""
    Path("omp.mlir").write_text("""module attributes {omp.is_target_device = false} {
      llvm.func @f() { omp.target { omp.terminator }
                       llvm.return }
    }""")
    command = ["mlird-translate", "--mlir-to-llvmir", "omp.mlir", "--no-cache"]
    with Server() as other:
        first, second = server.run(*command).stdout, other.run(*command).stdout
    assert "@__omp_offloading_0_" in first and first == second


def test_plugins_are_refused_with_the_reason(server):
    done = server.run("mlird-translate", "--import-llvm", "add.mlir", "--load=x.so")
    assert done.returncode == 1 and "mlird-translate: --load is refused" in done.stderr


def test_unknown_tool_is_refused(server):
    request = compile_pb2.CompileRequest(opt=compile_pb2.OptCommand(tool=99))
    with pytest.raises(grpc.RpcError) as error:
        stub_for(server).Compile(request, timeout=30)
    assert error.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_output_file_and_standard_output_stay_apart(serve):
    text = "0123456789" * 300_000
    done = serve().run("mlird-translate", "--echo", "--verify-each=print", "-o", "out", input=text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "printed\n", "")
    assert Path("out").read_text() == text


@pytest.mark.parametrize("fault, status, message", [
    ("segfault", 3, "registerEcho"), ("allocate", 4, "--max-job-memory")])
def test_fault_is_reported_as_in_a_pass(serve, fault, status, message):
    done = serve().run("mlird-translate", "--echo", f"--verify-each={fault}", "add.mlir", "-o=out")
    assert done.returncode == status and message in done.stderr, done.stderr
    assert "PLEASE submit" not in done.stderr and not Path("out").exists()
