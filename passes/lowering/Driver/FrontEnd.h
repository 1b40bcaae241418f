//===- FrontEnd.h - What a front end tells the driver -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_FRONTEND_H
#define MLIRD_PASSES_LOWERING_DRIVER_FRONTEND_H

#include "passes/lowering/Core/Emitter.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

#include <functional>

namespace mlird::lowering {

class Node;
struct Signature;

/// Checks one op and builds its results from its lowered operands. The shapes
/// of what it builds are the op's inferred shapes; there is no other inference.
using Lowering = std::function<Tensors(Emitter &, Node &)>;

/// Whether passes such as `cse` may merge an op with its like, or erase it when
/// it is unused.
enum class Purity { Pure, Impure };

struct Operator {
  /// The op's full name, such as "onnx.Relu".
  llvm::StringRef name;
  Lowering lower;
  /// Only for an unregistered op; a registered one has its own traits.
  Purity purity = Purity::Pure;
};

/// A source format: its operator table, and its conventions where they differ
/// from the defaults.
class FrontEnd {
public:
  virtual ~FrontEnd() = default;

  void addOperators(std::initializer_list<Operator> rows) {
    for (const Operator &row : rows)
      operators[row.name] = {row.lower, row.purity};
  }

  /// Replaces the lowering of each row with what `wrap` makes of it.
  void wrapOperators(
      llvm::function_ref<Lowering(llvm::StringRef name, const Lowering &lower)>
          wrap) {
    for (auto &[name, row] : operators)
      row.lower = wrap(name, row.lower);
  }

  bool hasOperator(llvm::StringRef name) const {
    return operators.contains(name);
  }
  auto getOperatorNames() const { return operators.keys(); }

  /// Null for an op with no row.
  const Lowering *findOperator(mlir::Operation *op) const;

  /// Adds the pure rows of `dialect` to its PureOps interface. Call it from a
  /// dialect extension, since passes may run on several threads.
  void declarePureOperators(mlir::Dialect &dialect) const;

  /// Whether a dialect or attribute prefix is the format's. Attributes with
  /// such a prefix are dropped from the module and its functions.
  virtual bool ownsDialect(llvm::StringRef dialect) const = 0;

  /// Whether an operator may leave an attribute unread. By default, that goes
  /// for the names with a dialect prefix.
  virtual bool ignoresAttribute(llvm::StringRef name) const {
    return name.contains('.');
  }

  /// Whether the shapes in the source's types are facts. If so, they are
  /// checked against the inferred ones and sharpen them.
  virtual bool trustsDeclaredShapes() const { return true; }

  /// The entry points that `function` gives: by default one, if it is public.
  virtual llvm::SmallVector<llvm::StringRef>
  getEntryNames(mlir::Operation *function) const;

  /// Gives the ports of a function, one for each argument and result, the names
  /// that the model has for them and for their sizes.
  virtual void namePorts(mlir::Operation *, Signature &) const {}

  /// Whether the module itself gives an argument, as it does a variable.
  virtual bool isBoundArgument(mlir::Operation *, unsigned) const {
    return false;
  }

  /// The format's constant of `type`, whose stored numbers are `elements`.
  virtual mlir::Value createConstant(mlir::OpBuilder &builder,
                                     mlir::Location location,
                                     mlir::DenseElementsAttr elements,
                                     mlir::Type type) const;

  /// How messages name an operator and an entry point's argument.
  virtual std::string getOperatorName(mlir::Operation *op) const;
  virtual std::string getArgumentName(mlir::Operation *function,
                                      unsigned index) const;

  /// Starts an error about `op`.
  virtual mlir::InFlightDiagnostic emitError(mlir::Operation *op) const;

private:
  struct Row {
    Lowering lower;
    Purity purity;
  };

  llvm::StringMap<Row> operators;
};

/// Lowers `module` to upstream dialects. On failure it is left as it was.
mlir::LogicalResult lowerModule(mlir::ModuleOp module,
                                const FrontEnd &frontEnd);

/// The dependent dialects of a pass that calls `lowerModule`.
void registerOutputDialects(mlir::DialectRegistry &registry);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_FRONTEND_H
