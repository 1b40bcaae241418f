"""lit's settings. Tests run against a server of their own, on a socket in a temporary folder."""

import atexit
import os
import sys

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]

tests = os.path.dirname(os.path.abspath(__file__))
build = os.path.abspath(lit_config.params.get("build", os.path.join(tests, "..", "build")))
programs = os.path.join(build, "bin")
support = os.path.join(tests, "support")

sys.path.insert(0, support)
sys.dont_write_bytecode = True
from service import Server  # noqa: E402

server = Server(programs=programs)
atexit.register(server.close)

config.name = "mlird"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test", ".py"]
config.excludes = ["Inputs", "models", "support", "service", "lit.cfg.py"]
config.test_source_root = tests
config.test_exec_root = os.path.join(build, "tests", "lit")
config.substitutions.append(("%python", sys.executable))
config.substitutions.append(("%examples", os.path.join(tests, "..", "examples")))
config.environment.update(
    MLIRD_SERVER=server.address,
    XDG_CONFIG_HOME=str(server.folder),
    PATH=os.pathsep.join(
        [programs, lit_config.params.get("llvm", "/usr/lib/llvm-22/bin"), os.environ["PATH"]]
    ),
    PYTHONPATH=support,
    PYTHONDONTWRITEBYTECODE="1",
)
if "objects" in lit_config.params:
    # The value tests again, through mlird's back end. These folders always use it, or never.
    config.environment["TEST_OBJECTS"] = cpu = lit_config.params["objects"]
    config.suffixes = [".py"]
    config.excludes += ["codegen", "tiling", "format"]
    config.test_exec_root += f"-objects{cpu}"
if "plain" in lit_config.params:
    # The value tests again, through the plain path.
    config.environment["TEST_PLAIN"] = ""
    config.suffixes = [".py"]
    config.excludes += ["format"]
    config.test_exec_root += "-plain"
if worker := lit_config.params.get("alone"):
    # A worker that cannot be served, such as a sanitized one, runs what `mlird-opt` would.
    stand_in = os.path.join(tests, "tools", "alone")
    config.environment["TEST_WORKER"] = os.path.abspath(worker)
    config.environment["PATH"] = os.pathsep.join([stand_in, config.environment["PATH"]])
