//===- Properties.h - From VHLO's properties to attributes ------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_PROPERTIES_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_PROPERTIES_H

#include "passes/stablehlo/Format/Entries.h"
#include "passes/stablehlo/Format/Operators.h"

#include "mlir/IR/OperationSupport.h"

namespace mlird::stablehlo::bytecode {

/// VHLO spells out each default, has tensors for arrays and strings for
/// symbols, and flattens records. This undoes all of that:
///
///   vhlo.gather_v1 <{offset_dims = dense<1> : tensor<1xi64>, ...,
///                    slice_sizes = dense<[1, 4]> : tensor<2xi64>,
///                    indices_are_sorted = false}>
///
///   stablehlo.gather <{dimension_numbers = #stablehlo.gather<offset_dims =
///   [1],
///                      ...>, slice_sizes = array<i64: 1, 4>}>
///
/// `properties` has a value for each of the op's.
mlir::NamedAttrList convertProperties(const Operator &op,
                                      mlir::NamedAttrList properties,
                                      Entries &entries);

} // namespace mlird::stablehlo::bytecode

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_PROPERTIES_H
