//===- AlwaysInline.h - Lets MLIR's inliner move our ops --------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_ALWAYSINLINE_H
#define MLIRD_PASSES_STABLEHLO_IR_ALWAYSINLINE_H

#include "mlir/Transforms/InliningUtils.h"

namespace mlird::stablehlo {

struct AlwaysInline : mlir::DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(mlir::Region *, mlir::Region *, bool,
                       mlir::IRMapping &) const override {
    return true;
  }
  bool isLegalToInline(mlir::Operation *, mlir::Region *, bool,
                       mlir::IRMapping &) const override {
    return true;
  }
};

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_IR_ALWAYSINLINE_H
