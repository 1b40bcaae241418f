#!/usr/bin/python3
"""Usage: compile.py ADDRESS FILE PIPELINE

Compiles a file of any size. Needs Debian's python3-grpcio and python3-protobuf, and on PYTHONPATH
the modules that ./generate makes.

This shows the bare protocol. For TLS, tokens, retries and external data, use the package mlird,
as ../row_sum.py does.
"""

import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

import grpc
from mlird.v1 import compile_pb2, compiler_pb2_grpc, diagnostic_pb2

PIECE_BYTES = 1 << 20


def requests(source: BinaryIO, name: str, pipeline: str) -> Iterator[Any]:
    yield compile_pb2.CompileRequest(input_name=name, pipeline=pipeline)
    while piece := source.read(PIECE_BYTES):
        yield compile_pb2.CompileRequest(input=piece)


def show(diagnostic: Any) -> None:
    place = diagnostic.location
    severity = diagnostic_pb2.Severity.Name(diagnostic.severity).removeprefix("SEVERITY_").lower()
    where = f"{place.file}:{place.line}:{place.column}: " if place.line else ""
    print(f"{where}{severity}: {diagnostic.message}", file=sys.stderr)
    for note in diagnostic.notes:
        show(note)


def main(address: str, path: str, pipeline: str) -> int:
    output, outcome = bytearray(), compile_pb2.OUTCOME_UNSPECIFIED
    channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
    with channel, open(path, "rb") as source:
        stub = compiler_pb2_grpc.CompilerStub(channel)
        for reply in stub.CompileStream(requests(source, path, pipeline)):
            output += reply.output
            outcome = reply.result.outcome  # Only the last piece has one.
            for diagnostic in reply.diagnostics:
                show(diagnostic)
    sys.stdout.buffer.write(output)
    return 0 if outcome == compile_pb2.OUTCOME_OK else 1


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        sys.exit(main(*sys.argv[1:]))
    except (OSError, grpc.RpcError) as error:
        sys.exit(f"error: {error}")
