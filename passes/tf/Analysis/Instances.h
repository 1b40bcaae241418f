//===- Instances.h - Functions, by the handles they get ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_ANALYSIS_INSTANCES_H
#define MLIRD_PASSES_TF_ANALYSIS_INSTANCES_H

#include "passes/tf/Analysis/HandleAnalysis.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <deque>

namespace mlird::tf {

/// A function as some of its callers see it: with the resources they pass.
struct Instance {
  Instance(const HandleAnalysis &analysis, mlir::func::FuncOp function);

  /// The resources that a handle of `function` may refer to.
  ResourceSet resolve(mlir::Value handle) const;

  const HandleAnalysis &analysis;
  mlir::func::FuncOp function;
  /// By position. Empty for an argument that is no handle.
  std::vector<ResourceSet> arguments;
  /// The results that the callers take as a choice between resources. That is
  /// not the function's to say: each branch of a tf.If may return just one.
  llvm::BitVector chosenResults;
  /// Whether it is run from outside the module, or by an op we do not know.
  bool isEntry = false;
  /// The first caller that was found, and what it passes.
  const Instance *caller = nullptr;
  mlir::ValueRange callerArguments;
  /// What each calling op runs, in the order of `getCalls`.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<const Instance *, 2>>
      callees;
};

/// The most ops that the second and later instances of functions may hold.
/// Their number can grow exponentially with the depth of the calls.
inline constexpr size_t maxCopiedOps = 1'000'000;

/// Adds the instances that the module can reach from its public functions,
/// those first. Fails with an error past `maxCopiedOps`.
mlir::LogicalResult findInstances(mlir::ModuleOp module,
                                  const HandleAnalysis &analysis,
                                  std::deque<Instance> &instances);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_ANALYSIS_INSTANCES_H
