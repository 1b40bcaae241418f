"""The cache that servers share, and what a faulty Redis costs."""

import itertools
import signal
import socket
import socketserver
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import quote

import pytest
from helpers import FOLDED, compile_json, fault, write_functions
from test_monitoring import metrics

from service import PROGRAMS, wait_for

PASSWORD = "s3cret/@:% ?#word"
UP, DOWN = "sharing the cache through Redis", "cannot use Redis"
serial = itertools.count()


class Redis:
    """A redis-server on loopback. The test's own commands go through a Unix socket."""

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.login = []

    def start(self, *flags):
        self.process = subprocess.Popen(
            ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
            + ["--unixsocket", "redis.sock", *flags],
            stdout=subprocess.DEVNULL,
        )
        wait_for(lambda: self.run("PING") == b"PONG")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, *words, value=None):
        flags = self.login + ([] if value is None else ["-x"])
        command = ["redis-cli", "-s", "redis.sock", *flags, *words]
        return subprocess.run(command, input=value, capture_output=True).stdout[:-1]

    def require_password(self):
        self.run("CONFIG", "SET", "requirepass", PASSWORD)
        self.login = ["-a", PASSWORD]

    def await_keys(self, count, database=0):
        def keys():
            return self.run("-n", str(database), "KEYS", "*").decode().split()

        wait_for(lambda: len(keys()) == count)
        return keys()


@pytest.fixture
def redis():
    instance = Redis()
    instance.start()
    yield instance
    instance.kill()


