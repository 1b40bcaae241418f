//===- Invokers.h - How the runtime calls an entry point --------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_INVOKERS_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_INVOKERS_H

#include "passes/lowering/Driver/Signature.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlird::codegen {

/// Each is followed by the entry point's name as C spells it.
constexpr llvm::StringLiteral invokerPrefix = "mlird.invoke.";
constexpr llvm::StringLiteral portsPrefix = "mlird.ports.";
constexpr llvm::StringLiteral namesPrefix = "mlird.names.";
/// Marks an invoker, and gives the size of its frame.
constexpr llvm::StringLiteral frameBytesAttribute = "mlird.frame_bytes";

/// On the store of a static result into the result struct, its number.
constexpr llvm::StringLiteral outputAttribute = "mlird.output";

/// Gives each entry point an invoker and the tables that the runtime reads, and
/// the module its description.
class InvokerBuilder {
public:
  explicit InvokerBuilder(mlir::ModuleOp module);

  /// `wrapper` is exported as PREFIX_`identifier`. `hadMemrefs` is about the
  /// signature before bufferization. `inPlace` is as for `describeEntry`.
  void add(mlir::func::FuncOp wrapper, llvm::StringRef name,
           llvm::StringRef identifier, const lowering::Signature &signature,
           bool hadMemrefs, llvm::ArrayRef<bool> inPlace);

  void finish();

private:
  mlir::ModuleOp module;
  /// Why the module can have no instances, if so.
  std::string obstacle;
  llvm::json::Array entries, skipped;
};

/// Why the header's structs cannot hold the ports, which are memrefs and
/// scalars. Empty if they can.
std::string findObstacle(const lowering::Signature &signature);

/// The description of an entry point that is called by `symbol`. `inPlace` is
/// empty, or says of each input whether a call may write to it.
llvm::json::Object describeEntry(llvm::StringRef name, std::string symbol,
                                 const lowering::Signature &signature,
                                 llvm::ArrayRef<bool> inPlace);

/// Only then does each function get an instance, and the memory in it.
bool hasInvokers(mlir::ModuleOp module);

/// Makes a constant of 64-bit words.
mlir::LLVM::GlobalOp createTable(mlir::ImplicitLocOpBuilder &b,
                                 const llvm::Twine &name,
                                 llvm::ArrayRef<int64_t> words);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_INVOKERS_H
