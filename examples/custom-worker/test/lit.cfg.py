# Runs the tests on the worker in ../build, or on the one that MLIRD_WORKER names.
# mlird-opt, mlird-translate and FileCheck must be on PATH.
import os

import lit.formats

config = globals()["config"]
build = os.path.join(os.path.dirname(os.path.dirname(__file__)), "build")

config.name = "acme"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest()
config.test_exec_root = os.path.join(build, "test")

config.substitutions.append((r"\bacme-opt\b", "mlird-opt"))
config.substitutions.append((r"\bacme-translate\b", "mlird-translate"))
config.environment["MLIRD_WORKER"] = os.path.join(build, "acme-worker")

# lit clears the environment, and runs each test in another folder.
paths = ("_CA", "_CERT", "_KEY", "_FILE", "_DIR", "_CONFIG", "_WORKER")
for name, value in os.environ.items():
    if value and name.split("_")[0] in ("MLIRD", "XDG", "HOME"):
        config.environment[name] = os.path.abspath(value) if name.endswith(paths) else value
