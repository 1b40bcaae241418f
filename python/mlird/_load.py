"""From a model's file, or a library's, to a model that can be called."""

from __future__ import annotations

import operator
import os
import shutil
import tempfile
import uuid
from pathlib import Path
from typing import TYPE_CHECKING

from ._compile import run_client
from ._errors import UsageError
from ._library import ELF_MAGIC, Library
from ._model import Model
from ._options import LoadOptions, PathName, Settings, check_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_THREADS = 1024


def _is_compiled(path: str) -> bool:
    # The client reports what cannot be read, and must get all of a pipe.
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return file.read(len(ELF_MAGIC)) == ELF_MAGIC


def load(
    path: PathName, pipeline: str = "", *, threads: int = 1, **options: Unpack[LoadOptions]
) -> Model:
    """Compiles a model for this machine and loads it, or loads a library from `--emit shared`.

    The options and the exceptions are those of `compile`. A library needs no server, and one that
    does not fit raises LoadError. The model's code runs in this process, and a call uses up to
    `threads` threads.
    """
    check_names("load", options, [*LoadOptions.__annotations__, "threads"])
    threads = operator.index(threads)
    if not 1 <= threads <= _MOST_THREADS:
        raise UsageError(f"threads must be from 1 to {_MOST_THREADS}, and not {threads}")
    name = os.fsdecode(path)
    with tempfile.TemporaryDirectory(prefix="mlird-", ignore_cleanup_errors=True) as folder:
        # dlopen gives the old code for a path that it knows, and the code would change under us
        # if its file were overwritten. So each library gets a file and a name of its own.
        private = Path(folder, f"{uuid.uuid4().hex}.so")
        if _is_compiled(name):
            for option, value in ("pipeline", pipeline), *options.items():
                if value and option not in Settings.__annotations__:
                    raise UsageError(f"{name!r} is compiled already; leave out {option}")
            shutil.copyfile(name, private)
            return Model(Library(private, name), [], threads)
        target = {"target_cpu": options.get("target_cpu") or "native", "output": private}
        result = run_client(name, pipeline, "shared", {**options, **target})
        return Model(Library(private, name), result.diagnostics, threads)
