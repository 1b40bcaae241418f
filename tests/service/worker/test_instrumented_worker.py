"""Workers that are built with sanitizers or coverage, against an installed mlird."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from service import PROGRAMS

LLVM = Path(os.environ.get("MLIRD_LLVM_PROGRAMS", "/usr/lib/llvm-22/bin"))
SOURCE = Path(__file__).parent / "instrumented" / "Worker.cpp"
LINES = {
    text.split("// LINE: ")[1]: number
    for number, text in enumerate(SOURCE.read_text().splitlines(), 1)
    if "// LINE: " in text
}


def output_of(*command):
    return subprocess.check_output(command, text=True)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    usr, out = tmp_path_factory.mktemp("usr"), tmp_path_factory.mktemp("out")
    output_of("cmake", "--install", PROGRAMS.parent, "--component", "development", "--prefix", usr)
    settings = [f"-DCMAKE_C_COMPILER={LLVM}/clang", f"-DCMAKE_CXX_COMPILER={LLVM}/clang++"]
    settings += ["-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld", f"-Dmlird_ROOT={usr}"]
    subprocess.run(["cmake", "-GNinja", "-S", SOURCE.parent, "-B", out, *settings], check=True)
    subprocess.run(["cmake", "--build", out], check=True)
    return out


@pytest.fixture
def probe(client):
    """Runs the pass on the private server, with `mlird compile` or `mlird-opt`."""

    def run(worker, harm="none", program="mlird", **variables):
        path = Path(f"{harm}.mlir")
        if not path.exists():
            path.write_text(f"module attributes {{probe.{harm}}} {{}}\n")
        arguments = ["compile", "-p", "probe"] if program == "mlird" else ["--probe"]
        arguments += [path, "--worker", worker]
        return client(*arguments, program=PROGRAMS / program, **variables)

    return run


@pytest.fixture
def covered(built):
    """The worker with coverage, and none of the counts of an earlier test."""
    for path in [*built.rglob("*.profraw"), *built.rglob("*.gcda")]:
        path.unlink()
    return built / "covered-worker"


def read_counts(report, pattern):
    counts = {int(m["line"]): int(m["count"]) for m in re.finditer(pattern, report, re.M)}
    return {name: counts.get(LINES[name], 0) for name in ("start", "job", "heap")}


def count_profiles(worker, profiles):
    output_of(LLVM / "llvm-profdata", "merge", *profiles, "-o", "all.profdata")
    report = output_of(LLVM / "llvm-cov", "show", worker, "-instr-profile=all.profdata", SOURCE)
    return read_counts(report, r"^ *(?P<line>\d+)\| *(?P<count>\d+)\|")


def assert_names_line(report, harm):
    frame = rf"#0 .*ProbePass::runOnOperation.*Worker\.cpp:{LINES[harm]}\b"
    assert re.search(frame, report), report


@pytest.mark.parametrize("program", ["mlird", "mlird-opt"])
def test_asan_report_reaches_the_user(built, probe, program):
    worker = built / "sanitized-worker"
    done = probe(worker, "heap", program)
    assert done.returncode != 0
    assert "AddressSanitizer: heap-buffer-overflow" in done.stderr
    assert_names_line(done.stderr, "heap")
    assert "a sanitizer stopped it" in done.stderr
    assert "while running the pass 'probe'" in done.stderr

    done = probe(worker, "none", program)
    assert (done.returncode, done.stderr) == (0, "")
    assert "probe.none" in done.stdout


def test_asan_reports_a_signal(built, probe):
    done = probe(built / "sanitized-worker", "null")
    assert done.returncode != 0
    assert_names_line(done.stderr.partition("AddressSanitizer: SEGV")[2], "null")


def test_ubsan_reports_and_takes_options(built, probe):
    done = probe(built / "sanitized-worker", "integer")
    assert done.returncode == 0
    assert "signed integer overflow" in done.stderr
    assert_names_line(done.stderr, "integer")
    assert probe(built / "sanitized-worker", "integer", UBSAN_OPTIONS="halt_on_error=1").returncode


def test_equal_jobs_add_up_and_the_start_counts_once(covered, probe, client):
    for program in ("mlird", "mlird", "mlird-opt"):
        done = probe(covered, program=program)
        assert (done.returncode, done.stderr) == (0, "")
    expected = {"start": 1, "job": 3, "heap": 0}
    assert count_profiles(covered, covered.parent.glob("covered-worker-*.profraw")) == expected
    report = output_of(LLVM / "llvm-cov", "gcov", "--stdout", *covered.parent.rglob("*.gcda"))
    (report,) = [part for part in report.split("0:Source:") if "// LINE: job" in part]
    assert read_counts(report, r"^ *(?P<count>\d+): *(?P<line>\d+):") == expected

    assert "jobs are not confined" in client("status", "--worker", covered).stdout
    status = json.loads(client("status", "--json", "--worker", covered).stdout)
    assert status["sandbox"] == {"seccomp": False, "landlock_abi": 0, "unconfined": True}
    assert "seccomp" in client("status").stdout


@pytest.mark.parametrize("name", ["cov/run.profraw", "cov/%p-%2m.profraw"])
def test_named_profile_survives_concurrent_jobs_and_a_restart(covered, probe, client, name):
    def run(_=None):
        return probe(covered, LLVM_PROFILE_FILE=name).returncode

    assert run() == 0
    client("stop")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(8))) == [0] * 8
    assert count_profiles(covered, Path("cov").iterdir()) == {"start": 2, "job": 9, "heap": 0}


def test_shared_server_confines_coverage(covered, serve):
    server = serve("--worker", covered, faulty=False)
    Path("empty.mlir").write_text("module {}\n")
    for _ in range(2):
        assert server.run("mlird-opt", "--probe", "empty.mlir").returncode == 0
    status = server.status()
    assert status["sandbox"]["seccomp"] and not status["sandbox"]["unconfined"]
    assert status["cache"]["hits"] == 1


@pytest.mark.parametrize("flags, listen", [([], ""), (["--private"], "127.0.0.1:0")])
def test_shared_server_refuses_asan(built, serve, flags, listen):
    with pytest.raises(RuntimeError, match="built with a sanitizer.*on a private server"):
        serve("--worker", built / "sanitized-worker", *flags, listen=listen, faulty=False)
