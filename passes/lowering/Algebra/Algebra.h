//===- Algebra.h - Factorizations and linear systems ------------*- C++ -*-===//
//
// Each builder takes a batch of matrices in the last two dimensions, of floats
// or complex numbers, and follows the conventions of the LAPACK routine that
// its comment names. An `info` has an i32 for each matrix, which is 0 if all
// went well.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_ALGEBRA_ALGEBRA_H
#define MLIRD_PASSES_LOWERING_ALGEBRA_ALGEBRA_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// Checks that `x` is such a batch.
bool requireMatrices(Emitter &b, const Tensor &x);
bool requireSquareMatrices(Emitter &b, const Tensor &x);

/// The shape of `matrices` with `last` in place of its last two sizes.
Shape getBatchShape(const Tensor &matrices, llvm::ArrayRef<Dim> last = {});

Tensor transposeMatrices(Emitter &b, const Tensor &x);
/// The conjugate transposes.
Tensor adjoint(Emitter &b, const Tensor &x);

enum class Triangle { Lower, Upper };

struct Cholesky {
  /// Zero outside its triangle. All NaN if the matrix is not positive definite.
  Tensor factor;
  /// The order of the first leading minor that is not positive.
  Tensor info;
};

/// potrf. Only `triangle` is read.
Cholesky factorCholesky(Emitter &b, const Tensor &x, Triangle triangle);

struct TriangularSystem {
  /// Only this is read, and without its diagonal if that is taken as ones.
  Triangle triangle;
  bool hasUnitDiagonal = false;
  /// What is done to the matrix first.
  bool isTransposed = false, isConjugated = false;
  /// Whether the system is `x a = rhs` and not `a x = rhs`.
  bool isOnRight = false;
};

/// trsm.
Tensor solveTriangular(Emitter &b, const Tensor &a, const Tensor &rhs,
                       TriangularSystem system);

/// How large a complex pivot is: LAPACK adds the sizes of its parts.
enum class PivotSize { SumOfParts, Modulus };

struct Lu {
  /// U, and below it L without its diagonal of ones.
  Tensor factors;
  /// These are i32 and count from 0. Step i swapped row i with `swaps[i]`, and
  /// row i of the product is row `order[i]` of the matrix.
  Tensor swaps, order;
  /// The first zero on the diagonal of U, counted from 1.
  Tensor info;
};

/// getrf.
Lu factorLu(Emitter &b, const Tensor &x,
            PivotSize pivotSize = PivotSize::SumOfParts);

/// getrs: solves `a x = rhs`, given the factors of a square `a`.
Tensor solveWithLu(Emitter &b, const Lu &lu, const Tensor &rhs);

/// Computed in double precision.
Tensor determinant(Emitter &b, const Tensor &x);

struct LogDeterminant {
  /// Both have the matrices' type. A singular one gives 0 and -inf.
  Tensor sign, logarithm;
};

LogDeterminant logDeterminant(Emitter &b, const Tensor &x);

/// Q is the product of the reflectors I - scales[i] v v^H.
struct Qr {
  /// R, and below it in column i the part of `v` that follows its leading 1.
  Tensor factors;
  Tensor scales;
};

/// geqrf.
Qr factorQr(Emitter &b, const Tensor &x);

/// orgqr: the first `columns` of Q, which are at most as many as its rows.
Tensor formQ(Emitter &b, const Qr &qr, Dim columns);

/// ormqr: `q c`, or `c q`, where `q` is Q or its adjoint.
Tensor multiplyByQ(Emitter &b, const Qr &qr, const Tensor &c, bool isOnRight,
                   bool isAdjoint);

/// In this and the next, a matrix that is not finite or does not converge gives
/// NaN throughout, and 1 as its `info`.
struct Eigensystem {
  /// Real and ascending.
  Tensor values;
  /// One in each column.
  Tensor vectors;
  Tensor info;
};

/// syevd, for Hermitian matrices, of which only `triangle` is read. Unless it
/// `needsVectors`, there are no columns of those.
Eigensystem findEigensystem(Emitter &b, const Tensor &x, Triangle triangle,
                            bool needsVectors);

/// How many vectors there are on each side: none, one for each value, or all.
enum class SingularVectors { None, Thin, Full };

/// The matrix is `left * diag(values) * rightAdjoint`.
struct Svd {
  /// Real and descending.
  Tensor values;
  Tensor left, rightAdjoint;
  Tensor info;
};

/// gesdd.
Svd factorSvd(Emitter &b, const Tensor &x, SingularVectors vectors);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_ALGEBRA_ALGEBRA_H
