"""A farm on loopback: servers, with HAProxy and Redis as deploy/ configures them."""

import os
import re
import shutil
import socket
import socketserver
import struct
import subprocess
import threading
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

from service import PROGRAMS, Server, isolated_environment, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"
PROXY_CONFIG = DEPLOY / "haproxy/haproxy.cfg"
HAPROXY = shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin")
# As in containers, the servers have addresses of their own and the same ports.
HOSTS = ["127.0.0.2", "127.0.0.3", "127.0.0.4"]
# For Farm.count.
ANSWERS, UPLOADS = 'jobs_total{outcome="ok"}', "worker_uploads_total"


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class NameServer(socketserver.UDPServer):
    """Answers every question for an IPv4 address with `hosts`, unless it has a `fault`."""

    CODES = {None: 0, "empty": 0, "SERVFAIL": 2, "NXDOMAIN": 3, "REFUSED": 5}
    FAULTS = ["timeout", *filter(None, CODES)]

    def __init__(self, hosts):
        super().__init__(("127.0.0.1", 0), None)
        self.hosts, self.fault, self.questions = hosts, None, 0

    def finish_request(self, request, asker):
        query, channel = request
        self.questions += 1
        if (fault := self.fault) == "timeout":
            return
        question = query[12:query.index(0, 12) + 5]
        hosts = self.hosts if question.endswith(b"\0\1\0\1") and not fault else []
        flags = 0x8180 | self.CODES[fault]
        reply = query[:2] + struct.pack("!5H", flags, 1, len(hosts), 0, 0) + question
        for host in hosts:
            reply += struct.pack("!3HIH", 0xC00C, 1, 1, 5, 4) + socket.inet_aton(host)
        channel.sendto(reply, asker)


class Farm(ExitStack):
    """Keeps its files in the working folder. Leaving it stops every process."""

    def start(self, tls, *flags, own_flags=((), (), ()), proxy_config=PROXY_CONFIG):
        """Starts a server for each item of `own_flags`, which come after the common `flags`."""
        self.hosts = [f"127.0.0.{2 + i}" for i in range(len(own_flags))]
        self.port, self.stats_port, self.redis_port, self.grpc_port, self.http_port = free_ports(5)
        subprocess.run([DEPLOY / "make-secrets", "secrets", "127.0.0.1", *self.hosts], check=True)
        self.flags = [*flags, f"--redis=redis://127.0.0.1:{self.redis_port}"]
        self.flags += ["--redis-password-file=secrets/redis/password"]
        self.environment = isolated_environment(Path.cwd())
        self.environment["MLIRD_SERVER"] = f"127.0.0.1:{self.port}"
        if tls:
            self.flags += ["--tls-cert=secrets/tls/tls.crt", "--tls-key=secrets/tls/tls.key"]
            self.flags += ["--token-file=secrets/tokens/tokens"]
            self.environment["MLIRD_TLS_CA"] = "secrets/tls/ca.crt"
            self.environment["MLIRD_TOKEN_FILE"] = "secrets/ci.token"
        self.start_redis()
        self.servers = [
            self.start_server(host, *self.flags, *own) for host, own in zip(self.hosts, own_flags)
        ]
        self._start_proxy(tls, proxy_config)

    def _spawn(self, *command, **options):
        process = self.enter_context(subprocess.Popen(command, **options))
        self.callback(process.kill)
        return process

    def start_redis(self):
        command = ["redis-server", DEPLOY / "redis/redis.conf"]
        command += ["--include", Path("secrets/redis/auth.conf").resolve()]
        self.redis = self._spawn(*command, "--bind", "127.0.0.1", "--port", str(self.redis_port))
        wait_for(lambda: is_listening(self.redis_port))

    def start_server(self, host, *flags, **options):
        flags = [*(flags or self.flags), f"--http={host}:{self.http_port}"]
        server = self.enter_context(Server(*flags, listen=f"{host}:{self.grpc_port}", **options))
        server.environment = self.environment | {"MLIRD_SERVER": server.address}
        return server

    def _start_proxy(self, tls, config):
        names = self.names = self.enter_context(NameServer(self.hosts))
        threading.Thread(target=names.serve_forever, args=[0.05]).start()
        self.callback(names.shutdown)
        settings = {
            "MLIRD_PROXY_SERVERS": f"servers.test:{self.grpc_port}",
            "MLIRD_PROXY_HTTP_PORT": str(self.http_port),
            "MLIRD_PROXY_LISTEN": f"127.0.0.1:{self.port}",
            "MLIRD_PROXY_STATS": f"127.0.0.1:{self.stats_port}",
            "MLIRD_PROXY_DNS": f"127.0.0.1:{names.server_address[1]}",
        }
        if tls:
            settings["MLIRD_PROXY_TLS"] = "secrets/tls"
        self._spawn(HAPROXY, "-f", config, env=settings)
        wait_for(lambda: is_listening(self.stats_port), 12)
        self.wait_for_servers(len(self.hosts))

    def count_servers(self):
        """How many servers the proxy holds to be ready, or None while its backends disagree."""
        line = r'haproxy_backend_active_servers{proxy="\S+"} (\d+)'
        counts = set(re.findall(line, read_metrics("127.0.0.1", self.stats_port)))
        return int(*counts) if len(counts) == 1 else None

    def count(self, sample):
        """Lists each server's value of a metric."""
        pages = [read_metrics(host, self.http_port) for host in self.hosts]
        line = rf"^mlird_{re.escape(sample)} (\S+)"
        return [sum(map(float, re.findall(line, page, re.M))) for page in pages]

    def wait_for_servers(self, count):
        wait_for(lambda: self.count_servers() == count, 12)

    def spawn(self, *arguments):
        """Starts mlird through the proxy, and leaves it running."""
        pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        return self._spawn(PROGRAMS / "mlird", *arguments, env=self.environment, **pipes)

    def run(self, *arguments, **variables):
        """Runs mlird through the proxy."""
        command, environment = [PROGRAMS / "mlird", *arguments], self.environment | variables
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def read_metrics(host, port):
    connection = HTTPConnection(host, port, timeout=30)
    connection.request("GET", "/metrics")
    return connection.getresponse().read().decode()
