//===- PureOps.h - Unregistered ops with no effects -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_PUREOPS_H
#define MLIRD_PASSES_LOWERING_DRIVER_PUREOPS_H

#include "mlir/IR/DialectInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringSet.h"

namespace mlird::lowering {

/// The unregistered ops of a dialect that have no effect on memory. Any other
/// has unknown effects. The dialect adds this interface when it is initialized,
/// and FrontEnd::declarePureOperators fills it in.
class PureOps : public mlir::DialectInterface::Base<PureOps> {
public:
  /// `names` are the pure ops that have no row.
  explicit PureOps(mlir::Dialect *dialect, const llvm::StringSet<> &names = {})
      : Base(dialect), names(names) {}

  void add(llvm::StringRef name) { names.insert(name); }

  /// The answer to Dialect::getRegisteredInterfaceForOp.
  void *getInterfaceForOp(mlir::TypeID id, mlir::OperationName name) {
    bool applies = id == mlir::MemoryEffectOpInterface::getInterfaceID() &&
                   names.contains(name.getStringRef());
    return applies ? &noEffects : nullptr;
  }

private:
  struct NoEffects : mlir::MemoryEffectOpInterface::FallbackModel<NoEffects> {
    void getEffects(
        mlir::Operation *,
        llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &) const {}
  };

  llvm::StringSet<> names;
  NoEffects noEffects;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_PUREOPS_H
