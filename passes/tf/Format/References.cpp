//===- References.cpp - The ops on reference variables --------------------===//

#include "passes/tf/Format/References.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace mlird::tf::importer {

/// The variable that an optimizer trains, and its slots.
static unsigned countVariables(StringRef optimizer) {
  return llvm::StringSwitch<unsigned>(optimizer)
      .Cases({"GradientDescent", "ProximalGradientDescent"}, 1)
      .Cases({"Adagrad", "AdagradV2", "AddSign", "Momentum", "PowerSign",
              "ProximalAdagrad"},
             2)
      .Cases({"AdaMax", "Adadelta", "AdagradDA", "Adam", "Ftrl", "FtrlV2",
              "RMSProp"},
             3)
      .Case("CenteredRMSProp", 4)
      .Default(0);
}

std::optional<ResourceTwin> findResourceTwin(StringRef op) {
  if (op == "IsVariableInitialized")
    return ResourceTwin{"VarIsInitializedOp", 1, /*givesVariable=*/false};
  if (llvm::is_contained({"Assign", "AssignAdd", "AssignSub"}, op))
    return ResourceTwin{op.str() + "VariableOp", 1, /*givesVariable=*/true};

  StringRef rest = op;
  unsigned count = op == "StridedSliceAssign";
  if (rest.consume_front("Apply") || rest.consume_front("SparseApply"))
    count = countVariables(rest);
  else if (rest.consume_front("ScatterNd") || rest.consume_front("Scatter"))
    count = llvm::is_contained(
        {"Add", "Div", "Max", "Min", "Mul", "Sub", "Update"}, rest);
  if (count == 0)
    return std::nullopt;
  return ResourceTwin{"Resource" + op.str(), count, /*givesVariable=*/true};
}

} // namespace mlird::tf::importer
