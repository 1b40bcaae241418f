// RUN: mlird-opt %s --scf-unroll-loops='factor=2 remarks' --stablehlo-unroll-loops='factor=2 remarks' --split-input-file --verify-diagnostics | FileCheck %s
// RUN: mlird-opt %s --scf-unroll-loops --stablehlo-unroll-loops --split-input-file | FileCheck %s --check-prefix=FULL

// Copies in line need no attributes.
// FULL-NOT: stablehlo.while
// FULL-LABEL: @own_factor
// FULL: scf.for
// FULL-NOT: {{scf.for|stablehlo.while}}

func.func private @use(index)

// CHECK-LABEL: @own_factor
// CHECK: scf.for %{{.*}} step %c3 {
// CHECK-COUNT-3: call @use
// CHECK-NEXT: } {note = "hot", tags = [1, 2]}
func.func @own_factor() {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %7 = arith.constant 7 : index
  scf.for %i = %0 to %7 step %1 {
    func.call @use(%i) : (index) -> ()
  } {mlird.unroll = 3, note = "hot", tags = [1, 2]}
  return
}

// -----

// CHECK-LABEL: @one_for_each_value
// CHECK: scf.for %{{.*}} = %c0 to %c7 step %c1
// CHECK: } {names = ["x"]}
func.func @one_for_each_value(%x: f32) -> f32 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %7 = arith.constant 7 : index
  // expected-remark @+1 {{its attribute 'names' would not hold for a loop with other trips and state}}
  %r = scf.for %i = %0 to %7 step %1 iter_args(%y = %x) -> f32 {
    %z = arith.mulf %y, %x : f32
    scf.yield %z : f32
  } {names = ["x"]}
  return %r : f32
}

// -----

!i = tensor<i32>

// CHECK-LABEL: @stablehlo
// CHECK: stablehlo.while{{.*}} attributes {mhlo.frontend_attributes = {_scheduling_group_id = "1"}}
// CHECK-COUNT-2: stablehlo.multiply
// CHECK: stablehlo.while{{.*}} attributes {mhlo.sharding =
// CHECK: stablehlo.while{{.*}} attributes {mhlo.backend_config =
func.func @stablehlo(%x: !i) -> !i {
  %0 = stablehlo.constant dense<0> : !i
  %1 = stablehlo.constant dense<1> : !i
  %6 = stablehlo.constant dense<6> : !i
  %a:2 = stablehlo.while(%i = %0, %y = %x) : !i, !i attributes {mhlo.frontend_attributes = {_scheduling_group_id = "1"}}
  cond {
    %more = stablehlo.compare LT, %i, %6 : (!i, !i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %1 : !i
    %z = stablehlo.multiply %y, %x : !i
    stablehlo.return %next, %z : !i, !i
  }
  // expected-remark @+1 {{its attribute 'mhlo.sharding' would not hold}}
  %b = stablehlo.while(%i = %0) : !i attributes {mhlo.sharding = "{replicated}"}
  cond {
    %more = stablehlo.compare LT, %i, %6 : (!i, !i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %1 : !i
    stablehlo.return %next : !i
  }
  // expected-remark @+1 {{its attribute 'mhlo.backend_config' would not hold}}
  %c = stablehlo.while(%i = %0) : !i attributes {mhlo.backend_config = "{\22known_trip_count\22:{\22n\22:\226\22}}"}
  cond {
    %more = stablehlo.compare LT, %i, %6 : (!i, !i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %1 : !i
    stablehlo.return %next : !i
  }
  return %a#1 : !i
}
