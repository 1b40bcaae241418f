// Only entry points are exported, and a function may have the name of libm's.
// RUN: mlird compile %s --emit obj -o %t.o
// RUN: llvm-nm --extern-only --defined-only %t.o | FileCheck %s --check-prefix=SYMBOLS --implicit-check-not={{.}}
// SYMBOLS: {{.*}} W mlird_targets_create
// SYMBOLS: {{.*}} V mlird_targets_description
// SYMBOLS: {{.*}} W mlird_targets_destroy
// SYMBOLS: {{.*}} W mlird_targets_error
// SYMBOLS: {{.*}} W mlird_targets_needs_reset
// SYMBOLS: {{.*}} W mlird_targets_reset
// SYMBOLS: {{.*}} T mlird_targets_run_a_b
// SYMBOLS: {{.*}} T mlird_targets_run_a_b_for_header_{{[0-9a-f]+}}
// SYMBOLS: {{.*}} T mlird_targets_run_erff
// SYMBOLS: {{.*}} T mlird_targets_run_erff_for_header_{{[0-9a-f]+}}
// SYMBOLS: {{.*}} W mlird_targets_set_parallel_for
// SYMBOLS: {{.*}} W mlird_targets_set_threads
// SYMBOLS: {{.*}} T targets_a_b
// SYMBOLS: {{.*}} T targets_erff

// RUN: mlird compile %s --emit llvm --symbol-prefix net | FileCheck %s --check-prefix=DEFAULT
// DEFAULT: target triple = "x86_64-unknown-linux-gnu"
// DEFAULT: call float @erff(
// DEFAULT: "target-cpu"="x86-64"

// RUN: mlird compile %s --emit llvm -p 'lower-to-llvm{target-cpu=haswell}' | FileCheck %s --check-prefix=HASWELL
// RUN: mlird compile %s -p 'lower-to-llvm{target-cpu=haswell}' | mlird compile - --emit llvm | FileCheck %s --check-prefix=HASWELL
// HASWELL: define void @targets_erff(
// HASWELL: "target-cpu"="haswell"

// RUN: mlird compile %s --emit obj --target-cpu native -o %t.o
// RUN: mlird compile %s --emit obj --target-triple aarch64-linux-gnu --target-cpu neoverse-n1 -o %t.o
// RUN: llvm-readobj -h %t.o | grep EM_AARCH64
// RUN: mlird compile %s --emit obj --target-triple riscv64-linux-gnu -o %t.o
// RUN: llvm-readobj -h %t.o | grep EF_RISCV_FLOAT_ABI_DOUBLE
// RUN: mlird compile %s --emit obj --target-triple arm64-apple-macos -o %t.o
// RUN: llvm-nm %t.o | grep 'T _targets_erff'

// RUN: not mlird compile %s --emit obj -o %t.o --target-triple vax-dec-vms 2>&1 | grep "unknown target triple 'vax-dec-vms'"
// RUN: not mlird compile %s --emit obj -o %t.o --target-triple x86_64-pc-linus 2>&1 | grep "unknown target triple 'x86_64-pc-linus'"
// RUN: not mlird compile %s --emit obj -o %t.o --target-cpu z80 2>&1 | grep "unknown target CPU 'z80'"
// RUN: not mlird compile %s --emit obj -o %t.o --target-cpu i486 2>&1 | grep "'i486' does not run 64-bit code"
// RUN: not mlird compile %s -p 'lower-to-llvm{target-cpu=native}' 2>&1 | grep "cannot tell what 'native' is"
// RUN: not mlird compile %s --emit llvm --target-cpu znver3 -p 'lower-to-llvm{target-cpu=haswell}' 2>&1 | grep "both 'znver3' and 'haswell'"
// RUN: not mlird compile %s --emit llvm --symbol-prefix 'a b' 2>&1 | grep "C identifier"

func.func @erff(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = math.erf %x {mlird.exact} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

ml_program.global public mutable @state(dense<1.0> : tensor<4xbf16>) : tensor<4xbf16>

func.func @"a/b"(%x: tensor<4xf32>, %y: tensor<4xf16>) -> tensor<4xf16> {
  %0 = arith.truncf %x : tensor<4xf32> to tensor<4xbf16>
  ml_program.global_store @state = %0 : tensor<4xbf16>
  %1 = arith.mulf %y, %y : tensor<4xf16>
  return %1 : tensor<4xf16>
}