@pytest.fixture
def mock():
    """Starts a Redis that holds nothing, and gives `answer` each command to answer otherwise."""
    listeners = []

    def start(answer):
        class Handler(socketserver.StreamRequestHandler):
            def read_word(self):
                return self.rfile.read(int(self.rfile.readline()[1:]) + 2)[:-2]

            def handle(self):
                try:
                    while header := self.rfile.readline():
                        words = [self.read_word() for _ in range(int(header[1:]))]
                        usual = b"$-1\r\n" if words[0] == b"GET" else b"+OK\r\n"
                        for piece in answer(words) or [usual]:
                            self.wfile.write(piece)
                except OSError:
                    pass

        listeners.append(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
        listeners[-1].daemon_threads = True
        threading.Thread(target=listeners[-1].serve_forever, args=[0.01]).start()
        return f"127.0.0.1:{listeners[-1].server_address[1]}"

    yield start
    for listener in listeners:
        listener.shutdown()
        listener.server_close()


def sharing(serve, url, *flags):
    """A server that has reached Redis, and has no other tier."""
    server = serve("--redis", url, "--cache-memory=0", *flags)
    wait_for(lambda: UP in server.log)
    return server


def new_input():
    name = f"add{next(serial)}.mlir"
    Path(name).write_text(Path("add.mlir").read_text())
    return name


def is_hit(server, name="add.mlir"):
    reply = compile_json(server, name, "-p", "canonicalize")
    assert (reply["outcome"], reply["diagnostics"]) == ("ok", [])
    assert FOLDED in reply["output"]
    return reply["cached"]


def assert_shares(redis, first, second, keys_before=0):
    redis.await_keys(keys_before)
    name = new_input()
    assert not is_hit(first, name)
    redis.await_keys(keys_before + 1)
    assert is_hit(second, name)


def test_reply_of_one_server_is_a_hit_on_another(serve, redis):
    first, second = sharing(serve, redis.url), sharing(serve, f"redis://localhost:{redis.port}/")
    assert compile_json(first, "add.mlir", "-p", fault("abort"))["outcome"] == "crash"
    assert compile_json(first, "add.mlir", "--no-cache")["outcome"] == "ok"
    for count, pipeline in enumerate([fault("warn", 2), fault("fail")], 1):
        fresh = compile_json(first, "add.mlir", "-p", pipeline)
        redis.await_keys(count)
        shared = compile_json(second, "add.mlir", "-p", pipeline)
        assert (fresh["cached"], shared["cached"]) == (False, True)
        assert all(fresh[part] == shared[part] for part in ("outcome", "output", "diagnostics"))
    status = second.status()
    assert (status["cache"]["hits"], status["jobs"]["started"]) == (2, 0)
    other_toolchain = serve("--redis", redis.url, faulty=False)
    assert not is_hit(first)
    redis.await_keys(3)
    assert not is_hit(other_toolchain)


def test_hits_and_errors_are_counted(serve, redis):
    assert not is_hit(sharing(serve, redis.url))
    [key] = redis.await_keys(1)
    server = serve("--redis", redis.url, "--http=127.0.0.1:0")
    wait_for(lambda: UP in server.log)
    assert all(is_hit(server) for _ in range(3))
    counts = metrics(server)
    tiers = [counts[f'cache_hits_total{{tier="{tier}"}}'] for tier in ("memory", "disk", "redis")]
    assert (tiers, counts["redis_errors_total"]) == ([2, 0, 1], 0)
    redis.run("SET", key, "foreign")
    server = sharing(serve, redis.url, "--http=127.0.0.1:0")
    assert not is_hit(server) and metrics(server)["redis_errors_total"] == 1


def test_database_expiry_compression_and_cap(serve, redis):
    server = sharing(serve, redis.url + "/3", "--redis-ttl-seconds=900", "--redis-max-entry=200K")
    write_functions("large.mlir", 10_000)
    write_functions("small.mlir", 2_000)
    assert len(compile_json(server, "large.mlir")["output"]) > 200 << 10
    output = compile_json(server, "small.mlir")["output"]
    wait_for(lambda: compile_json(server, "small.mlir")["cached"])
    assert not compile_json(server, "large.mlir")["cached"]
    [key] = redis.await_keys(1, database=3)
    assert 600 < int(redis.run("-n", "3", "TTL", key)) <= 900
    assert int(redis.run("-n", "3", "STRLEN", key)) < len(output) / 5


def test_large_entry_is_read_only_within_the_cap(serve, redis):
    Path("blob.mlir").write_text(f'module attributes {{t.text = "{"ab" * 3_000_000}"}} {{}}')
    first = sharing(serve, redis.url)
    output = compile_json(first, "blob.mlir")["output"]
    redis.await_keys(1)
    shared = compile_json(sharing(serve, redis.url), "blob.mlir")
    assert shared["cached"] and shared["output"] == output
    strict = sharing(serve, redis.url, "--redis-max-entry=1M")
    assert not compile_json(strict, "blob.mlir")["cached"]
    assert "larger than --redis-max-entry" in strict.log


def test_passwords(serve, redis):
    redis.require_password()
    redis.run("ACL", "SETUSER", "farm", "on", f">{PASSWORD}", "~mlird:*", "+get", "+set")
    Path("password").write_text(PASSWORD + "\r\n")
    place, encoded = f"127.0.0.1:{redis.port}", quote(PASSWORD, safe="")
    first = sharing(serve, f"redis://:{encoded}@{place}")
    assert not is_hit(first)
    redis.await_keys(1)
    for flags in (
        [f"redis://{encoded}@{place}"],
        [f"redis://farm:{encoded}@{place}"],
        [redis.url, "--redis-password-file=password"],
        [f"redis://farm@{place}", "--redis-password-file=password"],
    ):
        server = sharing(serve, *flags)
        assert is_hit(server) and "s3cret" not in server.log


def test_wrong_password_is_a_miss_until_its_file_is_put_right(serve, redis):
    redis.require_password()
    Path("password").write_text("s3cret-of-old")
    server = serve("--redis", redis.url, "--redis-password-file=password", "--cache-memory=0")
    without = serve("--redis", redis.url)
    wait_for(lambda: "password is wrong" in server.log and "NOAUTH" in without.log)
    assert not is_hit(server) and not is_hit(server) and not is_hit(without)
    Path("password").write_text(PASSWORD)
    wait_for(lambda: is_hit(server))
    assert "s3cret" not in server.log


def test_password_that_redis_quotes_is_not_logged(serve, mock):
    place = mock(lambda words: [b"-ERR unknown command: %s\r\n" % b" ".join(words)])
    server = serve("--redis", f"redis://:s3cret@{place}")
    wait_for(lambda: DOWN in server.log)
    assert not is_hit(server) and "s3cret" not in server.log


@pytest.mark.parametrize(
    "flags, reason",
    [
        ("rediss://:s3cret@localhost", "rediss:// (Redis over TLS) is not supported"),
        (":s3cret@localhost:1", "expected redis://"),
        ("redis://:s3cret@", "the host must be"),
        ("redis://:s3cret@::1", "the host must be"),
        ("redis://localhost:s3cret", "the port must be"),
        ("redis://localhost:65536", "the port must be"),
        ("redis://localhost:1/s3cret", "the database must be"),
        ("redis://localhost:1?password=s3cret", "takes no options"),
        ("redis://:s3cret%2@localhost:1", "%25"),
        ("redis://:s3cret@localhost:1 --redis-password-file=add.mlir", "the URL has a password"),
        ("redis://localhost:1 --redis-password-file=missing", "missing"),
        ("redis://localhost:1 --redis-password-file=/dev/null", "no password"),
        ("redis://localhost:1 --redis-ttl-seconds=0", "--redis-ttl-seconds"),
        ("redis://localhost:1 --redis-max-entry=1G", "--redis-max-entry"),
    ],
)
def test_wrong_options_are_refused(flags, reason):
    command = [PROGRAMS / "mlird-server", "--listen=unix:socket", "--redis", *flags.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert done.returncode == 2 and reason in done.stderr
    assert "s3cret" not in done.stdout + done.stderr


def test_bad_entries_are_misses_and_get_replaced(serve, redis):
    server = sharing(serve, redis.url, "--redis-max-entry=1M")
    assert not is_hit(server)
    [key] = redis.await_keys(1)
    compile_json(server, "add.mlir")
    [other] = set(redis.await_keys(2)) - {key}
    good = redis.run("GET", key)
    flipped = good[:20] + bytes([good[20] ^ 1]) + good[21:]
    claims_a_terabyte = b"\x28\xb5\x2f\xfd\xe0" + (1 << 40).to_bytes(8, "little") + b"\x01\0\0"
    misplaced, huge = redis.run("GET", other), b"x" * (3 << 20)
    for value in b"foreign", good[:-1], flipped, misplaced, claims_a_terabyte, huge, None:
        redis.run("DEL", key)
        redis.run("SET" if value else "LPUSH", key, value=value or b"item")
        assert not is_hit(server)
        wait_for(lambda: int(redis.run("TTL", key)) > 0)
        assert is_hit(server)
    assert server.log.count("damaged") == 1 and DOWN not in server.log


def test_dead_and_restarted_redis(serve, redis):
    redis.kill()
    first, second = (serve("--redis", redis.url, "--cache-memory=0") for _ in range(2))
    wait_for(lambda: DOWN in second.log)
    assert not is_hit(first)
    redis.start()
    wait_for(lambda: UP in second.log)
    redis.await_keys(1)
    assert is_hit(second)

    # A restart between two requests goes unnoticed.
    redis.kill()
    redis.start()
    assert_shares(redis, first, second)
    assert first.log.count(DOWN) == 1

    redis.kill()
    assert not is_hit(first) and not is_hit(second)
    redis.start()
    wait_for(lambda: first.log.count(UP) == second.log.count(UP) == 2)
    assert_shares(redis, first, second, keys_before=1)


def test_hung_redis(serve, redis):
    server = sharing(serve, redis.url)
    assert_shares(redis, server, server)
    redis.process.send_signal(signal.SIGSTOP)
    assert not any(is_hit(server, new_input()) for _ in range(5))
    assert server.log.count("does not answer in time") == 1
    redis.process.send_signal(signal.SIGCONT)
    wait_for(lambda: server.log.count(UP) == 2)
    assert_shares(redis, server, server, keys_before=6)


def test_full_redis_still_answers(serve, redis):
    server = sharing(serve, redis.url)
    assert not is_hit(server)
    redis.await_keys(1)
    redis.run("CONFIG", "SET", "maxmemory", "1")
    assert not is_hit(server, new_input())
    wait_for(lambda: "refuses to store: OOM" in server.log)
    assert is_hit(server)


def test_name_that_does_not_resolve(serve):
    # The resolver rejects an empty label without asking anyone.
    server = serve("--redis", "redis://no..such.invalid")
    wait_for(lambda: "cannot resolve the name" in server.log)
    assert not is_hit(server) and is_hit(server)


def trickle():
    yield b"$100000\r\n"
    while True:
        time.sleep(0.05)
        yield b"x"


@pytest.mark.parametrize(
    "reply",
    [trickle, lambda: [b"*2000000000\r\n"], lambda: [b"HTTP/1.1 400\r\n"], lambda: [b"-BUSY\r\n"]],
    ids=["trickle", "array", "http", "busy"],
)
def test_only_one_request_meets_a_faulty_redis(serve, mock, reply):
    broken, lookups = threading.Event(), []

    def answer(words):
        # The key without a digest is the probe.
        if words[0] == b"GET" and not words[1].endswith(b":"):
            lookups.append(words[1])
        return reply() if broken.is_set() else None

    server = sharing(serve, f"redis://{mock(answer)}")
    broken.set()
    assert not any(is_hit(server, new_input()) for _ in range(5))
    assert len(lookups) == 1 and DOWN in server.log


def test_reply_does_not_wait_for_the_store_but_the_exit_does(serve, mock):
    replied, stored = threading.Event(), []

    def answer(words):
        if words[0] == b"SET":
            replied.wait(60)
            time.sleep(0.05)
            stored.append(words[1])

    server = sharing(serve, f"redis://{mock(answer)}")
    names = [new_input() for _ in range(3)]
    assert server.run("mlird", "compile", *names, "--out-dir=out").returncode == 0
    # A reply that waited would have come only after the store timed out.
    assert DOWN not in server.log
    replied.set()
    server.process.terminate()
    assert server.process.wait(60) == 0 and len(stored) == 3
