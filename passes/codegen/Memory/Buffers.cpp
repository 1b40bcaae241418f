//===- Buffers.cpp - The buffers behind a function's tensors --------------===//

#include "passes/codegen/Memory/Buffers.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;

namespace mlird::codegen {

bool putsBack(tensor::InsertSliceOp insert, tensor::ExtractSliceOp slice) {
  return insert.getDest() == slice.getSource() &&
         insert.isSameAs(slice, isEqualConstantIntOrValue);
}

View &Buffers::defineBuffer(Value tensor, bool isWritable, bool isOwned) {
  Buffer &buffer = buffers.emplace_back();
  if (isWritable)
    buffer.home = tensor.getParentBlock();
  if (isOwned)
    buffer.owner = tensor;
  defineView(tensor, {.buffer = &buffer});
  return views[tensor];
}

void Buffers::defineView(Value tensor, View view) {
  views[tensor] = view;
  Buffer *buffer = view.buffer;
  if (buffer->home != tensor.getParentBlock())
    return;
  // Sizes are in the descriptor, which outlives the buffer.
  for (OpOperand &use : tensor.getUses())
    if (!isa<tensor::DimOp, tensor::RankOp>(use.getOwner()))
      buffer->pending.insert(&use);
  if (!view.isWhole)
    buffer->parts.push_back(tensor);
  touched[buffer->home].push_back(buffer);
}

/// Whether `use` is the destination of an insert_slice that replaces all of
/// `view`, as that of a tile does. It never sees what was there.
bool Buffers::isOverwritten(OpOperand &use, View view) const {
  auto insert = dyn_cast<tensor::InsertSliceOp>(use.getOwner());
  if (!insert || &use != &insert.getDestMutable())
    return false;
  for (; view.slice; view = getView(view.slice.getSource()))
    if (putsBack(insert, view.slice))
      return true;
  return false;
}

/// Whether two slices of one tensor have no element in common. Where reshapes
/// lie between, static sizes ensure that an index means the same in both.
static bool areDisjoint(OffsetSizeAndStrideOpInterface x,
                        OffsetSizeAndStrideOpInterface y, ShapedType whole) {
  auto isBefore = [](OffsetSizeAndStrideOpInterface first,
                     OffsetSizeAndStrideOpInterface second, int64_t dim) {
    return !first.isDynamicOffset(dim) && !first.isDynamicSize(dim) &&
           !second.isDynamicOffset(dim) && first.getStaticStrides()[dim] == 1 &&
           second.getStaticStrides()[dim] == 1 &&
           first.getStaticOffsets()[dim] + first.getStaticSizes()[dim] <=
               second.getStaticOffsets()[dim];
  };
  for (int64_t dim = whole.getRank() - 1; dim >= 0 && !whole.isDynamicDim(dim);
       --dim)
    if (isBefore(x, y, dim) || isBefore(y, x, dim))
      return true;
  return false;
}

/// Whether `use` is of another part of the buffer than the op of `written`
/// writes to, as with the parts of a concatenation.
bool Buffers::isElsewhere(OpOperand &use, OpOperand &written) const {
  using Part = std::pair<OffsetSizeAndStrideOpInterface, Value>;
  auto getPartsAround = [&](Value tensor) {
    constexpr size_t maxDepth = 4;
    SmallVector<Part, maxDepth> parts;
    while (tensor::ExtractSliceOp slice = getView(tensor).slice) {
      parts.emplace_back(slice, tensor = slice.getSource());
      if (parts.size() == maxDepth)
        break;
    }
    return parts;
  };
  SmallVector<Part> targets = getPartsAround(written.get());
  if (auto insert = dyn_cast<tensor::InsertSliceOp>(written.getOwner()))
    targets.emplace_back(insert, insert.getDest());
  for (auto [part, around] : getPartsAround(use.get()))
    for (auto [target, whole] : targets) {
      View x = getView(around), y = getView(whole);
      bool isSame = x.slice ? x.slice == y.slice : x.isWhole && y.isWhole;
      if (isSame && around.getType() == whole.getType() &&
          areDisjoint(part, target, cast<ShapedType>(whole.getType())))
        return true;
    }
  return false;
}

bool Buffers::canWrite(OpOperand &operand,
                       function_ref<bool(OpOperand &)> isHarmless) {
  View view = getView(operand.get());
  return view.buffer->home == operand.getOwner()->getBlock() &&
         llvm::all_of(view.buffer->pending, [&](OpOperand *use) {
           return use == &operand || isOverwritten(*use, view) ||
                  isElsewhere(*use, operand) ||
                  (isHarmless && isHarmless(*use));
         });
}

Value Buffers::createCopy(Value tensor, Operation *before, bool needsElements) {
  ImplicitLocOpBuilder b(before->getLoc(), before);
  auto type = cast<RankedTensorType>(tensor.getType());
  if (needsElements && !getView(tensor).isUndefined)
    return bufferization::AllocTensorOp::create(b, type, ValueRange(), tensor);
  SmallVector<Value> sizes;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      sizes.push_back(tensor::DimOp::create(b, tensor, dim));
  return bufferization::AllocTensorOp::create(b, type, sizes);
}

void Buffers::moveSlicesAway(OpOperand &operand) {
  auto isOfSlice = [&](OpOperand &use) {
    return !getView(use.get()).isWhole &&
           isa<RankedTensorType>(use.get().getType());
  };
  View view = getView(operand.get());
  if (!view.isWhole || !canWrite(operand, isOfSlice))
    return;
  Buffer &buffer = *view.buffer;
  // Another branch of the same op may have to move them too.
  llvm::erase_if(buffer.parts, [&](Value part) {
    Value copy;
    for (OpOperand &use : llvm::make_early_inc_range(part.getUses())) {
      if (!buffer.pending.erase(&use))
        continue;
      if (!copy)
        copy = createCopy(part, operand.getOwner(), /*needsElements=*/true);
      use.set(copy);
    }
    if (copy)
      defineBuffer(copy, /*isWritable=*/true, /*isOwned=*/true);
    return part.getParentBlock() == buffer.home;
  });
}

LogicalResult Buffers::copy(OpOperand &operand, bool needsElements) {
  Operation *op = operand.getOwner();
  Value tensor = operand.get();
  Value ranked = tensor;
  if (auto cast = tensor.getDefiningOp<tensor::CastOp>();
      cast && !cast.getType().hasRank())
    ranked = cast.getSource();
  if (!isa<RankedTensorType>(ranked.getType()))
    return op->emitError("native code cannot copy a value of unknown rank");
  release(getView(tensor).buffer, operand, op->getBlock());
  Value copy = createCopy(ranked, op, needsElements);
  if (OpBuilder b(op); ranked != tensor)
    copy = tensor::CastOp::create(b, op->getLoc(), tensor.getType(), copy);
  operand.set(copy);
  defineBuffer(operand.get(), /*isWritable=*/true, /*isOwned=*/true);
  return success();
}

LogicalResult Buffers::handOver(OpOperand &operand) {
  View view = getView(operand.get());
  bool isOurs = view.buffer->owner && view.isWhole && view.isDense;
  if (!(isOurs && canWrite(operand)) && failed(copy(operand)))
    return failure();
  getView(operand.get()).buffer->owner = nullptr;
  return success();
}

void Buffers::release(Buffer *buffer, OpOperand &use, Block *block) {
  if (buffer->home == block && buffer->pending.erase(&use))
    touched[block].push_back(buffer);
}

SmallVector<Value> Buffers::takeUnused(Block *block) {
  SmallVector<Value> owners;
  for (Buffer *buffer : std::exchange(touched[block], {}))
    if (buffer->owner && buffer->pending.empty())
      owners.push_back(std::exchange(buffer->owner, nullptr));
  return owners;
}

void Buffers::moveInto(Buffer *buffer, Value owner, Block *block,
                       ArrayRef<OpOperand *> uses) {
  buffer->home = block;
  buffer->owner = owner;
  buffer->pending = {uses.begin(), uses.end()};
  touched[block].push_back(buffer);
}

} // namespace mlird::codegen
