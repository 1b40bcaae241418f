//===- Dialect.cpp - The stablehlo dialect --------------------------------===//

#include "passes/stablehlo/IR/Dialect.h"

#include "passes/stablehlo/IR/AlwaysInline.h"

using namespace mlir;
using namespace mlird::stablehlo;

#include "passes/stablehlo/IR/Dialect.cpp.inc"

namespace {
struct NoEffects : MemoryEffectOpInterface::FallbackModel<NoEffects> {
  void getEffects(Operation *,
                  SmallVectorImpl<MemoryEffects::EffectInstance> &) const {}
};
} // namespace

/// Any other unregistered op, such as a collective, has unknown effects.
static constexpr StringLiteral pureUnregisteredOps[] = {
    "batch_norm_grad",    "batch_norm_inference", "batch_norm_training",
    "dynamic_conv",       "dynamic_gather",       "gather",
    "torch_index_select", "triangular_solve"};

void StablehloDialect::initialize() {
  addAttributesAndTypes();
  addControlOps();
  addElementwiseOps();
  addNumericOps();
  addRegionOps();
  addShapeOps();
  addInterfaces<AlwaysInline>();
  allowUnknownOperations();
}

void *StablehloDialect::getRegisteredInterfaceForOp(TypeID id,
                                                    OperationName name) {
  // The model holds no state; MLIR only asks for it without const.
  static NoEffects noEffects;
  if (id == MemoryEffectOpInterface::getInterfaceID() &&
      llvm::is_contained(pureUnregisteredOps, name.stripDialect()))
    return &noEffects;
  return nullptr;
}
