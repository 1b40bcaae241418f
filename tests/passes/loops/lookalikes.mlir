// RUN: mlird compile %s -p scf-unroll-loops | FileCheck %s

func.func private @use(i32, i32)

// Neither constant has an attribute.
// CHECK-LABEL: @two_kinds_of_constant
// CHECK-DAG: %[[POISON:.*]] = llvm.mlir.poison
// CHECK-DAG: %[[ZERO:.*]] = llvm.mlir.zero
// CHECK-COUNT-2: call @use(%[[POISON]], %[[ZERO]])
func.func @two_kinds_of_constant() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %poison = llvm.mlir.poison : i32
    %zero = llvm.mlir.zero : i32
    func.call @use(%poison, %zero) : (i32, i32) -> ()
  }
  return
}

// Its one call passes a constant, but an op that we do not know names it too.
// CHECK-LABEL: func.func private @count
// CHECK: scf.for
func.func private @count(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    func.call @use(%i, %i) : (i32, i32) -> ()
  }
  return
}

func.func @callers(%n: i32) {
  %c3 = arith.constant 3 : i32
  call @count(%c3) : (i32) -> ()
  "stablehlo.other"(%n) <{callee = @count}> : (i32) -> ()
  return
}
