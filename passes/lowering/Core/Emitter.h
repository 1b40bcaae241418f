//===- Emitter.h - Emits the body of one function ---------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_EMITTER_H
#define MLIRD_PASSES_LOWERING_CORE_EMITTER_H

#include "passes/lowering/Core/Tensor.h"
#include "support/DiagnosticCode.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlird::lowering {

/// An op builder that folds scalars, shares constants and holds the first
/// error.
///
/// After an error, every scalar function and builder returns a placeholder
/// that is safe to pass on. So an operator need not test each step; the driver
/// reports the error when the operator returns.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  /// A condition that must be known for the lowering to go on. The driver then
  /// lowers both cases. See Builders/Cases.h.
  struct Question {
    mlir::Value condition;
    /// Where it was asked. The condition lives only as long as this block.
    mlir::Block *block;
    /// The source ops that it interrupted inside regions, innermost first.
    llvm::SmallVector<mlir::Operation *> interrupted = {};
  };

  struct Error {
    mlir::Operation *source;
    std::string message;
    std::optional<ErrorCode> code = std::nullopt;
    std::optional<Question> question = std::nullopt;
  };

  /// Emits at the end of `entry`, on behalf of the source op `source`.
  Emitter(mlir::Operation *source, mlir::Block *entry);
  Emitter(const Emitter &) = delete;

  /// The op that is being lowered. New ops and errors take its location.
  mlir::Operation *getSource() const { return source; }
  void setSource(mlir::Operation *op);

  /// Records an error, in the syntax of llvm::formatv.
  template <typename... Args>
  Tensor fail(const char *format, Args &&...args) {
    if (!error)
      error = {source, llvm::formatv(format, std::forward<Args>(args)...)};
    return placeholder();
  }

  /// The same with a code.
  template <typename... Args>
  Tensor fail(ErrorCode code, const char *format, Args &&...args) {
    if (!error)
      error = {source, llvm::formatv(format, std::forward<Args>(args)...),
               code};
    return placeholder();
  }

  /// Fails if `condition` is known to be false. If it is not known, the
  /// lowered program checks it with `cf.assert`. Returns whether all is well.
  template <typename... Args>
  bool require(Scalar condition, const char *format, Args &&...args) {
    if (!error && !condition.is(true))
      check(condition, llvm::formatv(format, std::forward<Args>(args)...));
    return !error;
  }

  bool hasFailed() const { return error.has_value(); }
  const std::optional<Error> &getError() const { return error; }
  void setError(std::optional<Error> value) { error = std::move(value); }

  /// What a builder returns after an error.
  Tensor placeholder();

  /// Creates a scalar op, or gives what it folds to.
  template <typename Op, typename... Args>
  mlir::Value emit(Args &&...args) {
    return fold(Op::create(*this, std::forward<Args>(args)...));
  }

  /// The function's one `arith.constant` of `value`.
  mlir::Value constant(mlir::TypedAttr value);

  /// Gives a literal the type `type`, or checks that `x` has it.
  Scalar scalar(Scalar x, mlir::Type type);
  /// The same as a value, which is null after an error.
  mlir::Value materialize(Scalar x, mlir::Type type);

  /// Sizes or positions in the form that upstream builders take.
  llvm::SmallVector<mlir::OpFoldResult> mixed(llvm::ArrayRef<Dim> dims);

  /// For each source op, the parts of its loop's state that were seen to vary.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<llvm::SmallVector<bool>>>
      varyingLoopState;
  /// The questions that are answered at the insertion point.
  llvm::SmallVector<std::pair<mlir::Value, bool>> answers;
  /// Whether an error may yet become a check at run time.
  bool isTentative = false;

private:
  void check(Scalar condition, const std::string &message);
  mlir::Value fold(mlir::Operation *op);
  mlir::Value materializeLiteral(Scalar literal, mlir::Type type);

  mlir::Operation *source;
  std::optional<Error> error;
  mlir::Block *entry;
  mlir::Operation *lastConstant = nullptr;
  llvm::DenseMap<mlir::Attribute, mlir::Value> constants;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_EMITTER_H
