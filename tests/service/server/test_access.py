"""TLS, tokens, and where the client takes its settings from."""

import os
import shutil
from pathlib import Path

import grpc
import pytest
from helpers import FOLDED, compile_add, health_of, make_certificate, run_on_terminal, stub_for
from mlird.v1 import status_pb2
from mlird.v1.compile_pb2 import CompileRequest

from service import wait_for

ANY_PORT = "127.0.0.1:0"
TLS = ("--tls-cert=server.pem", "--tls-key=server.key")


@pytest.fixture
def certificates():
    for authority, holders in ("ca", ["server", "ada"]), ("other-ca", ["other-server", "stranger"]):
        make_certificate(authority)
        for holder in holders:
            make_certificate(holder, authority)


@pytest.fixture
def guarded(serve):
    Path("tokens").write_bytes(b"\xef\xbb\xbf# team\r\nada first-secret\r\n\r\nsecond-secret\r\n")
    return serve("--token-file=tokens")


def status_with(server, *flags):
    return compile_add(server, "cse", *flags).returncode


def test_tls(serve, certificates):
    server = serve(*TLS, listen=ANY_PORT)
    assert FOLDED in compile_add(server, "canonicalize", "--tls-ca=ca.pem").stdout
    assert status_with(server, "--tls-ca=other-ca.pem") == status_with(server) == 5


def test_mutual_tls(serve, certificates):
    server = serve(*TLS, "--tls-client-ca=ca.pem", listen=ANY_PORT)
    for name, expected in ("ada", 0), ("stranger", 5):
        flags = [f"--tls-cert={name}.pem", f"--tls-key={name}.key"]
        assert status_with(server, "--tls-ca=ca.pem", *flags) == expected
    assert status_with(server, "--tls-ca=ca.pem") == 5
    assert 'user="ada"' in server.log


def test_certificates_of_one_name_share_no_stored_file(serve, certificates):
    server = serve(*TLS, "--tls-client-ca=ca.pem", "--http=127.0.0.1:0", listen=ANY_PORT)
    Path("large.mlir").write_text("module {}\n" + "// padding\n" * 300_000)
    flags = ["--tls-ca=ca.pem", "--tls-cert=ada.pem", "--tls-key=ada.key"]
    for count in 1, 2:
        make_certificate("ada", "ca")
        for _ in range(2):
            assert server.run("mlird", "compile", "large.mlir", *flags).returncode == 0
        assert len(list(server.folder.rglob("*.mlird-input"))) == count


@pytest.mark.parametrize(
    "server_flags, client_flags, step",
    [
        (TLS, [], "certificate with --tls-ca, or pass --tls"),
        (TLS, ["--tls"], "certificate with --tls-ca"),
        ([*TLS, "--tls-client-ca=ca.pem"], ["--tls-ca=ca.pem"], "with --tls-cert and --tls-key"),
        ([], ["--tls-ca=ca.pem"], "leave out --tls and --tls-ca"),
    ],
)
def test_mistake_about_tls_names_the_flag(serve, certificates, server_flags, client_flags, step):
    done = compile_add(serve(*server_flags, listen=ANY_PORT), "cse", *client_flags)
    assert done.returncode == 5 and step in done.stderr and "Socket closed" not in done.stderr


def test_certificates_are_reloaded(serve, certificates):
    server = serve(*TLS, listen=ANY_PORT)
    assert status_with(server, "--tls-ca=other-ca.pem") == 5
    for extension in "key", "pem":
        os.replace(f"other-server.{extension}", f"server.{extension}")
    wait_for(lambda: status_with(server, "--tls-ca=other-ca.pem") == 0)
    assert status_with(server, "--tls-ca=ca.pem") == 5


def test_key_of_another_certificate_is_refused_at_the_start(serve, certificates):
    with pytest.raises(RuntimeError, match="exited with 2.*key from 'ada.key'"):
        serve("--tls-cert=server.pem", "--tls-key=ada.key", listen=ANY_PORT)


