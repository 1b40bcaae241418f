"""A worker that was built against an earlier release."""

from pathlib import Path

from helpers import compile_add

# It says that it knows options up to number 4 and formats up to number 1, and then waits.
OLD_WORKER = r"""#!/usr/bin/python3
import socket
server = socket.socket(fileno=3)
server.sendall(b"\x06\0\0\0\x08\x01\x30\x04\x38\x01")
while socket.recv_fds(server, 4096, 16)[0]:
    pass
"""


def test_what_it_would_ignore_is_refused(serve):
    Path("old").write_text(OLD_WORKER)
    Path("old").chmod(0o755)
    server = serve("--worker", Path("old").resolve(), faulty=False)
    for flags, name in (("--emit=obj",), "OBJECT"), (("--transform=add.mlir",), "transform_script"):
        done = compile_add(server, "cse", "--timeout=30", *flags)
        assert done.returncode == 5 and "too old" in done.stderr and name in done.stderr
    done = server.run("mlird-translate", "add.mlir", "--timeout=30")
    assert done.returncode == 5 and "too old to know mlird-translate" in done.stderr
