//===- CNames.cpp - A model's names in C ----------------------------------===//

#include "passes/codegen/Library/CNames.h"

#include "passes/codegen/Target/Settings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace mlird::codegen {

/// The keywords of C and C++, and the object-like macros with small letters
/// that compilers and the usual headers define.
constexpr StringLiteral takenWords =
    " sa_handler sa_sigaction st_atime st_ctime st_mtime"
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch"
    " char class co_await co_return co_yield compl complex concept const"
    " const_cast consteval constexpr constinit continue contract_assert "
    "decltype"
    " default delete do double dynamic_cast else enum errno explicit export"
    " extern false float for friend goto h_addr h_errno i386 if imaginary "
    "inline int"
    " linux long math_errhandling mutable namespace new noexcept noreturn not"
    " not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static"
    " static_assert static_cast stderr stdin stdout struct switch template this"
    " thread_local throw true try typedef typeid typename typeof typeof_unqual"
    " union unix unsigned using virtual void volatile while xor xor_eq I ";

static bool isTaken(StringRef name) {
  // Any header may define a macro in capitals, but X and Y are left to models.
  bool isCapitals =
      name.size() > 2 && none_of(name, isLower) && !name.ends_with("_");
  return isCapitals || name.ends_with("_t") ||
         takenWords.contains((" " + name + " ").str()) ||
         (any_of(ArrayRef<StringRef>{"PRI", "SCN", "si_", "M_", "L_", "P_",
                                     "mlird_", "MLIRD_"},
                 [&](StringRef start) { return name.starts_with(start); }) &&
          !name.ends_with("_"));
}

static std::string makeSafe(StringRef name) {
  // Names that start with an underscore belong to the compiler.
  std::string safe = StringRef(makeIdentifier(name)).ltrim('_').str();
  if (safe.empty() || isDigit(safe.front()))
    safe = "tensor_" + safe;
  return isTaken(safe) ? safe + "_" : safe;
}

SmallVector<std::string> makeFieldNames(ArrayRef<StringRef> names) {
  SmallVector<std::string> fields = map_to_vector(names, makeSafe);
  StringSet<> taken;
  for (auto [name, field] : zip_equal(names, fields))
    if (name == field)
      taken.insert(field);
  StringMap<unsigned> counts;
  for (auto [name, field] : zip_equal(names, fields)) {
    if (name == field)
      continue;
    std::string stem = field;
    while (!taken.insert(field).second)
      field = makeSafe(stem + "_" + std::to_string(++counts[stem] + 1));
  }
  return fields;
}

std::string quoteForComment(StringRef text) {
  std::string quoted = "\"";
  for (char byte : text) {
    if (isPrint(byte) && byte != '"' && byte != '\\')
      quoted += byte;
    else
      quoted += "\\x" + toHex(StringRef(&byte, 1));
  }
  return quoted + '"';
}

} // namespace mlird::codegen
