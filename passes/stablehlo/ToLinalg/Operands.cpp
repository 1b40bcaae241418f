//===- Operands.cpp - What StableHLO's operators have in common -----------===//

#include "passes/stablehlo/ToLinalg/Operands.h"

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/stablehlo/IR/ControlOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

Type getResultElementType(Emitter &b, Node &node) {
  RankedTensorType type = node.getDeclaredType();
  if (!b.require(type && isStorable(type.getElementType()) &&
                     !type.getElementType().isIndex(),
                 "the result must be a ranked tensor of numbers"))
    return b.getNoneType();
  return normalizeType(type.getElementType());
}

Shape getResultShape(Emitter &b, Node &node) {
  RankedTensorType type = node.getDeclaredType();
  if (!b.require(type && type.hasStaticShape(),
                 "the result must have a static shape"))
    return {};
  return Shape(type.getShape().begin(), type.getShape().end());
}

SmallVector<int64_t> getIntegerList(Emitter &b, Node &node, StringRef name) {
  std::optional<SmallVector<int64_t>> list = node.getInts(name);
  b.require(list.has_value(), "attribute '{0}' is missing", name);
  return list.value_or(SmallVector<int64_t>());
}

bool checkDimensions(Emitter &b, ArrayRef<int64_t> dimensions, int64_t rank,
                     StringRef name) {
  llvm::SmallBitVector seen(rank);
  for (int64_t dimension : dimensions) {
    if (!b.require(dimension >= 0 && dimension < rank,
                   "'{0}' names dimension {1}, but the rank is {2}", name,
                   dimension, rank) ||
        !b.require(!seen.test(dimension), "'{0}' names dimension {1} twice",
                   name, dimension))
      return false;
    seen.set(dimension);
  }
  return !b.hasFailed();
}

SmallVector<int64_t> getOtherDimensions(Emitter &b,
                                        ArrayRef<int64_t> dimensions,
                                        int64_t rank, StringRef name) {
  checkDimensions(b, dimensions, rank, name);
  return llvm::filter_to_vector(llvm::seq(rank), [&](int64_t axis) {
    return !llvm::is_contained(dimensions, axis);
  });
}

Tensors requireSameShape(Emitter &b, ArrayRef<Tensor> inputs) {
  if (inputs.empty())
    return {b.fail("input 0 is missing")};
  Shape shape = inputs.front().getShape();
  for (const Tensor &x : inputs)
    for (auto [size, other] : llvm::zip(shape, x.getShape()))
      if (size.getValue() && !other.getValue())
        size = other;
  return llvm::map_to_vector<1>(
      inputs, [&](const Tensor &x) { return requireShape(b, x, shape); });
}

Tensors getBinaryInputs(Emitter &b, Node &node) {
  Tensors inputs = {node.input(0), node.input(1)};
  if (!node.getOp()->getName().getStringRef().starts_with("chlo.broadcast_"))
    return requireSameShape(b, inputs);
  std::optional<SmallVector<int64_t>> places =
      node.getInts("broadcast_dimensions");
  int64_t rank = std::max(inputs[0].getRank(), inputs[1].getRank());
  Tensor &smaller = inputs[inputs[0].getRank() == rank];
  if (!places || (places->empty() && smaller.getRank() == rank))
    return inputs;
  SmallVector<int64_t> added =
      getOtherDimensions(b, *places, rank, "broadcast_dimensions");
  if (b.require(std::ssize(*places) == smaller.getRank() &&
                    llvm::is_sorted(*places),
                "'broadcast_dimensions' must list {0} dimensions in order",
                smaller.getRank()))
    smaller = unsqueeze(b, smaller, Shape(added.begin(), added.end()));
  return inputs;
}

Scalar getOnlyElement(Emitter &b, const Tensor &x) { return extract(b, x, {}); }

Dim clampStart(Emitter &b, Scalar start, Dim last) {
  if (start.getType())
    b.require(isInteger(start.getType()), "expected integers, but got {0}",
              start.getType());
  Dim index = convert(b, start, b.getIndexType());
  // The upper half of ui64 reads as a negative index.
  if (start.getKind() == NumberKind::Unsigned)
    return select(index < 0, last, min(index, last));
  return clamp(index, 0, last);
}

static Region *getComputation(Emitter &b, CustomCallOp call, unsigned index) {
  ArrayAttr names = call.getCalledComputationsAttr();
  func::FuncOp callee;
  if (names && index < names.size())
    callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
        call, cast<FlatSymbolRefAttr>(names[index]));
  if (!b.require(callee && callee.getBody().hasOneBlock(),
                 "'called_computations' must name a function of one block"))
    return nullptr;
  return &callee.getBody();
}

Region *getBody(Emitter &b, Node &node, unsigned index) {
  Operation *op = node.getOp();
  if (auto call = dyn_cast<CustomCallOp>(op))
    return getComputation(b, call, index);
  if (!b.require(index < op->getNumRegions(), "region {0} is missing", index))
    return nullptr;
  Region &region = op->getRegion(index);
  bool returns =
      region.hasOneBlock() && !region.front().empty() &&
      region.front().back().getName().getStringRef() == "stablehlo.return";
  if (!b.require(returns,
                 "region {0} must be one block that ends in stablehlo.return",
                 index))
    return nullptr;
  return &region;
}

Tensors lowerBody(Emitter &b, Node &node, unsigned index,
                  ArrayRef<Tensor> arguments, size_t resultCount) {
  Tensors results;
  if (Region *region = getBody(b, node, index))
    results = node.lowerRegion(*region, arguments, resultCount);
  for (const Tensor &x : results)
    b.require(x && isa<RankedTensorType>(x.getValue().getType()),
              "region {0} must return tensors", index);
  return b.hasFailed() ? Tensors(resultCount, b.placeholder()) : results;
}

Scalars applyBody(Emitter &b, Node &node, unsigned index,
                  ArrayRef<Scalar> arguments, size_t resultCount) {
  Tensors tensors;
  for (const Scalar &x : arguments)
    if (b.require(static_cast<bool>(x.getType()),
                  "a value has no element type"))
      tensors.push_back(fromElements(b, {}, x.getType(), x));
  return llvm::map_to_vector<4>(
      lowerBody(b, node, index, tensors, resultCount),
      [&](const Tensor &x) { return getOnlyElement(b, x); });
}

Scalar promoteForBody(Emitter &b, Node &node, unsigned index, unsigned argument,
                      Scalar x) {
  Region *region = getBody(b, node, index);
  if (!region || !b.require(argument < region->getNumArguments(),
                            "region {0} has too few arguments", index))
    return {};
  Type type = getElementTypeOrSelf(region->getArgument(argument));
  b.require(kindOf(type) == x.getKind() ||
                (isInteger(type) && isInteger(x.getType())),
            "region {0} takes {1}, which its input does not promote to", index,
            type);
  return convert(b, x, type);
}

Scalars combineWithBody(Emitter &b, Node &node, unsigned index,
                        ArrayRef<Scalar> accumulators,
                        ArrayRef<Scalar> elements) {
  Scalars arguments(accumulators);
  for (const Scalar &element : elements)
    arguments.push_back(
        promoteForBody(b, node, index, arguments.size(), element));
  return applyBody(b, node, index, arguments, accumulators.size());
}

} // namespace mlird::stablehlo
