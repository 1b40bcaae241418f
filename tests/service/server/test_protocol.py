"""The gRPC interface, from a client that is not ours."""

from pathlib import Path

import grpc
import pytest
from helpers import FOLDED, compile_json, fault, health_of, open_channel, stub_for
from mlird.v1 import diagnostic_pb2, status_pb2
from mlird.v1.compile_pb2 import OUTCOME_ERROR, OUTCOME_OK, CompileRequest, File, OptCommand


def test_unary_call_compiles(serve):
    server = serve()
    request = CompileRequest(input=Path("add.mlir").read_bytes(), pipeline="canonicalize")
    reply = stub_for(server).Compile(request)
    assert reply.result.outcome == OUTCOME_OK
    assert FOLDED.encode() in reply.output
    assert reply.result.toolchain.build_id == server.status()["toolchain"]["build_id"]
    assert 0 < reply.result.timings.run_ms <= reply.result.timings.total_ms
    assert f"request={reply.result.request_id} " in server.log


def test_failed_compile_is_a_served_call_with_whole_locations(serve):
    module = b'func.func @f() { return } loc(callsite("inner"("a.py":3:4) at "b.py":5:6))'
    request = CompileRequest(input=module, pipeline="fault{kind=fail}")
    reply = stub_for(serve()).Compile(request)
    assert (reply.result.outcome, reply.output) == (OUTCOME_ERROR, b"")
    [error] = reply.diagnostics
    assert error.severity == diagnostic_pb2.SEVERITY_ERROR
    assert error.message == "the pass 'fault' failed without giving a reason"
    assert getattr(error, "pass") == "fault"
    where = error.location
    assert (where.file, where.line, where.column, where.names) == ("a.py", 3, 4, ["inner"])
    assert [(site.file, site.line) for site in error.call_sites] == [("b.py", 5)]


def test_stream_joins_pieces_of_any_size(serve):
    text = Path("add.mlir").read_bytes()
    pieces = [CompileRequest(pipeline="canonicalize")]
    pieces += [CompileRequest(input=bytes([byte])) for byte in text]
    replies = list(stub_for(serve()).CompileStream(iter(pieces)))
    assert replies[-1].result.outcome == OUTCOME_OK
    assert FOLDED.encode() in b"".join(reply.output for reply in replies)


def test_bytes_that_are_not_utf8_do_not_lose_the_reply(serve):
    pipeline = "probe{call=sockets}"
    Path("odd.mlir").write_text('module {} loc("\\FF.py":1:1)')
    [remark] = compile_json(serve(), "odd.mlir", "-p", pipeline)["diagnostics"]
    assert remark["file"] == "\\xFF.py"


@pytest.mark.parametrize(
    "pieces, complaint",
    [
        ([], "no request"),
        ([CompileRequest(files=[File(name=b"a\0b")])], "zero byte"),
        ([CompileRequest(files=[File(name=name) for name in (b"a", b"b", b"a")])], "same name"),
        ([CompileRequest(files=[File(name=b"a")]), CompileRequest(input=b"x")], "before"),
        ([CompileRequest(opt=OptCommand(), pipeline="cse")], "excludes"),
        ([CompileRequest(options=dict(emit=99))], "does not know"),
    ],
)
def test_malformed_request_is_invalid(serve, pieces, complaint):
    with pytest.raises(grpc.RpcError) as raised:
        list(stub_for(serve()).CompileStream(iter(pieces)))
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert complaint in raised.value.details()


def test_catalogue_has_passes_with_options(serve):
    passes = stub_for(serve()).ListPasses(status_pb2.ListPassesRequest()).passes
    assert [entry.name for entry in passes] == ["canonicalize", "cse", "fault", "probe"]
    options = {option.name: option for option in passes[0].options}
    assert options["max-iterations"].type == "long"
    assert options["region-simplify"].choices == ["disabled", "normal", "aggressive"]


def test_health_and_reflection(serve):
    server = serve()
    assert health_of(server) == "SERVING"
    reflect = open_channel(server).stream_stream(
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
    )
    list_services = b"\x3a\x00"
    methods = {b"mlird.v1.Compiler": b"CompileStream", b"grpc.health.v1.Health": b"Watch"}
    for service, method in methods.items():
        file_containing_symbol = bytes([0x22, len(service)]) + service
        names, description = reflect(iter([list_services, file_containing_symbol]))
        assert service in names and method in description


def test_log_has_one_line_per_request_and_no_module_content(serve):
    server = serve()
    Path("secret.mlir").write_text("func.func @top_secret() { nonsense }")
    for name in "secret.mlir", "add.mlir":
        server.run("mlird", "compile", name)
    server.process.terminate()
    server.process.wait()
    lines = [line for line in server.log.splitlines() if "request=" in line]
    assert sorted("outcome=ok" in line for line in lines) == [False, True]
    assert "top_secret" not in server.log and "nonsense" not in server.log


def test_reply_that_is_too_large_for_a_unary_call(serve):
    request = CompileRequest(input=Path("add.mlir").read_bytes(), pipeline=fault("print", 65 << 10))
    [error] = stub_for(serve()).Compile(request).diagnostics
    assert error.code == "limit-output" and "call CompileStream" in error.message
