//===- Routine.h - Functions that update arrays in place --------*- C++ -*-===//
//
// An algorithm is written with variables, arrays and loops, and comes out as
// SSA values: each loop or branch carries just what its body assigns to.
//
//   Place sum = r.variable(0, type);       %sum = scf.for %i = %c0 to %n
//   r.loop(0, n, [&](Dim i) {                  iter_args(%s = %zero) {
//     sum = sum + x(i);               =>     %e = tensor.extract %x[%i]
//   });                                      %next = arith.addf %s, %e
//                                            scf.yield %next
//                                          }
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_ALGEBRA_ROUTINE_H
#define MLIRD_PASSES_LOWERING_ALGEBRA_ROUTINE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

class Routine;

/// A variable, or an element of an array. It is read when it becomes a Scalar.
class Place {
public:
  Place(Routine &routine, size_t slot, Shape position)
      : routine(routine), slot(slot), position(std::move(position)) {}
  Place(const Place &) = default;

  operator Scalar() const;
  const Place &operator=(Scalar value) const;
  const Place &operator=(const Place &other) const {
    return *this = Scalar(other);
  }

private:
  Routine &routine;
  size_t slot;
  Shape position;
};

/// A view of a tensor that can be assigned to. Nothing checks positions.
class Array {
public:
  Array(Routine &routine, size_t slot);

  Dim dim(size_t axis) const;
  mlir::Type getElementType() const;

  /// The views with the first or the last index fixed.
  Array operator[](Dim index) const { return fix(0, index); }
  Array column(Dim index) const { return fix(axes.size() - 1, index); }
  /// The view of a matrix with its indices swapped, if `swaps`.
  Array transposedIf(bool swaps) const;

  Place operator()(Dim i) const;
  Place operator()(Dim i, Dim j) const { return (*this)[i](j); }

private:
  Array fix(size_t axis, Dim index) const;

  Routine *routine;
  size_t slot;
  Shape position;
  /// The dimensions of the tensor that are not fixed.
  llvm::SmallVector<size_t, 3> axes;
};

/// Emits the body of one function. A variable or an array lives until the end
/// of the loop or branch in which it was made.
class Routine {
public:
  using Statements = llvm::function_ref<void()>;

  explicit Routine(Emitter &b) : b(b) {}

  Place variable(Scalar initial, mlir::Type type);
  /// A literal makes a variable of type `index`.
  Place variable(Scalar initial);
  Array array(const Tensor &initial);
  /// Its elements are undefined. Make it as late as possible: upstream's
  /// bufferization takes exponential time in the number of loops and branches
  /// that one array goes through.
  Array array(llvm::ArrayRef<Dim> shape, mlir::Type type);

  /// These visit [from, to), which may be empty, upward and downward.
  void loop(Dim from, Dim to, llvm::function_ref<void(Dim)> body);
  void loopDown(Dim from, Dim to, llvm::function_ref<void(Dim)> body);
  /// Visits each position of a matrix, row by row.
  void loopOver(Dim rows, Dim columns, llvm::function_ref<void(Dim, Dim)> body);
  /// `condition` must not assign.
  void loopWhile(llvm::function_ref<Scalar()> condition, Statements body);
  void when(Scalar condition, Statements ifTrue, Statements ifFalse = {});

  /// The first position in [from, to) that `matches`, or else `to`.
  Dim findFirst(Dim from, Dim to, llvm::function_ref<Scalar(Dim)> matches);

  /// The present value of the array or variable that was made `slot`-th.
  const Tensor &getValue(size_t slot) const { return slots[slot]; }

  Emitter &b;

private:
  friend class Place;
  struct Body;

  void emitBody(Body &body, Statements statements);
  void setValue(size_t slot, mlir::Value value);

  /// A variable is a Tensor with no sizes around a scalar value.
  Tensors slots;
};

/// What a routine gives for one entry of a batch.
struct RoutineResult {
  Shape shape;
  mlir::Type elementType;
};

/// Emits a routine. The first dimension of each array is the whole batch. It
/// must set every element of the results, and none of the inputs.
using RoutineBody = llvm::function_ref<void(
    Routine &, llvm::ArrayRef<Array> inputs, llvm::ArrayRef<Array> results)>;

/// Calls the function `name` for these types and shapes, and first emits it
/// with `body` if the module lacks it. So `name` must tell apart whatever else
/// `body` depends on. The first input is a batch of matrices, and the caller
/// has checked that the others have that batch. Narrow floats are computed in
/// f32.
Tensors callRoutine(Emitter &b, const llvm::Twine &name,
                    llvm::ArrayRef<Tensor> inputs,
                    llvm::ArrayRef<RoutineResult> results, RoutineBody body);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_ALGEBRA_ROUTINE_H
