//===- Target.cpp - The machine that code is made for ---------------------===//

#include "passes/codegen/Target/Target.h"

#include "support/DiagnosticCode.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using llvm::Triple;

namespace mlird::codegen {
namespace {

/// All are 64-bit and little-endian, which descriptors and constants rely on.
struct Architecture {
  Triple::ArchType kind;
  StringRef baselineCpu, baselineFeatures;
  void (*initialize)();
  void (*describe)(const llvm::MCSubtargetInfo &, Target &);
};

#define MLIRD_INITIALIZER(NAME)                                                \
  [] {                                                                         \
    LLVMInitialize##NAME##TargetInfo();                                        \
    LLVMInitialize##NAME##Target();                                            \
    LLVMInitialize##NAME##TargetMC();                                          \
    LLVMInitialize##NAME##AsmPrinter();                                        \
  }

constexpr Architecture architectures[] = {
    {Triple::x86_64, "x86-64", "",
     [] {
       MLIRD_INITIALIZER(X86)();
       // The check of the CPU has two instructions in assembly.
       LLVMInitializeX86AsmParser();
     },
     [](const llvm::MCSubtargetInfo &cpu, Target &target) {
       if (cpu.checkFeatures("+avx"))
         target.vectorBits = 256;
       if (cpu.checkFeatures("+avx512f")) {
         target.vectorBits = 512;
         target.vectorRegisters = 32;
       }
       target.pairDotProductBits = cpu.checkFeatures("+avx512bw") ? 512
                                   : cpu.checkFeatures("+avx2")   ? 256
                                                                  : 128;
       target.hasBytePairProduct = cpu.checkFeatures("+ssse3");
       target.hasByteDotProduct = cpu.checkFeatures(
           target.vectorBits == 512 ? "+avx512vnni,+avx512vl" : "+avxvnni");
     }},
    {Triple::aarch64, "generic", "", MLIRD_INITIALIZER(AArch64),
     [](const llvm::MCSubtargetInfo &, Target &target) {
       target.vectorRegisters = 32;
     }},
    {Triple::riscv64, "generic-rv64", "+m,+a,+f,+d,+c",
     MLIRD_INITIALIZER(RISCV),
     [](const llvm::MCSubtargetInfo &cpu, Target &target) {
       target.hasFloatRegisters = cpu.checkFeatures("+d");
     }},
};

} // namespace

static const Architecture *findArchitecture(const Triple &triple) {
  bool isMac = triple.isMacOSX() && triple.isAArch64();
  bool isElf = triple.isOSBinFormatELF() && !triple.isX32() &&
               triple.getEnvironment() != Triple::GNUILP32;
  // LLVM reads a misspelt system as an unknown one.
  bool isMisspelt =
      triple.getOS() == Triple::UnknownOS &&
      !llvm::is_contained({"", "unknown", "none"}, triple.getOSName());
  if ((isMac || isElf) && !isMisspelt)
    for (const Architecture &architecture : architectures)
      if (architecture.kind == triple.getArch())
        return &architecture;
  return nullptr;
}

static const llvm::Target &getBackEnd(const Triple &triple) {
  std::string unused;
  return *llvm::TargetRegistry::lookupTarget(triple, unused);
}

/// LLVM ignores what it does not know, and aborts on a 32-bit CPU.
static LogicalResult checkCpu(Location loc, const Target &target,
                              llvm::MCSubtargetInfo &info) {
  if (!info.isCPUStringValid(target.cpu))
    return emitError(loc) << ErrorCode::InvalidTarget << "unknown target CPU '"
                          << target.cpu << "' for " << target.triple;
  for (StringRef feature : llvm::split(target.features, ',')) {
    auto isNamed = [&](const llvm::SubtargetFeatureKV &known) {
      return feature.drop_front() == known.Key;
    };
    if (!target.features.empty() &&
        (feature.find_first_of("+-") != 0 ||
         llvm::none_of(info.getAllProcessorFeatures(), isNamed)))
      return emitError(loc)
             << ErrorCode::InvalidTarget << "unknown target feature '"
             << feature << "' for " << target.triple;
  }
  info.setDefaultFeatures(target.cpu, target.cpu, target.features);
  if (!info.getTargetTriple().isAArch64() && !info.checkFeatures("+64bit"))
    return emitError(loc) << ErrorCode::InvalidTarget << "target CPU '"
                          << target.cpu << "' does not run 64-bit code";
  return success();
}

FailureOr<Target> findTarget(Location loc, StringRef triple, StringRef cpu,
                             StringRef features) {
  if (triple == "native" || cpu == "native")
    return emitError(loc) << ErrorCode::InvalidTarget
                          << "the server cannot tell what 'native' is; name "
                             "the target, or pass --target-cpu native to mlird";
  Triple parsed(
      Triple::normalize(triple.empty() ? "x86_64-unknown-linux-gnu" : triple));
  const Architecture *architecture = findArchitecture(parsed);
  if (!architecture)
    return emitError(loc) << ErrorCode::InvalidTarget
                          << "unknown target triple '" << triple
                          << "'; there is code for x86_64, aarch64 and riscv64 "
                             "on ELF systems, and for arm64-apple-macos";
  architecture->initialize();

  Target target;
  target.triple = parsed.str();
  target.cpu = cpu.empty() ? architecture->baselineCpu : cpu;
  bool isBaseline = target.cpu == architecture->baselineCpu && features.empty();
  target.features = isBaseline ? architecture->baselineFeatures : features;
  std::unique_ptr<llvm::MCSubtargetInfo> info(
      getBackEnd(parsed).createMCSubtargetInfo(parsed,
                                               architecture->baselineCpu, ""));
  if (failed(checkCpu(loc, target, *info)))
    return failure();
  // Their instruction that rounds to bf16 takes subnormals for zero.
  for (const char *name : {"avx512bf16", "avxneconvert"})
    if (parsed.isX86() && info->checkFeatures(std::string("+") + name))
      target.features.append(target.features.empty() ? "-" : ",-").append(name);
  architecture->describe(*info, target);
  return target;
}

std::unique_ptr<llvm::TargetMachine> createMachine(const Target &target) {
  Triple triple(target.triple);
  return std::unique_ptr<llvm::TargetMachine>(
      getBackEnd(triple).createTargetMachine(
          triple, target.cpu, target.features, {}, llvm::Reloc::PIC_));
}

} // namespace mlird::codegen
