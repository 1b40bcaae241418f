//===- Constants.h - Large constants, kept once for a trace -----*- C++ -*-===//
//
// In the text of a step, a reference stands for each large literal:
//
//   dense<<<mlird-constants.bin offset=0 size=4096 digest=9F3C... as=0x>>>
//
// This works on the printer's text and not on the IR. So it finds a constant
// wherever an op keeps it, never touches the module, and can be undone byte for
// byte. MLIR's parser refuses a reference, so none passes for a value.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_WORKER_COMPILE_CONSTANTS_H
#define MLIRD_WORKER_COMPILE_CONSTANTS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace mlird {

class CompileHost;

/// Where each distinct content lies in a trace's file of constants.
struct ConstantIndex {
  /// By digest.
  llvm::StringMap<uint64_t> offsets;
  uint64_t fileSize = 0;
};

/// Copies printed text to `output`, with references for its large constants.
class ConstantSplitter {
public:
  /// Is given each large constant, also one that `index` had already.
  using TakeConstant =
      llvm::function_ref<void(uint64_t offset, llvm::StringRef bytes)>;

  ConstantSplitter(ConstantIndex &index, llvm::raw_ostream &output,
                   TakeConstant take)
      : index(index), output(output), take(take) {}

  /// The text may be cut anywhere.
  void add(llvm::StringRef piece);
  void finish();

private:
  /// `Verbatim` is a string that MLIR would not print that way. It is copied.
  enum class State { Outside, Hex, String, Verbatim };

  // Each consumes the start of `text`, or changes the state, or both.
  void readOutside(llvm::StringRef &text);
  void readHex(llvm::StringRef &text);
  void readString(llvm::StringRef &text);
  void readVerbatim(llvm::StringRef &text);

  void endLiteral();
  bool writeReference();

  ConstantIndex &index;
  llvm::raw_ostream &output;
  TakeConstant take;
  State state = State::Outside;
  bool inResources = false;
  /// Text that is not yet consumed, and the decoded part of the open literal.
  std::string unread, bytes;
};

/// Returns `text` with the constants in place of its references, or nothing if
/// it has no reference.
llvm::Expected<std::optional<std::string>>
restoreConstants(llvm::StringRef text, CompileHost &host);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_CONSTANTS_H
