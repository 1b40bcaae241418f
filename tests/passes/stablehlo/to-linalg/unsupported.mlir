// RUN: not mlird compile %s -p lower-to-linalg 2>&1 | FileCheck %s
// RUN: mlird inspect %s | FileCheck %s --check-prefix=INSPECT

// One error lists ops and custom calls alike, and each kind has its own step.

// CHECK: error: unsupported operators: stablehlo.all_reduce (1), stablehlo.custom_call(cusolver_getrf_ffi) (1), stablehlo.custom_call(lapack_sgeev_ffi) (1), stablehlo.custom_call(mine) (2), stablehlo.custom_call(tpu_custom_call) (1), stablehlo.custom_call(xla_ffi_python_cpu_callback) (1), stablehlo.infeed (1)
// CHECK: note: first use of stablehlo.all_reduce: it exchanges data between devices
// CHECK: note: first use of stablehlo.custom_call(cusolver_getrf_ffi): a GPU library
// CHECK: note: first use of stablehlo.custom_call(lapack_sgeev_ffi): a LAPACK routine
// CHECK: note: first use of stablehlo.custom_call(mine){{$}}
// CHECK: note: first use of stablehlo.custom_call(tpu_custom_call): a Pallas kernel
// CHECK: note: first use of stablehlo.custom_call(xla_ffi_python_cpu_callback): a callback
// CHECK: note: first use of stablehlo.infeed: it exchanges data with the host

// INSPECT-DAG: stablehlo.custom_call(Sharding)
// INSPECT-DAG: stablehlo.custom_call(mine)

!t = tensor<4xf32>
func.func @main(%x: !t, %token: !stablehlo.token) -> !t {
  %0 = stablehlo.custom_call @Sharding(%x) : (!t) -> !t
  %1 = stablehlo.custom_call @mine(%0) : (!t) -> !t
  %2 = stablehlo.custom_call @mine(%1) : (!t) -> !t
  %3 = stablehlo.custom_call @lapack_sgeev_ffi(%2) : (!t) -> !t
  %4 = stablehlo.custom_call @cusolver_getrf_ffi(%3) : (!t) -> !t
  %5 = stablehlo.custom_call @tpu_custom_call(%4) : (!t) -> !t
  stablehlo.custom_call @xla_ffi_python_cpu_callback(%5) {has_side_effect = true} : (!t) -> ()
  %6:2 = "stablehlo.infeed"(%token) <{infeed_config = ""}> : (!stablehlo.token) -> (!t, !stablehlo.token)
  %7 = "stablehlo.all_reduce"(%6#0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (!t) -> !t
  return %7 : !t
}
