# RUN: %python %s > %t.mlir
# RUN: not mlird-opt %t.mlir --tf-lower-globals 2>&1 | FileCheck %s
# CHECK: error: 'f' is called with too many combinations of variables
"""Prints a function that calls itself with every order of 12 handles."""

handles = [f"%h{i}" for i in range(12)]
types = ", ".join("!h" for _ in handles)


def call(arguments):
    return f"call @f({', '.join(arguments)}) : ({types}) -> ()"


print("!h = tensor<!tf_type.resource<tensor<f32>>>")
print("func.func @main() {")
for handle in handles:
    print(f'{handle} = "tf.VarHandleOp"() <{{shared_name = "{handle}"}}> : () -> !h')
print(call(handles), "return }")
print(f"func.func private @f({', '.join(f'{handle}: !h' for handle in handles)}) {{")
print(call(handles[1:] + handles[:1]))
print(call(handles[1::-1] + handles[2:]))
print('"tf.NoOp"() : () -> ()\n' * 50, "return }")
