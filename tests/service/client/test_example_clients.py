"""The clients in examples/, built against an installed mlird."""

import subprocess
from pathlib import Path

import pytest
from helpers import FOLDED, write_functions

from service import PROGRAMS

EXAMPLES = Path(__file__).parents[3] / "examples"


def call(*command):
    subprocess.run(command, check=True)


@pytest.fixture
def prefix(tmp_path):
    prefix = tmp_path / "usr"
    call("cmake", "--install", PROGRAMS.parent, "--component", "development", "--prefix", prefix)
    return prefix


def check_client(command, environment):
    def run(*arguments):
        options = dict(env=environment, capture_output=True, text=True)
        return subprocess.run([*command, *arguments], **options)

    done = run("add.mlir", "canonicalize")
    assert done.returncode == 0 and FOLDED in done.stdout

    # More than gRPC takes in one message.
    write_functions("large.mlir", 5000, f'call @f0() {{a = "{"x" * 1000}"}} : () -> ()')
    assert run("large.mlir", "").stdout.count("func.func") == 5000

    Path("bad.mlir").write_text("\nnonsense")
    done = run("bad.mlir", "")
    assert (done.returncode, done.stdout) == (1, "") and "bad.mlir:2" in done.stderr
    assert run("absent.mlir", "").returncode == 1


def test_python_client(serve, prefix, tmp_path):
    server, example = serve(), EXAMPLES / "python-client"
    call(example / "generate", prefix / "include", tmp_path)
    check_client([example / "compile.py", server.address], {"PYTHONPATH": str(tmp_path)})


def test_cpp_client(serve, prefix):
    call("cmake", "-S", EXAMPLES / "cpp-client", "-B", "out", f"-Dmlird_ROOT={prefix}")
    call("cmake", "--build", "out")
    check_client(["out/compile-one"], serve().environment)
