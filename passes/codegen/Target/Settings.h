//===- Settings.h - What a module says of its native code -------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TARGET_SETTINGS_H
#define MLIRD_PASSES_CODEGEN_TARGET_SETTINGS_H

#include "passes/codegen/Target/Target.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlird::codegen {

/// A module keeps these in attributes, from the request to the exporter. An
/// empty one is not set.
struct Settings {
  llvm::StringRef triple, cpu, features, symbolPrefix;
  /// Whether the code tells its host which node is running.
  bool timesNodes = false;
};

/// Adds to what `module` has. Two values for one setting are an error.
mlir::LogicalResult noteSettings(mlir::ModuleOp module,
                                 const Settings &settings);

/// Makes the stem of `fileName` the symbol prefix, unless there is one.
void noteDefaultPrefix(mlir::ModuleOp module, llvm::StringRef fileName);

/// Notes a triple and a CPU, which may be empty, and the default prefix for the
/// module's own file. Fails if the module then names no known target.
mlir::LogicalResult setTarget(mlir::ModuleOp module, llvm::StringRef triple,
                              llvm::StringRef cpu);

Settings getSettings(mlir::ModuleOp module);

/// The target that the settings of `module` name.
mlir::FailureOr<Target> findTarget(mlir::ModuleOp module);

/// The CPUs that a module has code for. Only x86-64 with no CPU named has more
/// than one.
class Targets {
public:
  static mlir::FailureOr<Targets> find(mlir::ModuleOp module);

  /// The one that runs all code that is not a copy for a variant.
  const Target &getBaseline() const { return targets.front(); }
  /// The one for which weights are laid out.
  const Target &getBest() const { return targets.back(); }
  /// The one that runs `op`.
  const Target &of(mlir::Operation *op) const;
  /// Null unless `cpu` is the name of one.
  const Target *findByCpu(llvm::StringRef cpu) const;

  bool hasVariants() const { return targets.size() > 1; }
  /// False for just one of the copies of an op, so that it is reported once.
  bool isRepeat(mlir::Operation *op) const;

private:
  /// From the baseline upward.
  llvm::SmallVector<Target, 1> targets;
};

/// Puts an underscore for each byte that C does not allow in a name, and before
/// a leading digit.
std::string makeIdentifier(llvm::StringRef text);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TARGET_SETTINGS_H
