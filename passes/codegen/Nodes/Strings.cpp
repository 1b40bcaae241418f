//===- Strings.cpp - Text in the generated code ---------------------------===//

#include "passes/codegen/Nodes/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace mlir;

namespace mlird::codegen {

std::string makePrintable(StringRef text) {
  std::string result;
  while (!text.empty()) {
    const llvm::UTF8 *next = text.bytes_begin();
    llvm::UTF32 code = 0;
    size_t length = 1;
    if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                  llvm::strictConversion) ==
            llvm::conversionOK &&
        llvm::sys::unicode::isPrintable(static_cast<int>(code))) {
      length = next - text.bytes_begin();
      result += text.take_front(length);
    } else {
      result += llvm::isSpace(text.front())
                    ? " "
                    : "\\x" + llvm::toHex(text.take_front());
    }
    text = text.drop_front(length);
  }
  return result;
}

Value StringPool::getAddress(ImplicitLocOpBuilder &b, StringRef text) {
  LLVM::GlobalOp &global = globals[text];
  if (!global) {
    OpBuilder outside(b.getContext());
    std::string bytes = text.str() + '\0';
    global = LLVM::GlobalOp::create(
        outside, b.getLoc(),
        LLVM::LLVMArrayType::get(b.getI8Type(), bytes.size()),
        /*isConstant=*/true, LLVM::Linkage::Private,
        prefix + std::to_string(globals.size() - 1), b.getStringAttr(bytes));
    symbols.insert(global);
  }
  return LLVM::AddressOfOp::create(b, global);
}

} // namespace mlird::codegen
