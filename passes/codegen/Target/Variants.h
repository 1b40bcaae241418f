//===- Variants.h - The CPUs that the default target serves -----*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TARGET_VARIANTS_H
#define MLIRD_PASSES_CODEGEN_TARGET_VARIANTS_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlird::codegen {

/// On a function of which there is a copy for each CPU, LLVM's name for its
/// own.
constexpr llvm::StringLiteral cpuAttribute = "target_cpu";

/// A kind of x86-64 CPU for which the default target has code of its own.
struct Variant {
  /// The bits that such a CPU sets in each answer of cpuid and xgetbv.
  struct Bits {
    uint32_t leaf1Ecx = 0, leaf7Ebx = 0, leaf7Ecx = 0, extendedEcx = 0,
             savedRegisters = 0;
  };

  llvm::StringLiteral cpu, features;
  /// What the names of its functions end in.
  llvm::StringLiteral suffix;
  /// A function gets a copy if its linalg ops run so many scalar ops each. With
  /// zero, all that do any work get one.
  double minWork;
  /// Beyond what the variants before it need.
  Bits needs;
};

/// Each can run the code of those before it, and copies no more functions. The
/// baseline is not among them.
llvm::ArrayRef<Variant> getVariants();

/// Adds a function that returns, as an i32, how many of the variants the CPU
/// can run. Any thread may call it at any time.
mlir::LLVM::LLVMFuncOp addCpuCheck(mlir::ModuleOp module);

bool hasCpuCheck(mlir::ModuleOp module);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TARGET_VARIANTS_H
