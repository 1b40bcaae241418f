"""What an output may replace, the format that it gets, and where it can go."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import FOLDED, compile_add, fault

import onnx_writer as onnx
from service import PROGRAMS, Server

MODEL = Path(__file__).parents[3] / "examples" / "row_sum.onnx"
SCRIPT = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) { transform.yield }
}"""
TFL = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tfl.abs"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}"""
PRELOAD = "transform-preload-library{transform-library-paths=%s}"
BOTH = pytest.mark.parametrize(
    "fold", ["mlird compile add.mlir -p canonicalize", "mlird-opt add.mlir --canonicalize"]
)
NOBODY = 65534


@pytest.fixture(scope="module")
def server():
    with Server() as started:
        yield started


def shell(server, command, *launcher):
    environment = server.environment | {"PATH": f"{PROGRAMS}:{os.environ['PATH']}"}
    return subprocess.run(
        [*launcher, "sh", "-c", command], env=environment, stdin=subprocess.DEVNULL,
        capture_output=True, text=True, timeout=120,
    )


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def write_model(name, data):
    """Writes a model whose weights are in the file `data`."""
    weights = onnx.external_tensor("w", onnx.DataType.FLOAT, [2], data)
    output = onnx.value("y", onnx.DataType.FLOAT, [2])
    graph = onnx.graph([onnx.node("Identity", ["w"], ["y"])], [], [output], [weights])
    Path(name).write_bytes(onnx.model(graph))
    Path(data).write_bytes(bytes(8))


@pytest.fixture
def files(server):
    for folder in "lib", "out", "deep/er":
        Path(folder).mkdir(parents=True)
    shutil.copy(MODEL, "m.onnx")
    shutil.copy(MODEL, "model-named.mlir")
    shutil.copy("add.mlir", "deep/own.mlir")
    os.link("m.onnx", "hard")
    os.link("m.onnx", "out/m.mlir")
    os.symlink("m.onnx", "soft")
    os.symlink("deep/er", "down")
    write_model("split.onnx", "weights")
    write_model("late.onnx", "out/add.mlir")
    for script in "script.mlir", "lib/add.mlir", "lib/b c.mlir":
        Path(script).write_text(SCRIPT if script != "lib/b c.mlir" else "module {}")
    Path("dialect.irdl").write_text("irdl.dialect @mine {}")
    Path("flags.rsp").write_text("--cse")
    assert shell(server, "mlird compile add.mlir --emit bytecode -o code.mlirbc").returncode == 0


@pytest.mark.parametrize("status, command", [
    (2, "mlird compile m.onnx -o m.onnx"),
    (2, "mlird compile m.onnx -o hard"),
    (2, "mlird compile m.onnx -o soft"),
    (2, "mlird compile soft -o down/../../m.onnx"),
    (2, "mlird compile - -o m.onnx < m.onnx"),
    (2, "mlird compile /dev/stdin -o m.onnx < m.onnx"),
    (2, "mlird compile model-named.mlir -o model-named.mlir"),
    (2, "mlird compile add.mlir --emit bytecode -o add.mlir"),
    (2, "mlird compile add.mlir --emit llvm -o add.mlir"),
    (2, "mlird compile code.mlirbc --emit mlir -o code.mlirbc"),
    (1, "mlird compile split.onnx -o weights"),
    (2, "mlird compile add.mlir --transform script.mlir -o script.mlir"),
    (2, "mlird compile add.mlir --transform - -o script.mlir < script.mlir"),
    (1, f"mlird compile add.mlir -p '{PRELOAD % 'script.mlir'}' -o script.mlir"),
    (2, "mlird compile add.mlir --transform lib/add.mlir --out-dir lib"),
    (1, f"mlird compile add.mlir -p '{PRELOAD % 'lib'}' --out-dir lib"),
    (2, "mlird compile m.onnx --out-dir out"),
    (2, "mlird compile down/../own.mlir --out-dir deep"),
    (2, "mlird compile add.mlir --out-dir ."),
    (2, "mlird compile add.mlir late.onnx -j1 --out-dir out"),
    (2, f"mlird compile add.mlir -p 'typo,{PRELOAD % 'script.mlir'}' --reproducer script.mlir"),
    (1, "mlird compile split.onnx --emit tflite -o /dev/null --reproducer weights"),
    (1, "mlird compile add.mlir -p 'snapshot-op-locations{filename=add.mlir}'"),
    (1, "mlird compile split.onnx -p 'snapshot-op-locations{filename=weights}'"),
    (2, "mlird reduce split.onnx --emit tflite -o weights"),
    (2, f"mlird reduce add.mlir -p 'transform-interpreter,{PRELOAD % 'lib'}' -o lib/add.mlir"),
    (1, "mlird-opt code.mlirbc -o code.mlirbc"),
    (1, "mlird-opt --emit-bytecode -o add.mlir < add.mlir"),
    (1, "mlird-opt add.mlir --irdl-file dialect.irdl -o dialect.irdl"),
    (1, "mlird-opt add.mlir --irdl-file=dialect.irdl -o dialect.irdl"),
    (1, "mlird-opt add.mlir --irdl-file=dialect.irdl --log-actions-to=dialect.irdl"),
    (1, "mlird-opt add.mlir @flags.rsp -o flags.rsp"),
    (1, "mlird-opt add.mlir --cse --mlir-generate-reproducer=./add.mlir"),
])
def test_what_the_compile_reads_is_not_replaced(server, files, status, command):
    before = contents()
    done = shell(server, command)
    assert contents() == before
    assert done.returncode == status and "would replace" in done.stderr, done.stderr


