// The stages together are lower-to-llvm, also with text between them.
// RUN: mlird compile %s -p 'lower-to-llvm{fuse=false reassociate=false}' > %t.whole
// RUN: mlird compile %s -p 'codegen-input,codegen-prepare,codegen-graph{fuse=false}' --print-locations | tee %t.graph \
// RUN:   | mlird compile - -p codegen-memory --print-locations | tee %t.memory \
// RUN:   | mlird compile - -p 'codegen-kernels{reassociate=false}' --print-locations | tee %t.kernels \
// RUN:   | mlird compile - -p codegen-to-llvm | diff - %t.whole

// RUN: FileCheck %s --check-prefix=GRAPH < %t.graph
// GRAPH: linalg.generic {{.*}} tensor<64x64xf32>
// GRAPH: linalg.reduce
// RUN: FileCheck %s --check-prefix=MEMORY --implicit-check-not=tensor --implicit-check-not=mlird.memrefs < %t.memory
// MEMORY: func.func @mlird.entry.stages_main(
// MEMORY: linalg.reduce
// MEMORY: memref.dealloc
// RUN: FileCheck %s --check-prefix=KERNELS --implicit-check-not=linalg < %t.kernels
// KERNELS: arith.addf {{.*}} : vector<4xf32>

// --emit goes on from the stages on tensors, and says if it cannot.
// RUN: mlird compile %t.graph --emit llvm | grep 'define void @stages_main('
// RUN: not mlird compile %t.memory --emit llvm 2>&1 | grep 'the module is partly lowered'

// --timing and --trace show the steps after the pipeline, and leave the object as it is.
// RUN: mlird compile %s -p cse --emit obj -o %t.o
// RUN: mlird compile %s -p cse --emit obj -o %t.timed.o --timing 2>&1 | FileCheck %s --check-prefix=TIMING
// RUN: cmp %t.o %t.timed.o
// TIMING:      pass cse
// TIMING-NEXT: pass codegen-set-target
// TIMING:      pass codegen-bufferize
// TIMING:      pass convert-to-llvm
// TIMING:      pass codegen-export-entry-points
// TIMING-NEXT: pass codegen-add-instances
// TIMING-NEXT: print
// RUN: rm -rf %t.trace && mlird compile %s -p cse --emit obj -o %t.traced.o --trace %t.trace
// RUN: cmp %t.o %t.traced.o
// RUN: grep memref.alloc %t.trace/*-codegen-bufferize.mlir

// A lowered module needs no step.
// RUN: mlird compile %s -p cse,lower-to-llvm --emit obj -o %t.lowered.o --timing 2>&1 | FileCheck %s --check-prefix=LOWERED
// RUN: cmp %t.o %t.lowered.o
// LOWERED:      pass lower-to-llvm
// LOWERED-NEXT: print

func.func @main(%x: tensor<64x64xf32>, %start: tensor<64xf32>) -> tensor<64xf32> {
  %0 = arith.mulf %x, %x : tensor<64x64xf32>
  %1 = linalg.reduce { arith.addf } ins(%0 : tensor<64x64xf32>) outs(%start : tensor<64xf32>) dimensions = [0]
  return %1 : tensor<64xf32>
}
