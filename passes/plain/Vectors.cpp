//===- Vectors.cpp - Makes loops of the vector ops that have indices ------===//

// Upstream unrolls these, by patterns that a pipeline under test uses too. Here
// each vector goes to the stack, and loops work on one element at a time.

#include "passes/plain/Lowerings.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::plain {

/// A scalar has no shape.
static ArrayRef<int64_t> getShape(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getShape() : ArrayRef<int64_t>();
}

static Buffer allocate(Builder &b, Type type) {
  Type element = getElementTypeOrSelf(type);
  return b.getDense(
      b.allocateOnStack(b.getStoredType(element),
                        ShapedType::getNumElements(getShape(type))),
      element, llvm::map_to_vector(getShape(type), [&](int64_t n) {
        return b.word(n);
      }));
}

/// In LLVM a vector is arrays of rows. Calls `visit` with the position of each
/// row, its address in `slot`, and its type in memory, where a bool is a byte.
static void
forEachRow(Builder &b, VectorType type, const Buffer &slot,
           function_ref<void(ArrayRef<int64_t>, Value, Type)> visit) {
  ArrayRef<int64_t> outer = type.getShape().drop_back(type.getRank() ? 1 : 0);
  int64_t width = type.getRank() ? type.getShape().back() : 1;
  Type stored =
      slot.element.isInteger(1) ? b.getI8Type() : b.getStoredType(slot.element);
  SmallVector<int64_t> strides = computeSuffixProduct(outer);
  for (int64_t row : llvm::seq(ShapedType::getNumElements(outer)))
    visit(delinearize(row, strides),
          b.getAddress(slot.data, stored, b.word(row * width)),
          VectorType::get(width, stored));
}

static Buffer spill(Builder &b, Value value) {
  Buffer slot = allocate(b, value.getType());
  auto type = dyn_cast<VectorType>(value.getType());
  if (!type) {
    b.store(value, slot, {});
    return slot;
  }
  Value rows = b.castTo(b.getStoredType(type), value);
  forEachRow(
      b, type, slot, [&](ArrayRef<int64_t> at, Value address, Type wide) {
        Value row =
            at.empty() ? rows : LLVM::ExtractValueOp::create(b, rows, at);
        if (row.getType() != wide)
          row = LLVM::ZExtOp::create(b, wide, row);
        LLVM::StoreOp::create(b, row, address, /*alignment=*/1);
      });
  return slot;
}

static Results restore(Builder &b, const Buffer &slot, Type result) {
  auto type = dyn_cast<VectorType>(result);
  if (!type)
    return {b.load(slot, {})};
  Value rows = LLVM::ZeroOp::create(b, b.getStoredType(type));
  forEachRow(
      b, type, slot, [&](ArrayRef<int64_t> at, Value address, Type wide) {
        Value row = LLVM::LoadOp::create(b, wide, address, /*alignment=*/1);
        if (slot.element.isInteger(1))
          row = LLVM::TruncOp::create(
              b, cast<VectorType>(wide).clone(slot.element), row);
        rows = at.empty() ? row : LLVM::InsertValueOp::create(b, rows, row, at);
      });
  return {rows};
}

/// `map` is a permutation of some of the `indices`.
static Words permute(AffineMap map, ArrayRef<Word> indices) {
  return applyPermutationMap(map, indices);
}

/// Calls `visit` for each element of the vector that is in bounds and not
/// masked off, with its indices there and in `memory`.
static void
forEachMoved(Builder &b, VectorTransferOpInterface op, const Buffer &memory,
             const Buffer &lanes,
             function_ref<void(ArrayRef<Word>, ArrayRef<Word>)> visit) {
  Words start = b.toWords(op.getIndices());
  std::optional<Buffer> mask;
  if (op.getMask())
    mask = spill(b, op.getMask());
  b.forEach(lanes.sizes, [&](ArrayRef<Word> at) {
    Words place = start, inMask(start.size());
    Value isMoved;
    for (auto [dim, index] :
         llvm::enumerate(op.getPermutationMap().getResults())) {
      auto moving = dyn_cast<AffineDimExpr>(index);
      if (!moving)
        continue;
      unsigned axis = moving.getPosition();
      place[axis] = b.add(place[axis], inMask[axis] = at[dim]);
      // Only the upper end is padded. A negative index is undefined.
      if (!op.isDimInBounds(dim))
        isMoved = b.both(
            isMoved, b.test(Predicate::slt, place[axis], memory.sizes[axis]));
    }
    if (mask) {
      // It has the dimensions that move, in the order of the memory.
      llvm::erase(inMask, Word());
      inMask.resize(mask->sizes.size(), b.word(0));
      isMoved = b.both(isMoved, b.load(*mask, inMask));
    }
    b.branch(isMoved, [&] {
      b.checkIndices(memory, place);
      visit(at, place);
    });
  });
}

