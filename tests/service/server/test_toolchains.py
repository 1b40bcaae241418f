"""A server with several installed workers, and runs that keep to one of them."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from helpers import (
    build_worker, compile_add, compile_json, fault, metrics, start_job, wait_for_jobs,
    write_functions,
)
from mlird.v1 import compiler_pb2_grpc
from mlird.v1.compile_pb2 import OUTCOME_OK, CompileResponse

from service import PROGRAMS, Server, children, wait_for

ABSENT = "unix:/nonexistent/socket"


@pytest.fixture
def build(helpers):
    """Makes a worker, and returns its build id."""

    def make(path, commit):
        Path(path).parent.mkdir(exist_ok=True)
        worker = build_worker(path, helpers / "faulty-worker", commit)
        return subprocess.check_output([worker, "--version"], text=True).split()[-1].rstrip(")")

    return make


def used(server, *flags):
    toolchain = compile_json(server, "add.mlir", *flags)["toolchain"]
    return toolchain["name"], toolchain["build_id"]


def offers(server):
    return {each["name"]: each["build_id"] for each in server.status()["toolchains"]}


def run_batch(client, servers, *flags, count=40):
    for i in range(count):
        write_functions(f"{i}.mlir", i + 1)
    files = [f"{i}.mlir" for i in range(count)]
    done = client("compile", *files, "--json", "--no-cache", "--server", servers, *flags)
    return done, [json.loads(line) for line in done.stdout.splitlines()]


def test_by_name_or_id(serve, build):
    one, two = build("one", 1), build("two", 2)
    server = serve("--worker=a=one", "--worker=b=two", "--http=127.0.0.1:0", faulty=False)
    assert used(server) == used(server, "--toolchain=a") == ("a", one)
    for name in "b", two, two[:8]:
        assert used(server, "--toolchain", name) == ("b", two)
    assert offers(server) == {"a": one, "b": two}
    assert f"b                {two[:12]}, running" in server.run("mlird", "status").stdout
    assert server.log.count(f'toolchain="b" build="{two[:12]}"') == 3
    assert metrics(server)[f'toolchain_jobs_total{{build="{two[:12]}",toolchain="b"}}'] == 3


def test_each_command_uses_the_chosen_one(serve, helpers):
    server = serve(f"--worker=faulty={helpers}/faulty-worker", "--worker",
                   helpers.parents[1] / "bin/mlird-worker", faulty=False)
    for words in ["mlird", "passes", "probe"], ["mlird-opt", "add.mlir", "--fault=kind=rename"]:
        assert server.run(*words).returncode == 1
        assert server.run(*words, "--toolchain", "faulty").returncode == 0
        assert server.run(*words, env=server.environment | {"MLIRD_TOOLCHAIN": "faulty"}).stdout


def test_what_is_not_there_is_refused_with_a_list(serve, build):
    one = build("one", 1)
    Path("broken").write_text("")
    server = serve("--worker=a=one,c=broken", faulty=False)
    for name in "b", one[:7], "f" * 32, "c":
        done = compile_add(server, "cse", "--toolchain", name, "--fallback-local")
        assert (done.returncode, done.stdout) == (5, "")
        assert f"'{name}'" in done.stderr and f"it has a ({one[:12]}), c (broken)" in done.stderr
        assert "mlird explain unknown-toolchain" in done.stderr
    assert compile_add(server, "cse", "--toolchain=../one").returncode == 2
    assert compile_add(server, "cse", "--toolchain=a", "--worker=one").returncode == 2


def test_new_and_rebuilt_workers_are_picked_up(serve, build):
    Path("builds").mkdir()
    server = serve("--worker=builds", "--worker=late=late")
    assert offers(server)["late"] == ""
    for path, name in ("builds/main", "main"), ("late", "late"):
        first = build(path, f"{name} 1")
        assert used(server, "--toolchain", name) == (name, first)
        second = build(path, f"{name} 2")
        assert used(server, "--toolchain", name) == (name, second)
        assert compile_add(server, "cse", "--toolchain", first).returncode == 5
        # The old build still runs, but it is not what the name stands for.
        Path(path).unlink()
        Path(path).write_text("")
        assert compile_add(server, "cse", "--toolchain", name).returncode == 5
    assert sorted(offers(server)) == ["default", "late"]


def test_a_job_that_waits_through_a_rebuild_does_not_change_its_compiler(serve, build):
    first = build("one", 1)
    server = serve("--worker=one", "--workers=1", faulty=False)
    blocker = start_job(server, fault("hang"))
    waiting = server.start("mlird", "compile", "add.mlir", "--toolchain", first)
    wait_for_jobs(server, queued=1)
    build("one", 2)
    blocker.kill()
    blocker.communicate()
    output, errors = waiting.communicate()
    assert (waiting.returncode, output) == (5, "") and "has no toolchain" in errors


def test_warm_workers_are_bounded_but_not_ended_in_a_job(serve, build):
    for name in "abc":
        build(f"builds/{name}", name)
    server = serve("--worker=builds", "--workers=2", "--max-warm-workers=1")
    running = start_job(server, fault("sleep", 1500), "--toolchain=a")
    for name in "bcb":
        assert compile_add(server, "cse", "--no-cache", "--toolchain", name).returncode == 0
    assert running.communicate()[1] == "" and running.returncode == 0
    assert server.status()["jobs"]["started"] == 4 and "has died" not in server.log
    wait_for(lambda: len(children(server.process.pid)) == 2)

    server = serve("--worker=builds", "--warm-worker-seconds=1")
    compile_add(server, "cse", "--toolchain=a")
    assert len(children(server.process.pid)) == 2
    wait_for(lambda: len(children(server.process.pid)) == 1)


@pytest.mark.parametrize("flags", [[], ["--toolchain=team"]])
def test_a_run_keeps_to_the_first_answer(serve, client, build, flags):
    ids = [build(f"w{i}", i) for i in range(3)]
    servers = [serve(f"--worker=team=w{i}", faulty=False) for i in range(3)]
    done, replies = run_batch(client, ",".join(each.address for each in servers), "-j8", *flags)
    assert done.returncode == 0 and len(replies) == 40
    [build_id] = {reply["toolchain"]["build_id"] for reply in replies}
    assert build_id in ids


def test_a_toolchain_is_found_on_whichever_server_has_it(serve, client, build):
    wanted = build("two", 2)
    servers = ",".join(each.address for each in (serve(), serve("--worker=b=two"), serve()))
    # Large enough for the client to ask before it sends.
    Path("large.mlir").write_text("// " + "x" * 3_000_000 + "\nmodule {}")
    for _ in range(6):
        done = client("compile", "large.mlir", "--json", "--server", servers, "--toolchain=b")
        assert json.loads(done.stdout)["toolchain"]["build_id"] == wanted


def test_falling_back_never_changes_the_compiler(serve, client, build):
    fallback = ["--server", ABSENT, "--fallback-local"]
    for name in "default", "f" * 32:
        assert client("compile", "add.mlir", *fallback, "--toolchain", name).returncode == 5
    own = build("own", 1)
    done = client("compile", "add.mlir", "--json", *fallback, "--worker=own")
    assert json.loads(done.stdout)["toolchain"]["build_id"] == own

    server = serve("--workers=1")
    with ThreadPoolExecutor() as pool:
        flags = ["-j1", "--fallback-local", "-p", fault("sleep", 300)]
        batch = pool.submit(run_batch, client, server.address, *flags, count=5)
        wait_for(lambda: "outcome=ok" in server.log)
        server.process.kill()
        done, replies = batch.result()
    assert {reply["outcome"] for reply in replies} == {"ok", "unavailable"}
    assert "first answer has gone" in replies[-1]["diagnostics"][0]["message"]


class OldServer(compiler_pb2_grpc.CompilerServicer):
    """Like a released server, it passes over the fields that it does not know."""

    compiles = 0

    def CompileStream(self, pieces, context):
        if list(pieces)[0].opt.tool:
            message = "the request has an option that this server does not know"
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, message)
        self.compiles += 1
        yield CompileResponse(steps=[dict(ir=b"stock", ir_size=5)])
        result = dict(outcome=OUTCOME_OK, toolchain=dict(build_id="0" * 32))
        yield CompileResponse(output=b"stock", result=result)


@pytest.fixture
def old(client):
    script, server = OldServer(), grpc.server(ThreadPoolExecutor(1))
    compiler_pb2_grpc.add_CompilerServicer_to_server(script, server)
    script.address = f"unix:{client.folder}/old"
    server.add_insecure_port(script.address)
    server.start()
    yield script
    server.stop(0).wait()


def test_the_answer_of_a_server_that_ignores_the_choice_is_not_used(client, build, old):
    build("own", 1)
    command = ["compile", "add.mlir", "--server", old.address]
    assert client(*command).stdout == "stock"
    for flag in "--toolchain=team", "--worker=own":
        done = client(*command, flag, "-o", "out.mlir")
        assert done.returncode == 5 and "explain server-too-old" in done.stderr
        assert not Path("out.mlir").exists()
    assert old.compiles == 3
    assert client(*command, "--worker=own", "--trace=steps").returncode == 5
    assert not list(Path("steps").glob("*.mlir"))


def test_a_server_that_is_too_old_is_passed_over(serve, client, old):
    Path("f.mlir").write_text("llvm.func @f()")
    words = ["--mlir-to-llvmir", "f.mlir", "--server"]
    translate = dict(program=PROGRAMS / "mlird-translate")
    assert client(*words, old.address, **translate).returncode == 5
    both = f"{old.address},{serve(faulty=False).address}"
    for _ in range(6):
        assert "declare void @f()" in client(*words, both, **translate).stdout


def test_the_private_server_runs_the_named_worker(client, build):
    def answer(*flags, **variables):
        done = client("compile", "add.mlir", "--json", *flags, **variables)
        return json.loads(done.stdout)["toolchain"]["build_id"]

    for commit in 1, 2:
        own = build("own", commit)
        assert answer("--worker=own") == answer(MLIRD_WORKER="own") == own != answer()
    assert answer("--toolchain=default", MLIRD_WORKER="own") == answer()
    assert answer("--toolchain=b", MLIRD_SERVER_WORKER=f"a={Path.cwd()}/own,b=own") == own
    Path("own").unlink()
    assert client("compile", "add.mlir", "--worker=own").returncode == 2


def test_a_worker_that_was_patched_after_linking_shares_no_cache_entry(serve, client, build):
    build("own", 1)
    Path("patched").write_bytes(Path("own").read_bytes().replace(b"renamed\0", b"patched\0"))
    Path("patched").chmod(0o755)
    address = serve("--worker=a=own,b=patched").address
    for flags in [], ["--server", address]:
        for worker, name in ("own", "@renamed"), ("patched", "@patched"):
            done = client("compile", "add.mlir", "-p", fault("rename"), "--worker", worker, *flags)
            assert name in done.stdout


def test_a_worker_that_does_not_start_on_the_private_server(client):
    Path("own").write_text("#!/bin/sh\nexit 3\n")
    Path("own").chmod(0o755)
    done = client("compile", "add.mlir", "--worker=own")
    assert done.returncode == 5 and "it exited with status 3; check that" in done.stderr


def test_a_checkout_names_a_worker_only_if_it_is_trusted(client, build):
    own = build("build/own", 1)
    Path(".mlird.toml").write_text('worker = "build/own"\n')
    done = client("compile", "add.mlir")
    assert done.returncode == 2 and "mlird trust" in done.stderr
    assert client("compile", "add.mlir", "--toolchain=default").returncode == 0
    assert "runs as you" in client("trust").stdout
    done = client("compile", "../add.mlir", "--json", cwd="build")
    assert json.loads(done.stdout)["toolchain"]["build_id"] == own


def test_workers_in_a_config_file(serve, build):
    one, two, odd = build("etc/one", 1), build("etc/two", 2), build("etc/x=y,z", 3)
    Path("etc/server.toml").write_text('worker = ["b=two", "one"]')
    assert offers(serve("--config=etc/server.toml", faulty=False)) == {"default": one, "b": two}
    Path("etc/server.toml").write_text('worker = "x=y,z"')
    assert offers(serve("--config=etc/server.toml", faulty=False)) == {"default": odd}


@pytest.mark.parametrize("flags, reason", [
    (["--worker=a=x", "--worker=a=y"], "two workers are named 'a'"),
    (["--worker=x", "--worker=y"], "write each as NAME=PATH"),
    (["--worker=a=."], "is a folder"),
    (["--accept-workers=ada"], "cannot tell them apart"),
])
def test_mistakes_in_the_flags(flags, reason):
    with pytest.raises(RuntimeError, match=f"exited with 2: .*{reason}"):
        Server(*flags)
