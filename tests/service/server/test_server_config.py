"""The server's settings: flags, the environment and the config file."""

from pathlib import Path

import pytest

from helpers import compile_add


def workers_of(server):
    return server.status()["jobs"]["workers"]


def test_flag_wins_over_variable_and_variable_over_file(serve):
    Path("server.toml").write_text("workers = 3\n")
    named = {"MLIRD_SERVER_CONFIG": "server.toml"}
    both = named | {"MLIRD_SERVER_WORKERS": "4"}
    assert workers_of(serve("--config=server.toml")) == 3
    assert workers_of(serve(environment=named)) == 3
    assert workers_of(serve(environment=both)) == 4
    assert workers_of(serve("--workers=5", environment=both)) == 5


def test_byte_order_mark_and_crlf_make_no_difference(serve):
    Path("server.toml").write_bytes(b'\xef\xbb\xbfworkers = 3\r\n# Small.\r\nmax-input = "10"\r\n')
    server = serve("--config=server.toml")
    assert workers_of(server) == 3
    assert "is 10 B" in compile_add(server).stderr


def test_path_is_relative_to_the_file(serve):
    Path("etc").mkdir()
    Path("etc/server.toml").write_text('cache-dir = "cache"\ntoken-file = ""\n')
    assert compile_add(serve("--config=etc/server.toml")).returncode == 0
    assert Path("etc/cache").is_dir() and not Path("cache").exists()


def test_flags_that_need_each_other_may_come_from_different_places(serve):
    Path("server.toml").write_text('tls-cert = "missing.pem"\n')
    with pytest.raises(RuntimeError, match="--tls-cert requires --tls-key"):
        serve("--config=server.toml")
    with pytest.raises(RuntimeError, match="cannot read a PEM certificate from 'missing.pem'"):
        serve("--config=server.toml", "--tls-key=key.pem")


def test_switch_that_is_false_is_off(serve):
    Path("off.toml").write_text("insecure = false\n")
    Path("on.toml").write_text("insecure = true\n")
    # The missing worker stops the server after the check, and before it listens.
    for config, variables, complaint in [
        ("off.toml", {}, "needs TLS"),
        ("on.toml", {"MLIRD_SERVER_INSECURE": "false"}, "needs TLS"),
        ("on.toml", {}, "missing-worker"),
    ]:
        with pytest.raises(RuntimeError, match=complaint):
            flags = "--config", config, "--worker=missing-worker"
            serve(*flags, faulty=False, listen="0.0.0.0:0", environment=variables)


@pytest.mark.parametrize(
    "line, complaint",
    [
        ("wokers = 2", "unknown setting 'wokers'"),
        ('config = "other.toml"', "unknown setting 'config'"),
        ("workers = 0", "--workers"),
        ("workers = 2.5", "'workers' is not a string"),
        ("drain-seconds = -1", "--drain-seconds"),
        ('max-input = "much"', "--max-input"),
        ('log-format = "xml"', "--log-format"),
        ('insecure = "perhaps"', "--insecure"),
        ("cache-dir = false", "'cache-dir' is not a switch"),
        ("[limits]", "'limits' is not a string"),
        ("max-input = 4GiB", "Error while parsing"),
    ],
)
def test_mistake_in_the_file_is_named(serve, line, complaint):
    Path("server.toml").write_text(f"# A comment.\n{line}\n")
    with pytest.raises(RuntimeError, match=f"exited with 2: server.toml:2: .*{complaint}"):
        serve("--config=server.toml")


def test_missing_file_and_bad_variable_are_named(serve):
    with pytest.raises(RuntimeError, match="exited with 2.*missing.toml"):
        serve("--config=missing.toml")
    with pytest.raises(RuntimeError, match="exited with 2: MLIRD_SERVER_WORKERS: .*many"):
        serve(environment={"MLIRD_SERVER_WORKERS": "many"})


def test_variables_that_kubernetes_sets_for_services_are_ignored(serve):
    variables = {
        f"MLIRD_SERVER{service}_{name}": "tcp://127.0.0.1:7447"
        for service in ("", "_HTTP", "_REDIS")
        for name in ("PORT", "PORT_7447_TCP", "SERVICE_HOST", "SERVICE_PORT")
    }
    assert compile_add(serve(environment=variables)).returncode == 0
