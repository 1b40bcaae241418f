//===- ScratchRewriter.h - Replaces allocations and frees -------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_SCRATCHREWRITER_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_SCRATCHREWRITER_H

#include "passes/codegen/Library/Lifetimes.h"
#include "passes/codegen/Memory/ValueMemory.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlird::codegen {

/// The bytes of one element in a buffer, at most.
int64_t getElementRoom(mlir::MemRefType type);

/// The store of a result's descriptor that `exit` leads to, if any.
mlir::LLVM::StoreOp findOutputStore(mlir::OpOperand &exit);

/// Where the buffers of a group lie in the scratch memory.
struct Slots {
  /// With those of the list of the unused ones, which follows them.
  int64_t getTotalBytes() const;

  int64_t offset = 0, bytesEach, count;
};

/// Gives the groups of one function their memory.
class ScratchRewriter {
public:
  ScratchRewriter(mlir::func::FuncOp function, mlir::SymbolTable &symbols,
                  const ValueMemory &memory)
      : function(function), symbols(symbols), memory(memory),
        b(function.getLoc(), function.getContext()) {}

  /// For a group with no exit: its buffers become blocks of the instance.
  void borrow(const BufferGroup &group);

  /// For a group that only becomes one result. With `isForCaller`, an instance
  /// computes that in its caller's memory if it can.
  void placeResult(const BufferGroup &group, int64_t offset, bool isForCaller);

  /// For any other. Results are moved out at the end.
  void place(const Lifetime &lifetime, const Slots &slots);

private:
  void moveBefore(mlir::Operation *op);
  mlir::Value getIndex(int64_t number);
  mlir::Value getWord(int64_t number);
  mlir::Value getScratch();
  mlir::Value view(mlir::Type type, mlir::Value offset);
  mlir::Value getAddress(mlir::Value buffer);
  mlir::Value describe(mlir::MemRefType type, mlir::ValueRange dynamicSizes,
                       mlir::Value allocation, mlir::Value address);
  mlir::Value call(llvm::StringRef name, mlir::ValueRange arguments);
  void rotate(const Lifetime &lifetime, const Slots &slots);
  void moveOut(mlir::OpOperand &exit);

  mlir::func::FuncOp function;
  mlir::SymbolTable &symbols;
  const ValueMemory &memory;
  mlir::ImplicitLocOpBuilder b;
  mlir::Value scratch;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_SCRATCHREWRITER_H
