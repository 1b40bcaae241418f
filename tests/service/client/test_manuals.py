"""Man pages and shell completion, as generated from the programs' help and the reference."""

import gzip
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from service import PROGRAMS

GENERATOR = Path(__file__).parents[3] / "scripts" / "make-manuals"
SUBCOMMANDS = "compile inspect run check reduce status passes explain stop trust".split()
COMMANDS = ["mlird", "mlird-opt", "mlird-server", "mlird-translate"]
COMMANDS += [f"mlird {name}" for name in SUBCOMMANDS]


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    folder = tmp_path_factory.mktemp("share")
    subprocess.run([GENERATOR, PROGRAMS, folder], check=True)
    return folder


def read(share, pattern):
    [path] = share.glob(f"*/{pattern}")
    return gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()


def read_section(share, command, title):
    """A section of the command's man page, with roff's escapes undone."""
    page = read(share, f"man/man1/{command.replace(' ', '-')}.1.gz")
    [text] = re.findall(rf'^\.SH "?{title}"?\n(.*?)^\.SH', page, re.M | re.S)
    return text.replace("\\-", "-").replace("\\(aq", "'").replace("\\(ti", "~")


def read_exit_statuses(share, command):
    text = read_section(share, command, "EXIT STATUS")
    return [int(status) for status in re.findall(r"^\.TP\n\.B (\d+)\n\w", text, re.M)]


def complete(share, line):
    """What bash offers at the end of the line."""
    words = line.split(" ")
    script = read(share, f"bash-completion/completions/{words[0]}") + f"""
        COMP_WORDS=("$@") COMP_CWORD={len(words) - 1}
        _{words[0].replace("-", "_")} "$1" "${{@: -1}}" "${{@: -2:1}}"
        echo "${{COMPREPLY[@]}}"
    """
    return subprocess.check_output(["bash", "-c", script, "bash", *words], text=True).split()


@pytest.mark.parametrize("line, offers", [
    ("mlird comp", ["compile"]),
    ("mlird --server host:1 stat", ["status"]),
    ("mlird compile --emi", ["--emit"]),
    ("mlird compile --emit ob", ["obj"]),
    ("mlird compile --emit = ob", ["obj"]),
    ("mlird compile --json --no-ca", ["--no-cache"]),
    ("mlird compile comp", []),
    ("mlird status --emi", []),
    ("mlird-opt --tf-lower-g", ["--tf-lower-globals"]),
    ("mlird-opt --base-d", ["--base-dir"]),
    ("mlird-translate --mlir-to-ll", ["--mlir-to-llvmir"]),
    ("mlird-server --log-level w", ["warning"]),
    ("mlird-server --insecure --liste", ["--listen"]),
])
def test_bash_offers(share, line, offers):
    assert complete(share, line) == offers


@pytest.mark.parametrize("words", [["mlird"], ["mlird", "compile"], ["mlird-server"]])
def test_every_flag_is_everywhere(share, client, words):
    text = client(*words[1:], "--help", program=PROGRAMS / words[0]).stdout
    flags = re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.M)
    assert len(flags) > 10
    page = read(share, f"man/man1/{'-'.join(words)}.1.gz").replace("\\-", "-")
    zsh = read(share, f"zsh/vendor-completions/_{words[0]}")
    bash = complete(share, " ".join([*words, "--"]))
    assert [flag for flag in flags if not (flag in page and flag in zsh and flag in bash)] == []


def test_man_page_has_no_default_of_the_build_machine(share):
    page = read(share, "man/man1/mlird-server.1.gz").replace("\\-", "-")
    assert str(PROGRAMS) not in page and "127.0.0.1:7447" in page
    for flag in "max-input", "max-job-memory", "max-output", "max-queue-bytes":
        entry = page.partition(f"\\fB--{flag}\\fR SIZE")[2].partition("\n.")[0]
        assert entry and not re.search("=|default:", entry)


