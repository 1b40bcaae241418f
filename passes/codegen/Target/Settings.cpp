//===- Settings.cpp - What a module says of its native code ---------------===//

#include "passes/codegen/Target/Settings.h"

#include "passes/codegen/Target/Variants.h"
#include "support/DiagnosticCode.h"

#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

struct Field {
  StringRef attribute, description;
  StringRef Settings::*member;
};

constexpr StringLiteral prefixAttribute = "mlird.symbol_prefix";
constexpr StringLiteral timingAttribute = "mlird.time_nodes";

constexpr Field fields[] = {
    {"mlird.target_triple", "target triple", &Settings::triple},
    {"mlird.target_cpu", "target CPU", &Settings::cpu},
    {"mlird.target_features", "list of target features", &Settings::features},
    {prefixAttribute, "symbol prefix", &Settings::symbolPrefix},
};

} // namespace

LogicalResult noteSettings(ModuleOp module, const Settings &settings) {
  Settings earlier = getSettings(module);
  for (const Field &field : fields) {
    StringRef value = settings.*field.member, other = earlier.*field.member;
    if (value.empty())
      continue;
    if (!other.empty() && other != value)
      return emitError(module.getLoc())
             << ErrorCode::InvalidTarget << "the " << field.description
             << " is given as both '" << other << "' and '" << value << "'";
    module->setAttr(field.attribute,
                    StringAttr::get(module.getContext(), value));
  }
  if (settings.timesNodes)
    module->setAttr(timingAttribute, UnitAttr::get(module.getContext()));
  StringRef prefix = getSettings(module).symbolPrefix;
  if (makeIdentifier(prefix) != prefix)
    return emitError(module.getLoc())
           << ErrorCode::InvalidTarget << "the symbol prefix '" << prefix
           << "' is not a C identifier";
  return success();
}

void noteDefaultPrefix(ModuleOp module, StringRef fileName) {
  if (!getSettings(module).symbolPrefix.empty())
    return;
  StringRef stem = llvm::sys::path::stem(fileName);
  // Every SavedModel's file has this name, and its folder has the model's.
  if (llvm::sys::path::filename(fileName) == "saved_model.pb")
    stem = llvm::sys::path::filename(llvm::sys::path::parent_path(fileName));
  bool isNameless =
      stem.trim('.').empty() || stem == "-" || stem.starts_with("<");
  module->setAttr(prefixAttribute,
                  StringAttr::get(module.getContext(),
                                  isNameless ? "model" : makeIdentifier(stem)));
}

LogicalResult setTarget(ModuleOp module, StringRef triple, StringRef cpu) {
  auto file = module.getLoc()->findInstanceOf<FileLineColLoc>();
  noteDefaultPrefix(module, file ? file.getFilename().strref() : "");
  if (failed(noteSettings(module, {.triple = triple, .cpu = cpu})))
    return failure();
  return findTarget(module);
}

Settings getSettings(ModuleOp module) {
  Settings settings;
  for (const Field &field : fields)
    if (auto value = module->getAttrOfType<StringAttr>(field.attribute))
      settings.*field.member = value;
  settings.timesNodes = module->hasAttr(timingAttribute);
  return settings;
}

FailureOr<Target> findTarget(ModuleOp module) {
  Settings settings = getSettings(module);
  return findTarget(module.getLoc(), settings.triple, settings.cpu,
                    settings.features);
}

FailureOr<Targets> Targets::find(ModuleOp module) {
  FailureOr<Target> target = findTarget(module);
  if (failed(target))
    return failure();
  Targets all;
  all.targets.push_back(*target);
  Settings settings = getSettings(module);
  if (!llvm::Triple(target->triple).isX86() || !settings.cpu.empty() ||
      !settings.features.empty())
    return all;
  // Its kernels rarely run, and smaller tiles are quicker to compile.
  all.targets.front().vectorRegisters /= 2;
  for (const Variant &variant : getVariants()) {
    target = findTarget(module.getLoc(), settings.triple, variant.cpu,
                        variant.features);
    if (failed(target))
      return failure();
    all.targets.push_back(*target);
  }
  return all;
}

/// Empty unless `op` is, or is in, one of several copies of a function.
static StringRef getCpuOfCopy(Operation *op) {
  while (op && !isa<FunctionOpInterface>(op))
    op = op->getParentOp();
  auto cpu = op ? op->getAttrOfType<StringAttr>(cpuAttribute) : nullptr;
  return cpu ? cpu.strref() : "";
}

const Target *Targets::findByCpu(StringRef cpu) const {
  for (const Target &target : targets)
    if (target.cpu == cpu)
      return &target;
  return nullptr;
}

const Target &Targets::of(Operation *op) const {
  const Target *target = findByCpu(getCpuOfCopy(op));
  return target ? *target : getBaseline();
}

bool Targets::isRepeat(Operation *op) const {
  const Target *target = findByCpu(getCpuOfCopy(op));
  return hasVariants() && target && target != &targets[1];
}

std::string makeIdentifier(StringRef text) {
  std::string name = !text.empty() && llvm::isDigit(text.front()) ? "_" : "";
  for (char byte : text)
    name += llvm::isAlnum(byte) ? byte : '_';
  return name;
}

} // namespace mlird::codegen
