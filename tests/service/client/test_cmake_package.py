"""mlird_compile(), and the project in examples/ that uses it, against an installed client."""

import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from helpers import FOLDED, build_environment, make_newer

from onnx_writer import DataType, external_tensor, graph, model, node, value
from service import PROGRAMS, Server

EXAMPLES = Path(__file__).parents[3] / "examples"
GENERATORS = pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
# Neither gRPC nor MLIR may be looked for.
NO_LIBRARIES = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("PkgConfig", "MLIR")]


@pytest.fixture(scope="module")
def server():
    with Server() as started:
        yield started


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The programs and the development files."""
    prefix = tmp_path_factory.mktemp("usr")
    install = ["cmake", "--install", PROGRAMS.parent, "--prefix", prefix]
    subprocess.run([*install, "--component", "development"], check=True)
    (prefix / "bin").mkdir()
    (prefix / "bin" / "mlird").symlink_to(PROGRAMS / "mlird")
    yield prefix
    shutil.rmtree(prefix)


def configure(prefix, *flags):
    command = ["cmake", "-S", "the source", "-B", "out", f"-Dmlird_ROOT={prefix}", *NO_LIBRARIES]
    return subprocess.run([*command, *flags], capture_output=True, text=True)


def build(server):
    """Returns whether a model was compiled."""
    log = subprocess.check_output(
        ["cmake", "--build", "out"], env=build_environment(server), text=True)
    return "with mlird" in log


def write_project(body, components="compile"):
    Path("the source").mkdir()
    Path("the source/CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(p LANGUAGES NONE)\n"
        f"find_package(mlird REQUIRED COMPONENTS {components})\n{body}\n")


@GENERATORS
def test_example_follows_its_weights(server, prefix, generator):
    def sums():
        return subprocess.check_output(["out/row_sum"], text=True).split()

    def change(name, content):
        Path("the source", name).write_bytes(content)
        make_newer(Path("the source", name), than="out/row_sum")

    def use_weights(name, *numbers):
        change(name, struct.pack("4f", *numbers))
        change("row_sum.onnx", model(graph(
            [node("MatMul", ["matrix", "weights"], ["sums"])],
            [value("matrix", DataType.FLOAT, ["N", 4])], [value("sums", DataType.FLOAT, ["N"])],
            [external_tensor("weights", DataType.FLOAT, [4], name)])))

    shutil.copytree(EXAMPLES, "the source")
    done = configure(prefix, "-G", generator)
    assert done.returncode == 0, done.stderr
    assert build(server) and sums() == ["10", "100", "-0.25"]
    assert not build(server)

    use_weights("first weights", 2, 2, 2, 2)
    assert build(server) and sums() == ["20", "200", "-0.5"]
    assert not build(server)
    change("first weights", struct.pack("4f", 1, 0, 0, 0))
    assert build(server) and sums() == ["1", "10", "0.5"]
    assert not build(server)

    use_weights("second weights", 0, 1, 0, 0)
    Path("the source/first weights").unlink()
    assert build(server) and sums() == ["2", "20", "0.25"]


@GENERATORS
def test_every_keyword_in_a_subfolder(server, prefix, generator):
    write_project("add_subdirectory(sub)")
    source = Path("the source/sub")
    source.mkdir()
    shutil.copy("add.mlir", source)
    (source / "script.mlir").write_text("""module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op) {
        transform.annotate %root "my.scripted" : !transform.any_op
        transform.yield
      }
    }""")
    (source / "CMakeLists.txt").write_text("""
        file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/library.mlir "module {}")
        add_custom_command(OUTPUT made COMMAND touch made)
        mlird_compile(OUTPUT deep/add.o INPUT add.mlir EMIT mlir TRANSFORM script.mlir
          PIPELINE "canonicalize{top-down=true max-iterations=5},\\
transform-preload-library{transform-library-paths=library.mlir}"
          OPTIONS --print-locations --base-dir ${CMAKE_SOURCE_DIR} DEPENDS made)
        add_custom_target(models ALL DEPENDS deep/add.o)""")
    done = configure(prefix, "-G", generator)
    assert done.returncode == 0, done.stderr
    assert build(server) and not build(server)
    output = Path("out/sub/deep/add.o")
    assert all(part in output.read_text() for part in (FOLDED, "scripted", "loc("))
    for changed in source / "script.mlir", "out/sub/library.mlir", "out/sub/made":
        make_newer(changed, than=output)
        assert build(server) and not build(server)


@pytest.mark.parametrize("body, components, message", [
    ("mlird_compile(OUTPUT a.o)", "compile", "needs both OUTPUT"),
    ("mlird_compile(OUTPUT a.o INPUT a.onnx --werror)", "compile", "does not know '--werror'"),
    ("", "compiler", "has no component 'compiler'"),
])
def test_mistakes(prefix, body, components, message):
    write_project(body, components)
    done = configure(prefix)
    assert done.returncode != 0 and message in done.stderr