@BOTH
def test_input_is_rewritten_in_its_own_format(server, fold):
    assert shell(server, f"{fold} -o ./add.mlir").returncode == 0
    assert FOLDED in Path("add.mlir").read_text()


@pytest.mark.parametrize("command", [
    "mlird compile code.mlirbc -p canonicalize -o code.mlirbc",
    "mlird-opt --canonicalize --emit-bytecode -o code.mlirbc < code.mlirbc",
])
def test_bytecode_is_rewritten_as_bytecode(server, files, command):
    assert shell(server, command).returncode == 0
    assert Path("code.mlirbc").read_bytes().startswith(b"ML\xefR")
    assert FOLDED in shell(server, "mlird compile code.mlirbc").stdout


@pytest.mark.parametrize("command", [
    "mlird-opt add.mlir --cse --mlir-generate-reproducer out",
    "mlird compile add.mlir -p 'snapshot-op-locations{filename=out}'",
    "mlird-opt add.mlir --snapshot-op-locations='filename=seen tag=out' -o out",
])
def test_output_of_an_earlier_run_is_replaced(server, command):
    Path("out").write_text("earlier")
    assert shell(server, command).returncode == 0
    assert "func.func @add" in Path("out").read_text()


def test_two_results_do_not_go_to_one_file(server, files):
    os.symlink("own.mlir", "deep/er/add.mlir")
    done = shell(server, "mlird compile add.mlir deep/own.mlir --out-dir deep/er")
    assert done.returncode == 2 and "would both be written" in done.stderr


@pytest.mark.parametrize("value", ["t/000-input.mlir", "t", 'a.mlir,"t/000-input.mlir"'])
def test_trace_spares_a_file_that_an_option_names(server, value):
    Path("script.mlir").write_text(SCRIPT)
    assert shell(server, "mlird compile script.mlir --trace t").returncode == 0
    before = contents()
    done = compile_add(server, PRELOAD % value, "--trace=t")
    assert contents() == before
    assert done.returncode == 2 and "--trace would replace 't/000-input.mlir'" in done.stderr


@pytest.mark.parametrize("mistake", [
    "add.mlir -p canonicalise",
    "add.mlir -p 'cse{'",
    "bad.mlir -p cse",
    "add.mlir -p cse --server unix:nobody",
])
def test_trace_outlasts_a_compile_that_runs_no_pass(server, mistake):
    Path("bad.mlir").write_text("nonsense")
    assert compile_add(server, "canonicalize", "--trace=t").returncode == 0
    before = contents("t")
    done = shell(server, f"mlird compile {mistake} --trace t")
    assert contents("t") == before and Path("t/001-canonicalize.mlir") in before
    assert done.returncode != 0 and "'t' still holds the earlier trace" in done.stderr


def test_page_without_steps_is_replaced(server):
    for word in "first", "second":
        assert compile_add(server, f"{word}-typo", "--trace=t").returncode == 1
        assert f"{word}-typo" in Path("t/index.html").read_text()


@pytest.mark.parametrize("flags, name, offset, magic", [
    ("add.mlir", "m.o", 0, b"\x7fELF"),
    ("add.mlir --target-triple aarch64-linux-gnu --target-cpu cortex-a72", "m.o", 18, b"\xb7\0"),
    ("add.mlir", "m.ll", 0, b"; ModuleID"),
    ("add.mlir", "m.mlirbc", 0, b"ML\xefR"),
    ("abs.mlir", "m.tflite", 4, b"TFL3"),
    ("add.mlir", "m.o.txt", 0, b"module {"),
    ("add.mlir --emit mlir", "m.o", 0, b"module {"),
])
def test_extension_picks_the_format(server, flags, name, offset, magic):
    Path("abs.mlir").write_text(TFL)
    done = shell(server, f"mlird compile {flags} -o {name}")
    assert done.returncode == 0, done.stderr
    assert Path(name).read_bytes()[offset:].startswith(magic)


def test_reduce_writes_text_under_any_name(serve):
    assert serve().run("mlird", "reduce", "add.mlir", "-p", fault("error"), "-om.o").returncode == 0
    assert Path("m.o").read_text().startswith("module {")


