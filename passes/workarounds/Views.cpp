//===- Views.cpp - Lowers views to offsets and strides --------------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::workarounds {
namespace {

/// Where the elements of a memref lie in its allocation.
struct Layout {
  Value offset;
  SmallVector<Value> sizes, strides;
};

class ViewBuilder : public ImplicitLocOpBuilder {
public:
  explicit ViewBuilder(Operation *view)
      : ImplicitLocOpBuilder(view->getLoc(), view) {}

  Layout getLayout(TypedValue<MemRefType> buffer);
  Layout getLayout(memref::SubViewOp view);
  Layout getLayout(memref::ExpandShapeOp view);
  Layout getLayout(memref::CollapseShapeOp view);
  Value createView(Value source, MemRefType type, const Layout &layout);

private:
  Value getIndex(int64_t number) {
    return arith::ConstantIndexOp::create(*this, number);
  }
  SmallVector<Value> getValues(ArrayRef<OpFoldResult> numbers) {
    return getValueOrCreateConstantIndexOp(*this, getLoc(), numbers);
  }
  Value multiply(Value x, Value y) { return createOrFold<arith::MulIOp>(x, y); }
};

} // namespace

Layout ViewBuilder::getLayout(TypedValue<MemRefType> buffer) {
  auto given = memref::ExtractStridedMetadataOp::create(*this, buffer);
  auto choose = [&](int64_t known, Value value) {
    return ShapedType::isStatic(known) ? getIndex(known) : value;
  };
  auto [strides, offset] = buffer.getType().getStridesAndOffset();
  Layout layout{choose(offset, given.getOffset())};
  for (auto [dim, size] : llvm::enumerate(buffer.getType().getShape())) {
    layout.sizes.push_back(choose(size, given.getSizes()[dim]));
    layout.strides.push_back(choose(strides[dim], given.getStrides()[dim]));
  }
  return layout;
}

/// It does not matter which of two neighbouring unit dimensions is dropped, as
/// the stride of one is never used.
Layout ViewBuilder::getLayout(memref::SubViewOp view) {
  Layout source = getLayout(view.getSource()), layout{source.offset};
  ArrayRef<int64_t> shape = view.getType().getShape();
  SmallVector<Value> starts = getValues(view.getMixedOffsets());
  SmallVector<Value> sizes = getValues(view.getMixedSizes());
  SmallVector<Value> steps = getValues(view.getMixedStrides());
  for (auto [dim, size] : llvm::enumerate(view.getStaticSizes())) {
    layout.offset = createOrFold<arith::AddIOp>(
        layout.offset, multiply(starts[dim], source.strides[dim]));
    if (shape.empty() || shape.front() != size)
      continue;
    shape = shape.drop_front();
    layout.sizes.push_back(sizes[dim]);
    layout.strides.push_back(multiply(steps[dim], source.strides[dim]));
  }
  return layout;
}

Layout ViewBuilder::getLayout(memref::ExpandShapeOp view) {
  Layout source = getLayout(view.getSrc());
  Layout layout{source.offset, getValues(view.getMixedOutputShape())};
  layout.strides.assign(layout.sizes.size(), getIndex(1));
  for (auto [from, group] : llvm::enumerate(view.getReassociationIndices())) {
    Value stride = source.strides[from];
    for (int64_t dim : llvm::reverse(group)) {
      layout.strides[dim] = stride;
      stride = multiply(stride, layout.sizes[dim]);
    }
  }
  return layout;
}

/// A group has the stride of its last dimension that is not of size 1.
Layout ViewBuilder::getLayout(memref::CollapseShapeOp view) {
  Layout source = getLayout(view.getSrc()), layout{source.offset};
  Value one = getIndex(1);
  for (const ReassociationIndices &group : view.getReassociationIndices()) {
    Value size = one, stride = source.strides[group.front()];
    for (int64_t dim : group) {
      size = multiply(size, source.sizes[dim]);
      Value isUnit = createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq,
                                                 source.sizes[dim], one);
      stride =
          createOrFold<arith::SelectOp>(isUnit, stride, source.strides[dim]);
    }
    layout.sizes.push_back(size);
    layout.strides.push_back(stride);
  }
  return layout;
}

Value ViewBuilder::createView(Value source, MemRefType type,
                              const Layout &layout) {
  auto choose = [&](int64_t known, Value value) -> OpFoldResult {
    if (ShapedType::isStatic(known))
      return getIndexAttr(known);
    return value;
  };
  auto [knownStrides, offset] = type.getStridesAndOffset();
  SmallVector<OpFoldResult> sizes, strides;
  for (auto [dim, size] : llvm::enumerate(type.getShape())) {
    sizes.push_back(choose(size, layout.sizes[dim]));
    strides.push_back(choose(knownStrides[dim], layout.strides[dim]));
  }
  return memref::ReinterpretCastOp::create(
      *this, type, source, choose(offset, layout.offset), sizes, strides);
}

template <typename ViewOp>
static LogicalResult lowerView(ViewOp view) {
  Value source = view.getViewSource();
  if (!cast<MemRefType>(source.getType()).isStrided() ||
      !view.getType().isStrided())
    return view.emitOpError("needs a strided layout in native code");
  ViewBuilder b(view);
  view.replaceAllUsesWith(
      b.createView(source, view.getType(), b.getLayout(view)));
  view.erase();
  return success();
}

LogicalResult lowerViews(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case<memref::SubViewOp, memref::ExpandShapeOp,
              memref::CollapseShapeOp>(
            [](auto view) { return lowerView(view); })
        .Default([](Operation *) { return success(); });
  });
  return failure(result.wasInterrupted());
}

} // namespace mlird::workarounds
