//===- OpTableTest.cpp - The reader knows each lowered op -----------------===//

#include "passes/tf/Format/OpTable.h"
#include "passes/tf/Passes.h"
#include "passes/tf/Transforms/VariableOps.h"

#include <gtest/gtest.h>

using namespace mlird::tf;
using llvm::StringRef;

TEST(TFOpTable, HasARowForEachOpThatIsLowered) {
  // These are the dialect's own, and no graph has them.
  constexpr llvm::StringLiteral notInGraphs[] = {"CaseRegion", "IfRegion",
                                                 "LegacyCall", "WhileRegion"};
  std::vector<std::string> names = listOperators();
  llvm::append_range(names, listVariableOps());
  EXPECT_GT(names.size(), 250u);
  for (StringRef name : names) {
    ASSERT_TRUE(name.consume_front("tf."));
    EXPECT_NE(importer::findInOpTable(name).has_value(),
              llvm::is_contained(notInGraphs, name))
        << "passes/tf/Format/OpTable.def needs a row for " << name.str();
  }
}

TEST(TFOpTable, MatchesWholeNames) {
  EXPECT_TRUE(importer::findInOpTable("MatMul"));
  EXPECT_FALSE(importer::findInOpTable("Mat"));
  EXPECT_FALSE(importer::findInOpTable(""));
}