static Results lower(Builder &b, vector::TransferReadOp op) {
  Buffer source = b.getBuffer(op.getBase()), lanes = allocate(b, op.getType());
  b.forEach(lanes.sizes,
            [&](ArrayRef<Word> at) { b.store(op.getPadding(), lanes, at); });
  forEachMoved(b, op, source, lanes,
               [&](ArrayRef<Word> at, ArrayRef<Word> place) {
                 b.store(b.load(source, place), lanes, at);
               });
  return restore(b, lanes, op.getType());
}

static Results lower(Builder &b, vector::TransferWriteOp op) {
  Results results;
  auto tensor = dyn_cast<RankedTensorType>(op.getBase().getType());
  Buffer target =
      tensor ? b.getBuffer(results.emplace_back(b.makeWritable(op.getBase())),
                           tensor)
             : b.getBuffer(op.getBase());
  Buffer lanes = spill(b, op.getVector());
  forEachMoved(b, op, target, lanes,
               [&](ArrayRef<Word> at, ArrayRef<Word> place) {
                 b.store(b.load(lanes, at), target, place);
               });
  return results;
}

static Results lower(Builder &b, vector::TransposeOp op) {
  Buffer source = spill(b, op.getVector()), lanes = allocate(b, op.getType());
  applyPermutationToVector(source.sizes, op.getPermutation());
  applyPermutationToVector(source.strides, op.getPermutation());
  b.copy(source, lanes);
  return restore(b, lanes, op.getType());
}

/// Combines a term for each point of `shape` into `first`, at what `map` gives.
static Results reduce(Builder &b, Operation *op, vector::CombiningKind kind,
                      ArrayRef<int64_t> shape, Value first, AffineMap map,
                      function_ref<Value(ArrayRef<Word>)> getTerm) {
  Buffer totals = spill(b, first);
  std::optional<Buffer> mask;
  if (auto masking = dyn_cast<vector::MaskOp>(op->getParentOp()))
    mask = spill(b, masking.getMask());
  auto sizes = llvm::map_to_vector(shape, [&](int64_t n) { return b.word(n); });
  b.forEach(sizes, [&](ArrayRef<Word> at) {
    b.branch(mask ? b.load(*mask, at) : Value(), [&] {
      Words place = permute(map, at);
      Value term = getTerm(at), total = b.load(totals, place);
      b.store(vector::makeArithReduction(b, b.getLoc(), kind, term, total),
              totals, place);
    });
  });
  return restore(b, totals, first.getType());
}

static Results lower(Builder &b, vector::MultiDimReductionOp op) {
  Buffer terms = spill(b, op.getSource());
  AffineMap kept = b.getMultiDimIdentityMap(terms.sizes.size())
                       .dropResults(op.getReductionDims());
  return reduce(b, op, op.getKind(), op.getSourceVectorType().getShape(),
                op.getAcc(), kept,
                [&](ArrayRef<Word> at) { return b.load(terms, at); });
}

static Results lower(Builder &b, vector::ContractionOp op) {
  Buffer left = spill(b, op.getLhs()), right = spill(b, op.getRhs());
  SmallVector<AffineMap, 4> maps = op.getIndexingMapsArray();
  SmallVector<int64_t> shape(maps[0].getNumDims());
  for (auto [map, operand] : llvm::zip(maps, op->getOperands().take_front(2)))
    for (auto [dim, size] : llvm::enumerate(getShape(operand.getType())))
      shape[map.getDimPosition(dim)] = size;
  Type type = getElementTypeOrSelf(op.getAcc());
  auto widen = [&](Value factor) -> Value {
    if (factor.getType() == type)
      return factor;
    if (isa<FloatType>(type))
      return arith::ExtFOp::create(b, type, factor);
    return arith::ExtSIOp::create(b, type, factor);
  };
  return reduce(b, op, op.getKind(), shape, op.getAcc(), maps[2],
                [&](ArrayRef<Word> at) -> Value {
                  Value x = widen(b.load(left, permute(maps[0], at)));
                  Value y = widen(b.load(right, permute(maps[1], at)));
                  if (isa<FloatType>(type))
                    return arith::MulFOp::create(b, x, y);
                  return arith::MulIOp::create(b, x, y);
                });
}

/// A memref of vectors gives one of them whole.
template <typename Op>
static void checkBlock(Builder &b, Op op) {
  Buffer memory = b.getBuffer(op.getBase());
  Words place = b.toWords(op.getIndices());
  b.checkIndices(memory, place);
  if (isa<VectorType>(memory.element))
    return;
  for (auto [index, size] : llvm::zip(
           llvm::reverse(place), llvm::reverse(op.getVectorType().getShape())))
    index = b.add(index, b.word(size - 1));
  b.checkIndices(memory, place);
}

