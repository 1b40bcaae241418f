//===- PathsTest.cpp - Names of inputs and outputs ------------------------===//

#include "client/common/LocalFiles.h"
#include "client/common/OutputNames.h"
#include "client/common/SavedModelFolder.h"

#include <gmock/gmock.h>

using namespace mlird::client;
using testing::ElementsAre;

TEST(OutputNames, WidenOnlyWhereInputsCollide) {
  EXPECT_THAT(*nameOutputs({"s/a/x.mlir", "s/b/x.mlir", "s/c/y.onnx", "z.mlir",
                            "z.onnx", "./z.onnx", "-"},
                           "out", ".mlir"),
              ElementsAre("out/a/x.mlir", "out/b/x.mlir", "out/y.mlir",
                          "out/z.mlir.mlir", "out/z.onnx.mlir",
                          "out/z.onnx.mlir", "out/stdin.mlir"));
}

TEST(LocalFiles, WordsStandWhole) {
  EXPECT_TRUE(containsWord("p{paths=a.mlir,my dir/b.mlir}", "my dir/b.mlir"));
  EXPECT_TRUE(containsWord("a.mlir", "a.mlir"));
  for (const char *part : {"", "a", ".mlir", "dir", "/a.mlir"})
    EXPECT_FALSE(containsWord("--file=dir/a.mlir", part)) << part;
}

TEST(LocalFiles, PathsUnderTheBaseBecomeRelative) {
  std::string here = std::filesystem::current_path();
  EXPECT_EQ(makePathsRelative("--a=" + here + "/x," + here + "2/y", here),
            "--a=x," + here + "2/y");
  EXPECT_EQ(makePathsRelative(here + "/sub/x", "sub"), "sub/x");
  EXPECT_EQ(makePathsRelative("--a=" + here + "/", here), "--a=./");
  EXPECT_EQ(makePathsRelative(
                std::filesystem::current_path().parent_path() / "x", ".."),
            "../x");
  EXPECT_EQ(makePathsRelative("/other" + here + "/x", here),
            "/other" + here + "/x");
}

TEST(SavedModelFolder, HasOnlyVariablesAndDebugInfoToSend) {
  for (const char *name :
       {"variables/variables.index", "variables/variables.data-00012-of-00345",
        "debug/saved_model_debug_info.pb"})
    EXPECT_TRUE(isSavedModelPart(name)) << name;
  for (const char *name :
       {"assets/words.txt", "fingerprint.pb", "variables", "variables/notes",
        "variables/variables.index.old", "assets/../variables/variables.index"})
    EXPECT_FALSE(isSavedModelPart(name)) << name;
}
