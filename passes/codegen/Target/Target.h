//===- Target.h - The machine that code is made for -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TARGET_TARGET_H
#define MLIRD_PASSES_CODEGEN_TARGET_TARGET_H

#include "mlir/IR/Location.h"

#include <memory>
#include <string>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mlird::codegen {

/// What passes know of the machine.
struct Target {
  std::string triple, cpu, features;
  /// The width of its vector registers.
  unsigned vectorBits = 128;
  unsigned vectorRegisters = 16;
  /// Whether one instruction adds four products of a u8 and an i8 to each lane.
  bool hasByteDotProduct = false;
  /// The widest vector on which one instruction adds two products of i16 to
  /// each lane, or 0.
  unsigned pairDotProductBits = 0;
  /// Whether there is one on the same vectors for two products of a u8 and an
  /// i8, whose sum saturates as an i16.
  bool hasBytePairProduct = false;
  /// Whether f32 and f64 are passed in registers of their own.
  bool hasFloatRegisters = true;
};

/// An empty triple or CPU stands for a fixed baseline. An unknown one is an
/// error at `loc`.
mlir::FailureOr<Target> findTarget(mlir::Location loc, llvm::StringRef triple,
                                   llvm::StringRef cpu,
                                   llvm::StringRef features);

/// `target` is one that `findTarget` gave.
std::unique_ptr<llvm::TargetMachine> createMachine(const Target &target);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TARGET_TARGET_H
