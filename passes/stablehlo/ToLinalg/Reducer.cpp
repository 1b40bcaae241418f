//===- Reducer.cpp - The region of reduce and reduce_window ---------------===//

#include "passes/stablehlo/ToLinalg/Reducer.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/stablehlo/ToLinalg/Operands.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

/// A body is inlined with its callees. This bounds that, also in a recursion.
static constexpr int maxInlinedCalls = 64;

/// These would mean something else in another type, or hide what they do.
static constexpr StringLiteral opsBoundToTypes[] = {
    "bitcast_convert", "broadcast_next_after", "composite", "custom_call",
    "next_after"};

static bool canComputeWider(Region &body, int &calls) {
  return body.hasOneBlock() && llvm::all_of(body.front(), [&](Operation &op) {
           if (auto call = dyn_cast<func::CallOp>(op)) {
             auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                 call, call.getCalleeAttr());
             return callee && ++calls <= maxInlinedCalls &&
                    canComputeWider(callee.getBody(), calls);
           }
           OperationName name = op.getName();
           return op.getNumRegions() == 0 &&
                  llvm::is_contained({"stablehlo", "chlo", "func"},
                                     name.getDialectNamespace()) &&
                  !llvm::is_contained(opsBoundToTypes, name.stripDialect());
         });
}

Tensors reduceWithBody(Emitter &b, Node &node, ArrayRef<Scalar> initial,
                       ReductionBuilder build) {
  Scalars promoted;
  for (const Scalar &value : initial)
    promoted.push_back(promoteForBody(b, node, 0, promoted.size(), value));
  if (b.hasFailed())
    return {};
  auto step = [&](ArrayRef<Scalar> accumulators, ArrayRef<Scalar> elements,
                  ArrayRef<Dim>) {
    return combineWithBody(b, node, 0, accumulators, elements);
  };
  auto isNarrow = [](const Scalar &x) {
    return widenType(x.getType()) != x.getType();
  };
  int calls = 0;
  if (llvm::none_of(promoted, isNarrow) ||
      !canComputeWider(*getBody(b, node, 0), calls))
    return build(promoted, step);

  Tensors results;
  node.withFloatsWidened(
      [&] { results = build(llvm::map_to_vector<4>(promoted, widen), step); });
  for (auto [result, start] : llvm::zip(results, promoted))
    result = convert(b, result, start.getType());
  return results;
}

} // namespace mlird::stablehlo
