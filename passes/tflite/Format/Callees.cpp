//===- Callees.cpp - The functions that control flow runs -----------------===//

#include "passes/tflite/Format/Callees.h"

#include "passes/tflite/IR/Ops.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tflite::file {

bool isLoop(Operation *op) {
  return isa<WhileOp>(op) || isNamed(op, "tf.While");
}
bool isBranch(Operation *op) { return isa<IfOp>(op) || isNamed(op, "tf.If"); }

/// A cast that only changes what is known of the shape.
static bool isShapeCast(Operation *op) {
  return isNamed(op, "tfl.cast") && op->getNumOperands() == 1 &&
         op->getNumResults() == 1 &&
         getElementTypeOrSelf(op->getOperand(0)) ==
             getElementTypeOrSelf(op->getResult(0));
}

/// Null unless the region yields the results of a call, and does nothing else.
static func::CallOp getOnlyCall(Region &region,
                                SmallVectorImpl<Value> &arguments) {
  Operation *yield = region.empty() ? nullptr : &region.front().back();
  auto call =
      dyn_cast_if_present<func::CallOp>(yield ? yield->getPrevNode() : nullptr);
  if (!call || !llvm::equal(call.getResults(), yield->getOperands()) ||
      !std::all_of(region.front().begin(), call->getIterator(),
                   [](Operation &op) { return isShapeCast(&op); }))
    return nullptr;
  for (Value argument : call.getOperands()) {
    while (argument.getDefiningOp() && argument.getParentRegion() == &region)
      argument = argument.getDefiningOp()->getOperand(0);
    arguments.push_back(argument);
  }
  return call;
}

std::optional<Callees> getCallees(Operation *op, const SymbolTable &symbols) {
  if (!isLoop(op) && !isBranch(op))
    return std::nullopt;
  Callees callees{{}, op->getOperands(), isLoop(op)};
  SmallVector<Value> arguments[2];
  for (unsigned i : {0, 1}) {
    constexpr StringLiteral names[2][2] = {{"then_branch", "else_branch"},
                                           {"cond", "body"}};
    auto name = getOption<FlatSymbolRefAttr>(op, names[isLoop(op)][i]);
    if (op->getNumRegions() == 2) {
      func::CallOp call = getOnlyCall(op->getRegion(i), arguments[i]);
      if (!call ||
          (isLoop(op) &&
           !llvm::equal(arguments[i], op->getRegion(i).getArguments())))
        return std::nullopt;
      name = call.getCalleeAttr();
    }
    auto function =
        name ? symbols.lookup<func::FuncOp>(name.getAttr()) : nullptr;
    if (!function)
      return std::nullopt;
    callees.functions.push_back(function);
  }
  if (isBranch(op)) {
    if (arguments[0] != arguments[1])
      return std::nullopt;
    callees.operands.append(arguments[0]);
  }
  return callees;
}

} // namespace mlird::tflite::file