def test_tokens(guarded):
    assert status_with(guarded, "--token=first-secret") == 0
    assert status_with(guarded, "--token=second-secret") == 0
    for flags in [], ["--token=first-secre"], ["--token=ada"], ["--token=team"]:
        done = compile_add(guarded, "cse", *flags)
        assert done.returncode == 5 and "token" in done.stderr
    assert 'user="ada"' in guarded.log and "secre" not in guarded.log


def test_every_call_but_health_needs_the_token(guarded):
    stub = stub_for(guarded)
    for call in (
        lambda: stub.Compile(CompileRequest()),
        lambda: list(stub.CompileStream(iter([CompileRequest()]))),
        lambda: stub.GetStatus(status_pb2.GetStatusRequest()),
        lambda: stub.ListPasses(status_pb2.ListPassesRequest()),
    ):
        with pytest.raises(grpc.RpcError) as raised:
            call()
        assert raised.value.code() == grpc.StatusCode.UNAUTHENTICATED
    assert health_of(guarded) == "SERVING"


def test_tokens_are_reloaded(guarded):
    Path("tokens").write_text("third-secret\n")
    wait_for(lambda: status_with(guarded, "--token=third-secret") == 0)
    assert status_with(guarded, "--token=first-secret") == 5


def test_token_comes_from_a_file_the_environment_or_the_users_config(guarded, client):
    Path("mine").write_text("first-secret\n")
    assert status_with(guarded, "--token-file=mine") == 0
    done = client("status", MLIRD_SERVER=guarded.address, MLIRD_TOKEN="first-secret")
    assert done.returncode == 0
    (client.folder / "mlird").mkdir()
    shutil.copy("mine", client.folder / "mlird")
    config = f'server = ["{guarded.address}"]\ntoken-file = "mine"\n'
    (client.folder / "mlird/config.toml").write_text(config)
    assert str(guarded.process.pid) in client("status").stdout


def test_project_config_keeps_its_tls_when_the_user_names_the_same_server(
    serve, client, certificates
):
    Path("tokens").write_text("secret")
    server = serve(*TLS, "--token-file=tokens", listen=ANY_PORT)
    Path(".mlird.toml").write_text(f'server = "{server.address}"\ntls-ca = "ca.pem"')
    assert client("status", MLIRD_SERVER=server.address, MLIRD_TOKEN="secret").returncode == 0


def test_mistake_in_a_config_file_is_named(client):
    Path(".mlird.toml").write_bytes(b'\xef\xbb\xbftimeout = 5\r\nsever = "x"\r\n')
    done = client("status")
    assert done.returncode == 2 and ".mlird.toml:2: unknown setting 'sever'" in done.stderr
    assert client("stop").returncode == 0


def test_listening_beyond_loopback_needs_tls_and_authentication(serve, certificates):
    Path("tokens").write_text("secret\n")
    for flags in [], TLS, ["--token-file=tokens"]:
        with pytest.raises(RuntimeError, match="exited with 2.*--insecure"):
            serve(*flags, listen="0.0.0.0:0")


def test_proxy_variables_are_not_obeyed(serve):
    server = serve(listen=ANY_PORT)
    proxied = server.environment | {"http_proxy": f"http://{serve(listen=ANY_PORT).address}"}
    assert server.run("mlird", "status", env=proxied | {"no_proxy": ""}).returncode == 0


HOSTILE = "x\n2026-01-01 info forged\x1b]0;title\x07\u009b\".mlir"


def test_request_cannot_forge_a_log_line(serve):
    server = serve()
    stub_for(server).Compile(CompileRequest(input_name=HOSTILE, pipeline=HOSTILE, user=HOSTILE))
    line = server.log.splitlines()[-1]
    assert line.count("forged") == 3 and line.isascii() and line.isprintable()


@pytest.mark.parametrize("program", [["mlird", "compile"], ["mlird-opt"]])
def test_request_cannot_send_control_codes_to_a_terminal(serve, program):
    Path(HOSTILE).write_text('"bad\\1B]0;op\\07"() : () -> () // \x1b]0;line\x07\n')
    shown = run_on_terminal(serve(), *program, HOSTILE)
    assert "\\x1B]0;title" in shown and "\\x1B]0;line" in shown
    assert not any(code in shown for code in ("\x1b]", "\x07", "\u009b"))
