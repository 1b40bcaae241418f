"""Has hatchling put the client into the wheel.

It compiles the client, unless MLIRD_BUILD_DIR names a finished build to take it from.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NEEDS = """
mlird's client could not be built. It needs Linux, a C++20 compiler, CMake 3.25, and the libraries
of gRPC, protobuf, OpenSSL, zstd, seccomp, CLI11, nlohmann/json, toml++ and LLVM 22.
On Debian 12, run:

  sudo apt install {}

Or install a wheel that scripts/build-wheel has made.
"""


class ClientHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            sys.exit("To work on the package, put python/ on PYTHONPATH and build/bin on PATH.")
        self._scratch = tempfile.TemporaryDirectory(prefix="mlird-wheel-")
        scratch = Path(self._scratch.name)
        build = os.environ.get("MLIRD_BUILD_DIR") or self._build_client(scratch / "build")
        install = ["cmake", "--install", str(build), "--component", "wheel", "--strip"]
        subprocess.run([*install, "--prefix", str(scratch)], check=True)
        for program in (scratch / "bin").iterdir():
            build_data["force_include"][str(program)] = f"mlird/bin/{program.name}"
        # The programs are for one platform, and for any Python.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _build_client(self, build: Path) -> Path:
        packages = Path(self.root, "scripts", "packages.txt").read_text()
        needs = NEEDS.format(" ".join(packages.partition("[client]")[2].partition("[")[0].split()))
        if sys.platform != "linux" or not shutil.which("cmake"):
            sys.exit(needs)
        configure = ["cmake", "-S", self.root, "-B", str(build), "-DMLIRD_CLIENT_ONLY=ON"]
        configure += ["-DCMAKE_BUILD_TYPE=MinSizeRel"]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        make = ["cmake", "--build", str(build), "--target", "wheel-programs", "--parallel", jobs]
        if subprocess.run(configure).returncode or subprocess.run(make).returncode:
            sys.exit(needs)
        return build
