//===- Attributes.h - A node's attributes as an op's ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_ATTRIBUTES_H
#define MLIRD_PASSES_TF_FORMAT_ATTRIBUTES_H

#include "passes/tf/Format/Graph.h"
#include "passes/tf/Format/Tensors.h"

namespace mlird::tf::importer {

/// Gives the symbol of a function of the model, or null if it has none such.
using FunctionFinder =
    llvm::function_ref<mlir::FlatSymbolRefAttr(llvm::StringRef name)>;

/// The attributes of `node` and the defaults of its op, without those that the
/// op's operands and results tell, or that only TensorFlow's runtime reads.
mlir::FailureOr<mlir::NamedAttrList>
convertAttributes(const Node &node, mlir::Location loc, TensorImporter &tensors,
                  FunctionFinder findFunction);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_ATTRIBUTES_H
