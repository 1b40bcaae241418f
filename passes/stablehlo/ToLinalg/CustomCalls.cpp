//===- CustomCalls.cpp - Custom calls as rows of the table ----------------===//

#include "passes/stablehlo/ToLinalg/CustomCalls.h"

#include "passes/stablehlo/IR/ControlOps.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

std::string getRowName(Operation *op) {
  std::string name = op->getName().getStringRef().str();
  if (auto call = dyn_cast<CustomCallOp>(op))
    name += ("(" + call.getCallTargetName() + ")").str();
  return name;
}

void ignoreCallingConventions(FrontEnd &frontEnd) {
  frontEnd.wrapOperators([](StringRef row, const Lowering &lower) -> Lowering {
    if (!row.starts_with("stablehlo.custom_call("))
      return lower;
    return [lower](Emitter &b, Node &node) {
      for (StringRef name :
           {"api_version", "backend_config", "call_target_name",
            "called_computations", "has_side_effect", "operand_layouts",
            "output_operand_aliases", "result_layouts", "result_tilings"})
        node.ignore(name);
      if (auto shapes = node.getInts("indices_of_shape_operands"))
        for (int64_t index : *shapes)
          node.input(index);
      return lower(b, node);
    };
  });
}

DenseSet<StringAttr> findCalledComputations(Operation *module) {
  DenseSet<StringAttr> names;
  module->walk([&](CustomCallOp call) {
    if (ArrayAttr callees = call.getCalledComputationsAttr())
      for (auto callee : callees.getAsRange<FlatSymbolRefAttr>())
        names.insert(callee.getAttr());
  });
  return names;
}

DictionaryAttr getBackendConfig(Node &node) {
  for (StringRef name : {"backend_config", "mhlo.backend_config"})
    if (auto config = dyn_cast_if_present<DictionaryAttr>(
            node.getOptional<Attribute>(name)))
      return config;
  return DictionaryAttr::get(node.getOp()->getContext());
}

} // namespace mlird::stablehlo
