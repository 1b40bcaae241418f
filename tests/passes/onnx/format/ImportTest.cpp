//===- ImportTest.cpp - What the importer promises its caller -------------===//

#include "passes/onnx/Format/Import.h"

#include "passes/onnx/IR/OnnxDialect.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/LEB128.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlird::onnx;
using namespace std::string_literals;

namespace {

std::string varint(uint64_t value) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::encodeULEB128(value, stream);
  return bytes;
}

std::string field(unsigned number, uint64_t value) {
  return varint(number << 3) + varint(value);
}

std::string field(unsigned number, const std::string &bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

constexpr size_t weightBytes = 8192;

/// An initializer of floats; `data` has the fields that say where they are.
std::string weight(const std::string &data) {
  return field(5, field(1, weightBytes / 4) + field(2, 1) + data);
}

std::string externalWeight(const std::string &path) {
  return weight(field(13, field(1, "location") + field(2, path)) +
                field(14, 1));
}

class OnnxImport : public testing::Test {
protected:
  /// Only "sent.bin" can be read.
  bool importGraph(const std::string &graph) {
    model = field(1, 10) + field(7, graph);
    ScopedDiagnosticHandler quiet(&context, [](Diagnostic &) {});
    module = importModel({model, "model.onnx"}, &context,
                         [&](StringRef path) -> std::optional<StringRef> {
                           requests.push_back(path.str());
                           if (path == "sent.bin")
                             return file;
                           return std::nullopt;
                         });
    return static_cast<bool>(module);
  }

  std::vector<const char *> getBlobAddresses() {
    std::vector<const char *> addresses;
    module->walk([&](ConstantOp op) {
      if (auto blob = dyn_cast<DenseResourceElementsAttr>(op.getValue()))
        addresses.push_back(blob.getData().data());
    });
    return addresses;
  }

  std::string model, file = std::string(weightBytes, 'f');
  std::vector<std::string> requests;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
};

TEST_F(OnnxImport, WeightsAreNotCopied) {
  std::string raw(weightBytes, 'r'), floats(weightBytes, 'p');
  ASSERT_TRUE(importGraph(weight(field(9, raw)) + weight(field(4, floats)) +
                          externalWeight("sent.bin")));
  EXPECT_EQ(getBlobAddresses(), (std::vector<const char *>{
                                    &model[model.find(raw)],
                                    &model[model.find(floats)], file.data()}));
}

TEST_F(OnnxImport, AsksOnceForEveryFileBeforeFailing) {
  EXPECT_FALSE(importGraph(externalWeight("a.bin") + externalWeight("./a.bin") +
                           externalWeight("sent.bin") +
                           externalWeight("sub/../b.bin")));
  EXPECT_EQ(requests, (std::vector<std::string>{"a.bin", "sent.bin", "b.bin"}));
}

TEST_F(OnnxImport, AsksForNothingIfAPathLeavesTheFolder) {
  for (const std::string &path :
       {"../w"s, "a/../../w"s, "..\\w"s, "/w"s, "C:\\w"s, "."s, ""s, "w\0x"s})
    EXPECT_FALSE(importGraph(externalWeight("a.bin") + externalWeight(path)))
        << path;
  EXPECT_TRUE(requests.empty());
}

TEST(OnnxDetection, KnowsAModelHoweverShort) {
  std::string model = field(1, 10) + field(2, "maker") + field(7, "");
  for (size_t size = 1; size <= model.size(); ++size)
    EXPECT_TRUE(looksLikeModel(model.substr(0, size))) << size;
  EXPECT_TRUE(looksLikeModel(field(2, "maker") + field(7, "") + field(1, 10)));
}

TEST(OnnxDetection, LeavesOtherInputAlone) {
  for (const std::string &bytes :
       {""s, "module {}"s, "\r\n\tmodule {}"s, "\n\n// \b"s,
        "\"builtin.module\"() ({}) : () -> ()"s, "\xEF\xBB\xBFmodule {}"s,
        "ML\xEFR"s, "\x08\0\0\0TFL3"s, "\x08\x01\0\0TFL3"s})
    EXPECT_FALSE(looksLikeModel(bytes)) << bytes;
}

} // namespace
