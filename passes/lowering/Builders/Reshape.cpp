//===- Reshape.cpp - Reshapes with static and dynamic sizes ---------------===//

#include "passes/lowering/Builders/Axes.h"
#include "passes/lowering/Builders/Cases.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mlird::lowering {
namespace {

/// A product of sizes, taken apart so that two can be compared and divided.
struct Factors {
  explicit Factors(ArrayRef<Dim> dims) {
    for (const Dim &dim : dims)
      multiply(dim);
  }

  void multiply(const Dim &dim, int depth = 3) {
    Value value = dim.getValue();
    auto inner = value ? value.getDefiningOp<arith::MulIOp>() : nullptr;
    if (!value)
      constant = constant * dim;
    else if (!inner || depth == 0)
      dynamic.push_back(dim);
    else
      for (Value factor : inner.getOperands())
        multiply(Dim(*dim.getEmitter(), factor, dim.getType()), depth - 1);
  }

  /// The quotient by `divisor`, if each of its factors is among these.
  std::optional<Factors> divide(const Factors &divisor) const {
    if (!(constant % divisor.constant).is(0))
      return std::nullopt;
    Factors quotient = *this;
    quotient.constant = constant / divisor.constant;
    for (const Dim &factor : divisor.dynamic) {
      auto *match = llvm::find_if(quotient.dynamic, [&](const Dim &dim) {
        return dim.isSameAs(factor);
      });
      if (match == quotient.dynamic.end())
        return std::nullopt;
      quotient.dynamic.erase(match);
    }
    return quotient;
  }

  bool equals(const Factors &other) const {
    return constant.isSameAs(other.constant) &&
           dynamic.size() == other.dynamic.size() && divide(other);
  }

  Dim constant = 1;
  Shape dynamic;
};

/// Runs of dimensions in two shapes that are known to hold as many elements.
struct Grouping {
  SmallVector<ReassociationIndices> from, to;
};

} // namespace

/// [a, 6, 1] and [a, 2, 3] group as {0} {1, 2} and {0} {1, 2}. Neither shape
/// may have rank 0.
static std::optional<Grouping> findGrouping(ArrayRef<Dim> from,
                                            ArrayRef<Dim> to) {
  Grouping groups;
  auto isUnit = [](const Dim &dim) { return dim.is(1); };
  int64_t i = 0, j = 0, fromRank = from.size(), toRank = to.size();
  while (i < fromRank && j < toRank) {
    int64_t fromStart = i, toStart = j;
    Factors left(from[i++]), right(to[j++]);
    while (!left.equals(right)) {
      if (i < fromRank && (j == toRank || right.divide(left)))
        left.multiply(from[i++]);
      else if (j < toRank)
        right.multiply(to[j++]);
      else
        return std::nullopt;
    }
    if ((i == fromRank || j == toRank) &&
        llvm::all_of(from.drop_front(i), isUnit) &&
        llvm::all_of(to.drop_front(j), isUnit)) {
      i = fromRank;
      j = toRank;
    }
    groups.from.push_back(llvm::to_vector<2>(llvm::seq(fromStart, i)));
    groups.to.push_back(llvm::to_vector<2>(llvm::seq(toStart, j)));
  }
  if (i < fromRank || j < toRank)
    return std::nullopt;
  return groups;
}

static Shape getGroupSizes(ArrayRef<Dim> shape,
                           ArrayRef<ReassociationIndices> groups) {
  return llvm::map_to_vector<4>(groups, [&](const ReassociationIndices &group) {
    return product(shape.slice(group.front(), group.size()));
  });
}

/// [expand-two-dynamic] Stock lowering works out at most one dynamic size in an
/// expanded group.
static bool canExpand(ArrayRef<Dim> shape,
                      ArrayRef<ReassociationIndices> groups) {
  return llvm::all_of(groups, [&](const ReassociationIndices &group) {
    return llvm::count_if(group, [&](int64_t axis) {
             return shape[axis].getValue();
           }) <= 1;
  });
}

static Tensor regroup(Emitter &b, Tensor x, ArrayRef<Dim> shape,
                      const Grouping &groups) {
  Type element = x.getElementType();
  if (std::ssize(groups.from) != x.getRank()) {
    Shape sizes = getGroupSizes(x.getShape(), groups.from);
    x = Tensor(b, tensor::CollapseShapeOp::create(b, x.getValue(), groups.from),
               element, sizes);
  }
  if (groups.to.size() == shape.size())
    return assumeShape(b, x, shape);
  Value expanded =
      tensor::ExpandShapeOp::create(b, tensorType(b, shape, element),
                                    x.getValue(), groups.to, b.mixed(shape));
  return Tensor(b, expanded, element, shape);
}

