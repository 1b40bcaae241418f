//===- Cpus.cpp - The CPU of each function --------------------------------===//

#include "passes/codegen/Emit/Cpus.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace mlird::codegen {

using Choices = llvm::DenseMap<llvm::Function *, const Target *>;

/// Adds each local function whose uses are all in functions for one CPU.
static void inherit(Choices &choices) {
  struct Uses {
    const Target *target;
    /// How many are not known to be in code for `target`.
    unsigned others;
  };
  llvm::DenseMap<llvm::Function *, Uses> uses;
  auto pending = llvm::to_vector(llvm::make_first_range(choices));
  while (!pending.empty()) {
    llvm::Function *user = pending.pop_back_val();
    const Target *target = choices.lookup(user);
    for (llvm::Instruction &instruction : llvm::instructions(user)) {
      for (llvm::Value *operand : instruction.operands()) {
        auto *used = llvm::dyn_cast<llvm::Function>(operand);
        if (!used || !used->hasLocalLinkage() || choices.contains(used))
          continue;
        auto [entry, isNew] = uses.try_emplace(used);
        if (isNew)
          entry->second = {target, used->getNumUses()};
        if (entry->second.target == target && --entry->second.others == 0) {
          choices[used] = target;
          pending.push_back(used);
        }
      }
    }
  }
}

void assignCpus(llvm::Module &code, const Targets &targets) {
  Choices choices;
  for (llvm::Function &function : code)
    if (const Target *target = targets.findByCpu(
            function.getFnAttribute("target-cpu").getValueAsString()))
      choices[&function] = target;
  inherit(choices);

  code.setPICLevel(llvm::PICLevel::BigPIC);
  for (llvm::Function &function : code) {
    if (function.isDeclaration())
      continue;
    const Target *target = choices.lookup(&function);
    if (!target)
      target = &targets.getBaseline();
    else if (target == &targets.getBaseline() && targets.hasVariants())
      function.addFnAttr(fallbackAttribute);
    function.setUWTableKind(llvm::UWTableKind::Default);
    function.addFnAttr("target-cpu", target->cpu);
    if (!target->features.empty())
      function.addFnAttr("target-features", target->features);
  }
}

} // namespace mlird::codegen
