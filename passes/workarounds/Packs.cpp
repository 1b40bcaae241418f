//===- Packs.cpp - Lowers linalg.pack and linalg.unpack -------------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

namespace mlird::workarounds {

LogicalResult lowerPack(RewriterBase &rewriter, linalg::PackOp pack) {
  return linalg::lowerPack(rewriter, pack,
                           /*lowerPadLikeWithInsertSlice=*/false);
}

LogicalResult lowerUnPack(RewriterBase &rewriter, linalg::UnPackOp unpack) {
  return linalg::lowerUnPack(rewriter, unpack,
                             /*lowerUnpadLikeWithExtractSlice=*/false);
}

} // namespace mlird::workarounds
