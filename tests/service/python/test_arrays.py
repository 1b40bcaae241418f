"""Which values a loaded model takes, and that it reads them right."""

import sys

import numpy as np
import pytest

import mlird

TYPES = {
    "bool": "i1", "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64", "uint8": "i8",
    "uint64": "i64", "float16": "f16", "float32": "f32", "float64": "f64",
    "complex64": "complex<f32>", "complex128": "complex<f64>",
}
OTHERS = """
func.func @scalar(%x: tensor<f32>) -> tensor<f32> { return %x : tensor<f32> }
func.func @fixed(%x: tensor<2x3xf32>) -> tensor<2x3xf32> { return %x : tensor<2x3xf32> }
func.func @count(%x: tensor<3xi1>) -> tensor<3xi32> {
  %y = arith.extui %x : tensor<3xi1> to tensor<3xi32>
  return %y : tensor<3xi32>
}
func.func @quantized(%x: tensor<2xi8> {
    mlird.quantization = {scales = array<f64: 0.5>, zero_points = array<i64: 3>}}) { return }
func.func @small(%x: tensor<2xbf16>, %y: tensor<2xf8E4M3FN>) -> tensor<2xbf16> {
  %wide = arith.extf %y : tensor<2xf8E4M3FN> to tensor<2xbf16>
  %sum = arith.addf %x, %wide : tensor<2xbf16>
  return %sum : tensor<2xbf16>
}"""


@pytest.fixture(scope="module")
def library(server, tmp_path_factory):
    """For each dtype, an entry point of that name gives its input back."""
    text = OTHERS
    for dtype, element in TYPES.items():
        type = f"tensor<?x3x{element}>"
        port = type + (" {mlird.unsigned}" if dtype.startswith("u") else "")
        text += f"\nfunc.func @{dtype}(%x: {port}) -> ({port}) {{ return %x : {type} }}"
    path = tmp_path_factory.mktemp("library") / "same.so"
    done = server.run("mlird", "compile", "-", "-o", path, input=text)
    assert done.returncode == 0, done.stderr
    return path


@pytest.fixture
def entries(library, monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    return mlird.load(library).entries


def layouts(x):
    yield x
    yield np.asfortranarray(x)
    yield x[::-1, ::-1]
    yield np.repeat(x, 2, axis=1)[:, ::2]
    yield np.broadcast_to(x[0], x.shape)
    yield x.astype(x.dtype.newbyteorder(">"))
    yield np.asfortranarray(x.astype(x.dtype.newbyteorder(">")))
    # Misaligned, and read-only.
    yield np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


@pytest.mark.parametrize("dtype", TYPES)
def test_every_layout(entries, dtype):
    x = np.arange(6).reshape(2, 3) * (1 + 2j if "complex" in dtype else 1)
    for array in *layouts(x.astype(dtype)), np.empty((0, 3), dtype):
        result = entries[dtype](array)
        assert result.dtype == dtype and np.array_equal(result, array)
        assert result.flags.writeable and not np.shares_memory(result, array)


def test_static_shapes(entries):
    for array in layouts(np.float32([[1, 2, 3], [4, 5, 6]])):
        assert np.array_equal(entries["fixed"](array), array)
    for scalar in 2, 2.0, np.float32(2), np.array(2, ">f4"):
        result = entries["scalar"](scalar)
        assert result.shape == () and result == 2


def test_any_true_byte_is_one(entries):
    assert entries["count"](np.uint8([2, 0, 255]).view(bool)).tolist() == [1, 0, 1]


@pytest.mark.parametrize("dtype, value", [
    ("uint64", [[2**64 - 1, 0, 1]]),
    ("int8", ((-128, 0, 127),)),
    ("bool", [[True, False, True]]),
    ("float16", [[0.1, float("inf"), 3]]),
    ("complex64", [[1j, 0.5, 2]]),
    ("float32", [np.float32([1, 2, 3])]),
    ("int32", memoryview(np.int32([[1, 2, 3]]))),
])
def test_python_values(entries, dtype, value):
    assert np.array_equal(entries[dtype](value), np.array(value, dtype))


@pytest.mark.parametrize("entry, value, kind, message", [
    ("float32", np.zeros((1, 3)), TypeError, "must have the dtype float32, not float64"),
    ("float32", [np.zeros(3)], TypeError, "not float64"),
    ("float32", np.zeros((1, 3), ">i4"), TypeError, "not >i4"),
    ("scalar", np.float64(1), TypeError, "not float64"),
    ("scalar", "1", TypeError, "not <U1"),
    ("scalar", None, TypeError, "not object"),
    ("int64", np.zeros((1, 3), np.int32), TypeError, "not int32"),
    ("int8", np.zeros((1, 3), np.uint8), TypeError, "not uint8"),
    ("int32", [[1, 2, 3.5]], TypeError, "no Python float"),
    ("bool", [[0, 1, 2]], TypeError, "no Python int"),
    ("float64", [[1, 2, 3j]], TypeError, "no Python complex"),
    ("quantized", np.float32([1, 2]), TypeError, "quantize it"),
    ("int8", [[1, 2, 128]], ValueError, "lacks 128"),
    ("uint8", [[1, 2, -1]], ValueError, "lacks -1"),
    ("float16", [[1, 2, 1e5]], ValueError, "too large for float16"),
    ("float64", [[1, 2, 10**400]], ValueError, "too large"),
    ("int32", [[1, 2, 3], [4]], ValueError, "cannot become an array"),
    ("int32", [1, 2, 3], ValueError, r"shape \(None, 3\), not \(3,\)"),
    ("fixed", np.zeros((3, 2), np.float32), ValueError, r"shape \(2, 3\), not \(3, 2\)"),
    ("scalar", [1], ValueError, r"shape \(\), not \(1,\)"),
])
def test_refusals(entries, entry, value, kind, message):
    with pytest.raises(kind, match=f"input 'arg0' .*{message}"):
        entries[entry](value)


def test_quantization(entries):
    assert entries["quantized"].inputs[0].quantization == mlird.Quantization((0.5,), (3,), None)


def test_small_floats_as_bits(entries):
    small = entries["small"]
    x = np.uint16([0x3F80, 0x4000]).view(small.inputs[0].dtype)  # 1 and 2
    y = np.uint8([0x30, 0xC4]).view(small.inputs[1].dtype)  # 0.5 and -3
    assert small(x, y).view(np.uint16).tolist() == [0x3FC0, 0xBF80]  # 1.5 and -1
    with pytest.raises(TypeError):
        small(x, y) + 1
    with pytest.raises(TypeError, match="install ml_dtypes"):
        small(x.view(np.uint16), y)


def test_small_floats_of_ml_dtypes(library):
    types = pytest.importorskip("ml_dtypes")
    x, y = np.array([1, 2], types.bfloat16), np.array([0.5, -3], types.float8_e4m3fn)
    result = mlird.load(library).entries["small"](x, y)
    assert result.dtype == types.bfloat16 and result.tolist() == [1.5, -1]
