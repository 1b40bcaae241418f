//===- VariantOperators.cpp - Optionals, and sums of variants -------------===//

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/TFCommon/Operators.h"
#include "passes/tf/IR/Types.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Lists.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static Tensors lowerFromValue(Emitter &b, Node &node) {
  b.require(node.getInputTypes().size() == 1,
            "an optional of several tensors is not supported");
  return {makeBox(b, node.input(0))};
}

static Tensors lowerNone(Emitter &b, Node &) { return {Record().close(b)}; }

static Tensors lowerHasValue(Emitter &b, Node &node) {
  Scalar hasValue = b.scalar(false, b.getI1Type());
  for (const auto &[key, value] : Record::open(b, node.input(0)).fields)
    if (!isRecord(value))
      hasValue = hasValue | isPresent(b, value);
  return {fill(b, {}, hasValue)};
}

static std::optional<int64_t> findRank(Node &node) {
  if (RankedTensorType type = node.getDeclaredType())
    return type.getRank();
  auto shapes = node.getOptional<ArrayAttr>("output_shapes");
  auto shape = shapes && shapes.size() == 1 ? dyn_cast<ShapeAttr>(shapes[0])
                                            : ShapeAttr();
  if (shape && shape.getRanked())
    return shape.getExtents().size();
  return std::nullopt;
}

static Tensors lowerGetValue(Emitter &b, Node &node) {
  node.ignore("output_types");
  Record box = Record::open(b, node.input(0));
  if (!b.require(node.getResultTypes().size() == 1,
                 "an optional of several tensors is not supported"))
    return {};
  bool givesVariant = isVariant(node.getResultTypes().front());
  std::optional<int64_t> key =
      givesVariant
          ? field::hasNested
          : chooseKey(b, box, getResultElementType(b, node), findRank(node),
                      [&](const Tensor &x) { return isPresent(b, x); });
  Tensor value = key ? box.fields.lookup(*key) : Tensor();
  if (!b.require(isPresent(b, value), "the optional has no value of this type"))
    return {};
  if (givesVariant)
    return {Record::open(b, box.fields.lookup(field::nested)).close(b)};
  return {Optional::open(b, value).value};
}

/// Stands for a value of the other branch, and is never read.
static Tensors lowerFakeParam(Emitter &b, Node &node) {
  auto shape = node.get<ShapeAttr>("shape");
  if (isVariant(TypeRange(node.getResultTypes())))
    return {Record().close(b)};
  Shape sizes;
  for (int64_t size : shape ? shape.getExtents() : ArrayRef<int64_t>())
    sizes.push_back(std::max<int64_t>(size, 0));
  return {fill(b, sizes, b.scalar(0, getResultElementType(b, node)))};
}

static Tensors lowerAddN(Emitter &b, Node &node) {
  Tensor sum = node.input(0);
  if (!isRecord(sum))
    return tfcommon::lowerAddN(b, node);
  for (const Tensor &term : node.inputs(1))
    sum = addVariants(b, sum, term);
  return {sum};
}

static Tensors lowerZerosLike(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  return isRecord(x) ? Tensors{zeroVariant(b, x)}
                     : tfcommon::fillLike(0)(b, node);
}

void addVariantOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.AddN", lowerAddN},
      {"tf.FakeParam", lowerFakeParam},
      {"tf.OptionalFromValue", lowerFromValue},
      {"tf.OptionalGetValue", lowerGetValue},
      {"tf.OptionalHasValue", lowerHasValue},
      {"tf.OptionalNone", lowerNone},
      {"tf.ZerosLike", lowerZerosLike},
  });
}

} // namespace mlird::tf
