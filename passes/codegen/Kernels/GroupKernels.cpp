#include "passes/codegen/Kernels/Steps.h"

using namespace mlir;

namespace mlird::codegen {

LogicalResult groupKernels(ModuleOp) { return success(); }

} // namespace mlird::codegen