static void forEachSetLane(Builder &b, Value mask,
                           function_ref<void(ArrayRef<Word>)> visit) {
  Buffer lanes = spill(b, mask);
  b.forEach(lanes.sizes, [&](ArrayRef<Word> at) {
    b.branch(b.load(lanes, at), [&] { visit(at); });
  });
}

template <typename Op>
static void checkMasked(Builder &b, Op op) {
  Buffer memory = b.getBuffer(op.getBase());
  Words start = b.toWords(op.getIndices());
  forEachSetLane(b, op.getMask(), [&](ArrayRef<Word> at) {
    Words place = start;
    for (auto [index, lane] :
         llvm::zip(llvm::reverse(place), llvm::reverse(at)))
      index = b.add(index, lane);
    b.checkIndices(memory, place);
  });
}

/// The lanes that are set lie next to each other in memory.
template <typename Op>
static void checkCompressed(Builder &b, Op op) {
  Buffer memory = b.getBuffer(op.getBase()), next = allocate(b, b.getI64Type());
  Words place = b.toWords(op.getIndices());
  if (place.empty())
    return;
  b.store(b.get(place.back()), next, {});
  forEachSetLane(b, op.getMask(), [&](ArrayRef<Word>) {
    place.back() = b.load(next, {});
    b.checkIndices(memory, place);
    b.store(b.get(b.add(place.back(), b.word(1))), next, {});
  });
}

/// A lane may lie in another row, since upstream's vectorizer counts on that.
template <typename Op>
static void checkScattered(Builder &b, Op op) {
  Buffer memory = b.getBuffer(op.getBase());
  Word start = b.word(0), extent = b.word(1);
  for (auto [index, size, stride] : llvm::zip_equal(
           b.toWords(op.getOffsets()), memory.sizes, memory.strides)) {
    start = b.add(start, b.multiply(index, stride));
    extent = b.add(extent, b.multiply(b.add(size, b.word(-1)), stride));
  }
  Word step = memory.strides.empty() ? b.word(1) : memory.strides.back();
  Buffer offsets = spill(b, op.getIndices());
  forEachSetLane(b, op.getMask(), [&](ArrayRef<Word> at) {
    for (Word size : memory.sizes)
      b.require(b.test(Predicate::ult, b.word(0), size),
                "the memref has no elements");
    Word index = b.add(start, b.multiply(b.toWord(b.load(offsets, at)), step));
    b.require(b.test(Predicate::ult, index, extent),
              "index %lld is out of bounds for size %lld", index, extent);
  });
}

/// Whether a vector in memory has its elements where an array has them.
static bool canSpill(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  Type element = getElementTypeOrSelf(type);
  if ((vector && vector.isScalable()) || !element.isIntOrIndexOrFloat())
    return false;
  return element.isIndex() ||
         llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                            element.getIntOrFloatBitWidth());
}

/// These ops are only checked, and stay for upstream's conversion.
static void checkAccess(Builder &b, Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case<vector::LoadOp, vector::StoreOp>(
          [&](auto known) { checkBlock(b, known); })
      .Case<vector::MaskedLoadOp, vector::MaskedStoreOp>([&](auto known) {
        if (canSpill(known.getMask().getType()))
          checkMasked(b, known);
      })
      .Case<vector::ExpandLoadOp, vector::CompressStoreOp>([&](auto known) {
        if (canSpill(known.getMask().getType()))
          checkCompressed(b, known);
      })
      .Case<vector::GatherOp, vector::ScatterOp>([&](auto known) {
        if (canSpill(known.getIndices().getType()))
          checkScattered(b, known);
      });
}

std::optional<Results> lowerVectorOp(Builder &b, Operation *op) {
  checkAccess(b, op);
  using Maybe = std::optional<Results>;
  // `plain-expand-ops` has made the mask of a transfer an operand.
  if (isa<VectorTransferOpInterface>(op) &&
      isa<vector::MaskOp>(op->getParentOp()))
    return std::nullopt;
  return TypeSwitch<Operation *, Maybe>(op)
      .Case<vector::TransferReadOp, vector::TransferWriteOp,
            vector::TransposeOp, vector::MultiDimReductionOp,
            vector::ContractionOp>([&](auto known) -> Maybe {
        if (!llvm::all_of(op->getOperandTypes(), canSpill) ||
            !llvm::all_of(op->getResultTypes(), canSpill))
          return std::nullopt;
        return lower(b, known);
      })
      .Default([](Operation *) { return std::nullopt; });
}

} // namespace mlird::plain
