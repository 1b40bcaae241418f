//===- EraseHandles.cpp - Takes handles out of a function -----------------===//

#include "passes/tf/Transforms/EraseHandles.h"

#include "passes/tf/Analysis/ControlFlow.h"
#include "passes/tf/IR/Ops.h"

#include "mlir/IR/TypeUtilities.h"

#include <numeric>

using namespace mlir;

namespace mlird::tf {

static BitVector findHandles(TypeRange types) {
  BitVector handles;
  for (Type type : types)
    handles.push_back(isa<ResourceType>(getElementTypeOrSelf(type)));
  return handles;
}

/// Erases entries from a list attribute that has one for each position.
static void eraseEntries(Operation *op, StringRef name,
                         const BitVector &erased) {
  auto list = op->getAttrOfType<ArrayAttr>(name);
  if (!list || list.size() != erased.size())
    return;
  SmallVector<Attribute> kept;
  for (auto [position, entry] : llvm::enumerate(list))
    if (!erased[position])
      kept.push_back(entry);
  op->setAttr(name, ArrayAttr::get(op->getContext(), kept));
}

/// Updates a list of group sizes, which divides up the op's last operands.
static void shrinkSegments(Operation *op, StringRef name,
                           const BitVector &erased) {
  auto segments = op->getAttrOfType<DenseI32ArrayAttr>(name);
  if (!segments || !op->isRegistered())
    return;
  SmallVector<int32_t> sizes(segments.asArrayRef());
  size_t position = erased.size() - std::reduce(sizes.begin(), sizes.end());
  for (int32_t &size : sizes)
    for (size_t end = position + size; position < end; ++position)
      size -= erased[position];
  op->setAttr(name, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

void dropSignatureAttributes(Operation *op) {
  for (StringRef name : {"T", "Tin", "Tout", "output_shapes",
                         "_num_original_outputs", "_read_only_resource_inputs"})
    op->removeDiscardableAttr(name);
}

static void eraseOperands(Operation *op) {
  BitVector handles = findHandles(op->getOperandTypes());
  if (handles.none())
    return;
  if (isa<BranchOpInterface>(op)) {
    shrinkSegments(op, "operandSegmentSizes", handles);
    shrinkSegments(op, "case_operand_segments", handles);
  }
  eraseEntries(op, "arg_attrs", handles);
  dropSignatureAttributes(op);
  op->eraseOperands(handles);
}

static void eraseResults(Operation *op, bool onlyGivesResults) {
  BitVector handles = findHandles(op->getResultTypes());
  if (handles.none())
    return;
  if (handles.all() && onlyGivesResults)
    return op->erase();
  eraseEntries(op, "res_attrs", handles);
  dropSignatureAttributes(op);

  auto kept =
      llvm::filter_to_vector(ValueRange(op->getResults()),
                             [](Value value) { return !isHandle(value); });
  Operation *replacement = OpBuilder(op).insert(Operation::create(
      op->getLoc(), op->getName(), ValueRange(kept).getTypes(),
      op->getOperands(), op->getRawDictionaryAttrs(),
      op->getPropertiesStorage(), op->getSuccessors(), op->getNumRegions()));
  for (auto [to, from] : llvm::zip(replacement->getRegions(), op->getRegions()))
    to.takeBody(from);
  for (auto [from, to] : llvm::zip(kept, replacement->getResults()))
    from.replaceAllUsesWith(to);
  op->erase();
}

void eraseHandles(func::FuncOp function) {
  // Inner ops come first, so an op moves its regions when they are done.
  SmallVector<std::pair<Operation *, bool>> ops;
  function.getBody().walk([&](Operation *op) {
    ops.emplace_back(op, isForwarding(op) || isNamed(op, "tf.VarHandleOp"));
  });
  for (auto [op, onlyGivesResults] : ops)
    eraseOperands(op);
  for (auto [op, onlyGivesResults] : ops)
    eraseResults(op, onlyGivesResults);

  BitVector arguments = findHandles(function.getArgumentTypes());
  BitVector results = findHandles(function.getResultTypes());
  function.getBody().walk([](Block *block) {
    block->eraseArguments([](BlockArgument value) { return isHandle(value); });
  });
  eraseEntries(function, "arg_attrs", arguments);
  eraseEntries(function, "tf._input_shapes", arguments);
  eraseEntries(function, "res_attrs", results);
  function.setFunctionType(
      function.getFunctionType().getWithoutArgsAndResults(arguments, results));
}

} // namespace mlird::tf
