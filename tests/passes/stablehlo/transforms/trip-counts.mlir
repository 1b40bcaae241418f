// RUN: mlird-opt %s --stablehlo-analyze-loops=remarks --verify-diagnostics | FileCheck %s

!b = tensor<i1>
!i = tensor<i32>
!n = tensor<i8>

// CHECK-LABEL: @converts
// CHECK: mlird.trip_count = 23 : i64
func.func @converts(%x: tensor<f32>) {
  %one = stablehlo.constant dense<1> : !n
  %step = stablehlo.constant dense<50> : !i
  %bound = stablehlo.constant dense<120> : !i
  // expected-remark @+1 {{the trip count is 23: state #2 starts at 1 and steps by 50}}
  %0:3 = stablehlo.while(%y = %x, %n = %bound, %i = %one) : tensor<f32>, !i, !n cond {
    %wide = stablehlo.convert %i : (!n) -> !i
    %more = stablehlo.compare GT, %n, %wide : (!i, !i) -> !b
    stablehlo.return %more : !b
  } do {
    %wide = stablehlo.convert %i : (!n) -> !i
    %sum = stablehlo.add %step, %wide : !i
    %next = stablehlo.convert %sum : (!i) -> !n
    stablehlo.return %y, %n, %next : tensor<f32>, !i, !n
  }
  return
}

func.func private @count(%n: !i) -> !i {
  %zero = stablehlo.constant dense<0> : !i
  %two = stablehlo.constant dense<2> : !i
  // expected-remark @+1 {{the trip count is 4:}}
  %0 = stablehlo.while(%i = %zero) : !i cond {
    %more = stablehlo.compare LT, %i, %n : (!i, !i) -> !b
    stablehlo.return %more : !b
  } do {
    %next = stablehlo.add %i, %two : !i
    stablehlo.return %next : !i
  }
  return %0 : !i
}

// Its callers disagree, so the count that it came with is dropped.
// CHECK-LABEL: @count_any
// CHECK-NOT: mlird.trip_count
// CHECK-LABEL: @callers
func.func private @count_any(%n: !i) -> !i {
  %one = stablehlo.constant dense<1> : !i
  // expected-remark @+1 {{the trip count is unknown}}
  %0 = stablehlo.while(%i = %one) : !i attributes {mlird.trip_count = 6} cond {
    %more = stablehlo.compare LT, %i, %n : (!i, !i) -> !b
    stablehlo.return %more : !b
  } do {
    %next = stablehlo.add %i, %one : !i
    stablehlo.return %next : !i
  }
  return %0 : !i
}

func.func @callers(%flag: !b) {
  %one = stablehlo.constant dense<1> : !i
  %seven = stablehlo.constant dense<7> : !i
  %eight = call @count(%seven) : (!i) -> !i
  %0 = call @count_any(%seven) : (!i) -> !i
  %1 = call @count_any(%eight) : (!i) -> !i
  // expected-remark @+1 {{the trip count is 7: state #0 starts at 8 and steps by -1}}
  %2 = stablehlo.while(%i = %1) : !i cond {
    %done = stablehlo.compare EQ, %i, %one : (!i, !i) -> !b
    %more = stablehlo.not %done : !b
    stablehlo.return %more : !b
  } do {
    %next = stablehlo.subtract %i, %one : !i
    stablehlo.return %next : !i
  }
  // expected-remark @+1 {{the loop never ends}}
  %3 = stablehlo.while(%i = %eight) : !i cond {
    %more = stablehlo.compare NE, %i, %one : (!i, !i) -> !b
    stablehlo.return %more : !b
  } do {
    %next = stablehlo.add %i, %eight : !i
    stablehlo.return %next : !i
  }
  // expected-remark @+1 {{the trip count is 0}}
  %4 = stablehlo.while(%i = %eight) : !i cond {
    %more = stablehlo.compare LT, %i, %seven : (!i, !i) -> !b
    stablehlo.return %more : !b
  } do {
    %next = stablehlo.multiply %i, %i : !i
    stablehlo.return %next : !i
  }
  // It may end early.
  // expected-remark @+1 {{the trip count is unknown}}
  %5 = stablehlo.while(%i = %one) : !i cond {
    %less = stablehlo.compare LT, %i, %seven : (!i, !i) -> !b
    %more = stablehlo.and %less, %flag : !b
    stablehlo.return %more : !b
  } do {
    %next = stablehlo.add %i, %one : !i
    stablehlo.return %next : !i
  }
  // The two pieces change places, so neither is a counter or invariant.
  // expected-remark @+1 {{the trip count is unknown}}
  %6:2 = stablehlo.while(%i = %one, %n = %seven) : !i, !i cond {
    %more = stablehlo.compare LT, %i, %n : (!i, !i) -> !b
    stablehlo.return %more : !b
  } do {
    %next = stablehlo.add %i, %one : !i
    stablehlo.return %n, %next : !i, !i
  }
  return
}
