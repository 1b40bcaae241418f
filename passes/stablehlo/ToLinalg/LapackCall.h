//===- LapackCall.h - A custom call of LAPACK, in either form ---*- C++ -*-===//
//
// A call such as @lapack_spotrf_ffi has its options in a dictionary. The older
// @lapack_spotrf has them as its first operands, followed by sizes that repeat
// the shapes, and has further results that were LAPACK's working memory.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_LAPACKCALL_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_LAPACKCALL_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::stablehlo {

class LapackCall {
public:
  /// `letter` is s, d, c or z. `firstInput` is the number of operands that hold
  /// options and sizes, and so 0 unless the call is of the older form.
  LapackCall(lowering::Emitter &b, lowering::Node &node, char letter,
             unsigned firstInput);

  bool isOld() const { return firstInput != 0; }

  /// These count from the first input that holds numbers of the call's type.
  lowering::Tensor input(unsigned index);
  bool hasScalarInput(unsigned index);

  /// The option `name`, which is one of `letters`. In the older form, operand
  /// `position` has its position among those.
  char getLetter(llvm::StringRef name, llvm::StringRef letters,
                 unsigned position);
  bool getFlag(llvm::StringRef name);
  /// An option of the older form, which is below `count`.
  unsigned getOldOption(unsigned position, unsigned count);

  /// Zeros, for a result that the call leaves undefined.
  lowering::Tensor getBlankResult(unsigned index);

  /// Checks the layouts. To the `results` of an older call it adds zeros for
  /// the rest, which may start with an `info`.
  lowering::Tensors finish(lowering::Tensors results);

private:
  void checkLayouts(llvm::StringRef name, llvm::ArrayRef<mlir::Type> types);

  lowering::Emitter &b;
  lowering::Node &node;
  mlir::Type type;
  unsigned firstInput;
  mlir::DictionaryAttr options;
  /// That of the matrices, once one has been read.
  int64_t rank = 0;
};

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_LAPACKCALL_H
