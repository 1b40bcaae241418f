#include "passes/codegen/Kernels/Steps.h"

using namespace mlir;

namespace mlird::codegen {

LogicalResult cloneForCpus(ModuleOp) { return success(); }

} // namespace mlird::codegen
