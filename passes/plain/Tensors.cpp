//===- Tensors.cpp - Lowers the ops on tensors other than linalg's --------===//

// Each gives a handle with a reference of its own. A slice is a copy.

#include "passes/plain/Lowerings.h"
#include "passes/plain/Runtime/Layout.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::plain {

using Fill = function_ref<void(const Buffer &)>;

/// Makes a tensor of `type`, whose static sizes `sizes` must agree with.
static Value create(Builder &b, RankedTensorType type, Words sizes,
                    Fill fill = nullptr) {
  for (auto [size, known] : llvm::zip_equal(sizes, type.getShape())) {
    if (ShapedType::isDynamic(known))
      continue;
    b.requireSameSizes(size, b.word(known));
    size = b.word(known);
  }
  Value handle = b.createTensor(type.getElementType(), sizes);
  if (fill)
    fill(b.getNew(handle, type.getElementType(), std::move(sizes)));
  return handle;
}

static Value generate(Builder &b, RankedTensorType type, Words sizes,
                      function_ref<Value(ArrayRef<Word>)> getElement) {
  return create(b, type, std::move(sizes), [&](const Buffer &result) {
    b.forEach(result.sizes, [&](ArrayRef<Word> indices) {
      b.store(getElement(indices), result, indices);
    });
  });
}

static Words getSizes(Builder &b, RankedTensorType type, ValueRange dynamic) {
  return b.toWords(getMixedValues(type.getShape(), dynamic, b));
}

static Value evaluate(Builder &b, Region &region, ArrayRef<Word> indices) {
  auto values =
      llvm::map_to_vector(indices, [&](Word i) { return b.toIndex(i); });
  return inlineBody(b, region.front(), values).front();
}

static Value lower(Builder &b, tensor::EmptyOp op) {
  return create(b, op.getType(), b.toWords(op.getMixedSizes()));
}

static Value lower(Builder &b, tensor::SplatOp op) {
  return generate(b, op.getType(),
                  getSizes(b, op.getType(), op.getDynamicSizes()),
                  [&](ArrayRef<Word>) { return op.getInput(); });
}

static Value lower(Builder &b, tensor::GenerateOp op) {
  return generate(
      b, op.getType(), getSizes(b, op.getType(), op.getDynamicExtents()),
      [&](ArrayRef<Word> at) { return evaluate(b, op.getBody(), at); });
}

static Value lower(Builder &b, tensor::FromElementsOp op) {
  return create(
      b, op.getType(), getSizes(b, op.getType(), {}), [&](const Buffer &all) {
        Buffer flat = {all.data, all.element, {}, {b.word(1)}};
        for (auto [position, element] : llvm::enumerate(op.getElements()))
          b.store(element, flat, b.word(int64_t(position)));
      });
}

static Value lower(Builder &b, tensor::ExtractOp op) {
  Buffer source = b.getBuffer(op.getTensor());
  Words indices = b.toWords(op.getIndices());
  b.checkIndices(source, indices);
  return b.load(source, indices);
}

static Value lower(Builder &b, tensor::InsertOp op) {
  Value handle = b.makeWritable(op.getDest());
  Buffer target = b.getBuffer(handle, op.getType());
  Words indices = b.toWords(op.getIndices());
  b.checkIndices(target, indices);
  b.store(op.getScalar(), target, indices);
  return handle;
}

/// Leaves out the dimensions of `slice` that `type` lacks, which have size 1.
/// It does not matter which of two neighbouring ones goes.
static Buffer dropDimensions(Buffer slice, ArrayRef<int64_t> staticSizes,
                             RankedTensorType type) {
  Buffer kept = {slice.data, slice.element};
  ArrayRef<int64_t> shape = type.getShape();
  for (auto [known, size, stride] :
       llvm::zip_equal(staticSizes, slice.sizes, slice.strides)) {
    if (shape.empty() || shape.front() != known)
      continue;
    shape = shape.drop_front();
    kept.sizes.push_back(size);
    kept.strides.push_back(stride);
  }
  return kept;
}

static Value lower(Builder &b, tensor::ExtractSliceOp op) {
  Buffer slice = dropDimensions(b.slice(b.getBuffer(op.getSource()), op),
                                op.getStaticSizes(), op.getType());
  return create(b, op.getType(), slice.sizes,
                [&](const Buffer &result) { b.copy(slice, result); });
}

static Value lower(Builder &b, tensor::InsertSliceOp op) {
  Value handle = b.makeWritable(op.getDest());
  Buffer slice = dropDimensions(b.slice(b.getBuffer(handle, op.getType()), op),
                                op.getStaticSizes(), op.getSourceType());
  Buffer source = b.getBuffer(op.getSource());
  b.requireSameSizes(source.sizes, slice.sizes);
  b.copy(source, slice);
  return handle;
}

