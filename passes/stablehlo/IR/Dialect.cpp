//===- Dialect.cpp - The stablehlo dialect --------------------------------===//

#include "passes/stablehlo/IR/Dialect.h"

#include "passes/lowering/Driver/PureOps.h"
#include "passes/stablehlo/IR/Advice.h"
#include "passes/stablehlo/IR/AlwaysInline.h"

using namespace mlir;
using namespace mlird::stablehlo;

#include "passes/stablehlo/IR/Dialect.cpp.inc"

void StablehloDialect::initialize() {
  addAttributesAndTypes();
  addControlOps();
  addElementwiseOps();
  addNumericOps();
  addRegionOps();
  addShapeOps();
  addInterfaces<AlwaysInline, JaxAdvice>();
  // This has no row to say that it is pure.
  addInterface<lowering::PureOps>(
      llvm::StringSet<>{"stablehlo.torch_index_select"});
  allowUnknownOperations();
}

void *StablehloDialect::getRegisteredInterfaceForOp(TypeID id,
                                                    OperationName name) {
  return getRegisteredInterface<lowering::PureOps>()->getInterfaceForOp(id,
                                                                        name);
}
