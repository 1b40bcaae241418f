//===- Body.h - The body of a loop nest, as a program -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EVALUATE_BODY_H
#define MLIRD_PASSES_CODEGEN_EVALUATE_BODY_H

#include "passes/codegen/Evaluate/Evaluator.h"
#include "passes/codegen/Evaluate/Program.h"

#include <deque>

namespace mlird::codegen {

/// A place in an array, or the index of a loop, that moves with the loops.
struct Cursor {
  /// Its shape is that of the loops.
  Array array;
  /// The offset of the first lane of a run, and that from one lane to the next.
  int64_t position = 0, step = 0;
};

/// Turns scalar ops into the steps of a program. Each function that gives a
/// register gives null if it cannot.
class Body {
public:
  Body(const Operands &operands, llvm::ArrayRef<int64_t> loops)
      : operands(operands), loops(loops) {}

  Cursor &addCursor(Array array) {
    return cursors.emplace_back(std::move(array));
  }
  Register load(const Cursor &cursor);
  void store(Register lanes, const Cursor &cursor);
  Register getIndex(size_t loop);

  bool bind(mlir::Value value, Register lanes);
  Register find(mlir::Value value);
  bool add(mlir::Operation *op);
  /// Adds all ops but the terminator.
  bool add(mlir::Block &block);

  const Program &getProgram() const { return program; }
  std::deque<Cursor> &getCursors() { return cursors; }

private:
  Register extract(mlir::Value tensor, llvm::ArrayRef<Register> indices);
  Register select(Register condition, Register ifTrue, Register ifFalse);
  Register addPlain(mlir::Operation *op);

  const Operands &operands;
  Extents loops;
  Program program;
  std::deque<Cursor> cursors;
  llvm::DenseMap<mlir::Value, Register> registers;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EVALUATE_BODY_H
