// RUN: mlird compile %s --emit llvm --target-cpu x86-64-v3 \
// RUN:   | FileCheck %s --check-prefix=FREE
// RUN: mlird compile %s --emit llvm --target-cpu x86-64-v3 \
// RUN:   -p 'lower-to-llvm{reassociate=false}' \
// RUN:   | FileCheck %s --check-prefix=STRICT --implicit-check-not=contract
// RUN: mlird compile %s -p 'lower-to-llvm{target-cpu=x86-64}' | FileCheck %s --check-prefix=FUSED
// RUN: mlird compile %s -p 'lower-to-llvm{target-cpu=x86-64 fuse=false}' \
// RUN:   | FileCheck %s --check-prefix=UNFUSED

!m = tensor<64x64xf32>
!v = tensor<64xf32>

// FREE: fmul contract <8 x float>
// FREE: fadd contract <8 x float>
// STRICT: fmul <8 x float>
func.func @product(%x: !m, %y: !m, %start: !m) -> !m {
  %0 = linalg.matmul ins(%x, %y : !m, !m) outs(%start : !m) -> !m
  return %0 : !m
}

// The squares are added as they are made.
// FUSED-LABEL: llvm.func {{.*}}squares
// FUSED: %[[SQUARE:.*]] = llvm.fmul {{.*}} : vector<8xf32>
// FUSED-NEXT: llvm.fadd {{.*}}%[[SQUARE]]
// UNFUSED-LABEL: llvm.func {{.*}}squares
// UNFUSED: %[[SQUARE:.*]] = llvm.fmul {{.*}} : vector<4xf32>
// UNFUSED: llvm.store %[[SQUARE]]
func.func @squares(%x: !m, %start: !v) -> !v {
  %e = tensor.empty() : !m
  %0 = linalg.mul ins(%x, %x : !m, !m) outs(%e : !m) -> !m
  %1 = linalg.reduce { arith.addf } ins(%0 : !m) outs(%start : !v) dimensions = [1]
  return %1 : !v
}

// Fusion would take each root 64 times.
// FUSED-LABEL: llvm.func {{.*}}spread
// FUSED: llvm.intr.sqrt
// FUSED: llvm.br
// FUSED: llvm.fsub
func.func @spread(%x: !v, %y: !m) -> !m {
  %ev = tensor.empty() : !v
  %em = tensor.empty() : !m
  %0 = linalg.sqrt ins(%x : !v) outs(%ev : !v) -> !v
  %1 = linalg.broadcast ins(%0 : !v) outs(%em : !m) dimensions = [0]
  %2 = linalg.sub ins(%1, %y : !m, !m) outs(%em : !m) -> !m
  return %2 : !m
}
