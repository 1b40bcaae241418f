//===- Variants.cpp - The CPUs that the default target serves -------------===//

#include "passes/codegen/Target/Variants.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

// The bits of Intel's manual, by the answer that holds them.
enum Leaf1Ecx : uint32_t {
  Sse3 = 1U << 0,
  Ssse3 = 1U << 9,
  Fma = 1U << 12,
  Cx16 = 1U << 13,
  Sse41 = 1U << 19,
  Sse42 = 1U << 20,
  Movbe = 1U << 22,
  Popcnt = 1U << 23,
  Xsave = 1U << 26,
  OsXsave = 1U << 27,
  Avx = 1U << 28,
  F16c = 1U << 29,
};
enum Leaf7Ebx : uint32_t {
  Bmi1 = 1U << 3,
  Avx2 = 1U << 5,
  Bmi2 = 1U << 8,
  Avx512f = 1U << 16,
  Avx512dq = 1U << 17,
  Avx512cd = 1U << 28,
  Avx512bw = 1U << 30,
  Avx512vl = 1U << 31,
};
enum Leaf7Ecx : uint32_t { Avx512Vnni = 1U << 11 };
enum ExtendedEcx : uint32_t { Lahf = 1U << 0, Lzcnt = 1U << 5 };
enum SavedRegisters : uint32_t {
  Xmm = 1U << 1,
  Ymm = 1U << 2,
  MasksAndZmm = 7U << 5,
};

constexpr Variant variants[] = {
    {"x86-64-v3",
     "",
     ".v3",
     /*minWork=*/0,
     {.leaf1Ecx = Sse3 | Ssse3 | Fma | Cx16 | Sse41 | Sse42 | Movbe | Popcnt |
                  Xsave | Avx | F16c,
      .leaf7Ebx = Bmi1 | Avx2 | Bmi2,
      .extendedEcx = Lahf | Lzcnt,
      .savedRegisters = Xmm | Ymm}},
    // About a microsecond of work.
    {"x86-64-v4",
     "+avx512vnni",
     ".v4",
     /*minWork=*/32768,
     {.leaf7Ebx = Avx512f | Avx512dq | Avx512cd | Avx512bw | Avx512vl,
      .leaf7Ecx = Avx512Vnni,
      .savedRegisters = MasksAndZmm}},
};

constexpr StringLiteral checkName = "mlird.cpu_level";