static Value lower(Builder &b, tensor::PadOp op) {
  Buffer source = b.getBuffer(op.getSource());
  Words low = b.toWords(op.getMixedLowPad()),
        high = b.toWords(op.getMixedHighPad()), sizes;
  for (auto [before, size, after] : llvm::zip(low, source.sizes, high)) {
    for (Word amount : {before, after})
      b.require(b.test(Predicate::sle, b.word(0), amount),
                "pads by a negative amount, %lld", amount);
    sizes.push_back(b.add(b.add(before, size), after));
  }
  return create(b, op.getResultType(), sizes, [&](const Buffer &result) {
    b.forEach(result.sizes, [&](ArrayRef<Word> indices) {
      Words inner;
      Value isInside;
      for (auto [index, before, size] : llvm::zip(indices, low, source.sizes)) {
        inner.push_back(b.subtract(index, before));
        isInside = b.both(isInside, b.test(Predicate::ult, inner.back(), size));
      }
      b.branch(
          isInside, [&] { b.store(b.load(source, inner), result, indices); },
          [&] {
            b.store(evaluate(b, op.getRegion(), indices), result, indices);
          });
    });
  });
}

static Value lower(Builder &b, tensor::ConcatOp op) {
  uint64_t axis = op.getDim();
  auto parts = llvm::map_to_vector<0>(
      op.getInputs(), [&](Value part) { return b.getBuffer(part); });
  Words sizes = parts.front().sizes;
  for (const Buffer &part : llvm::drop_begin(parts)) {
    Words others = part.sizes;
    others[axis] = sizes[axis] = b.add(sizes[axis], part.sizes[axis]);
    b.requireSameSizes(sizes, others);
  }
  return create(b, op.getType(), sizes, [&](Buffer rest) {
    for (const Buffer &part : parts) {
      b.copy(part, rest);
      rest.data =
          b.getAddress(rest.data, b.getStoredType(rest.element),
                       b.multiply(part.sizes[axis], rest.strides[axis]));
    }
  });
}

static Value lower(Builder &b, tensor::RankOp op) {
  return b.toIndex(b.readWord(b.getHandle(op.getTensor()), b.word(TensorRank)));
}

static Value lower(Builder &b, tensor::DimOp op) {
  Value handle = b.getHandle(op.getSource());
  TensorType type = op.getSource().getType();
  Word axis = b.toWord(op.getIndex());
  Word rank = type.hasRank() ? b.word(type.getRank())
                             : b.readWord(handle, b.word(TensorRank));
  b.require(b.test(Predicate::ult, axis, rank),
            "there is no dimension %lld in rank %lld", axis, rank);
  return b.toIndex(b.readWord(handle, b.add(b.word(TensorSizes), axis)));
}

/// Checks that the tensor `handle`, which was a `given`, is one of `type`.
static Value castTensor(Builder &b, Value handle, TensorType given,
                        TensorType type) {
  if (!type.hasRank())
    return handle;
  if (!given.hasRank()) {
    Word rank = b.readWord(handle, b.word(TensorRank));
    b.require(b.test(Predicate::eq, rank, b.word(type.getRank())),
              "the rank is %lld, and must be %lld", rank,
              b.word(type.getRank()));
  }
  for (int64_t axis : llvm::seq(type.getRank()))
    if (!type.isDynamicDim(axis) &&
        (!given.hasRank() || given.isDynamicDim(axis)))
      b.requireSameSizes(b.readWord(handle, b.word(TensorSizes + axis)),
                         b.word(type.getDimSize(axis)));
  return handle;
}

/// `sizes` points to `rank` words.
static Value reshape(Builder &b, Operation *op, Word rank, Value sizes) {
  Value handle =
      b.call("reshape", b.getPointerType(),
             {b.getHandle(op->getOperand(0)), b.get(rank), sizes,
              b.getMessage("%lld elements cannot be made into %lld")});
  auto type = cast<TensorType>(op->getResult(0).getType());
  return castTensor(b, handle, UnrankedTensorType::get(type.getElementType()),
                    type);
}

static Words multiplyGroups(Builder &b, ArrayRef<Word> sizes,
                            ArrayRef<ReassociationIndices> groups) {
  Words products(groups.size(), b.word(1));
  for (auto [product, group] : llvm::zip(products, groups))
    for (int64_t axis : group)
      product = b.multiply(product, sizes[axis]);
  return products;
}

