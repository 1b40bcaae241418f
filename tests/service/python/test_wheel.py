"""The wheel from scripts/build-wheel, in a new venv outside the checkout."""

import os
import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from service import PROGRAMS

ROOT = Path(__file__).parents[3]
SUMS = "[ 10.   100.    -0.25]\n"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    environment = os.environ | {"MLIRD_BUILD_DIR": str(PROGRAMS.parent)}
    subprocess.run([ROOT / "scripts/build-wheel", folder], env=environment, check=True)
    (path,) = folder.iterdir()
    yield path
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def venv(wheel, tmp_path_factory):
    """It takes numpy from the system, so that no package index is needed."""
    folder = tmp_path_factory.mktemp("venv")
    create = [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder]
    subprocess.run(create, check=True)
    install = [folder / "bin/python", "-m", "pip", "--isolated", "install", "--no-index", wheel]
    subprocess.run(install, check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def run(venv, client):
    """Runs a program of the venv, with only its folder and `path` on PATH, and no server named."""
    for name in "row_sum.py", "row_sum.onnx":
        shutil.copy(ROOT / "examples" / name, name)

    def run(program, *arguments, path="", **variables):
        variables = {"PATH": f"{venv}/bin:{path}", "PYTHONPATH": "", **variables}
        return client(*arguments, program=venv / "bin" / program, **variables)

    return run


def test_wheel_is_for_this_platform(wheel):
    assert wheel.name.endswith(f"-py3-none-linux_{platform.machine()}.whl")
    assert {"mlird/py.typed", "mlird/bin/mlird"} <= set(zipfile.ZipFile(wheel).namelist())


def test_with_a_named_server(run, server):
    assert run("python", "row_sum.py", MLIRD_SERVER=server.address).stdout == SUMS


def test_its_client_runs_a_model(run, server):
    done = run("mlird", "run", "row_sum.onnx", MLIRD_SERVER=server.address)
    assert "result sums: float32[1]" in done.stdout, done.stderr


def test_with_no_server(run):
    error = run("python", "row_sum.py").stderr.splitlines()[-1]
    assert "ServerError" in error and "install mlird-server" in error and "MLIRD_SERVER" in error


def test_with_a_server_beside_an_installed_client(run, tmp_path):
    Path("mlird").symlink_to(PROGRAMS / "mlird")
    try:
        assert run("python", "row_sum.py", path=tmp_path).stdout == SUMS
    finally:
        assert "stopped" in run("mlird", "stop", path=tmp_path).stdout


def test_modules_of_the_protocol_stay_visible(run):
    subprocess.run([ROOT / "examples/python-client/generate", ROOT / "proto", "."], check=True)
    done = run("python", "-c", "from mlird import load, v1; import mlird.v1.compile_pb2")
    assert done.returncode == 0, done.stderr
