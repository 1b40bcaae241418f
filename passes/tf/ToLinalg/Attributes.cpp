//===- Attributes.cpp - What many TensorFlow ops have in common -----------===//

#include "passes/tf/ToLinalg/Attributes.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

bool isRedundantAttribute(StringRef name) {
  static constexpr StringLiteral names[] = {
      "DstT",       "Index",     "N",           "SrcT",          "device",
      "dtype",      "out_idx",   "out_type",    "element_dtype", "index_type",
      "shape_type", "out_dtype", "output_type", "output_shapes"};
  // T, Tidx, Tshape and so on name the types of operands.
  bool namesType = name.starts_with("T") && name != "Truncate";
  return namesType || name.starts_with("_") || name.contains('.') ||
         llvm::is_contained(names, name);
}

Type getResultElementType(Emitter &b, Node &node, unsigned index) {
  if (b.require(index < node.getOp()->getNumResults(), "result {0} is missing",
                index)) {
    Type type = getElementTypeOrSelf(node.getOp()->getResult(index));
    if (b.require(kindOf(type) != NumberKind::None,
                  "elements of {0} are not supported", type))
      return normalizeType(type);
  }
  return b.getF32Type();
}

bool isChannelsFirst(Emitter &b, Node &node) {
  StringRef format = node.getString("data_format", "NHWC");
  bool first = format == "NCHW" || format == "NCDHW";
  b.require(first || format == "NHWC" || format == "NDHWC",
            "the data format '{0}' is not supported", format);
  return first;
}

int64_t getConstantInput(Emitter &b, Node &node, unsigned index,
                         StringRef name) {
  SmallVector<int64_t> values = toConstants(b, node.input(index), name);
  return b.require(values.size() == 1, "{0} must be one integer", name)
             ? values.front()
             : 0;
}

Dim getDimInput(Emitter &b, Node &node, unsigned index) {
  Shape values = toDims(b, node.input(index));
  return b.require(values.size() == 1, "input {0} must be one integer", index)
             ? values.front()
             : Dim(0);
}

} // namespace mlird::tf
