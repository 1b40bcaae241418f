// RUN: mlird-opt %s --scf-unroll-loops=remarks --split-input-file --verify-diagnostics | FileCheck %s
// RUN: mlird-opt %s --pass-pipeline='builtin.module(func.func(scf-unroll-loops{factor=2}))' --split-input-file | FileCheck %s --check-prefix=TWO
// RUN: mlird-opt %s --scf-unroll-loops=wrap-in-trivial-loop --split-input-file | FileCheck %s --check-prefix=WRAP
// RUN: not mlird-opt %s --scf-unroll-loops=factor=0 --split-input-file 2>&1 | FileCheck %s --check-prefix=ZERO

// ZERO: error: factor must be at least 1, or -1 for in full, not 0

func.func private @use(i8)

// CHECK-LABEL: @unsigned
// CHECK-NOT: scf.for
// CHECK: call @use(%c0_i8)
// CHECK: call @use(%c40_i8)
// CHECK: call @use(%c80_i8)
// CHECK: call @use(%c120_i8)
// CHECK: call @use(%c-96_i8)
// CHECK-NEXT: return

// TWO-LABEL: @unsigned
// TWO: scf.for %{{.*}} = %c0 to %c4 step %c2 {
// TWO-COUNT-2: call @use
// TWO-NEXT: }
// TWO-NEXT: arith.constant -96
// TWO-NEXT: call @use(%c-96_i8)
// TWO-NEXT: return

// WRAP-LABEL: @unsigned
// WRAP: scf.for %{{.*}} = %c0 to %c5 step %c5_0 {
// WRAP-COUNT-5: call @use(%c
// WRAP-NEXT: }
func.func @unsigned() {
  %start = arith.constant 0 : i8
  %stop = arith.constant 200 : i8
  %step = arith.constant 40 : i8
  scf.for unsigned %i = %start to %stop step %step : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  return
}

// CHECK-LABEL: @overflow
// CHECK: scf.for
func.func @overflow() {
  %start = arith.constant 0 : i8
  %stop = arith.constant 250 : i8
  %step = arith.constant 40 : i8
  // expected-remark @+1 {{the loop stays: its trip count is unknown}}
  scf.for unsigned %i = %start to %stop step %step : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  return
}

// CHECK-LABEL: @own_factor
// CHECK: scf.for %{{.*}} = %c0 to %c99 step %c3 {
// CHECK-COUNT-3: call @use
// CHECK-NEXT: }{{$}}
func.func @own_factor() {
  %start = arith.constant 0 : i8
  %stop = arith.constant 100 : i8
  %step = arith.constant 1 : i8
  scf.for %i = %start to %stop step %step : i8 {
    func.call @use(%i) : (i8) -> ()
  } {mlird.unroll = 3}
  // expected-remark @+1 {{the loop stays: its trip count is 100, and max-trips is 64}}
  scf.for %i = %start to %stop step %step : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  return
}

func.func @stays(%x: i8) {
  %zero = arith.constant 0 : i8
  %two = arith.constant 2 : i8
  %five = arith.constant 5 : i8
  // expected-remark @+1 {{the loop stays: it never ends}}
  %0 = scf.while (%i = %zero) : (i8) -> i8 {
    %more = arith.cmpi ne, %i, %five : i8
    scf.condition(%more) %i : i8
  } do {
  ^bb0(%i: i8):
    %next = arith.addi %i, %two : i8
    scf.yield %next : i8
  }
  // expected-remark @+1 {{the loop stays: its condition has side effects}}
  %1 = scf.while (%i = %zero) : (i8) -> i8 {
    func.call @use(%i) : (i8) -> ()
    %more = arith.cmpi slt, %i, %five : i8
    scf.condition(%more) %i : i8
  } do {
  ^bb0(%i: i8):
    %next = arith.addi %i, %two : i8
    scf.yield %next : i8
  }
  // expected-remark @+1 {{the loop stays: its calls are recursive}}
  scf.for %i = %zero to %five step %two : i8 {
    func.call @stays(%i) : (i8) -> ()
  }
  return
}

// -----

func.func private @use(index)

// The inner loops have counts only in the copies of the outer ones.
// CHECK-LABEL: @triangles
// CHECK-NOT: scf.for
// CHECK-COUNT-6: call @use(%c
// CHECK-NOT: call
// CHECK: scf.for %[[I:.*]] = %c0 to %c64
// CHECK-NEXT: scf.for %{{.*}} = %c0 to %[[I]]
// CHECK-NOT: mlird.
func.func @triangles() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %i step %c1 {
      func.call @use(%j) : (index) -> ()
    }
  }
  // expected-remark-re @+1 {{the loop stays: its copies would have {{[0-9]+}} ops, and max-total-ops is 10000}}
  scf.for %i = %c0 to %c64 step %c1 {
    // expected-remark @+1 {{its trip count is unknown}}
    scf.for %j = %c0 to %i step %c1 {
      func.call @use(%j) : (index) -> ()
      func.call @use(%j) : (index) -> ()
      func.call @use(%j) : (index) -> ()
      func.call @use(%j) : (index) -> ()
      func.call @use(%j) : (index) -> ()
      func.call @use(%j) : (index) -> ()
    }
  }
  return
}
