#include "passes/codegen/Graph/Steps.h"

using namespace mlir;

namespace mlird::codegen {

LogicalResult chooseLayouts(ModuleOp) { return success(); }

} // namespace mlird::codegen
