"""Small steps that the service tests share."""

import contextlib
import hashlib
import http.client
import json
import os
import pty
import re
import subprocess
from pathlib import Path

import grpc
import pytest
from mlird.v1 import compiler_pb2_grpc

from service import children, wait_for

LLVM = Path(os.environ.get("MLIRD_LLVM_PROGRAMS", "/usr/lib/llvm-22/bin"))
FOLDED = "arith.constant 42 : i32"


def fault(kind, amount=0):
    return f"fault{{kind={kind} amount={amount}}}"


def compile_add(server, pipeline="canonicalize", *flags):
    return server.run("mlird", "compile", "add.mlir", "-p", pipeline, *flags)


def compile_json(server, *arguments, **options):
    done = server.run("mlird", "compile", "--json", *arguments, **options)
    return json.loads(done.stdout)


def assert_serves(server):
    done = compile_add(server, "canonicalize", "--no-cache")
    assert (done.returncode, done.stderr) == (0, "")
    assert FOLDED in done.stdout


def start_job(server, pipeline, *flags):
    """Starts a client, and returns once a worker has its job."""
    before = server.status()["jobs"]["started"]
    client = server.start("mlird", "compile", "add.mlir", "-p", pipeline, *flags)
    wait_for(lambda: server.status()["jobs"]["started"] > before)
    return client


def wait_for_jobs(server, **counts):
    wait_for(lambda: counts.items() <= server.status()["jobs"].items())


def worker_of(server):
    return wait_for(lambda: children(server.process.pid))[0]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def open_channel(server):
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    return grpc.insecure_channel(server.address, options)


def stub_for(server):
    return compiler_pb2_grpc.CompilerStub(open_channel(server))


def health_of(server):
    """Asks grpc.health.v1, whose reply is one enum field."""
    reply = open_channel(server).unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=30)
    return {b"\x08\x01": "SERVING", b"\x08\x02": "NOT_SERVING"}[reply]


def http_port(server):
    return int(re.search(r"serving HTTP on \S+:(\d+)", server.log)[1])


def fetch(server, path, method="GET"):
    connection = http.client.HTTPConnection("127.0.0.1", http_port(server), timeout=30)
    with contextlib.closing(connection):
        connection.request(method, path)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def metrics(server):
    status, page = fetch(server, "/metrics")
    assert status == 200
    samples = (line.split() for line in page.splitlines() if not line.startswith("#"))
    return {name.removeprefix("mlird_"): float(value) for name, value in samples}


def build_worker(path, source, commit):
    """Writes a copy of a worker with its own build id, and replaces `path` as a linker does."""
    program = Path(source).read_bytes()
    start = program.index(b"\4\0\0\0\x14\0\0\0\3\0\0\0GNU\0") + 16
    build_id = hashlib.sha1(str(commit).encode()).digest()
    partial = Path(path).with_name(".partial")
    partial.write_bytes(program[:start] + build_id + program[start + 20:])
    partial.chmod(0o755)
    return partial.replace(path).resolve()


def make_certificate(name, signer=None):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    command += f" -subj /CN={name} -keyout {name}.key -out {name}.pem"
    if signer:
        command += f" -CA {signer}.pem -CAkey {signer}.key"
    if name.endswith("server"):
        command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), check=True, capture_output=True)


def with_own_mount(arguments):
    """A launcher that mounts something for its program alone."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user may not have mounts of their own")
    return [*unshare, "sh", "-c", f'mount {arguments} && exec "$@"', "sh"]


def write_functions(path, count, body=""):
    Path(path).write_text("".join(f"func.func @f{i}() {{{body} return }}\n" for i in range(count)))


def build_environment(server):
    """For a build tool that runs clients, even if make has started these tests."""
    path = f"{server.programs}:{os.environ['PATH']}"
    return server.environment | {"PATH": path, "MAKEFLAGS": ""}


def make_newer(path, than):
    """Touches `path` until its time is later, which takes a tick of the file system's clock."""
    wait_for(lambda: os.utime(path) or os.stat(path).st_mtime_ns > os.stat(than).st_mtime_ns)


def run_on_terminal(server, program, *arguments):
    """Returns what a client shows on a terminal."""
    ours, theirs = pty.openpty()
    environment = server.environment | {"TERM": "xterm", "NO_COLOR": ""}
    command = [server.programs / program, *arguments]
    with subprocess.Popen(command, env=environment, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # This is how Linux ends a terminal's output.
            os.close(ours)
    return shown.decode()
