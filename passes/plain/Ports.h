//===- Ports.h - An entry point's signature, through passes -----*- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_PORTS_H
#define MLIRD_PASSES_PLAIN_PORTS_H

#include "passes/lowering/Driver/Signature.h"
#include "passes/plain/Builder.h"

namespace mlird::plain {

/// The exported byte that says how far the elements of a memref argument are
/// moved apart, where its type allows that. With 0 they are dense.
constexpr llvm::StringLiteral memrefGapName = "mlird_memref_gap";

/// What a function's attribute `mlird.ports` says. A tensor in `signature` is
/// passed as a handle, and a memref in one of upstream's ways.
struct Ports {
  lowering::Signature signature;
  /// For each output, the input that it is, or -1.
  llvm::SmallVector<int64_t> returned;
};

/// Nothing if the attribute is missing or malformed.
std::optional<Ports> readPorts(mlir::Operation *function);

/// Builds, where `b` is, a call of `function` with the header's two structs.
/// Builds nothing and gives the reason if its type does not go with `ports`.
std::string buildCall(Builder &b, mlir::LLVM::LLVMFuncOp function,
                      const Ports &ports, mlir::Value inputs,
                      mlir::Value outputs);

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_PORTS_H
