"""Writes the files beside it. It needs jax 0.10.2 and flatbuffers, which the tests do not."""

import contextlib
from pathlib import Path
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax._src import effects
from jax._src.export import serialization_generated as schema
from jax._src.interpreters import mlir
from jax.extend.core import Primitive
from jax.sharding import AbstractMesh, NamedSharding, PartitionSpec as P
from jaxlib.mlir.dialects import stablehlo

HERE = Path(__file__).parent
jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
jax.config.update("jax_traceback_in_locations_limit", 2)


def array(*shape, dtype=np.float32):
    return jax.ShapeDtypeStruct(shape, dtype)


def export(function, *arguments, **options):
    return jax.export.export(jax.jit(function), **options)(*arguments)


def save(name, exported, **options):
    (HERE / f"{name}.jaxexport").write_bytes(exported.serialize(**options))


def deserialize(artifact):
    with mlir.make_ir_context() as context:
        return str(stablehlo.deserialize_portable_artifact(context, artifact))


def versions():
    """One program for each version of the encoding, and StableHLO's own reading of it."""
    def program(image, rows):
        mask = np.arange(12).reshape(3, 4) % 5 < 2
        x = lax.conv_general_dilated(image, jnp.ones((1, 1, 2, 2)), (1, 2), "SAME")[0, 0]
        x = jnp.where(mask, jnp.exp(x), -x).at[rows].add(np.float32([1, -2, 0.5, 8]))
        x = lax.fori_loop(0, 3, lambda i, x: x * 0.5 + i, x)
        narrow = jnp.asarray([-8, 7, -1], jnp.int4).astype(np.float32)
        return jnp.sort(x[rows], axis=0), jnp.dot(narrow, x, precision="highest")

    text = export(program, array(1, 1, 3, 8), array(2, dtype=np.int32)).mlir_module()
    for version in "0.9.0", "0.10.0", "0.12.0", "0.14.0", "0.15.0", "1.17.0":
        artifact = stablehlo.serialize_portable_artifact_str(text, version)
        (HERE / f"v{version}.mlirbc").write_bytes(artifact)
    (HERE / "versions.mlir").write_text(deserialize(artifact))


def spellings():
    """What JAX does not write, from text that is the way StableHLO prints it."""
    text = (HERE / "spellings.mlir").read_text()
    artifact = stablehlo.serialize_portable_artifact_str(text, "1.17.0")
    (HERE / "spellings.mlirbc").write_bytes(artifact)


def arguments():
    def scale(key, x, spare, weights):
        return {"scaled": x * weights["gain"]}

    weights = {"bias": array(3, dtype=np.int8), "gain": array(3)}
    exported = export(scale, jax.random.key(0), array(2, 3), array(4, 1, dtype=bool), weights)
    save("unused", exported, vjp_order=1)

    # Before version 10, each argument had its own description.
    with contextlib.ExitStack() as stack:
        for field in "UniqueAvals", "InAvalsIdxs", "OutAvalsIdxs", "NrDevices":
            stack.enter_context(mock.patch.object(schema, f"ExportedAdd{field}"))
        save("unused_old", exported)
    with mock.patch.object(schema, "ExportedAddInAvals"):
        save("unused_new", exported)
    with mock.patch.object(schema, "ExportedAddCallingConventionVersion",
                           lambda builder, _: builder.PrependUint16Slot(14, 11, 0)):
        save("convention_11", exported)


def symbolic():
    def pairs(x, y):
        return x.reshape(-1, 2).sum(1) + y

    n, = jax.export.symbolic_shape("n")
    save("symbolic", export(pairs, array(2 * n), array(n), platforms=["cuda", "cpu"]))


def platforms():
    def choose(x):
        return lax.platform_dependent(x, cpu=lambda x: x + 1, tpu=lambda x: x + 2,
                                      cuda=lambda x: jnp.linalg.qr(x)[0])

    inner = export(choose, array(2, 2), platforms=["cpu", "tpu", "cuda"])
    save("platforms", export(lambda x: inner.call(x) * jax.jit(choose)(x), array(2, 2),
                             platforms=["cuda", "tpu", "cpu"]))
    save("no_cpu", export(choose, array(2, 2), platforms=["tpu", "cuda"]))
    save("cuda_kernel", export(choose, array(2, 2), platforms=["cuda"]))
    save("tpu_only", export(choose, array(2, 2), platforms=["tpu"]))


def composites():
    def wrapped(x):
        double = lax.composite(lambda x: x * 2, "my.double")
        return lax.top_k(double(lax.erf(x)), 2)

    save("composites", export(wrapped, array(5)))


def devices():
    mesh = AbstractMesh((2, 2), ("a", "b"))
    split = jax.ShapeDtypeStruct((4, 2), np.float32, sharding=NamedSharding(mesh, P("a")))

    def constrained(x):
        hint = NamedSharding(mesh, P(("a", "b"), P.UNCONSTRAINED))
        narrow = (x * x).astype(jnp.float8_e4m3fn)
        return lax.with_sharding_constraint(narrow, hint).astype(np.float32).sum(0)

    save("sharded", export(constrained, split))
    batch = jax.ShapeDtypeStruct((4, 3, 3), np.float32, sharding=split.sharding)
    save("sharding_rule", export(lambda x: lax.linalg.cholesky(x, symmetrize_input=False), batch))
    per_device = jax.shard_map(lambda x: x.sum(0, keepdims=True), mesh=mesh,
                               in_specs=P("a"), out_specs=P("a"))
    exported = export(per_device, split)
    save("shard_map", exported)
    (HERE / "shard_map.mlirbc").write_bytes(exported.mlir_module_serialized)


class Ordered(effects.Effect):
    def __eq__(self, other):
        return isinstance(other, Ordered)

    def __hash__(self):
        return 0


def tokens():
    for kinds in effects.ordered_effects, effects.lowerable_effects:
        kinds.add_type(Ordered)
    mark = Primitive("mark")
    mark.def_effectful_abstract_eval(lambda x: (x, {Ordered()}))

    def lower(context, x):
        context.set_tokens_out(context.tokens_in)
        return [x]

    mlir.register_lowering(mark, lower)
    save("effect", export(lambda x: mark.bind(x) + 1, array(3)))


for write in versions, spellings, arguments, symbolic, platforms, composites, devices, tokens:
    write()
