"""What the export scripts share: seeded inputs, and the files of a case."""

import json
import shutil
import sys
import zlib
from pathlib import Path

import numpy as np

MODELS = Path(__file__).resolve().parents[1]
_random = np.random.default_rng(0)


def normal(*shape, scale=1.0):
    return np.asarray(scale * _random.standard_normal(shape), np.float32)


def integers(limit, *shape, dtype=np.int32):
    return np.asarray(_random.integers(limit, size=shape), dtype)


def run(models, set_seed=lambda seed: None):
    """Exports the models that the command line names, or else all.

    Each function returns the arguments of `_write`, and its docstring describes the case.
    """
    by_name = {model.__name__: model for model in models}
    global _random
    for name in sys.argv[1:] or by_name:
        # A model has a seed of its own, so adding one changes no other.
        seed = zlib.crc32(name.encode())
        _random = np.random.default_rng(seed)
        set_seed(seed)
        _write(name, by_name[name].__doc__, **by_name[name]())
        print(name, flush=True)


def _write(name, about, front_end, producer, file, content, calls, rtol=1e-4, atol=1e-5):
    """Each call is an entry point's name, its inputs and the framework's outputs."""
    arrays, described = {}, []
    for number, (entry, inputs, outputs) in enumerate(calls):
        call = {"entry": entry}
        for role, values in ("inputs", inputs), ("outputs", outputs):
            named = {f"{number}_{role[:-4]}{n}": np.asarray(v) for n, v in enumerate(values)}
            call[role] = list(named)
            arrays |= named
        described.append(call)
    assert all(np.isfinite(array).all() for array in arrays.values()), f"{name} is not finite"

    folder = MODELS / front_end / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / file).write_bytes(content)
    np.savez_compressed(folder / "arrays.npz", **arrays)
    fields = dict(about=about, producer=producer, input=file, rtol=rtol, atol=atol, calls=described)
    (folder / "case.json").write_text(json.dumps(fields, indent=1) + "\n")
