"""Another project's lit suite, set up with the lines of docs/guides/mlird-opt.md."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from farm import DEPLOY

from service import PROGRAMS

LIT = Path(os.environ.get("MLIRD_LLVM_PROGRAMS", "/usr/lib/llvm-22/bin")) / "lit"
MANUAL = Path(__file__).parents[3] / "docs" / "guides" / "mlird-opt.md"
TESTS = 3


@pytest.fixture
def lit(client, tmp_path):
    """Writes the suite, and runs it with the given variables."""
    [lines] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S)
    for folder in "source", "build":
        Path(folder).mkdir()
    Path("source/lit.cfg.py").write_text(
        "import lit.formats\n"
        "config.name, config.suffixes = 'theirs', ['.mlir']\n"
        "config.test_format = lit.formats.ShTest()\n"
        f"config.test_exec_root = '{tmp_path}/build'\n"
        # Should the lines fail, the real user's folders are still left alone.
        f"config.environment.update(HOME='{tmp_path}/lost', XDG_RUNTIME_DIR='{client.folder}')\n"
        + lines.replace("/path/to", str(PROGRAMS))
    )

    def run(flag="--canonicalize", **variables):
        for n in range(TESTS):
            test = f"// RUN: mlir-opt %s {flag} | grep @add\n" + Path("add.mlir").read_text()
            Path(f"source/{n}.mlir").write_text(test)
        return client(LIT, "-a", "source", program=sys.executable, MLIRD_NO_CACHE="1", **variables)

    return run


@pytest.fixture
def farm(serve, client):
    """A server with TLS and tokens."""
    subprocess.run([DEPLOY / "make-secrets", "secrets", "127.0.0.1"], check=True)
    flags = ["--tls-cert=secrets/tls/tls.crt", "--tls-key=secrets/tls/tls.key"]
    server = serve(*flags, "--token-file=secrets/tokens/tokens", listen="127.0.0.1:0")
    server.token = Path("secrets/ci.token").read_text().strip()
    server.environment |= {"MLIRD_TLS_CA": "secrets/tls/ca.crt", "MLIRD_TOKEN": server.token}
    return server


def assert_ran_on(server, done):
    assert done.returncode == 0, done.stdout + done.stderr
    assert server.status()["jobs"]["started"] == TESTS
    written = [path for folder in ("source", "build") for path in Path(folder).rglob("*")]
    texts = [path.read_text() for path in written if path.is_file()]
    assert server.token not in "".join([done.stdout, done.stderr, *texts])


@pytest.mark.parametrize("source", ["MLIRD_TOKEN", "MLIRD_TOKEN_FILE"])
def test_variables_reach_the_tests(lit, farm, source):
    token = {source: farm.token if source == "MLIRD_TOKEN" else "secrets/ci.token"}
    assert_ran_on(farm, lit(MLIRD_SERVER=farm.address, MLIRD_TLS_CA="secrets/tls/ca.crt", **token))


@pytest.mark.parametrize("variable, folder", [("XDG_CONFIG_HOME", ""), ("HOME", ".config")])
def test_the_users_config_reaches_the_tests(lit, farm, tmp_path, variable, folder):
    config = tmp_path / "me" / folder / "mlird/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text(
        f'server = "{farm.address}"\ntoken = "{farm.token}"\n'
        f'tls-ca = "{tmp_path}/secrets/tls/ca.crt"\n'
    )
    assert_ran_on(farm, lit(**{"XDG_CONFIG_HOME": "", variable: f"{tmp_path}/me"}))


@pytest.mark.parametrize("holder", ["source", "build"])
def test_trust_reaches_the_tests(lit, farm, client, tmp_path, holder):
    config = f'server = "{farm.address}"\ntls-ca = "../secrets/tls/ca.crt"\n'
    Path(holder, ".mlird.toml").write_text(config)
    done = lit(MLIRD_TOKEN=farm.token)
    assert done.returncode == 1 and f"mlird trust {tmp_path}/{holder}" in done.stdout
    client("trust", holder)
    assert_ran_on(farm, lit(MLIRD_TOKEN=farm.token))


def test_translate_is_substituted(lit, helpers):
    """Stock mlir-translate does not have this translation."""
    done = lit("| mlir-translate --echo", MLIRD_SERVER_WORKER=str(helpers / "faulty-worker"))
    assert done.returncode == 0, done.stdout


def test_the_worker_reaches_the_tests(lit, client, helpers):
    """The stock worker does not have this pass."""
    worker = helpers / "faulty-worker"
    done = lit("--fault=kind=sleep", MLIRD_SERVER_WORKER=os.path.relpath(worker))
    assert done.returncode == 0, done.stdout
    status = client("status", "--json", MLIRD_SERVER_WORKER=str(worker))
    assert json.loads(status.stdout)["jobs"]["started"] == TESTS
