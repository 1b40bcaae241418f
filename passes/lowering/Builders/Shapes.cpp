//===- Shapes.cpp - Transposes, slices and concatenation ------------------===//

#include "passes/lowering/Builders/Shapes.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mlird::lowering {

/// Each size has a check of its own, so that the message shows the wrong one.
static Tensor requireShape(Emitter &b, const Tensor &x, ArrayRef<Dim> shape,
                           const Twine &advice) {
  if (isSameShape(x.getShape(), shape))
    return x;
  std::string problem = ("expected the shape {0}, but got {1}" + advice).str();
  auto require = [&](Scalar equal) {
    requireShowing(b, equal, problem, {shape, x.getShape()});
  };
  require(x.getRank() == std::ssize(shape));
  for (auto [actual, expected] : llvm::zip(x.getShape(), shape))
    require(actual == expected);
  return assumeShape(b, x, shape);
}

Tensor requireShape(Emitter &b, const Tensor &x, ArrayRef<Dim> shape) {
  return requireShape(b, x, shape, "");
}

Tensor fromDims(Emitter &b, ArrayRef<Dim> dims, Type elementType) {
  Scalars elements;
  for (const Dim &dim : dims)
    elements.push_back(convert(b, dim, elementType));
  return fromElements(b, Dim(dims.size()), elementType, elements);
}

Tensor transpose(Emitter &b, const Tensor &x, ArrayRef<int64_t> permutation) {
  auto identity = llvm::to_vector(llvm::seq(x.getRank()));
  if (!std::ranges::is_permutation(permutation, identity))
    b.fail("[{0:$[, ]}] is not a permutation of {1} dimensions",
           llvm::make_range(permutation.begin(), permutation.end()),
           x.getRank());
  if (b.hasFailed())
    return b.placeholder();
  if (llvm::equal(permutation, identity))
    return x;

  Shape shape(applyPermutation(ArrayRef(x.getShape()), permutation));
  if (isKnown(x))
    return generate(b, shape, x, [&](ArrayRef<Dim> position) {
      return extract(
          b, x,
          applyPermutation(position, invertPermutationVector(permutation)));
    });
  Tensor empty = uninitialized(b, shape, x.getElementType());
  if (!empty)
    return empty;
  auto op = linalg::TransposeOp::create(b, x.getValue(), empty.getValue(),
                                        permutation);
  return Tensor(b, op->getResult(0), x.getElementType(), shape);
}

SmallVector<Span> wholeSpans(const Tensor &x) {
  return llvm::map_to_vector(x.getShape(),
                             [](Dim size) { return Span{0, size}; });
}

/// Whether tensor.extract_slice and tensor.insert_slice take `span`. They
/// refuse a static offset at the end, also for a slice that will be empty.
static bool isPlainSpan(const Span &span, Dim size) {
  return (span.stride > 0).is(true) && !(span.offset >= size).is(true);
}

Tensor slice(Emitter &b, const Tensor &x, ArrayRef<Span> spans) {
  if (!b.require(std::ssize(spans) == x.getRank(),
                 "expected rank {0}, but got rank {1}", spans.size(),
                 x.getRank()))
    return b.placeholder();
  Shape offsets, shape, strides;
  bool isPlain = !isKnown(x), isWhole = true;
  for (auto [span, size] : llvm::zip_equal(spans, x.getShape())) {
    offsets.push_back(span.offset);
    shape.push_back(span.size);
    strides.push_back(span.size.is(1) ? 1 : span.stride);
    isPlain &= isPlainSpan({span.offset, span.size, strides.back()}, size);
    isWhole &= span.offset.is(0) && strides.back().is(1);
  }
  if (isWhole && isSameShape(shape, x.getShape()))
    return x;
  if (product(shape).is(0))
    return uninitialized(b, shape, x.getElementType());
  RankedTensorType type = tensorType(b, shape, x.getElementType());
  if (type && isPlain) {
    Value part =
        tensor::ExtractSliceOp::create(b, type, x.getValue(), b.mixed(offsets),
                                       b.mixed(shape), b.mixed(strides));
    return Tensor(b, part, x.getElementType(), shape);
  }
  return generate(b, shape, x, [&](ArrayRef<Dim> position) {
    Shape source;
    for (auto [index, span] : llvm::zip_equal(position, spans))
      source.push_back(span.offset + index * span.stride);
    return extract(b, x, source);
  });
}

Tensor insertSlice(Emitter &b, const Tensor &x, const Tensor &part,
                   ArrayRef<Dim> offsets) {
  b.require(part.getElementType() == x.getElementType(),
            "expected {0}, but got {1}", x.getElementType(),
            part.getElementType());
  if (!b.require(
          part.getRank() == x.getRank() && std::ssize(offsets) == x.getRank(),
          "expected rank {0}, but got rank {1}", x.getRank(), part.getRank()))
    return b.placeholder();
  for (auto [offset, size, room] :
       llvm::zip_equal(offsets, part.getShape(), x.getShape()))
    if (size.is(0) || !isPlainSpan({offset, size}, room))
      return x;
  Value result = tensor::InsertSliceOp::create(
      b, part.getValue(), x.getValue(), b.mixed(offsets),
      b.mixed(part.getShape()), b.mixed(Shape(x.getRank(), 1)));
  return Tensor(b, result, x.getElementType(), x.getShape());
}

/// A shape is often made of constants and a size that arrives at run time.
/// Listing the elements keeps the constants in sight.
static bool shouldListElements(ArrayRef<Tensor> parts, const Tensor &result) {
  std::optional<int64_t> count = result.getStaticCount();
  if (!count || count == 0 || *count > maxFoldedElements)
    return false;
  return isInteger(result.getElementType()) ? llvm::any_of(parts, isKnown)
                                            : llvm::all_of(parts, isKnown);
}

Tensor concatenate(Emitter &b, ArrayRef<Tensor> parts, int64_t axis) {
  if (parts.empty())
    return b.fail("there is nothing to concatenate");
  Shape shape = parts.front().getShape();
  axis = normalizeAxis(b, axis, shape.size());
  for (const Tensor &part : parts)
    for (auto [size, partSize] : llvm::zip(shape, part.getShape()))
      if (partSize.getConstant() && !size.getConstant())
        size = partSize;

  Tensors checked;
  Shape starts = {0};
  for (const Tensor &part : parts) {
    Dim length = part.dim(axis);
    if (b.hasFailed())
      return b.placeholder();
    shape[axis] = length;
    checked.push_back(
        requireShape(b, part, shape,
                     "; the parts may differ only along axis " + Twine(axis)));
    starts.push_back(starts.back() + length);
  }
  shape[axis] = starts.pop_back_val();
  Tensor result = uninitialized(b, shape, parts.front().getElementType());

  if (result && shouldListElements(checked, result))
    return generate(b, shape, {}, [&](ArrayRef<Dim> position) {
      size_t part = checked.size() - 1;
      while ((position[axis] < starts[part]).is(true))
        --part;
      Shape local(position);
      local[axis] = local[axis] - starts[part];
      return b.scalar(extract(b, checked[part], local),
                      result.getElementType());
    });
  Shape offsets(shape.size(), 0);
  for (auto [part, start] : llvm::zip_equal(checked, starts)) {
    offsets[axis] = start;
    result = insertSlice(b, result, part, offsets);
  }
  return result;
}

} // namespace mlird::lowering
