//===- Plan.h - Checks which inputs get what --------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_INPUTS_PLAN_H
#define MLIRD_PASSES_INPUTS_PLAN_H

#include "passes/EntryPoints.h"

namespace mlird::inputs {

/// An input of an entry point, as it is to be.
struct Input {
  /// With its new type.
  lowering::Port port;
  mlir::BlockArgument argument;
  /// Whether the user gave its shape.
  bool hasShape = false;
  /// Set if it is to be a constant.
  mlir::TypedAttr value;

  bool changes() const { return value || port.type != argument.getType(); }
};

struct FunctionPlan {
  mlir::func::FuncOp function;
  llvm::SmallVector<std::string, 1> entryNames;
  std::vector<Input> inputs;
};

/// A name, and a shape or a value as the user wrote it.
struct Request {
  std::string name, text;
};

/// Gives a plan for each function that changes. It changes nothing itself.
mlir::FailureOr<std::vector<FunctionPlan>>
planInputs(mlir::ModuleOp module, llvm::ArrayRef<Request> shapes,
           llvm::ArrayRef<Request> values);

} // namespace mlird::inputs

#endif // MLIRD_PASSES_INPUTS_PLAN_H
