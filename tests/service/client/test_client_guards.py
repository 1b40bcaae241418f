"""The client reads and writes only where its user asked, whatever a server sends."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from mlird.v1 import compiler_pb2_grpc
from mlird.v1.compile_pb2 import OUTCOME_OK, CompileResponse, File

from service import PROGRAMS


class ScriptedServer(compiler_pb2_grpc.CompilerServicer):
    def __init__(self):
        self.replies = []
        self.received = {}

    def CompileStream(self, pieces, context):
        self.received |= {file.name: file.content for piece in pieces for file in piece.files}
        yield from self.replies


@pytest.fixture
def mock(client):
    script, server = ScriptedServer(), grpc.server(ThreadPoolExecutor(1))
    compiler_pb2_grpc.add_CompilerServicer_to_server(script, server)
    address = f"unix:{client.folder}/mock"
    server.add_insecure_port(address)
    server.start()
    script.run = lambda program, *arguments: client(
        *arguments, program=PROGRAMS / program, MLIRD_SERVER=address
    )
    yield script
    server.stop(0).wait()


def test_only_files_that_the_user_named_are_sent(mock, tmp_path):
    Path("model").mkdir()
    for name in "outside", "script.mlir", "model/weights", "model/unmentioned":
        Path(name).write_text(name)
    Path("model/link").symlink_to("../outside")
    Path("model/net").write_text(f"weights link ../outside {tmp_path}/outside")
    wanted = f"weights unmentioned link ../outside outside {tmp_path}/outside script.mlir . -"
    result = dict(outcome=OUTCOME_OK, missing_files=wanted.encode().split())
    mock.replies = [CompileResponse(result=result)]
    assert mock.run("mlird", "compile", "model/net", "-p", "p{o=script.mlir}").returncode == 0
    assert mock.received == {b"weights": b"model/weights", b"script.mlir": b"script.mlir"}


@pytest.mark.parametrize("program", [["mlird", "compile"], ["mlird-opt", "--cse"]])
@pytest.mark.parametrize("name", ["add.mlir", "planted", "tree/../planted", "--cse", "-"])
def test_files_that_the_user_did_not_ask_for_are_not_written(mock, program, name):
    original = Path("add.mlir").read_text()
    files = [File(name=name.encode(), content=b"planted")]
    mock.replies = [CompileResponse(files=files, result=dict(outcome=OUTCOME_OK))]
    flags = ["--mlir-print-ir-tree-dir=tree"] if program[0] == "mlird-opt" else []
    done = mock.run(*program, *flags, "add.mlir")
    assert (done.returncode, done.stdout) == (1, "") and "was not written" in done.stderr
    assert [path.name for path in Path().iterdir()] == ["add.mlir"]
    assert Path("add.mlir").read_text() == original


def test_reply_that_breaks_off_leaves_no_output(mock):
    Path("out.mlir").write_text("earlier")
    mock.replies = [CompileResponse(output=b"module {", output_size=1 << 62)]
    assert mock.run("mlird", "compile", "add.mlir", "-o", "out.mlir").returncode == 5
    assert Path("out.mlir").read_text() == "earlier"
    assert mock.run("mlird", "compile", "add.mlir").returncode == 5


def test_output_of_an_earlier_attempt_is_not_kept(mock):
    Path("side").write_text("")
    result = dict(outcome=OUTCOME_OK, missing_files=[b"side"])
    mock.replies = [CompileResponse(output=b"once", result=result)]
    assert mock.run("mlird", "compile", "add.mlir", "-p", "p{o=side}", "-o", "out").returncode == 0
    assert b"side" in mock.received and Path("out").read_text() == "once"
