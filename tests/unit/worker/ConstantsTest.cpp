//===- ConstantsTest.cpp - Taking constants out of text, and back ---------===//

#include "worker/compile/Constants.h"
#include "proto/TraceSteps.h"
#include "tests/unit/worker/InProcess.h"

#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace mlird;
using llvm::StringRef;

namespace {
struct ConstantsTest : testing::Test, test::InProcess {
  ConstantsTest() {
    for (int i = 0; i < 2048; ++i)
      weights += char(i);
    llvm::raw_string_ostream stream(escaped);
    llvm::printEscapedString(weights, stream);
  }

  std::string split(StringRef text, size_t pieceSize) {
    std::string result, &file = files[traceConstantsName] = "";
    llvm::raw_string_ostream stream(result);
    ConstantIndex index;
    auto take = [&](uint64_t offset, StringRef bytes) {
      if (offset == file.size())
        file += bytes;
    };
    ConstantSplitter splitter(index, stream, take);
    for (size_t start = 0; start < text.size(); start += pieceSize)
      splitter.add(text.substr(start, pieceSize));
    splitter.finish();
    return result;
  }

  std::string weights, escaped;
};
} // namespace

TEST_F(ConstantsTest, EveryFormSharesOneCopyWhereverTheTextIsCut) {
  std::string hex = llvm::toHex(weights);
  std::string text = "dense<\"0x" + hex + "\"> \"a\\22\" global(\"" + escaped +
                     "\")\n{-# w: \"0x04000000" + hex + "\"\n#-}\n";
  for (size_t pieceSize : {1, 2, 3, 7, 4096, 1 << 20}) {
    std::string step = split(text, pieceSize);
    EXPECT_LT(step.size(), 400u);
    EXPECT_EQ(files[traceConstantsName], weights);
    EXPECT_EQ(llvm::cantFail(restoreConstants(step, *this)), text);
  }
}

TEST_F(ConstantsTest, OtherStringsStayAsTheyAre) {
  std::string hex = llvm::toHex(weights);
  for (const std::string &literal :
       {std::string(), std::string("0x"), std::string("0x00FF"),
        "0x" + hex + "F", "0x" + StringRef(hex).lower(), escaped + "\\n\\\"",
        escaped + "\\41", std::string(4096, 'x'),
        std::string(
            "<<mlird-constants.bin offset=0 size=1 digest=A as=0x>>")}) {
    for (const char *end : {"\" : i8\n", "\"", ""}) {
      std::string text = "a = \"" + literal + end;
      for (size_t pieceSize : {1, 5, 1 << 20})
        EXPECT_EQ(split(text, pieceSize), text);
      EXPECT_FALSE(llvm::cantFail(restoreConstants(text, *this)));
    }
  }
}

TEST_F(ConstantsTest, ElisionNeedsText) {
  options().set_elide_constants(true);
  options().set_emit(v1::OUTPUT_FORMAT_BYTECODE);
  ASSERT_FALSE(run(test::addition));
  EXPECT_TRUE(StringRef(diagnostics.at(0).message()).contains("MLIR text"));
}