@pytest.mark.parametrize("command", COMMANDS)
def test_man_page_has_a_description_and_no_parser_notation(share, command):
    assert read_section(share, command, "DESCRIPTION").startswith(command)
    page = read(share, f"man/man1/{command.replace(' ', '-')}.1.gz")
    assert re.findall(r"UINT|REQUIRED|TEXT[:=]|Excludes:|Needs:|Env:", page) == []


def test_the_server_page_tells_a_default_from_a_value(share):
    options = re.sub(r"\\f[BIPR]", "", read_section(share, "mlird-server", "OPTIONS"))
    assert re.search(r"^--drain-seconds N\n.* \(default: 30\)$", options, re.M)
    assert "--worker [NAME=]PATH\n" in options


def test_the_client_page_says_where_settings_come_from(share):
    assert "private server" in read_section(share, "mlird", "DESCRIPTION")
    assert "MLIRD_SERVER" in read_section(share, "mlird", "ENVIRONMENT")
    assert ".mlird.toml" in read_section(share, "mlird", "FILES")


def test_every_man_page_is_tested(share):
    pages = {path.name.removesuffix(".1.gz") for path in share.glob("*/man/man1/*")}
    assert pages == {command.replace(" ", "-") for command in COMMANDS}


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_use_the_command_and_flags_that_exist(share, client, command):
    lines = read_section(share, command, "EXAMPLES").splitlines()
    examples = [shlex.split(line) for line in lines if not line.startswith((".", "#"))]
    assert examples
    for program, *arguments in examples:
        assert [program, *arguments][: len(command.split())] == command.split()
        subcommand = [word for word in arguments if word in SUBCOMMANDS][:1]
        # Only mlird's own help lists the settings, which both clients take.
        helps = [client(*subcommand, "--help", program=PROGRAMS / program).stdout]
        helps += [] if program == "mlird-server" else [client("--help").stdout]
        known = re.findall(r"(?:^ +|(?<=-\w),)(--?\w[\w-]*)", "".join(helps), re.M)
        flags = {word.partition("=")[0] for word in arguments if word.startswith("-")}
        assert flags <= set(known)


@pytest.mark.parametrize("command", COMMANDS)
def test_exit_statuses_are_listed_in_order(share, command):
    statuses = read_exit_statuses(share, command)
    assert statuses[:3] == [0, 1, 2] and statuses == sorted(set(statuses))


@pytest.mark.parametrize("command", ["mlird", "mlird compile", "mlird-opt"])
def test_a_compile_lists_every_exit_status_of_the_client(share, command):
    header = (GENERATOR.parents[1] / "client" / "common" / "Terminal.h").read_text()
    defined = [int(status) for status in re.findall(r"^  Exit\w+ = (\d+),", header, re.M)]
    assert read_exit_statuses(share, command) == defined


@pytest.mark.parametrize("command, arguments, status", [
    ("mlird reduce", "add.mlir -o small.mlir", 1),
    ("mlird reduce", "add.mlir -o small.mlir --server unix:none", 5),
    ("mlird run", "add.mlir --entry none", 2),
    ("mlird run", "add.mlir --server unix:none", 5),
    ("mlird check", "add.mlir --entry none", 2),
    ("mlird check", "add.mlir --server unix:none", 5),
    ("mlird status", "--server unix:none", 5),
    ("mlird passes", "no-such-pass", 1),
    ("mlird passes", "--server unix:none", 5),
    ("mlird explain", "no-such-code", 2),
    ("mlird trust", "no-such-folder", 1),
    ("mlird-opt", "--no-such-flag", 1),
    ("mlird-opt", "add.mlir --timeout never", 2),
    ("mlird-server", "--listen unix:socket --worker none", 1),
    ("mlird-server", "--no-such-flag", 2),
])
def test_a_failure_exits_as_listed(share, client, command, arguments, status):
    program, *words = f"{command} {arguments}".split()
    assert client(*words, program=PROGRAMS / program).returncode == status
    assert status in read_exit_statuses(share, command)
