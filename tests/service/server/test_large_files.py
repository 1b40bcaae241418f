"""Large files go by digest. Whatever happens to the store costs an upload, never a wrong answer."""

import hashlib
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from helpers import compile_json, fault, metrics, stub_for, wait_for_jobs, with_own_mount
from mlird.v1 import compiler_pb2_grpc
from mlird.v1.compile_pb2 import OUTCOME_OK, CompileRequest, CompileResponse

from onnx_writer import DataType, external_tensor, graph, model, node, value
from service import Server, wait_for

HTTP = "--http=127.0.0.1:0"
SIZE = 2 << 20


def write_module(path, name, size=SIZE):
    """Most of it is a comment that does not compress well. Its end decides the answer."""
    end = f"\nfunc.func @{name}() {{ return }}"
    noise = random.Random(0).randbytes(size // 2).hex()
    Path(path).write_text("//" + noise[:size - 2 - len(end)] + end)


def counted(server, *arguments, **options):
    """Returns the reply, and how many bytes the server received for it."""
    before = metrics(server)["received_bytes_total"]
    reply = compile_json(server, *arguments, **options)
    return reply, metrics(server)["received_bytes_total"] - before


def assert_answers(server, path, name, *flags, uploads):
    reply, received = counted(server, path, *flags)
    assert f"func.func @{name}()" in reply["output"]
    assert received > SIZE if uploads else received < 1000
    return reply


def stored_files(server):
    return list(server.folder.glob("mlird-job-*/*.mlird-input"))


def name_file(path, **fields):
    content = Path(path).read_bytes()
    blocks = (content[start:start + (1 << 20)] for start in range(0, len(content), 1 << 20))
    digest = hashlib.sha256(b"".join(hashlib.sha256(block).digest() for block in blocks))
    file = dict(digest=digest.hexdigest(), size=len(content))
    return CompileRequest(input_name=path, stored_files=[file], **fields)


@pytest.mark.parametrize("size", [SIZE, SIZE + 1, SIZE + 4095])
def test_a_file_is_sent_once(serve, size):
    server = serve(HTTP)
    write_module("a.mlir", "first", size + 4096)
    assert not assert_answers(server, "a.mlir", "first", uploads=True)["cached"]
    assert assert_answers(server, "a.mlir", "first", uploads=False)["cached"]
    assert not assert_answers(server, "a.mlir", "first", "-p", "cse", uploads=False)["cached"]
    assert "@first" in server.run("mlird-opt", "a.mlir").stdout
    assert metrics(server)["file_uploads_total"] == 1

    # The same size and times, and other content.
    before = os.stat("a.mlir")
    write_module("a.mlir", "other", size + 4096)
    os.utime("a.mlir", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert_answers(server, "a.mlir", "other", uploads=True)


def test_a_small_request_is_one_message_and_is_not_stored(serve):
    server = serve(HTTP)
    write_module("a.mlir", "small", 900 << 10)
    assert compile_json(server, "a.mlir")["outcome"] == "ok"
    assert metrics(server)["stored_files"] == 0


def test_external_data_is_sent_once_and_keeps_its_names(serve):
    server = serve(HTTP, faulty=False)
    names = ["a", "b", "c"]
    for name, content in zip(names, [b"\1" * SIZE, b"\2" * SIZE, b"\1" * SIZE]):
        Path(name).write_bytes(content)
    weights = [external_tensor(name, DataType.UINT8, [SIZE], name) for name in names]
    nodes = [node("Identity", [name], [f"{name}_out"]) for name in names]
    results = [value(f"{name}_out", DataType.UINT8, [SIZE]) for name in names]
    Path("m.onnx").write_bytes(model(graph(nodes, [], results, weights)))
    first, received = counted(server, "m.onnx")
    assert 2 * SIZE < received < 2.1 * SIZE
    again, received = counted(server, "m.onnx", "--no-cache")
    assert received < 5000 and again["output"] == first["output"]

    files = [dict(name=name.encode(), content=Path(name).read_bytes()) for name in names]
    request = CompileRequest(input=Path("m.onnx").read_bytes(), input_name="m.onnx", files=files)
    whole = b"".join(reply.output for reply in stub_for(server).CompileStream(iter([request])))
    assert whole.decode() == first["output"]
    os.rename("a", "swap"), os.rename("b", "a"), os.rename("swap", "b")
    swapped, received = counted(server, "m.onnx")
    assert received < 5000 and swapped["output"] != first["output"]


def overwrite(path):
    before = path.stat()
    path.chmod(0o600)
    with path.open("r+b") as file:
        file.seek(-len("first() { return }"), os.SEEK_END)
        file.write(b"wrong")
    path.chmod(0o400)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def cut_short(path):
    path.chmod(0o600)
    os.truncate(path, 100)


def remove_folder(path):
    path.unlink()
    path.parent.rmdir()


@pytest.mark.parametrize("damage", [overwrite, cut_short, Path.unlink, remove_folder])
def test_damage_costs_an_upload(serve, damage):
    server = serve(HTTP)
    write_module("a.mlir", "first")
    assert_answers(server, "a.mlir", "first", uploads=True)
    damage(*stored_files(server))
    assert_answers(server, "a.mlir", "first", "-p", "cse", uploads=True)
    assert_answers(server, "a.mlir", "first", "--no-cache", uploads=False)


@pytest.mark.parametrize("damage", [overwrite, cut_short, Path.unlink])
def test_damage_while_a_job_waits_is_neither_answered_nor_cached(serve, damage):
    server = serve(HTTP, "--workers=1")
    write_module("a.mlir", "first")
    blocker = server.start("mlird", "compile", "add.mlir", "-p", fault("hang"))
    wait_for_jobs(server, running=1)
    waiting = server.start("mlird", "compile", "a.mlir")
    wait_for_jobs(server, queued=1)
    damage(*stored_files(server))
    blocker.kill()
    blocker.communicate()
    assert "@first" in waiting.communicate()[0]
    assert assert_answers(server, "a.mlir", "first", uploads=False)["cached"]


def test_damage_while_the_server_is_down(serve):
    write_module("a.mlir", "first"), write_module("b.mlir", "kept")
    with Server(HTTP, "--store-dir=store", "--token-file", token_file()) as first:
        for path in "a.mlir", "b.mlir":
            compile_json(first, path, "--token=a")
    overwrite(*Path("store").glob(f"*{name_file('a.mlir').stored_files[0].digest}*"))
    server = serve(HTTP, "--store-dir=store", "--token-file", token_file())
    assert_answers(server, "a.mlir", "first", "--token=a", uploads=True)
    assert_answers(server, "b.mlir", "kept", "--token=a", uploads=False)


def test_eviction_costs_an_upload(serve):
    server = serve(HTTP, "--store-size=5M")
    for name in "abc":
        write_module(f"{name}.mlir", name, SIZE + 100)
    for name, uploads in zip("abacab", [True, True, False, True, False, True]):
        assert_answers(server, f"{name}.mlir", name, uploads=uploads)
    assert len(stored_files(server)) == 2


def test_a_file_that_does_not_fit_is_compiled_all_the_same(serve):
    write_module("a.mlir", "first")
    Path("disk").mkdir()
    small_disk = dict(launcher=with_own_mount("-t tmpfs -o size=1M none disk"))
    for flag, options in ("--store-size=1M", {}), ("--store-dir=disk", small_disk):
        server = serve(HTTP, flag, **options)
        assert not assert_answers(server, "a.mlir", "first", uploads=True)["cached"]
        assert assert_answers(server, "a.mlir", "first", uploads=True)["cached"]


def token_file():
    Path("tokens").write_text("ada a\nbob b\n")
    return "tokens"


def ask(server, request, *pieces, token="a"):
    """Returns what the server wants first, and how the call ends."""
    metadata = [("authorization", f"Bearer {token}")]
    replies = stub_for(server).NegotiatedCompile(iter([request, *pieces]), metadata=metadata)
    wanted = next(replies).wanted.WhichOneof("what")
    try:
        return wanted, b"".join(reply.output for reply in replies).decode()
    except grpc.RpcError as error:
        return wanted, error.details()


def test_half_sent_or_false_content_is_not_kept(serve):
    server = serve(HTTP, "--token-file", token_file())
    write_module("a.mlir", "first"), write_module("b.mlir", "wrong")
    content, other = Path("a.mlir").read_bytes(), Path("b.mlir").read_bytes()
    for sent, reason in (content[:SIZE // 2], "broke off"), (other, "the digest"):
        assert reason in ask(server, name_file("a.mlir"), CompileRequest(upload=sent))[1]
        assert not stored_files(server)
    assert_answers(server, "a.mlir", "first", "--token=a", uploads=True)


def test_a_digest_gives_another_user_neither_the_file_nor_its_result(serve):
    server = serve(HTTP, "--token-file", token_file(), "--max-input=3M")
    write_module("a.mlir", "secret")
    assert_answers(server, "a.mlir", "secret", "--token=a", uploads=True)
    wanted, output = ask(server, name_file("a.mlir"), token="a")
    assert wanted == "rest" and "@secret" in output
    wanted, output = ask(server, name_file("a.mlir"), token="b")
    assert wanted == "stored_file" and "broke off" in output
    assert assert_answers(server, "a.mlir", "secret", "--token=b", uploads=True)["cached"]
    # Nor does a false size get around the limit on the input.
    understated = name_file("a.mlir")
    understated.stored_files[0].size = 1
    assert "does not have the size" in ask(server, understated)[1]


@pytest.mark.parametrize("before, after", [("a\nb\n", "b\nc\n"), ("ci a\n", "ci b\nci c\n")])
def test_a_file_does_not_pass_to_the_next_token_of_its_name(serve, before, after):
    Path("tokens").write_text(before)
    server = serve(HTTP, "--token-file=tokens")
    write_module("a.mlir", "secret")
    assert_answers(server, "a.mlir", "secret", "--token=a", uploads=True)
    Path("next").write_text(after)
    os.replace("next", "tokens")
    wait_for(lambda: server.run("mlird", "status", "--token=c").returncode == 0)
    assert ask(server, name_file("a.mlir"), token="b")[0] == "stored_file"


def test_a_server_without_descriptors_does_not_blame_the_file(serve):
    server = serve("--store-size=0", launcher=["prlimit", "--nofile=100"])
    write_module("a.mlir", "first", size=1000)
    request = name_file("a.mlir")
    for number in range(120):
        request.stored_files.add().CopyFrom(request.stored_files[0])
        request.stored_files[-1].name = b"%d" % number
    pieces = [CompileRequest(upload=Path("a.mlir").read_bytes())] * 121
    assert "Too many open files" in ask(server, request, *pieces)[1]


def test_without_authentication_a_file_belongs_to_its_senders_secret(serve):
    server = serve(HTTP, "--accept-workers=all")
    write_module("a.mlir", "secret")
    assert_answers(server, "a.mlir", "secret", uploads=True)
    for key in b"", b"x" * 32:
        request = name_file("a.mlir", store_key=key, user=str(os.geteuid()))
        assert ask(server, request)[0] == "stored_file"
    # An uploaded worker has no such owner, and cannot be read as an input.
    write_module("worker", "secret2")
    compile_json(server, "add.mlir", "--worker=worker")
    assert metrics(server)["stored_workers"] == 1
    assert ask(server, name_file("worker", store_key=b"x" * 32))[0] == "stored_file"


def test_clients_that_start_together_send_it_once(serve):
    server = serve(HTTP)
    write_module("a.mlir", "first", 8 * SIZE)
    clients = [server.start("mlird", "compile", "a.mlir", "--no-cache") for _ in range(8)]
    assert all("@first" in client.communicate()[0] for client in clients)
    assert metrics(server)["received_bytes_total"] < 9 * SIZE


def test_an_uploaded_worker_gets_stored_files(serve, helpers):
    server = serve(HTTP, "--accept-workers=all", faulty=False)
    write_module("a.mlir", "first")
    reply = compile_json(server, "a.mlir", "--worker", helpers / "faulty-worker")
    assert "@first" in reply["output"] and reply["toolchain"]["name"] == ""


def test_tcp_is_compressed_where_that_pays(serve):
    server = serve(HTTP, listen="127.0.0.1:0", faulty=False)
    text = "".join(f"func.func private @f{i}()\n" for i in range(100_000))
    Path("text.mlir").write_text(text)
    reply, received = counted(server, "text.mlir")
    assert reply["output"].count("func.func") == 100_000
    assert max(received, metrics(server)["sent_bytes_total"]) < len(text) / 5

    Path("noise").write_bytes(random.Random(0).randbytes(SIZE))
    _, received = counted(server, "noise")
    assert SIZE < received < SIZE + 1000
    # A client of the released protocol gets nothing compressed.
    request = CompileRequest(input=text.encode())
    output = b"".join(piece.output for piece in stub_for(server).CompileStream(iter([request])))
    assert output.decode() == reply["output"]


def test_a_result_too_large_for_memory_is_a_hit_from_disk(serve):
    server = serve(HTTP, "--cache-memory=1M", "--cache-dir=cache")
    Path("a.mlir").write_text("".join(f"func.func private @f{i}()\n" for i in range(100_000)))
    first, again = compile_json(server, "a.mlir"), compile_json(server, "a.mlir")
    assert again["cached"] and again["output"] == first["output"]
    assert metrics(server)['cache_hits_total{tier="disk"}'] == 1


class OldServer(compiler_pb2_grpc.CompilerServicer):
    def CompileStream(self, pieces, context):
        content = b"".join(piece.input for piece in pieces)
        digest = hashlib.sha256(content).hexdigest().encode()
        yield CompileResponse(output=digest, result=dict(outcome=OUTCOME_OK))


def test_a_server_that_does_not_negotiate_gets_the_whole_file(client):
    server = grpc.server(ThreadPoolExecutor(1))
    compiler_pb2_grpc.add_CompilerServicer_to_server(OldServer(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    write_module("a.mlir", "first")
    done = client("compile", "a.mlir", f"--server=127.0.0.1:{port}")
    server.stop(0).wait()
    assert done.stdout == hashlib.sha256(Path("a.mlir").read_bytes()).hexdigest()
