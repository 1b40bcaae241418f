//===- Carrier.h - Bundles where paths meet ---------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_CARRIER_H
#define MLIRD_PASSES_LOWERING_BUILDERS_CARRIER_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// Takes the values that meet after a branch or around a loop apart into plain
/// tensors, the same number for each path, and puts them together again.
class Carrier {
public:
  /// Starts with a layout that fits the values of one path.
  Carrier(Emitter &b, llvm::ArrayRef<Tensor> values);

  /// Widens the layout to fit another path too. Returns whether it changed.
  bool admit(Emitter &b, llvm::ArrayRef<Tensor> values);

  /// The values must have been admitted.
  Tensors takeApart(Emitter &b, llvm::ArrayRef<Tensor> values) const;
  Tensors putTogether(Emitter &b, llvm::ArrayRef<Tensor> parts) const;

private:
  /// How one value is carried.
  struct Slot {
    enum class Form { Nothing, Plain, Listed, Packed, Record };

    Slot(Emitter &b, const Tensor &x);
    bool admit(Emitter &b, const Tensor &x);
    bool widenSequence(Emitter &b, const Slot &other);
    bool admitFields(Emitter &b, const Tensor &x);
    Tensors getFields(Emitter &b, const Tensor &x) const;
    Tensors takeApart(Emitter &b, const Tensor &x) const;
    Tensors makeStandIns(Emitter &b) const;
    Tensor putTogether(Emitter &b, llvm::ArrayRef<Tensor> &parts) const;

    /// A bundle that is the same on all paths, and so needs no carrying.
    Tensor fixed;
    Form form = Form::Nothing;
    bool mayBeAbsent;
    /// Of the plain tensor, of each listed item, or of all packed ones.
    llvm::SmallVector<mlir::RankedTensorType> types;
    /// Of a record.
    llvm::SmallVector<int64_t> keys;
    std::vector<Slot> fields;
  };

  llvm::SmallVector<Slot, 0> slots;
};

/// Keeps what `build` emits if it returns true, and drops it otherwise.
bool keepIf(Emitter &b, llvm::function_ref<bool()> build);

/// `loop`, for state that may hold bundles.
Tensors
loopWithBundles(Emitter &b, llvm::ArrayRef<Tensor> initial,
                llvm::function_ref<Scalar(llvm::ArrayRef<Tensor>)> condition,
                llvm::function_ref<Tensors(llvm::ArrayRef<Tensor>)> body);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_CARRIER_H
