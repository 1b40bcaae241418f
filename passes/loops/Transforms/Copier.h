//===- Copier.h - Copies a block and folds it -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_TRANSFORMS_COPIER_H
#define MLIRD_PASSES_LOOPS_TRANSFORMS_COPIER_H

#include "passes/loops/Analysis/Program.h"
#include "passes/loops/Transforms/LoopBuilder.h"

#include "mlir/IR/IRMapping.h"

namespace mlird::loops {

/// What the copiers of one program keep count of.
struct CopyLog {
  int64_t ops = 0;
  /// Functions that were inlined or copied, and may have no use left.
  llvm::SetVector<mlir::Operation *> bypassed;
};

/// Writes copies of blocks, each after the one before. Ops are folded as they
/// are made, so the time is linear in what is copied. Ops that it leaves dead
/// must stay while it is in use.
class Copier {
public:
  /// `finish` sees each whole op with regions that is written, and gives the
  /// values that now stand for its results.
  Copier(Program &program, LoopBuilder &dialect, CopyLog &log, bool renames,
         llvm::function_ref<Values(mlir::Operation *)> finish)
      : program(program), dialect(dialect), log(log), renames(renames),
        finish(finish) {}

  /// Copies all but the terminator, and gives the copies of `wanted`.
  Values copy(mlir::OpBuilder &builder, mlir::Block &block,
              mlir::ValueRange arguments, mlir::ValueRange wanted);

private:
  Values copyBlock(mlir::OpBuilder &builder, mlir::Block &block,
                   mlir::ValueRange wanted, mlir::IRMapping &copies);
  Values copyOp(mlir::OpBuilder &builder, mlir::Operation *op,
                mlir::IRMapping &copies);
  void copyRegion(mlir::Region &from, mlir::Region &to,
                  mlir::IRMapping &copies);
  mlir::Block *getInlinedBody(mlir::Operation *op);
  void rename(mlir::Operation *op);
  mlir::Value share(mlir::Value value);

  Program &program;
  LoopBuilder &dialect;
  CopyLog &log;
  bool renames;
  llvm::function_ref<Values(mlir::Operation *)> finish;
  /// The block that `copy` is writing into.
  mlir::Block *destination = nullptr;
  llvm::DenseMap<std::tuple<mlir::Block *, mlir::OperationName, mlir::Attribute,
                            mlir::Type>,
                 mlir::Value>
      constants;
};

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_TRANSFORMS_COPIER_H
