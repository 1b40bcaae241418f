// RUN: mlird-opt %s --stablehlo-unroll-loops=remarks --verify-diagnostics | FileCheck %s

!i = tensor<i32>
!t = !stablehlo.token

func.func private @more(%i: !i) -> tensor<i1> {
  %two = stablehlo.constant dense<2> : !i
  %more = stablehlo.compare LT, %i, %two : (!i, !i) -> tensor<i1>
  return %more : tensor<i1>
}

func.func private @next(%i: !i) -> !i {
  %one = stablehlo.constant dense<1> : !i
  %next = stablehlo.add %i, %one : !i
  return %next : !i
}

// CHECK-LABEL: @tokens
// CHECK: %[[FIRST:.*]] = "stablehlo.outfeed"(%{{.*}}, %arg0)
// CHECK: %[[SECOND:.*]] = "stablehlo.outfeed"(%{{.*}}, %[[FIRST]])
// CHECK-NEXT: return %[[SECOND]]
func.func @tokens(%token: !t) -> !t {
  %zero = stablehlo.constant dense<0> : !i
  %0:2 = stablehlo.while(%i = %zero, %t = %token) : !i, !t cond {
    %more = func.call @more(%i) : (!i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %u = "stablehlo.outfeed"(%i, %t) : (!i, !t) -> !t
    %next = func.call @next(%i) : (!i) -> !i
    stablehlo.return %next, %u : !i, !t
  }
  return %0#1 : !t
}

func.func private @send(%i: !i, %t: !t) -> !t {
  %u = "stablehlo.send"(%i, %t) <{channel_handle = #stablehlo.channel_handle<handle = 2, type = 2>}> : (!i, !t) -> !t
  return %u : !t
}

func.func @stays(%token: !t) {
  %zero = stablehlo.constant dense<0> : !i
  // expected-remark @+1 {{the loop stays: it sends or receives}}
  %0:2 = stablehlo.while(%i = %zero, %t = %token) : !i, !t cond {
    %more = func.call @more(%i) : (!i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %u = func.call @send(%i, %t) : (!i, !t) -> !t
    %next = func.call @next(%i) : (!i) -> !i
    stablehlo.return %next, %u : !i, !t
  }
  // expected-remark @+1 {{the loop stays: its condition has side effects}}
  %1 = stablehlo.while(%i = %zero) : !i cond {
    stablehlo.custom_call @print(%i) {has_side_effect = true} : (!i) -> ()
    %more = func.call @more(%i) : (!i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = func.call @next(%i) : (!i) -> !i
    stablehlo.return %next : !i
  }
  return
}

func.func private @permute(%x: !i) -> !i {
  %y = "stablehlo.collective_permute"(%x) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (!i) -> !i
  return %y : !i
}

// A composite's decomposition is not inlined, so it is copied. The send has 2.
// CHECK-NOT: func.func private @permute(
// CHECK-LABEL: @channels
// CHECK: decomposition = @[[A:permute_[0-9]+]]
// CHECK: decomposition = @[[B:permute_[0-9]+]]
// CHECK: func.func private @[[A]](
// CHECK-NEXT: <{channel_handle = #stablehlo.channel_handle<handle = 3, type = 1>, source_target_pairs
// CHECK: func.func private @[[B]](
// CHECK-NEXT: <{channel_handle = #stablehlo.channel_handle<handle = 4, type = 1>, source_target_pairs
func.func @channels(%start: !i) -> !i {
  %zero = stablehlo.constant dense<0> : !i
  %0:2 = stablehlo.while(%i = %zero, %x = %start) : !i, !i cond {
    %more = func.call @more(%i) : (!i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %y = stablehlo.composite "my.permute" %x {decomposition = @permute} : (!i) -> !i
    %next = func.call @next(%i) : (!i) -> !i
    stablehlo.return %next, %y : !i, !i
  }
  return %0#1 : !i
}