Tensor reshape(Emitter &b, const Tensor &x, ArrayRef<Dim> shape) {
  if (isSameShape(x.getShape(), shape))
    return x;
  Type element = x.getElementType();
  RankedTensorType type = tensorType(b, shape, element);
  Dim count = product(x.getShape()), newCount = product(shape);
  if (!Factors(x.getShape()).equals(Factors(shape)))
    requireShowing(b, count == newCount, "cannot reshape {0} to {1}",
                   {x.getShape(), shape});
  if (b.hasFailed())
    return b.placeholder();

  if (count.is(0) || newCount.is(0))
    return uninitialized(b, shape, element);
  if (isKnown(x) && type.hasStaticShape())
    return fromElements(b, shape, element, toScalars(b, x));
  if (x.getRank() == 0 || shape.empty()) {
    Tensor units = assumeShape(b, x, Shape(x.getRank(), 1));
    return assumeShape(b, regroup(b, units, Shape(shape.size(), 1), {}), shape);
  }
  if (std::optional<Grouping> groups = findGrouping(x.getShape(), shape);
      groups && canExpand(shape, groups->to))
    return regroup(b, x, shape, *groups);
  Value sizes = fromDims(b, shape, b.getI64Type()).getValue();
  return Tensor(b, tensor::ReshapeOp::create(b, type, x.getValue(), sizes),
                element, shape);
}

/// Zeros cancel, as in TensorFlow: [0, 3] to [0, -1] gives [0, 3].
static Dim divideSizes(ArrayRef<Dim> whole, ArrayRef<Dim> part) {
  Scalar cancels = false;
  Dim dividend = 1, divisor = 1;
  for (const Dim &size : part) {
    cancels = cancels | (size == 0);
    divisor = divisor * max(size, 1);
  }
  for (const Dim &size : whole)
    dividend = dividend * select(cancels & (size == 0), 1, size);
  return dividend / divisor;
}

Shape resolveWildcard(Emitter &b, const Tensor &x, ArrayRef<Dim> shape) {
  bool isPlaced = llvm::any_of(shape, [](Dim size) { return size.is(-1); });
  Scalars isWildcard;
  Shape others;
  Dim wildcards = 0;
  Scalar valid = true;
  for (const Dim &size : shape) {
    isWildcard.push_back(isPlaced ? Scalar(size.is(-1)) : size == -1);
    others.push_back(select(isWildcard.back(), 1, size));
    wildcards = wildcards + select(isWildcard.back(), 1, 0);
    valid = valid & (others.back() >= 0);
  }
  requireShowing(b, valid & (wildcards <= 1), "{0} is not a valid shape",
                 {shape});
  requireCountable(b, others);

  // Cancelling keeps the rest static in [n, 4, 6] -> [n, -1].
  std::optional<Factors> rest;
  if (llvm::none_of(others, [](Dim size) { return size.is(0); }))
    rest = Factors(x.getShape()).divide(Factors(others));
  Dim missing = rest ? product(rest->dynamic) * rest->constant
                     : divideSizes(x.getShape(), others);
  Shape result;
  for (auto [size, wildcard] : llvm::zip_equal(shape, isWildcard))
    result.push_back(select(wildcard, missing, size));
  return result;
}

Tensor unsqueeze(Emitter &b, const Tensor &x, ArrayRef<Dim> axes) {
  int64_t rank = x.getRank() + axes.size();
  if (!b.require(rank <= maxRank, "rank {0} is past the limit of {1}", rank,
                 maxRank))
    return b.placeholder();
  Shape shape;
  Dim taken = 0;
  for (const Scalar &isNew : Axes::distinct(b, rank, axes).isReduced) {
    Dim size = 1;
    for (auto [axis, candidate] : llvm::enumerate(x.getShape()))
      size = select((!isNew) & (taken == axis), candidate, size);
    shape.push_back(size);
    taken = taken + select(isNew, 0, 1);
  }
  return reshape(b, x, shape);
}

Tensor squeeze(Emitter &b, const Tensor &x, ArrayRef<Dim> axes) {
  Axes removed = Axes::distinct(b, x.getRank(), axes);
  Shape shape = x.getShape();
  for (auto [size, isRemoved] : llvm::zip_equal(shape, removed.isReduced))
    size = select(isRemoved, 1, size);
  return reshape(b, requireShape(b, x, shape), removed.apply(b, shape));
}

Tensor squeezeAll(Emitter &b, const Tensor &x) {
  std::string problem = "the result stays unranked, because no axes are given "
                        "and the input has the shape " +
                        describe(x.getShape());
  Shape known = x.getShape();
  for (Dim &size : known)
    if (decide(b, size == 1, problem))
      size = 1;
  Shape shape = known;
  llvm::erase_if(shape, [](Dim size) { return size.is(1); });
  return reshape(b, assumeShape(b, x, known), shape);
}

} // namespace mlird::lowering
