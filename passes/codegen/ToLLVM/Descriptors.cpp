//===- Descriptors.cpp - Checks the memrefs that C passes -----------------===//

#include "passes/codegen/ToLLVM/Descriptors.h"

#include "passes/codegen/ToLLVM/Messages.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::codegen {

/// The type with the same descriptor that takes none of it for granted.
static MemRefType relax(MemRefType type) {
  SmallVector<int64_t> unknown(type.getRank(), ShapedType::kDynamic);
  return MemRefType::get(
      unknown, type.getElementType(),
      StridedLayoutAttr::get(type.getContext(), ShapedType::kDynamic, unknown),
      type.getMemorySpace());
}

/// Gives `argument` as a `type`, after asserting that it is one. Strides that
/// are never used, as along a size of 1, may be anything.
static Value checkDescriptor(ImplicitLocOpBuilder &b, Value argument,
                             MemRefType type, const Twine &subject) {
  auto index = [&](int64_t n) -> Value {
    return arith::ConstantIndexOp::create(b, n);
  };
  auto equals = [&](Value x, Value y) -> Value {
    return arith::CmpIOp::create(b, arith::CmpIPredicate::eq, x, y);
  };
  auto require = [&](Value condition, const Twine &problem) {
    cf::AssertOp::create(b, condition, (subject + " " + problem).str())
        ->setAttr(badArgumentAttribute, b.getUnitAttr());
  };
  auto given = memref::ExtractStridedMetadataOp::create(b, argument);
  Value isDense = equals(given.getOffset(), index(0));
  OpFoldResult count = b.getIndexAttr(1);
  Value countValue = index(1);
  SmallVector<OpFoldResult> sizes(type.getRank()), strides(type.getRank());
  for (int64_t axis : llvm::reverse(llvm::seq(type.getRank()))) {
    Value size = given.getSizes()[axis];
    sizes[axis] = size;
    if (!type.isDynamicDim(axis)) {
      int64_t wanted = type.getDimSize(axis);
      require(equals(size, index(wanted)),
              "must have size " + Twine(wanted) + " along axis " + Twine(axis));
      sizes[axis] = b.getIndexAttr(wanted);
      size = index(wanted);
    } else {
      require(
          arith::CmpIOp::create(b, arith::CmpIPredicate::sge, size, index(0)),
          "must not have a negative size along axis " + Twine(axis));
    }
    strides[axis] = count;
    Value fits =
        arith::OrIOp::create(b, equals(size, index(1)),
                             equals(given.getStrides()[axis], countValue));
    isDense = arith::AndIOp::create(b, isDense, fits);
    countValue = arith::MulIOp::create(b, countValue, size);
    if (isa<Attribute>(count) && !type.isDynamicDim(axis))
      count =
          b.getIndexAttr(*getConstantIntValue(count) * type.getDimSize(axis));
    else
      count = countValue;
  }
  require(arith::OrIOp::create(b, isDense, equals(countValue, index(0))),
          "must be dense and row-major, with offset 0");
  return memref::ReinterpretCastOp::create(b, type, given.getBaseBuffer(),
                                           b.getIndexAttr(0), sizes, strides);
}

Value loadCheckedDescriptor(ImplicitLocOpBuilder &b, const ValueMemory &memory,
                            Value address, BaseMemRefType type,
                            const Twine &subject) {
  auto dense = dyn_cast<MemRefType>(type);
  if (!dense || !dense.getLayout().isIdentity())
    return memory.load(b, type, address);
  return checkDescriptor(b, memory.load(b, relax(dense), address), dense,
                         subject);
}

} // namespace mlird::codegen
