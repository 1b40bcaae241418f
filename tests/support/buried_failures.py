"""Modules of 200 functions with one cause of failure, for mlird reduce."""

from pathlib import Path

FUNCTIONS = 200
CANNOT_PROVE_PIPELINE = "cse,tf-lower-globals,canonicalize"
# For faulty-worker. The seventh pass crashes on a / (b * c).
CRASHING_PASS = "fault{kind=segfault-on-quotient}"
CRASH_PIPELINE = ",".join(
    [*["cse", "canonicalize"] * 3, CRASHING_PASS, "cse", "func.func(canonicalize,cse)"]
)


def cannot_prove() -> str:
    """examples/two_handles.mlir, amid exported functions and their helpers."""

    def pair(n: int) -> str:
        return f"""
          "tf_saved_model.global_tensor"() <{{sym_name = "v{n}", is_mutable, type = !f,
            value = dense<{n}.0> : !f}}> : () -> ()
          func.func @step{n}(%x: !f {{tf_saved_model.index_path = [0]}},
                             %v: !handle {{tf_saved_model.bound_input = @v{n}}})
              -> (!f {{tf_saved_model.index_path = []}})
              attributes {{tf_saved_model.exported_names = ["step{n}"]}} {{
            %old = "tf.ReadVariableOp"(%v) : (!handle) -> !f
            %new = "tf.StatefulPartitionedCall"(%old, %x) <{{config = "", config_proto = "",
              executor_type = "", f = @scale{n}}}> : (!f, !f) -> !f
            "tf.AssignVariableOp"(%v, %new) : (!handle, !f) -> ()
            return %new : !f
          }}
          func.func private @scale{n}(%a: !f, %b: !f) -> !f {{
            %product = "tf.Mul"(%a, %b) : (!f, !f) -> !f
            %sum = "tf.AddV2"(%product, %a) : (!f, !f) -> !f
            return %sum : !f
          }}
        """

    example = (Path(__file__).parents[2] / "examples" / "two_handles.mlir").read_text()
    head, start, read = example.rstrip().removesuffix("}").partition("  func.func @read")
    pairs = [pair(n) for n in range(FUNCTIONS // 2 - 1)]
    pairs.insert(61, start + read + "func.func private @unused() { return }")
    return "!f = tensor<f32>\n" + head + "".join(pairs) + "}\n"


def crash() -> str:
    """Each function calls the one before. The cause shows only once `+ 0` is folded."""

    def function(n: int) -> str:
        start = f"call @f{n - 1}(%b, %a) : (i32, i32) -> i32" if n else "arith.ori %a, %b : i32"
        return f"""
          func.func @f{n}(%a: i32, %b: i32) -> i32 {{
            %zero = arith.constant 0 : i32
            %start = {start}
            %mixed = arith.{"muli" if n == 137 else "xori"} %start, %b : i32
            %divisor = arith.addi %mixed, %zero : i32
            %quotient = arith.divsi %a, %divisor : i32
            %product = arith.muli %quotient, %start : i32
            return %product : i32
          }}
        """

    return "".join(map(function, range(FUNCTIONS)))
