"""mlird compile --depfile, as real make and Ninja read it."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from helpers import build_environment, compile_json, make_newer

import onnx_writer as onnx
from service import Server

SCRIPT = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) { transform.yield }
}"""
PRELOAD = "transform-preload-library{transform-library-paths=%s}"
TOOLS = pytest.mark.parametrize("tool", ["make", "ninja", "ninja with deps"])


@pytest.fixture(scope="module")
def server():
    with Server() as started:
        yield started


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())


def write_model(path, data):
    """Writes a model whose weights are in the file `data` beside it."""
    weights = onnx.external_tensor("w", onnx.DataType.FLOAT, [2], data)
    output = onnx.value("y", onnx.DataType.FLOAT, [2])
    graph = onnx.graph([onnx.node("Identity", ["w"], ["y"])], [], [output], [weights])
    write(path, onnx.model(graph))
    write(Path(path).parent / data, bytes(8))


def listed(server, *arguments, output="out.mlir", **options):
    """Compiles, and returns the dependencies, whose names must need no escape."""
    done = server.run("mlird", "compile", *arguments, "-o", output, "--depfile=out.d", **options)
    assert (done.returncode, done.stderr) == (0, "")
    rule, *empty_rules = Path("out.d").read_text().replace("\\\n", "").splitlines()
    target, *dependencies = rule.split()
    assert target == f"{output}:" and empty_rules == [f"{name}:" for name in dependencies]
    return dependencies


