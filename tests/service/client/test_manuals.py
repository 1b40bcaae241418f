"""Man pages and shell completion, as generated from the programs' help."""

import gzip
import re
import subprocess
from pathlib import Path

import pytest

from service import PROGRAMS

GENERATOR = Path(__file__).parents[3] / "scripts" / "make-manuals"


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    folder = tmp_path_factory.mktemp("share")
    subprocess.run([GENERATOR, PROGRAMS, folder], check=True)
    return folder


def read(share, pattern):
    [path] = share.glob(f"*/{pattern}")
    return gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()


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
        assert "=" not in page.partition(f"--{flag}")[2].partition("\n")[0] != ""
