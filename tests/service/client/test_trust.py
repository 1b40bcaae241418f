"""What a checkout's .mlird.toml may decide, before and after `mlird trust`."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from farm import DEPLOY
from helpers import FOLDED

from service import PROGRAMS, Server

CONFIG = Path(".mlird.toml")
COMPILE = ("compile", "add.mlir", "-p", "canonicalize", "--no-cache")
# gRPC takes this to loopback, but the client cannot tell that it is on this machine.
REMOTE = "ipv4:"


@pytest.fixture(scope="module")
def server():
    with Server("--workers=1") as running:
        yield running


@pytest.fixture
def guarded(serve):
    Path("tokens").write_text("ada mine\nteam theirs\n")
    return serve("--token-file=tokens", faulty=False, listen="127.0.0.1:0")


@pytest.fixture
def with_tls(serve):
    subprocess.run([DEPLOY / "make-secrets", "secrets", "127.0.0.1"], check=True)
    Path("tokens").write_text("ada mine\n")
    flags = ["--tls-cert=secrets/tls/tls.crt", "--tls-key=secrets/tls/tls.key"]
    return serve(*flags, "--token-file=tokens", faulty=False, listen="127.0.0.1:0")


def started(server):
    return server.status()["jobs"]["started"]


def write_own_config(client, text):
    (client.folder / "mlird").mkdir(exist_ok=True)
    (client.folder / "mlird/config.toml").write_text(text)


def asks_for_trust(done):
    return (done.returncode, done.stdout) == (2, "") and "run: mlird trust /" in done.stderr


def test_nothing_is_sent_until_the_file_is_trusted(server, client, tmp_path):
    CONFIG.write_text(f'server = "{server.address}"\ntoken = "hidden"\n')
    write_own_config(client, f'server = "unix:{tmp_path}/own"')
    before, files = started(server), set(Path().iterdir())
    for command in COMPILE, ["status"], ["passes"], ["reduce", "add.mlir", "-o", "small"]:
        assert asks_for_trust(client(*command))
    done = client(tmp_path / "add.mlir", program=PROGRAMS / "mlird-opt", cwd="/")
    assert asks_for_trust(done) and server.address in done.stderr
    assert started(server) == before
    assert [client(word).returncode for word in ("stop", "explain", "--version")] == [0, 0, 0]

    done = client("trust")
    assert done.returncode == 0 and done.stdout.splitlines()[:3] == [
        f"trusted {tmp_path}/.mlird.toml", f"  server = {server.address}", "  token = (not shown)"
    ]
    assert FOLDED in client(*COMPILE).stdout and started(server) == before + 1
    assert set(Path().iterdir()) == files

    record = Path(done.stdout.rpartition(" remove ")[2].strip())
    assert record.is_relative_to(client.folder) and record.stat().st_mode & 0o077 == 0
    record.unlink()
    assert asks_for_trust(client(*COMPILE))


def test_trust_is_for_one_content_folder_and_user(server, client, tmp_path):
    Path("clone/below").mkdir(parents=True)
    Path("link").symlink_to("clone")
    config, first = "clone" / CONFIG, f'server = "{server.address}"\n'
    config.write_text(first)
    assert client("trust", "link/below").returncode == 0
    assert client("status", cwd="clone/below").returncode == 0
    shutil.copy("add.mlir", "clone")
    assert "module" in client("compile", "link/add.mlir").stdout

    shutil.copytree("clone", "other")
    assert asks_for_trust(client("status", cwd="other"))
    assert asks_for_trust(client("status", cwd="clone", XDG_CONFIG_HOME=f"{tmp_path}/stranger"))
    config.write_text(first + "insecure = true\n")
    assert asks_for_trust(client("status", cwd="clone"))
    assert client("trust", "clone").returncode == client("status", cwd="clone").returncode == 0
    config.write_text(first)
    assert asks_for_trust(client("status", cwd="clone"))


def test_record_is_found_with_home_alone(server, client):
    CONFIG.write_text(f'server = "{server.address}"')
    home = {"HOME": str(client.folder), "XDG_CONFIG_HOME": ""}
    assert f"{client.folder}/.config/mlird/trusted/" in client("trust", **home).stdout
    assert client("status", **home).returncode == 0


def test_user_who_names_the_same_server_needs_no_trust(server, client):
    CONFIG.write_text(f'server = "{server.address}"')
    before = started(server)
    assert client(*COMPILE, "--server", server.address).returncode == 0
    assert client(*COMPILE, MLIRD_SERVER=server.address).returncode == 0
    write_own_config(client, f'server = ["unix:absent", "{server.address}"]')
    assert client(*COMPILE).returncode == 0
    assert started(server) == before + 3
    # Neither a server more nor the private one.
    for servers in f'["{server.address}", "unix:more"]', '""', "[]":
        CONFIG.write_text(f"server = {servers}")
        assert asks_for_trust(client(*COMPILE))


@pytest.mark.parametrize("more", ['tls-ca = "add.mlir"', 'token-file = "absent"'])
def test_user_who_names_another_server_is_not_stopped(server, client, more):
    CONFIG.write_text(f'server = "unix:absent"\ntls = true\n{more}')
    assert FOLDED in client(*COMPILE, "--server", server.address).stdout
    client("trust")
    assert FOLDED in client(*COMPILE, MLIRD_SERVER=server.address).stdout


def test_trusted_server_gets_the_users_token(guarded, client):
    CONFIG.write_text(f'server = "{guarded.address}"\n')
    Path("my.token").write_text("mine")
    assert asks_for_trust(client(*COMPILE, MLIRD_TOKEN="mine"))
    client("trust")
    assert "needs a token" in client(*COMPILE).stderr
    assert client(*COMPILE, MLIRD_TOKEN="mine").returncode == 0
    assert client(*COMPILE, "--token-file=my.token").returncode == 0
    write_own_config(client, 'token = "mine"')
    assert client(*COMPILE).returncode == 0
    assert guarded.log.count('user="ada"') == 3


def test_files_token_replaces_the_users_only_once_trusted(guarded, client):
    CONFIG.write_text(f'server = "{guarded.address}"\ntoken = "theirs"')
    write_own_config(client, f'server = "{guarded.address}"\ntoken = "mine"')
    assert client(*COMPILE).returncode == 0 and 'user="ada"' in guarded.log
    client("trust")
    assert 'user="team"' not in guarded.log
    assert client(*COMPILE).returncode == 0 and 'user="team"' in guarded.log


def test_token_file_is_never_taken_from_a_checkout(server, client):
    CONFIG.write_text(f'server = "{server.address}"\ntoken-file = "add.mlir"')
    for command, status in ("trust", 1), ("status", 2):
        done = client(command)
        assert done.returncode == status and "cannot name a token-file" in done.stderr


def test_insecure_needs_trust(guarded, client):
    own = {"MLIRD_SERVER": REMOTE + guarded.address, "MLIRD_TOKEN": "mine"}
    CONFIG.write_text(f'server = "{REMOTE}{guarded.address}"\ninsecure = true')
    done = client(*COMPILE, **own)
    assert done.returncode == 2 and "without TLS" in done.stderr
    client("trust")
    assert FOLDED in client(*COMPILE, **own).stdout


def test_authority_needs_trust_and_again_when_it_changes(with_tls, client):
    own = {"MLIRD_SERVER": REMOTE + with_tls.address, "MLIRD_TOKEN": "mine"}
    CONFIG.write_text(f'server = "{REMOTE}{with_tls.address}"\ntls-ca = "secrets/tls/ca.crt"')
    done = client(*COMPILE, **own)
    assert asks_for_trust(done) and "sets tls-ca" in done.stderr
    # The user asks for the system's authorities, which do not know this server.
    assert client(*COMPILE, "--tls", **own).returncode == 5
    assert "request=" not in with_tls.log
    client("trust")
    assert FOLDED in client(*COMPILE, **own).stdout
    with open("secrets/tls/ca.crt", "a") as authority:
        authority.write(Path("secrets/tls/tls.crt").read_text())
    assert asks_for_trust(client(*COMPILE, **own))


def test_fallback_needs_trust(client):
    CONFIG.write_text("fallback-local = true")
    assert client(*COMPILE, "--server=unix:absent").returncode == 5
    client("trust")
    assert FOLDED in client(*COMPILE, "--server=unix:absent").stdout


def test_text_from_a_checkout_stays_text(client, tmp_path):
    folder = tmp_path / "it's $(here)"
    folder.mkdir()
    (folder / CONFIG).write_text('server = "unix:a\\u001b[2K\\n##[error]b"')
    refusal = client("status", cwd=folder).stderr
    command = shlex.split(refusal.rpartition("run: ")[2])
    assert command == ["mlird", "trust", str(folder)]
    shown = client(*command[1:]).stdout
    assert (refusal.count("\n"), shown.count("\n")) == (1, 4)
    assert "\x1b" not in refusal + shown and "##[" not in refusal + shown


def test_trust_says_what_is_wrong(client):
    def complaint(*arguments):
        done = client("trust", *arguments)
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr

    assert "there is no .mlird.toml" in complaint()
    CONFIG.write_text('sever = "x"')
    assert "unknown setting 'sever'" in complaint()
    assert "'typo' is not a folder" in complaint("typo")
    CONFIG.write_text('tls-ca = "absent.pem"')
    assert "absent.pem', is not a file" in complaint()
    assert not (client.folder / "mlird").exists()
