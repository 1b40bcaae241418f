//===- WidenFactors.cpp - Converts narrow floats before a product ---------===//

// A kernel converts its panel once for many rows, but would convert each of the
// other factor's scalars again for every strip of columns.
//
//   generic ins(%x: f16, %w: f16) {          %wide = generic ins(%x) { extf }
//     sum + extf(x) * extf(w)          =>    generic ins(%wide, %w) {
//   }                                          sum + x * extf(w)
//                                            }

#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Kernels/Product.h"

using namespace mlir;

namespace mlird::codegen {

static Value createWide(Operation *cast, Value narrow, Location loc,
                        OpBuilder &b) {
  int64_t rank = llvm::cast<RankedTensorType>(narrow.getType()).getRank();
  Value empty =
      tensor::EmptyOp::create(b, loc, tensor::getMixedSizes(b, loc, narrow),
                              cast->getResult(0).getType());
  AffineMap same = b.getMultiDimIdentityMap(rank);
  return linalg::GenericOp::create(
             b, loc, empty.getType(), narrow, empty, ArrayRef{same, same},
             SmallVector<utils::IteratorType>(rank,
                                              utils::IteratorType::parallel),
             [&](OpBuilder &inside, Location, ValueRange elements) {
               Operation *copy = inside.clone(*cast);
               copy->setOperand(0, elements.front());
               linalg::YieldOp::create(inside, loc, copy->getResults());
             })
      .getResult(0);
}

LogicalResult widenFactors(ModuleOp module) {
  module.walk([](linalg::GenericOp op) {
    std::optional<Product> product = Product::match(op);
    if (!product || !op.hasPureTensorSemantics())
      return;
    Product::Factor &scalars = product->scalars;
    if (scalars.casts.size() != 1 || !isa<arith::ExtFOp>(scalars.casts.front()))
      return;
    Operation *cast = scalars.casts.front();
    OpBuilder b(op);
    scalars.operand->set(
        createWide(cast, scalars.operand->get(), op.getLoc(), b));
    scalars.argument.setType(cast->getResult(0).getType());
    cast->getResult(0).replaceAllUsesWith(scalars.argument);
    cast->erase();
  });
  return success();
}

} // namespace mlird::codegen
