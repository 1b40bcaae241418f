#include "passes/codegen/Library/Steps.h"

using namespace mlir;

namespace mlird::codegen {

LogicalResult shareLoops(ModuleOp) { return success(); }

} // namespace mlird::codegen
