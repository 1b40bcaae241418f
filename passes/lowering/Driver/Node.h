//===- Node.h - A source op, as its operator sees it ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_DRIVER_NODE_H
#define MLIRD_PASSES_LOWERING_DRIVER_NODE_H

#include "passes/lowering/Driver/FrontEnd.h"

#include "llvm/ADT/SmallBitVector.h"

namespace mlird::lowering {

class FunctionLowering;

/// Gives an operator its lowered operands and its attributes. One that is
/// missing or of the wrong kind is an error. So is one that the operator never
/// asks for, since it might have changed the result.
class Node {
public:
  Node(FunctionLowering &function, mlir::Operation *op);

  mlir::Operation *getOp() const { return op; }

  /// The source's types. Use these and not the op's, which `lowerWith` does not
  /// replace.
  llvm::ArrayRef<mlir::Type> getInputTypes() const { return inputTypes; }
  llvm::ArrayRef<mlir::Type> getResultTypes() const { return resultTypes; }

  /// Whether an optional input is there.
  bool has(unsigned index) const;
  Tensor input(unsigned index);
  /// Null if it is not there.
  Tensor optionalInput(unsigned index);
  /// All inputs from `first` on.
  Tensors inputs(unsigned first = 0);

  /// The source's type of a result, if it is ranked. Null otherwise.
  mlir::RankedTensorType getDeclaredType(unsigned index = 0) const;

  /// Null if the attribute is absent.
  template <typename Attr>
  Attr getOptional(llvm::StringRef name) {
    mlir::Attribute value = find(name, /*required=*/false);
    auto typed = llvm::dyn_cast_if_present<Attr>(value);
    if (value && !typed)
      reject(name);
    return typed;
  }

  /// Null after an error.
  template <typename Attr>
  Attr get(llvm::StringRef name) {
    find(name, /*required=*/true);
    return getOptional<Attr>(name);
  }

  /// Without a default, the attribute is required.
  int64_t getInt(llvm::StringRef name, std::optional<int64_t> otherwise = {});
  bool getBool(llvm::StringRef name, std::optional<bool> otherwise = {});
  double getFloat(llvm::StringRef name, std::optional<double> otherwise = {});
  llvm::StringRef getString(llvm::StringRef name,
                            std::optional<llvm::StringRef> otherwise = {});
  /// The position of a string among `choices`.
  unsigned getChoice(llvm::StringRef name,
                     llvm::ArrayRef<llvm::StringRef> choices,
                     std::optional<llvm::StringRef> otherwise = {});

  /// A list of integers in any of MLIR's spellings; nothing if it is absent.
  std::optional<llvm::SmallVector<int64_t>> getInts(llvm::StringRef name);

  /// Accepts an attribute that makes no difference to this operator.
  void ignore(llvm::StringRef name) { find(name, /*required=*/false); }

  /// Lowers a region in place, and gives what it yields. There are
  /// `resultCount` results, also after an error.
  Tensors lowerRegion(mlir::Region &region, llvm::ArrayRef<Tensor> arguments,
                      size_t resultCount);

  /// Runs `lower`. The regions that it lowers, and their callees, take every
  /// narrow float for an f32, so nothing in them rounds. Their ops must have no
  /// regions, and must not depend on the bits of a float.
  void withFloatsWidened(llvm::function_ref<void()> lower);

  /// Calls the function that the attribute `name` refers to.
  Tensors call(llvm::StringRef name, llvm::ArrayRef<Tensor> arguments,
               size_t resultCount);
  Tensors call(mlir::FlatSymbolRefAttr callee, llvm::ArrayRef<Tensor> arguments,
               size_t resultCount);

  /// Runs the op's row again, as if the op had these inputs and result types,
  /// and the values in `overrides` for those attributes that it has. That run
  /// must read all attributes. Gives a tensor for each type, also after an
  /// error.
  Tensors lowerWith(llvm::ArrayRef<Tensor> inputs,
                    llvm::ArrayRef<mlir::Type> types,
                    llvm::ArrayRef<mlir::NamedAttribute> overrides);

  /// Fails for an input or attribute that was not asked for.
  void checkAllRead();

private:
  mlir::Attribute find(llvm::StringRef name, bool required);
  void reject(llvm::StringRef name);
  Tensors checkCount(Tensors results, size_t count);

  FunctionLowering &function;
  Emitter &b;
  mlir::Operation *op;
  mlir::DictionaryAttr attributes;
  llvm::SmallVector<mlir::Type> inputTypes, resultTypes;
  /// What stands for the op's operands, under `lowerWith`.
  std::optional<llvm::ArrayRef<Tensor>> substitutes;
  llvm::SmallBitVector inputsRead, attributesRead;
};

/// Broadcasts `inputs`, which have one element type, and applies `function`.
/// Narrow floats are computed in f32 and rounded once.
Tensors mapWidened(Emitter &b, llvm::ArrayRef<Tensor> inputs,
                   llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)> function);

/// Table rows for operators that do just that.
Lowering unary(Scalar (*function)(Scalar));
Lowering binary(Scalar (*function)(Scalar, Scalar));
/// Folds `function` over one or more inputs, from the left.
Lowering variadic(Scalar (*function)(Scalar, Scalar));

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_NODE_H