/// The answer is kept, since cpuid takes microseconds in a virtual machine.
/// Threads that race store the same number. A global with a section stays out
/// of an instance's state. xgetbv faults unless the system has turned it on.
constexpr StringLiteral checkText = R"(
!answer = !llvm.struct<(i32, i32, i32, i32)>
llvm.mlir.global private @{0}.known(-1 : i32) {{section = ".data"} : i32
llvm.func internal @{0}() -> i32 attributes {{no_inline} {{
  %level0 = llvm.mlir.constant(0 : i32) : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %place = llvm.mlir.addressof @{0}.known : !llvm.ptr
  %known = llvm.load %place atomic monotonic {{alignment = 4} : !llvm.ptr -> i32
  %isKnown = llvm.icmp "sge" %known, %zero : i32
  llvm.cond_br %isKnown, ^return(%known : i32), ^ask
^ask:
  %one = llvm.mlir.constant(1 : i32) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %osXsave = llvm.mlir.constant({2} : i32) : i32
  %leaf0 = {1} %zero, %zero : (i32, i32) -> !answer
  %leaf1 = {1} %one, %zero : (i32, i32) -> !answer
  %lastLeaf = llvm.extractvalue %leaf0[0] : !answer
  %leaf1Ecx = llvm.extractvalue %leaf1[2] : !answer
  %hasLeaf7 = llvm.icmp "uge" %lastLeaf, %seven : i32
  %bit = llvm.and %leaf1Ecx, %osXsave : i32
  %hasXgetbv = llvm.icmp "ne" %bit, %zero : i32
  %isRecent = llvm.and %hasLeaf7, %hasXgetbv : i1
  llvm.cond_br %isRecent, ^compare, ^keep(%level0 : i32)
^compare:
  %high = llvm.mlir.constant(0x80000001 : i32) : i32
  %leaf7 = {1} %seven, %zero : (i32, i32) -> !answer
  %extended = {1} %high, %zero : (i32, i32) -> !answer
  %leaf7Ebx = llvm.extractvalue %leaf7[1] : !answer
  %leaf7Ecx = llvm.extractvalue %leaf7[2] : !answer
  %extendedEcx = llvm.extractvalue %extended[2] : !answer
  %savedRegisters = llvm.inline_asm has_side_effects "xgetbv",
      "={{ax},{{cx},~{{dx}" %zero : (i32) -> i32
  {3}
  llvm.br ^keep(%level{4} : i32)
^keep(%found: i32):
  llvm.store %found, %place atomic monotonic {{alignment = 4} : i32, !llvm.ptr
  llvm.br ^return(%found : i32)
^return(%level: i32):
  llvm.return %level : i32
})";

constexpr StringLiteral cpuidText =
    R"(llvm.inline_asm has_side_effects "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}")";

/// Falls back to the level before, unless the answer has all the wanted bits.
constexpr StringLiteral comparisonText = R"(
  %{0}{1}.wanted = llvm.mlir.constant({2} : i32) : i32
  %{0}{1}.bits = llvm.and %{0}, %{0}{1}.wanted : i32
  %{0}{1}.holds = llvm.icmp "eq" %{0}{1}.bits, %{0}{1}.wanted : i32
  %{0}{1}.level = llvm.select %{0}{1}.holds, %{3}, %{4} : i1, i32)";

} // namespace

ArrayRef<Variant> getVariants() { return variants; }

/// Defines %levelN, which is N if the CPU has all that it `needs`.
static std::string writeComparisons(const Variant::Bits &needs, size_t level) {
  std::pair<StringRef, uint32_t> answers[] = {
      {"leaf1Ecx", needs.leaf1Ecx},
      {"leaf7Ebx", needs.leaf7Ebx},
      {"leaf7Ecx", needs.leaf7Ecx},
      {"extendedEcx", needs.extendedEcx},
      {"savedRegisters", needs.savedRegisters}};
  std::string soFar = llvm::formatv("number{0}", level);
  std::string text = llvm::formatv(
      "\n%{0} = llvm.mlir.constant({1} : i32) : i32", soFar, level);
  for (auto [answer, wanted] : answers) {
    text += llvm::formatv(comparisonText.data(), answer, level, wanted, soFar,
                          "level" + std::to_string(level - 1));
    soFar = llvm::formatv("{0}{1}.level", answer, level);
  }
  return text +
         llvm::formatv("\n%level{0} = llvm.or %{1}, %zero : i32", level, soFar)
             .str();
}

LLVM::LLVMFuncOp addCpuCheck(ModuleOp module) {
  std::string comparisons;
  Variant::Bits needs;
  for (auto [number, variant] : llvm::enumerate(variants)) {
    needs.leaf1Ecx |= variant.needs.leaf1Ecx;
    needs.leaf7Ebx |= variant.needs.leaf7Ebx;
    needs.leaf7Ecx |= variant.needs.leaf7Ecx;
    needs.extendedEcx |= variant.needs.extendedEcx;
    needs.savedRegisters |= variant.needs.savedRegisters;
    comparisons += writeComparisons(needs, number + 1);
  }
  std::string text =
      llvm::formatv(checkText.data(), checkName, cpuidText, uint32_t(OsXsave),
                    comparisons, std::size(variants));
  Block parsed;
  if (failed(parseSourceString(text, &parsed, module.getContext())))
    llvm::reportFatalInternalError("the check of the CPU does not parse");
  parsed.walk([&](Operation *op) {
    op->setLoc(module.getLoc());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(module.getLoc());
  });
  auto check = cast<LLVM::LLVMFuncOp>(parsed.back());
  module.getBody()->getOperations().splice(module.end(),
                                           parsed.getOperations());
  return check;
}

bool hasCpuCheck(ModuleOp module) { return module.lookupSymbol(checkName); }

} // namespace mlird::codegen
