"""Links an object for another Linux architecture, and calls it under qemu-user."""

import os
import struct
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlir_text import Array
from native_module import describe
from native_object import COUNTING, Layout, RawResult, dense_shape

CLANG = Path(os.environ.get("MLIRD_LLVM_PROGRAMS", "/usr/lib/llvm-22/bin"), "clang")
_CALLER = Path(__file__).with_name("foreign_caller.c")


def _words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}q", *numbers)


def _block(data: bytes) -> bytes:
    return _words(len(data)) + data


def link_program(architecture: str, files: Sequence[Path | str], program: Path | str) -> list[str]:
    """Links with the counting allocator, and returns the command that runs the program."""
    root = Path(f"/usr/{architecture}-linux-gnu")  # Debian's libc6-dev-*-cross.
    # Nothing but libc and libm may supply a symbol.
    subprocess.run(
        [str(CLANG), f"--target={architecture}-linux-gnu", f"-isystem{root}/include"]
        + (["-mno-outline-atomics"] if architecture == "aarch64" else [])
        + ["-D_GNU_SOURCE", "-fuse-ld=lld", "-nostdlib", "-rdynamic", "-o", str(program)]
        + [f"{root}/lib/Scrt1.o", *map(str, files), *COUNTING, f"-L{root}/lib", "-lm", "-lc"],
        check=True,
    )
    return [f"qemu-{architecture}", "-L", str(root), str(program)]


class ForeignObject:
    """One instance of an object, in a process that lives until `close`."""

    def __init__(self, path: Path, architecture: str) -> None:
        command = link_program(architecture, [_CALLER, path], path.with_suffix(".elf"))
        self.live_buffers = 0
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def call(
        self, symbol: str, inputs: Sequence[Array], results: Sequence[Layout]
    ) -> list[RawResult]:
        """As native_object.call_entry, with the same assertions."""
        request = _block(symbol.encode() + b"\0") + _words(len(inputs), len(results))
        for array in inputs:
            request += _block(describe(array).tobytes()) + _block(array.tobytes())
        request += b"".join(_words(*layout) for layout in results)
        assert self._process.stdin
        self._process.stdin.write(request)
        self._process.stdin.flush()

        for number, array in enumerate(inputs):
            assert self._read_block() == array.tobytes(), f"{symbol} writes to input {number}"
        outputs = []
        for _ in results:
            shape = dense_shape(np.frombuffer(self._read_block(), np.int64).tolist())
            outputs.append((shape, self._read_block()))
            assert self._read_word(), "a result is not a buffer of its own"
        self.live_buffers = self._read_word()
        return outputs

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _read(self, size: int) -> bytes:
        assert self._process.stdout
        data = self._process.stdout.read(size)
        assert len(data) == size, f"the emulator ends with status {self._process.wait()}"
        return data

    def _read_word(self) -> int:
        return int.from_bytes(self._read(8), "little", signed=True)

    def _read_block(self) -> bytes:
        return self._read(self._read_word())