static Value lower(Builder &b, tensor::ExpandShapeOp op) {
  Words sizes = b.toWords(op.getMixedOutputShape());
  Words before = b.getBuffer(op.getSrc()).sizes;
  b.requireSameSizes(before,
                     multiplyGroups(b, sizes, op.getReassociationIndices()));
  return reshape(b, op, b.word(std::ssize(sizes)), b.passWords(sizes));
}

static Value lower(Builder &b, tensor::CollapseShapeOp op) {
  Words sizes = multiplyGroups(b, b.getBuffer(op.getSrc()).sizes,
                               op.getReassociationIndices());
  return reshape(b, op, b.word(std::ssize(sizes)), b.passWords(sizes));
}

static Value lower(Builder &b, tensor::ReshapeOp op) {
  Buffer shape = b.getBuffer(op.getShape());
  Value words =
      generate(b, RankedTensorType::get(ShapedType::kDynamic, b.getI64Type()),
               shape.sizes, [&](ArrayRef<Word> at) {
                 return b.get(b.toWord(b.load(shape, at)));
               });
  Value handle = reshape(b, op, shape.sizes.front(),
                         b.getNew(words, b.getI64Type(), shape.sizes).data);
  b.call("release", nullptr, words);
  return handle;
}

/// The tensor has what the memref holds at this point.
static Value lower(Builder &b, bufferization::ToTensorOp op) {
  Buffer source = b.getBuffer(op.getBuffer());
  return create(b, cast<RankedTensorType>(op->getResult(0).getType()),
                source.sizes,
                [&](const Buffer &result) { b.copy(source, result); });
}

/// For an op of arith or math on whole tensors.
static Results lowerElementwise(Builder &b, Operation *op) {
  llvm::MapVector<Value, Buffer> inputs;
  for (Value operand : op->getOperands())
    if (isBuffer(operand.getType()))
      inputs[operand] = b.getBuffer(operand);
  const Words &sizes = inputs.front().second.sizes;
  for (const Buffer &input : llvm::make_second_range(inputs))
    b.requireSameSizes(sizes, input.sizes);
  Results handles;
  SmallVector<Buffer, 1> outputs;
  for (Type type : op->getResultTypes())
    handles.push_back(
        create(b, cast<RankedTensorType>(type), sizes,
               [&](const Buffer &output) { outputs.push_back(output); }));
  b.forEach(sizes, [&](ArrayRef<Word> indices) {
    IRMapping elements;
    for (auto &[operand, input] : inputs)
      elements.map(operand, b.load(input, indices));
    Operation *scalar = b.clone(*op, elements);
    for (auto [result, output] : llvm::zip(scalar->getResults(), outputs)) {
      result.setType(output.element);
      b.store(result, output, indices);
    }
  });
  return handles;
}

std::optional<Results> lowerTensorOp(Builder &b, Operation *op) {
  auto lowerIt = [&](auto known) { return lower(b, known); };
  // These take unknown ranks too.
  Value result =
      TypeSwitch<Operation *, Value>(op)
          .Case<tensor::DimOp, tensor::RankOp, tensor::ReshapeOp>(lowerIt)
          .Case<tensor::CastOp, tensor::BitcastOp>([&](auto cast) {
            return castTensor(b, b.getHandle(cast.getSource()),
                              cast.getSource().getType(), cast.getType());
          })
          .Default([](Operation *) { return Value(); });
  if (result)
    return Results{result};
  if (!hasOnlyBuffers(op))
    return std::nullopt;
  result =
      TypeSwitch<Operation *, Value>(op)
          .Case<tensor::EmptyOp, tensor::SplatOp, tensor::GenerateOp,
                tensor::FromElementsOp, tensor::ExtractOp, tensor::InsertOp,
                tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::PadOp,
                tensor::ConcatOp, tensor::ExpandShapeOp,
                tensor::CollapseShapeOp, bufferization::ToTensorOp>(lowerIt)
          .Default([](Operation *) { return Value(); });
  if (result)
    return Results{result};

  if (op->getNumResults() == 0 ||
      !llvm::all_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
    return std::nullopt;
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return Results{b.wrapConstant(cast<ElementsAttr>(constant.getValue()))};
  if (isa<ub::PoisonOp>(op))
    return Results{
        create(b, type, llvm::map_to_vector(type.getShape(), [&](int64_t size) {
                 return b.word(std::max<int64_t>(size, 0));
               }))};
  if (OpTrait::hasElementwiseMappableTraits(op) &&
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
    return lowerElementwise(b, op);
  return std::nullopt;
}

} // namespace mlird::plain