def prepare_build(server, tool, *arguments, output="out.mlir"):
    """Returns a function that builds, and says whether it compiled. Only the depfile names an
    input."""
    command = shlex.join(["mlird", "compile", *arguments, "-o", output, "--depfile", "out.d"])
    write("compile.sh", f"echo COMPILING; {command}")
    target = output.replace("$", "$$")
    if tool == "make":
        target = re.sub(r"[ :#]|\\(?= )", r"\\\g<0>", target)
        write("Makefile", f"{target}:\n\t@sh compile.sh\n-include out.d\n")
    else:
        write("build.ninja", "rule mlird\n command = sh compile.sh\n depfile = out.d\n"
              + (" deps = gcc\n" if "deps" in tool else "")
              + "build " + re.sub("[ :]", r"$\g<0>", target) + ": mlird\n")

    def build():
        done = subprocess.run(
            tool.split()[0], env=build_environment(server), capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return "COMPILING" in done.stdout

    return build


def test_lists_all_that_was_read_also_on_a_cache_hit(server):
    write_model("models/m.onnx", "data/weights")
    write("script.mlir", SCRIPT)
    for name in "one.mlir", "lib/a.mlir", "lib/b.mlir", "lib/notes.txt", "unread":
        write(name, "module {}")
    pipeline = PRELOAD % "one.mlir,lib" + ",symbol-privatize{exclude=unread}"
    arguments = ["models/m.onnx", "--transform", "script.mlir", "-p", pipeline]
    first = listed(server, *arguments)
    assert sorted(first) == ["lib", "lib/a.mlir", "lib/b.mlir", "models/data/weights",
                             "models/m.onnx", "one.mlir", "script.mlir"]

    text = Path("out.d").read_text()
    assert compile_json(server, *arguments, "-o", "out.mlir", "--depfile", "again.d")["cached"]
    assert Path("again.d").read_text() == text


def test_base_dir_changes_no_path(server, tmp_path):
    write_model("src/m.onnx", "weights")
    write("src/script.mlir", SCRIPT)
    write("src/lib/a.mlir", "module {}")
    write("build/near.mlir", "module {}")
    source = tmp_path / "src"
    os.chdir("build")
    arguments = [source / "m.onnx", "--transform", source / "script.mlir",
                 "-p", PRELOAD % f"{source}/lib,near.mlir"]
    plain = listed(server, *arguments)
    assert len(plain) == 6 and all(map(os.path.exists, plain))
    assert listed(server, *arguments, "--base-dir", tmp_path) == plain


def test_config_file_is_listed_but_no_token(server, tmp_path):
    write(".mlird.toml", "timeout = 100")
    write("token", "secret")
    found = listed(server, "add.mlir", "--token-file=token", "--base-dir=.")
    assert found == ["add.mlir", f"{tmp_path}/.mlird.toml"]


def test_worker_is_listed(server):
    worker = str(server.programs / "mlird-worker")
    assert listed(server, "add.mlir", "--worker", worker) == ["add.mlir", worker]


def test_linked_weights_keep_their_name(server):
    write_model("m.onnx", "weights")
    os.rename("weights", "version-1")
    os.symlink("version-1", "weights")
    assert listed(server, "m.onnx") == ["m.onnx", "weights"]


def test_output_does_not_depend_on_itself(server):
    assert listed(server, "add.mlir", output="add.mlir") == []


def test_out_dir_names_the_target(server):
    done = server.run("mlird", "compile", "add.mlir", "--out-dir=out", "--depfile=out/add.d")
    assert done.returncode == 0 and Path("out/add.d").read_text().startswith("out/add.mlir:")


@TOOLS
@pytest.mark.parametrize("name", ["a", "a b", "a#b", "a$b", "a:b", "a\\b", "a\\ b", "é (1): $#"])
def test_rebuilds_when_weights_change(server, tool, name):
    write_model(f"{name}/m.onnx", "w.bin")
    output = f"{name}.mlir"
    build = prepare_build(server, tool, f"{name}/m.onnx", output=output)
    assert build() and not build()
    for changed in f"{name}/w.bin", f"{name}/m.onnx":
        make_newer(changed, than=output)
        assert build() and not build()

    # A dependency that is gone does not stop the build.
    os.remove(f"{name}/w.bin")
    write_model(f"{name}/m.onnx", "other.bin")
    assert build() and not build()


@TOOLS
def test_percent_in_a_dependency(server, tool):
    write_model("a%2Fb/m.onnx", "weights")
    build = prepare_build(server, tool, "a%2Fb/m.onnx")
    assert build() and not build()
    make_newer("a%2Fb/weights", than="out.mlir")
    assert build() and not build()


@TOOLS
def test_rebuilds_when_a_library_gains_a_script(server, tool):
    write("lib/a.mlir", "module {}")
    build = prepare_build(server, tool, "add.mlir", "-p", PRELOAD % "lib")
    assert build() and not build()
    write("lib/b.mlir", "module {}")
    make_newer("lib", than="out.mlir")
    assert build() and not build()


def test_folder_of_the_output_is_not_listed(server):
    write("lib/a.mlir", "module {}")
    found = listed(server, "add.mlir", "-p", PRELOAD % "lib", output="lib/out.txt")
    assert found == ["add.mlir", "lib/a.mlir"]


def test_failure_keeps_the_old_depfile(server):
    write_model("m.onnx", "weights")
    listed(server, "m.onnx")
    before = Path("out.d").read_text()
    write("m.onnx", "nonsense")
    done = server.run("mlird", "compile", "m.onnx", "-o", "out.mlir", "--depfile", "out.d")
    assert done.returncode == 1 and Path("out.d").read_text() == before


@pytest.mark.parametrize("arguments, status, message", [
    ("add.mlir --depfile d", 2, "needs an output file"),
    ("add.mlir -o /dev/null --depfile d", 2, "needs an output file"),
    ("- -o out --depfile d", 2, "cannot list standard input"),
    ("/dev/stdin -o out --depfile d", 2, "cannot list '/dev/stdin'"),
    ("add.mlir --transform - -o out --depfile d", 2, "cannot list standard input"),
    (f"add.mlir -p {PRELOAD % '/dev/stdin'} -o out --depfile d", 1, "cannot list '/dev/stdin'"),
    ("add.mlir m.onnx --out-dir out --depfile d", 2, "one input at a time"),
    ("add.mlir -o out --depfile -", 2, "needs a regular file"),
    ("add.mlir -o out --depfile ./out", 2, "the same file"),
    ("add.mlir -o out --depfile to-out", 2, "the same file"),
    ("add.mlir -o out --depfile d --reproducer d", 2, "the same file"),
    ("add.mlir -o out --depfile t/index.html --trace t", 2, "the trace may need"),
    ("add.mlir -o out --depfile ./add.mlir", 2, "would replace './add.mlir'"),
    ("m.onnx -o out --depfile weights", 1, "would replace 'weights'"),
    ("add.mlir -o out --depfile absent/d", 1, "cannot write 'absent/d'"),
    ("add.mlir -o a%b --depfile d", 2, "would misread '%'"),
    ("add.mlir -o 'a\nb' --depfile d", 2, "would misread a control character"),
    ("add.mlir -o 'a\\' --depfile d", 2, "would misread '\\' at the end"),
    ("odd.onnx -o out --depfile d", 1, "cannot name 'a=b'"),
])
def test_refusal_writes_nothing(server, arguments, status, message):
    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    write_model("m.onnx", "weights")
    write_model("odd.onnx", "a=b")
    os.symlink("out", "to-out")
    before = contents()
    done = server.run("mlird", "compile", *shlex.split(arguments), input="module {}")
    assert done.returncode == status and message in done.stderr, done.stderr
    assert contents() == before
