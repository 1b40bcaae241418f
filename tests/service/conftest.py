"""Fixtures for tests that run real servers and clients."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from service import PROGRAMS, Server, isolated_environment

ROOT = Path(__file__).parents[2]
HELPERS = Path(os.environ.get("MLIRD_TEST_HELPERS") or PROGRAMS.parent / "tests" / "bin")


def pytest_configure(config):
    """Generates the protocol's Python modules, as any user of it would."""
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    plugin = subprocess.check_output(["which", "grpc_python_plugin"], text=True).strip()
    subprocess.run(
        ["protoc", f"-I{ROOT}/proto", f"--plugin=protoc-gen-grpc={plugin}"]
        + [f"--python_out={folder.name}", f"--grpc_out={folder.name}"]
        + list((ROOT / "proto/mlird/v1").glob("*.proto")),
        check=True,
    )
    sys.path.insert(0, folder.name)
    # They become part of the Python package, which has the same name.
    sys.path.insert(0, str(ROOT / "python"))


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Each test runs in a new folder that holds add.mlir."""
    monkeypatch.chdir(tmp_path)
    Path("add.mlir").write_text(
        "func.func @add() -> i32 {\n"
        "  %a = arith.constant 20 : i32\n"
        "  %b = arith.constant 22 : i32\n"
        "  %sum = arith.addi %a, %b : i32\n"
        "  return %sum : i32\n"
        "}\n"
    )


@pytest.fixture
def helpers():
    return HELPERS


@pytest.fixture
def serve():
    """Starts servers, by default on the worker with faulty passes, and stops them afterwards."""
    servers = []

    def start(*flags, faulty=True, **options):
        worker = ["--worker", HELPERS / "faulty-worker"] if faulty else []
        servers.append(Server(*worker, *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.process.terminate()
    for server in servers:
        # A sanitizer's report changes the status.
        status, log = server.process.wait(60), server.log
        server.close()
        assert status in (0, -9), log


@pytest.fixture
def client(tmp_path):
    """Runs a client with no server named, and stops any private server afterwards."""
    folder = tempfile.TemporaryDirectory(prefix="mlird-test-")

    def run(*arguments, program=PROGRAMS / "mlird", cwd=None, **variables):
        return subprocess.run(
            [program, *arguments],
            env=isolated_environment(Path(folder.name)) | variables,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )

    run.folder = Path(folder.name)
    yield run
    run("stop", cwd="/")
    folder.cleanup()
