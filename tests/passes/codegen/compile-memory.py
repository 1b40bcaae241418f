# RUN: %python %s %t
"""The weights of a model add at most 2.5 times their size to the memory of its compile."""

import json
import sys

import numpy as np

import onnx_writer as onnx
from tflite_files import compile_file, export_text, write

# A second argument gives another size, for a measurement.
LAYERS, WIDE = 8, int(sys.argv[2]) if len(sys.argv) > 2 else 1024
random = np.random.default_rng(21)


def write_onnx(width):
    """The weights are transposed and scaled, so they are copied twice."""
    real, nodes = onnx.DataType.FLOAT, []
    weights = [onnx.tensor("half", real, [], [0.5])]
    for n in range(LAYERS):
        values = random.random(width * width, np.float32)
        weights.append(onnx.tensor(f"w{n}", real, [width, width], values.tobytes()))
        nodes += [onnx.node("Transpose", [f"w{n}"], [f"t{n}"]),
                  onnx.node("Mul", [f"t{n}", "half"], [f"s{n}"]),
                  onnx.node("MatMul", [f"x{n}", f"s{n}"], [f"x{n + 1}"])]
    ends = ([onnx.value(f"x{n}", real, [4, width])] for n in (0, LAYERS))
    return write("model.onnx", onnx.model(onnx.graph(nodes, *ends, weights)))


def write_tflite(width, element, stored, draw):
    flow, shape = f"tensor<4x{width}x{element}>", f"{width}x{width}"
    weights = f"tensor<{shape}x{element}>"
    op, qtype = ("const", "") if element == stored else ("qconst", f"qtype = {weights}, ")
    text = f"func.func @main(%x0: {flow}) -> {flow} {{\n"
    text += '%none = "tfl.no_value"() <{value}> : () -> none\n'
    for n in range(LAYERS):
        value = f'dense<"0x{draw(width * width).hex()}"> : tensor<{shape}x{stored}>'
        text += f"""%w{n} = "tfl.pseudo_{op}"() <{{{qtype}value = {value}}}> : () -> {weights}
            %x{n + 1} = "tfl.fully_connected"(%x{n}, %w{n}, %none) <{{keep_num_dims = false,
                fused_activation_function = "NONE", weights_format = "DEFAULT"}}>
                : ({flow}, {weights}, none) -> {flow}\n"""
    return export_text("model", text + f"return %x{LAYERS} : {flow}\n}}")


def write_floats(width):
    return write_tflite(width, "f32", "f32", lambda n: random.random(n, np.float32).tobytes())


def write_bytes(width):
    return write_tflite(2 * width, "!quant.uniform<u8:f32, 0.01:120>", "ui8", random.bytes)


def find_peak(model, suffix):
    report = compile_file(model, "--json", "--no-cache", "-o", str(model.with_suffix(suffix)))
    return json.loads(report)["peak_memory_bytes"]


faults = []
for make in write_onnx, write_floats, write_bytes:
    base = find_peak(make(64), ".so")
    model = make(WIDE)
    for suffix in ".o", ".so":
        size, peak = model.stat().st_size, find_peak(model, suffix)
        print(f"{make.__name__} {suffix}: {base >> 20} MiB, and {peak >> 20} with {size >> 20}")
        if peak > base + 2.5 * size:
            faults.append(f"{make.__name__} to {suffix} takes {(peak - base) / size:.1f} times")
sys.exit("\n".join(faults) or 0)