def in_own_mounts(server, command):
    launcher = ["unshare", "--mount"] + ["--map-root-user"] * (os.geteuid() != 0)
    if shell(server, "mount -t tmpfs none /mnt", *launcher).returncode != 0:
        pytest.skip("this user may not mount")
    return shell(server, command, *launcher)


@BOTH
@pytest.mark.parametrize("earlier", ["short", "long" * 1000], ids=["grows", "shrinks"])
def test_bind_mounted_file(server, fold, earlier):
    Path("real").write_text(earlier)
    Path("mounted").touch()
    done = in_own_mounts(server, f"mount --bind real mounted && {fold} -o mounted")
    assert (done.returncode, done.stderr) == (0, "")
    assert Path("real").read_text() == shell(server, fold).stdout
    assert sorted(os.listdir()) == ["add.mlir", "mounted", "real"]


def test_full_disk_leaves_a_file_that_is_written_in_place(server):
    Path("add.mlir").write_text(f'module attributes {{a.text = "{"x" * (1 << 20)}"}} {{}}')
    done = in_own_mounts(server, """
        mkdir small && mount -t tmpfs -o size=64k none small && echo earlier > small/real
        touch mounted && mount --bind small/real mounted
        mlird compile add.mlir -o mounted; echo $?; cat mounted""")
    assert done.stdout == "1\nearlier\n" and "No space left" in done.stderr


@BOTH
def test_fifo(server, fold):
    os.mkfifo("fifo")
    done = shell(server, f"timeout 60 cat fifo & {fold} -o fifo && wait $!")
    assert done.returncode == 0 and FOLDED in done.stdout and Path("fifo").is_fifo()


@BOTH
def test_reader_of_a_fifo_is_not_left_waiting_for_a_wrong_setting(server, fold):
    os.mkfifo("fifo")
    command = f"timeout 20 cat fifo & {fold} --server bad -o fifo; echo $?; wait $!; echo $?"
    assert shell(server, command).stdout == "2\n0\n"


@pytest.mark.parametrize("flag", ["--help", "--show-dialects", "--list-passes"])
def test_flag_that_reads_no_input_leaves_the_output_alone(server, flag):
    Path("result").write_text("kept")
    before = contents()
    for output in "result", "add.mlir":
        assert shell(server, f"mlird-opt add.mlir {flag} -o {output}").returncode == 0
    assert contents() == before


@BOTH
@pytest.mark.parametrize("name", ["token", ".mlird.toml"])
def test_files_of_settings_are_not_replaced(server, fold, name):
    Path("token").write_text("secret")
    Path(".mlird.toml").write_text("no-cache = true")
    before = contents()
    done = shell(server, f"{fold} --token-file token -o {name}")
    assert done.returncode != 0 and "would replace" in done.stderr and contents() == before


@BOTH
def test_reader_of_a_fifo_is_not_left_waiting(server, fold):
    os.mkfifo("fifo")
    Path("add.mlir").write_text("nonsense")
    assert shell(server, f"{fold} -o fifo").returncode == 1
    done = shell(server, f"timeout 20 cat fifo & {fold} -o fifo; echo $?; wait $!; echo $?")
    assert done.stdout == "1\n0\n"


@BOTH
@pytest.mark.parametrize("target", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"])
def test_link_to_standard_output(server, fold, target):
    os.symlink(target, "link")
    result = shell(server, fold).stdout
    assert shell(server, f"{fold} -o link").stdout == result
    assert shell(server, f"(echo head; {fold} -o link; echo tail) > log").returncode == 0
    assert Path("log").read_text() == f"head\n{result}tail\n"


@BOTH
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize(
    "launcher", [[], ["setpriv", "--bounding-set=-chown"]], ids=["root", "user"]
)
def test_owner_is_kept(server, fold, launcher):
    if shell(server, "true", *launcher).returncode != 0:
        pytest.skip("this process may not drop a capability")
    Path("out").write_text("earlier")
    os.chmod("out", 0o660)
    os.chown("out", NOBODY, NOBODY)
    assert shell(server, f"{fold} -o out", *launcher).returncode == 0
    info = os.stat("out")
    assert (info.st_uid, info.st_gid, info.st_mode & 0o777) == (NOBODY, NOBODY, 0o660)
    assert FOLDED in Path("out").read_text() and sorted(os.listdir()) == ["add.mlir", "out"]


@BOTH
def test_file_in_a_folder_that_is_not_writable(server, fold):
    launcher = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if shell(server, "true", *launcher).returncode != 0:
        pytest.skip("this process may not drop a capability")
    Path("fixed").mkdir()
    Path("fixed/out").touch()
    os.chmod("fixed", 0o555)
    assert shell(server, f"{fold} -o fixed/out", *launcher).returncode == 0
    assert FOLDED in Path("fixed/out").read_text()
