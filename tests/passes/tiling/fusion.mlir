// RUN: mlird compile %s -p 'tile-and-fuse{tile-sizes=4,4,4,4}' | FileCheck %s --implicit-check-not linalg.
// RUN: mlird compile %s -p 'tile-and-fuse{cache-size=8192}' | FileCheck %s --check-prefix CACHE

!t = tensor<64x64xf32>

// CHECK-LABEL: @initializer_stays_outside
// CHECK: linalg.fill
// CHECK-COUNT-3: scf.for
// CHECK: linalg.matmul
// CACHE-LABEL: @initializer_stays_outside
// CACHE-COUNT-2: scf.for
// CACHE-NOT: scf.for
// CACHE: linalg.fill
// CACHE: linalg.matmul ins({{.*}} : tensor<4x64xf32>, tensor<64x16xf32>)
func.func @initializer_stays_outside(%a: !t, %zero: f32) -> !t {
  %0 = linalg.fill ins(%zero : f32) outs(%a : !t) -> !t
  %1 = linalg.matmul ins(%a, %a : !t, !t) outs(%0 : !t) -> !t
  return %1 : !t
}

// CHECK-LABEL: @diamond_is_computed_once
// CHECK: %[[LOOPS:.*]]:2 = scf.for
// CHECK: linalg.exp
// CHECK: linalg.abs
// CHECK: linalg.add
// CHECK: scf.if
// CHECK-NEXT: scf.yield %[[LOOPS]]#1
// CACHE-LABEL: @diamond_is_computed_once
func.func @diamond_is_computed_once(%a: !t, %c: i1) -> !t {
  %0 = linalg.exp ins(%a : !t) outs(%a : !t) -> !t
  %1 = linalg.abs ins(%0 : !t) outs(%0 : !t) -> !t
  %2 = linalg.add ins(%1, %0 : !t, !t) outs(%1 : !t) -> !t
  %3 = scf.if %c -> !t {
    scf.yield %0 : !t
  } else {
    scf.yield %2 : !t
  }
  return %3 : !t
}

// The tiles of the matmul would compute the exp 16 times.
// CHECK-LABEL: @repeated_tiles_are_not_yielded
// CHECK: linalg.exp
// CHECK: scf.for
// CHECK: linalg.matmul
func.func @repeated_tiles_are_not_yielded(%a: !t) -> (!t, !t) {
  %0 = linalg.exp ins(%a : !t) outs(%a : !t) -> !t
  %1 = linalg.matmul ins(%0, %a : !t, !t) outs(%a : !t) -> !t
  return %0, %1 : !t, !t
}
