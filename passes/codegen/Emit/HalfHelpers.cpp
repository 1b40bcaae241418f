//===- HalfHelpers.cpp - Conversions of f16 and bf16 ----------------------===//

#include "passes/codegen/Emit/HalfHelpers.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace mlird::codegen {

constexpr llvm::StringLiteral extension = R"(
define internal float @__extendhfsf2(half %x) nounwind {
  %narrow = bitcast half %x to i16
  %bits = zext i16 %narrow to i32
  %size = and i32 %bits, u0x7FFF
  %moved = shl i32 %size, 13
  %normal = add i32 %moved, u0x38000000
  %special = or i32 %moved, u0x7F800000
  %steps = sitofp i32 %size to float
  %scaled = fmul float %steps, 0x3E70000000000000 ; 2^-24
  %subnormal = bitcast float %scaled to i32
  %isSubnormal = icmp ult i32 %size, u0x400
  %isSpecial = icmp uge i32 %size, u0x7C00
  %finite = select i1 %isSubnormal, i32 %subnormal, i32 %normal
  %positive = select i1 %isSpecial, i32 %special, i32 %finite
  %signBit = xor i32 %bits, %size
  %sign = shl i32 %signBit, 16
  %signed = or i32 %positive, %sign
  %result = bitcast i32 %signed to float
  ret float %result
}
define internal double @__extendhfdf2(half %x) nounwind {
  %single = call float @__extendhfsf2(half %x)
  %result = fpext float %single to double
  ret double %result
}
)";

/// Rounds to nearest even. For a subnormal result, adding a power of two whose
/// last place is the least subnormal does the rounding.
constexpr llvm::StringLiteral truncation = R"(
define internal {0} @__truncdf{1}2(double %x) nounwind {{
  %bits = bitcast double %x to i64
  %size = and i64 %bits, u0x7FFFFFFFFFFFFFFF
  %kept = lshr i64 %size, {2}
  %odd = and i64 %kept, 1
  %nudge = add i64 %odd, {3}
  %nudged = add i64 %size, %nudge
  %rounded = lshr i64 %nudged, {2}
  %rebiased = sub i64 %rounded, {4}
  %overflows = icmp sgt i64 %rebiased, {5}
  %normal = select i1 %overflows, i64 {5}, i64 %rebiased
  %absolute = bitcast i64 %size to double
  %power = bitcast i64 {6} to double
  %sum = fadd double %absolute, %power
  %subnormal = bitcast double %sum to i64
  %isSubnormal = icmp ult i64 %size, {7}
  %number = select i1 %isSubnormal, i64 %subnormal, i64 %normal
  %isNaN = fcmp uno double %x, %x
  %positive = select i1 %isNaN, i64 {8}, i64 %number
  %signBit = xor i64 %bits, %size
  %sign = lshr i64 %signBit, 48
  %signed = or i64 %positive, %sign
  %narrow = trunc i64 %signed to i16
  %result = bitcast i16 %narrow to {0}
  ret {0} %result
}
define internal {0} @__truncsf{1}2(float %x) nounwind {{
  %wide = fpext float %x to double
  %result = call {0} @__truncdf{1}2(double %wide)
  ret {0} %result
}
)";

static std::string writeTruncation(llvm::StringRef type, llvm::StringRef mode,
                                   int64_t fractionBits, int64_t bias) {
  constexpr int64_t one = 1, wideFractionBits = 52, wideBias = 1023;
  int64_t dropped = wideFractionBits - fractionBits;
  int64_t infinity = (2 * bias + 1) << fractionBits;
  int64_t leastNormal = (wideBias + 1 - bias) << wideFractionBits;
  return llvm::formatv(truncation.data(), type, mode, dropped,
                       (one << (dropped - 1)) - 1,
                       (wideBias - bias) << fractionBits, infinity,
                       leastNormal + (dropped << wideFractionBits), leastNormal,
                       infinity | (one << (fractionBits - 1)));
}

static bool hasValuesOf(llvm::Module &code, llvm::Type::TypeID kind) {
  auto matches = [&](const llvm::Value *value) {
    return value->getType()->getScalarType()->getTypeID() == kind;
  };
  for (llvm::Function &function : code)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (matches(&instruction) ||
          llvm::any_of(instruction.operands(), matches))
        return true;
  return false;
}

llvm::Error addHalfHelpers(llvm::Module &code) {
  std::string text;
  if (hasValuesOf(code, llvm::Type::HalfTyID))
    text += extension.str() + writeTruncation("half", "hf", 10, 15);
  if (hasValuesOf(code, llvm::Type::BFloatTyID))
    text += writeTruncation("bfloat", "bf", 7, 127);
  if (text.empty())
    return llvm::Error::success();

  size_t earlier = code.size();
  llvm::SMDiagnostic problem;
  if (llvm::parseAssemblyInto({text, "helpers"}, &code, nullptr, problem))
    return llvm::createStringError(problem.getMessage());
  // Nothing calls them until instructions are selected.
  llvm::appendToCompilerUsed(
      code, llvm::to_vector_of<llvm::GlobalValue *>(
                llvm::make_pointer_range(llvm::drop_begin(code, earlier))));
  return llvm::Error::success();
}

} // namespace mlird::codegen
