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

LLVM::GlobalOp createText(ImplicitLocOpBuilder &b, const Twine &name,
                          StringRef text) {
  return LLVM::GlobalOp::create(
      b, LLVM::LLVMArrayType::get(b.getI8Type(), text.size() + 1),
      /*isConstant=*/true, LLVM::Linkage::Private, name.str(),
      b.getStringAttr(text.str() + '\0'));
}

Value StringPool::getAddress(ImplicitLocOpBuilder &b, StringRef text) {
  LLVM::GlobalOp &global = globals[text];
  if (!global) {
    ImplicitLocOpBuilder outside(b.getLoc(), b.getContext());
    global = createText(outside, prefix + Twine(globals.size() - 1), text);
    symbols.insert(global);
  }
  return LLVM::AddressOfOp::create(b, global);
}

} // namespace mlird::codegen
