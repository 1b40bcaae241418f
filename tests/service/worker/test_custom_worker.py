"""examples/custom-worker, built against an installed mlird."""

import subprocess
from pathlib import Path

from service import PROGRAMS

EXAMPLE = Path(__file__).parents[3] / "examples" / "custom-worker"


def test_example_builds_and_is_served(serve, tmp_path):
    def cmake(*arguments):
        subprocess.run(["cmake", *arguments], check=True)

    cmake("--install", PROGRAMS.parent, "--component", "development", "--prefix", tmp_path / "usr")
    cmake("--preset=default", "-S", EXAMPLE, "-B", tmp_path / "out", f"-Dmlird_ROOT={tmp_path}/usr")
    cmake("--build", "out")

    server = serve("--worker", "out/acme-worker", faulty=False)
    done = server.run("mlird", "compile", EXAMPLE / "twice.mlir", "-p", "acme-lower,canonicalize")
    assert "arith.constant 42" in done.stdout
    assert "arith.addi" in server.run("mlird-opt", EXAMPLE / "twice.mlir", "--acme-lower").stdout
    assert "Lower acme ops" in server.run("mlird", "passes", "acme").stdout

    listing = ["--acme-list-ops", EXAMPLE / "twice.mlir"]
    served = server.run("mlird-translate", *listing).stdout
    assert "acme.twice" in served.split()
    alone = subprocess.check_output(["out/acme-worker", "--translate", *listing], text=True)
    assert alone == served
    assert "ModuleID" in server.run("mlird-translate", "--mlir-to-llvmir", input="").stdout
    assert "acme-list-ops" not in server.run("mlird-opt", "--help").stdout
