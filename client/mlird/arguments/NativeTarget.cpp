//===- NativeTarget.cpp - What --target-cpu native stands for -------------===//

#include "client/mlird/arguments/NativeTarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

void mlird::client::setNativeTarget(v1::CompileOptions &options) {
  // A virtual machine may lack features that its CPU's name promises. They are
  // sorted so that equal machines share cache entries.
  std::vector<std::string> features;
  for (const auto &feature : llvm::sys::getHostCPUFeatures())
    features.push_back(((feature.second ? "+" : "-") + feature.first()).str());
  llvm::sort(features);
  options.set_target_cpu(llvm::sys::getHostCPUName().str());
  options.set_target_features(llvm::join(features, ","));
  if (options.target_triple().empty())
    options.set_target_triple(llvm::sys::getProcessTriple());
}
