//===- Fork.h - Lowers ops once for each case -------------------*- C++ -*-===//
//
// When an operator asks for a condition, it and the ops after it are lowered
// for both answers, up to where the values that are still used agree in rank:
//
//   %y = Squeeze(%x : ?x4)          %z = scf.if (%n == 1) {
//   %z = ReduceSum(%y)        ->      ReduceSum(reshape(%x) : 4)
//   ...                             } else {
//                                     ReduceSum(%x : ?x4)
//                                   }
//                                   ...
//
// If just one case fails on the way, the other goes on behind a `cf.assert`.
// If they still differ at the end of a region, the question is passed to the
// op around it.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_FORK_H
#define MLIRD_PASSES_LOWERING_DRIVER_FORK_H

#include "passes/lowering/Driver/FunctionLowering.h"

namespace mlird::lowering {

class Fork {
public:
  /// The emitter of `function` holds the error with the question of `first`.
  Fork(FunctionLowering &function, mlir::Operation *first);

  /// Gives the op to go on with. An error is left in the emitter.
  mlir::Operation *lower();

private:
  struct Case {
    /// The first op that is not lowered yet.
    mlir::Operation *next;
    std::unique_ptr<mlir::Block> code;
    llvm::DenseMap<mlir::Value, Tensor> values;
    decltype(Emitter::answers) answers;
    std::optional<Emitter::Error> error;
  };

  mlir::Operation *carryOn();
  void advance(Case &current);
  void updateLive();
  void requireDeclaredRanks();
  bool agree(bool isLastChance) const;
  void emit(Case &current);
  mlir::Operation *join();
  mlir::Operation *keepOnly(bool answer);

  FunctionLowering &function;
  Emitter &b;
  mlir::Operation *first;
  Emitter::Error asked;
  Scalar condition;
  /// Indexed by the answer.
  Case cases[2];
  /// The results of the ops from `first` up to `met` that later ops use.
  llvm::SmallVector<mlir::Value> live;
  mlir::Operation *met;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_FORK_H
