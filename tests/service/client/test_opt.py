"""mlird-opt beside stock mlir-opt: the same status, streams and files."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from service import Server

LLVM = Path(os.environ.get("MLIRD_LLVM_PROGRAMS", "/usr/lib/llvm-22/bin"))

FILES = {
    "split.mlir": "func.func private @a()\n// -----\n// expected-error @+1 {{unknown}}\nfunc.bad\n",
    "foreign.mlir": '"my.op"() : () -> ()\n',
    "my dialect.irdl": "irdl.dialect @my { irdl.operation @op }\n",
    "scripts/library.mlir": """
        module attributes {transform.with_named_sequence} {
          transform.named_sequence @__transform_main(%root: !transform.any_op) {
            transform.debug.emit_remark_at %root, "visited" : !transform.any_op
            transform.yield
          }
        }""",
    "scripts/broken.txt": "module { nonsense }",
    "flags.rsp": "\ufeff--canonicalize\r\n@more.rsp 'add.mlir'",
    "more.rsp": '"--mlir-print-op-generic" ""',
}
PRELOAD = "--transform-preload-library=transform-library-paths="


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


def observe(program, arguments, environment, merge):
    """Runs in a fresh copy of the files, at the same path each time."""
    folder = Path("run").absolute()
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "scripts").mkdir(parents=True)
    shutil.copy("add.mlir", folder)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    done = subprocess.run(
        [program, *(argument.replace("$PWD", str(folder)) for argument in arguments)],
        cwd=folder,
        env=environment,
        input=Path("add.mlir").read_bytes(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merge else subprocess.PIPE,
    )
    streams = [
        (stream or b"").replace(bytes(program), b"mlir-opt").replace(b"mlird-opt", b"mlir-opt")
        for stream in (done.stdout, done.stderr)
    ]
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return done.returncode, streams, files


@pytest.mark.parametrize("merge", [False, True], ids=["apart", "merged"])
@pytest.mark.parametrize(
    "status, arguments",
    [
        (0, ["add.mlir", "--canonicalize", "-cse"]),
        (0, ["$PWD/add.mlir", "--mlir-print-debuginfo", "--mlir-print-local-scope"]),
        (0, ["--pass-pipeline", "builtin.module(func.func(cse))", "../run/add.mlir"]),
        (0, ["--mlir-print-debuginfo"]),
        (0, ["-", "--canonicalize", "--mlir-print-ir-before-all"]),
        (0, ["/dev/stdin", "--print-op-stats"]),
        (0, ["add.mlir", "-o", "out.mlir"]),
        (0, ["add.mlir", "--emit-bytecode", "-o=out.mlirbc"]),
        (0, ["add.mlir", "--test-lower-to-llvm", "--test-transform-dialect-erase-schedule"]),
        (0, ["@flags.rsp"]),
        (0, ["split.mlir", "--split-input-file", "--verify-diagnostics"]),
        (1, ["split.mlir", "--split-input-file"]),
        (0, ["foreign.mlir", "--allow-unregistered-dialect"]),
        (1, ["foreign.mlir", "-o", "out.mlir"]),
        (0, ["foreign.mlir", "--irdl-file=my dialect.irdl"]),
        (0, ["foreign.mlir", "--irdl-file", "$PWD/my dialect.irdl"]),
        (1, ["foreign.mlir", "--irdl-file=absent"]),
        (0, ["add.mlir", PRELOAD + "$PWD/scripts/library.mlir", "--transform-interpreter"]),
        (0, ["add.mlir", PRELOAD + "scripts", "--transform-interpreter"]),
        (1, ["add.mlir", PRELOAD + "scripts/broken.txt"]),
        (0, ["add.mlir", "--cse", "--mlir-generate-reproducer=$PWD/again.mlir"]),
        (1, ["add.mlir", "--transform-interpreter", "--mlir-pass-pipeline-crash-reproducer", "r"]),
        (0, ["add.mlir", "--cse", "--mlir-print-ir-after-all", "--mlir-print-ir-tree-dir=tree"]),
        (0, ["add.mlir", "--snapshot-op-locations=filename=seen.mlir", "--mlir-print-debuginfo"]),
        (1, ["add.mlir", "--cse", "--mlir-print-ir-after-all", "--mlir-print-ir-module-scope"]),
        (0, ["add.mlir", "-p", "builtin.module(snapshot-op-locations{filename={a b}})"]),
        (1, ["absent.mlir"]),
        (1, ["add.mlir", "-o", "no/such/folder"]),
        (1, ["add.mlir", "--canonicalise"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_matches_mlir_opt(server, status, arguments, merge):
    expected = observe(LLVM / "mlir-opt", arguments, server.environment, merge)
    assert expected[0] == status
    for _ in "compiled", "cached":
        actual = observe(server.programs / "mlird-opt", arguments, server.environment, merge)
        assert actual == expected


def test_help_and_lists_need_no_input(server):
    for flag, word in ("--help", "--cse"), ("--list-passes", "--cse"), ("--show-dialects", "arith"):
        done = server.run("mlird-opt", flag, stdin=subprocess.DEVNULL)
        assert (done.returncode, done.stderr) == (0, "") and word in done.stdout


@pytest.mark.parametrize("flag", ["--load-pass-plugin=x.so", "-load-dialect-plugin=x.so"])
def test_plugins_are_refused_with_the_reason(server, flag):
    done = server.run("mlird-opt", "add.mlir", flag)
    assert (done.returncode, done.stdout) == (1, "") and "native code" in done.stderr


def test_gpu_binaries_are_refused_with_the_reason(server):
    Path("gpu.mlir").write_text("gpu.module @kernels [#nvvm.target] {}")
    done = server.run("mlird-opt", "gpu.mlir", "--gpu-module-to-binary=format=isa")
    assert "assembly" in done.stdout
    done = server.run("mlird-opt", "gpu.mlir", "--gpu-module-to-binary")
    assert done.returncode == 1 and "may not start native code" in done.stderr
