//===- NoBitcode.cpp - lld without link-time optimization -----------------===//

// lld never gets bitcode here, but sets up link-time optimization for each
// link. That would need Polly, and add dozens of flags to mlir-opt's command
// line. cmake/Lld.cmake lets these definitions take the place of lld's.

#include "llvm/ADT/SmallVector.h"

/// In place of the function that starts each of LLVM's assemblers.
extern "C" void mlirdSkipAssembler() {}

namespace lld::elf {

struct Ctx;
class InputFile;

/// Binary compatible with the one in lld/ELF/LTO.h, which is not installed.
class BitcodeCompiler {
public:
  explicit BitcodeCompiler(Ctx &);
  ~BitcodeCompiler(); // NOLINT(performance-trivially-destructible)
  llvm::SmallVector<InputFile *, 0> compile();
};

BitcodeCompiler::BitcodeCompiler(Ctx &) {}
BitcodeCompiler::~BitcodeCompiler() = default;
llvm::SmallVector<InputFile *, 0> BitcodeCompiler::compile() { return {}; }

} // namespace lld::elf
