//===- Survey.cpp - All that a module fails on ----------------------------===//

#include "passes/lowering/Driver/Survey.h"

#include "support/DiagnosticCode.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace mlird::lowering {

OwningOpRef<ModuleOp> Survey::makeCopy() {
  IRMapping copies;
  auto copy = cast<ModuleOp>(module->clone(copies));
  for (auto [original, op] : copies.getOperationMap())
    op->setLoc(OpaqueLoc::get<Operation *>(original, original->getLoc()));
  copy->setLoc(OpaqueLoc::get<Survey *>(this, module.getLoc()));
  return copy;
}

Survey *Survey::find(ModuleOp copy) {
  return OpaqueLoc::getUnderlyingLocationOrNull<Survey *>(copy.getLoc());
}

Operation *Survey::findOriginal(Location location) {
  auto mark = location->findInstanceOf<OpaqueLoc>();
  return mark ? OpaqueLoc::getUnderlyingLocationOrNull<Operation *>(mark)
              : nullptr;
}

void Survey::note(Location location, StringRef reason, StringRef code) {
  Operation *op = findOriginal(location);
  if (noted.insert(op).second)
    problems.push_back({op, reason.str(), code.str()});
}

void Survey::noteUnsupported(Location location) {
  note(location, "unsupported operator",
       getName(ErrorCode::UnsupportedOperator));
}

} // namespace mlird::lowering
