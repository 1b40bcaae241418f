// RUN: mlird-opt %s --transform-interpreter --verify-diagnostics | FileCheck %s

!t = tensor<8x8xf32>
!op = !transform.any_op

// CHECK-LABEL: @f
// CHECK: scf.for {{.*}} step %c2
// CHECK: scf.for {{.*}} step %c4
// CHECK: linalg.exp {{.*}} tensor<4x2xf32>
// CHECK: scf.for {{.*}} step %c2
// CHECK: scf.for {{.*}} step %c4
// CHECK: linalg.exp {{.*}} tensor<4x2xf32>
// CHECK: scf.forall
// CHECK: mapping = [#gpu.block<x>]
// CHECK: scf.forall
// CHECK: mapping = [#gpu.block<x>]
func.func @f(%a: !t) -> !t {
  // expected-remark @below {{inner}}
  %0 = linalg.exp ins(%a : !t) outs(%a : !t) -> !t
  // expected-remark @below {{inner}}
  %1 = linalg.exp ins(%0 : !t) outs(%a : !t) -> !t
  // expected-remark @below {{forall}}
  %2 = linalg.abs ins(%1 : !t) outs(%a : !t) -> !t
  // expected-remark @below {{forall}}
  %3 = linalg.abs ins(%2 : !t) outs(%a : !t) -> !t
  return %3 : !t
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %none = transform.structured.match ops{["linalg.add"]} in %root : (!op) -> !op
    %n:2 = transform.mlird.fuse_and_yield %none [4] : (!op) -> (!op, !op)
    transform.debug.emit_remark_at %n#1, "never" : !op

    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %e:3 = transform.mlird.fuse_and_yield %exp [4, 2] interchange [1, 0] : (!op) -> (!op, !op, !op)
    transform.debug.emit_remark_at %e#2, "inner" : !op

    %abs = transform.structured.match ops{["linalg.abs"]} in %root : (!op) -> !op
    %a:2 = transform.mlird.tile_using_forall %abs [4] mapping = [#gpu.block<x>] : (!op) -> (!op, !op)
    transform.debug.emit_remark_at %a#1, "forall" : !op
    transform.yield
  }
}
