//===- Attributes.cpp - What many TensorFlow ops have in common -----------===//

#include "passes/tf/ToLinalg/Attributes.h"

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

bool isChannelsFirst(Emitter &b, Node &node) {
  StringRef format = node.getString("data_format", "NHWC");
  bool first = format == "NCHW" || format == "NCDHW";
  b.require(first || format == "NHWC" || format == "NDHWC",
            "the data format '{0}' is not supported", format);
  return first;
}

} // namespace mlird::tf
