"""`mlird check` names each pass of tests/tools/PlantedWorker.cpp among innocent ones."""

import json
import re
from pathlib import Path

import pytest

MODULES = sorted(Path(__file__).with_name("planted").glob("*.mlir"))
BEFORE, AFTER = "symbol-dce,cse,sccp", "cse,canonicalize,symbol-dce"


@pytest.fixture
def server(serve, helpers):
    return serve("--worker", helpers / "planted-worker", faulty=False)


def check(server, module, pipeline):
    done = server.run("mlird", "check", module, "-p", pipeline, "--json")
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_each_pass_has_a_module(server):
    listed = re.findall(r"planted-([a-z-]+)", server.run("mlird", "passes", "planted").stdout)
    assert sorted(listed) == [module.stem for module in MODULES]


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.stem)
def test_names_the_pass(server, module):
    status, report = check(server, module, f"{BEFORE},planted-{module.stem},{AFTER}")
    assert (status, report["verdict"]) == (6, "differs"), report
    assert report["pass"] == f"planted-{module.stem}", report
    status, report = check(server, module, f"{BEFORE},{AFTER}")
    assert (status, report["verdict"]) == (0, "same"), report


@pytest.mark.parametrize("name", ["reuse-argument", "drop-overwritten-store"])
def test_optimized_code_on_memrefs_is_checked(server, name):
    status, report = check(server, MODULES[0].with_stem(name), "")
    assert (status, report["verdict"]) == (0, "same"), report


def test_reduces_to_a_few_lines(server):
    module = MODULES[0].with_stem("divide-by-shift")
    assert len(module.read_text().splitlines()) > 30
    pipeline = f"{BEFORE},planted-divide-by-shift,{AFTER}"
    done = server.run("mlird", "reduce", module, "-p", pipeline, "--check", "-o", "small.mlir")
    assert done.returncode == 0, done.stderr
    small = Path("small.mlir").read_text()
    assert len(small.splitlines()) < 20 and "arith.divsi" in small, small
    status, report = check(server, "small.mlir", "planted-divide-by-shift")
    assert (status, report["pass"]) == (6, "planted-divide-by-shift"), report
