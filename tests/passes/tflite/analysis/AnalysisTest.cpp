//===- AnalysisTest.cpp - Shape and constant helpers ----------------------===//

#include "passes/tflite/Analysis/Elements.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/MLIRContext.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlird::tflite;

namespace {

constexpr int64_t dynamic = ShapedType::kDynamic;

TEST(TFLiteShapes, ComposesPermutations) {
  EXPECT_EQ(composePermutations({1, 0, 2}, {0, 2, 1}), (Dims{1, 2, 0}));
  EXPECT_EQ(composePermutations({}, {}), Dims());
  EXPECT_EQ(composePermutations(Dims{0}, Dims{0}), Dims{0});
  EXPECT_FALSE(composePermutations({1, 0}, {0, 1, 2}));
}

TEST(TFLiteShapes, DeclinesInvalidPermutations) {
  for (const Dims &bad : {Dims{0, 0}, Dims{0, 2}, Dims{-1, 0}, Dims{0},
                          Dims{INT64_MAX, INT64_MAX - 1}}) {
    EXPECT_FALSE(isPermutation(bad, 2));
    EXPECT_FALSE(composePermutations(bad, {1, 0}));
    EXPECT_FALSE(composePermutations({1, 0}, bad));
    EXPECT_FALSE(getTransposedShape({1, 1}, bad));
    EXPECT_FALSE(movesOnlyUnitDims({1, 1}, bad));
    EXPECT_FALSE(swapsLastTwoDims(bad));
  }
}

TEST(TFLiteShapes, TellsKindsOfTransposes) {
  EXPECT_TRUE(movesOnlyUnitDims({}, {}));
  EXPECT_TRUE(movesOnlyUnitDims(Dims{5}, Dims{0}));
  EXPECT_TRUE(movesOnlyUnitDims({1, dynamic, 3}, {1, 2, 0}));
  EXPECT_FALSE(movesOnlyUnitDims({dynamic, dynamic}, {1, 0}));
  EXPECT_FALSE(movesOnlyUnitDims({1, 4, 4}, {0, 2, 1}));
  EXPECT_TRUE(swapsLastTwoDims({0, 2, 1}));
  EXPECT_FALSE(swapsLastTwoDims({1, 0, 3, 2}));
  EXPECT_FALSE(swapsLastTwoDims({}));
  EXPECT_TRUE(isIdentityPermutation({}));
  EXPECT_FALSE(isIdentityPermutation({1, 0}));
}

TEST(TFLiteShapes, TellsAReshapeThatIsATranspose) {
  EXPECT_EQ(getReshapePermutation({1, 3, 2}, {3, 1, 2}), (Dims{1, 0, 2}));
  EXPECT_EQ(getReshapePermutation({}, {}), Dims());
  EXPECT_EQ(getReshapePermutation(Dims{4}, Dims{4}), Dims{0});
  EXPECT_FALSE(getReshapePermutation({2, 3}, {3, 2}));
  EXPECT_FALSE(getReshapePermutation({1, 3}, Dims{3}));
  EXPECT_FALSE(getReshapePermutation({dynamic, dynamic}, {dynamic, dynamic}));
}

TEST(TFLiteShapes, DerivesShapes) {
  EXPECT_EQ(getTransposedShape({2, dynamic, 4}, {1, 2, 0}),
            (Dims{dynamic, 4, 2}));
  EXPECT_EQ(getExpandedShape({}, 2), (Dims{1, 1}));
  EXPECT_EQ(getExpandedShape({2, 3}, 1), (Dims{2, 3}));
  EXPECT_EQ(Dims(trimLeadingUnitDims({1, dynamic, 1})), (Dims{dynamic, 1}));
  EXPECT_TRUE(trimLeadingUnitDims({1, 1}).empty());
  EXPECT_EQ(countElements({}), 1);
  EXPECT_FALSE(countElements({INT64_MAX, 2}));
  EXPECT_TRUE(isSettledByCount({dynamic, 2}));
  EXPECT_FALSE(isSettledByCount({dynamic, 0}));
}

TEST(TFLiteShapes, ComparesShapes) {
  EXPECT_TRUE(areSameStaticShape({}, {}));
  EXPECT_FALSE(areSameStaticShape({}, Dims{1}));
  EXPECT_FALSE(areSameStaticShape({dynamic, 2}, {dynamic, 2}));
  EXPECT_TRUE(broadcastTo({Dims{3, 1}, Dims{4}, Dims{}}, {3, 4}));
  EXPECT_FALSE(broadcastTo({Dims{3, 4}, Dims{4}}, {1, 3, 4}));
  EXPECT_FALSE(broadcastTo({Dims{3}, Dims{4}}, Dims{4}));
  EXPECT_FALSE(broadcastTo({Dims{dynamic}, Dims{1}}, Dims{dynamic}));
  EXPECT_TRUE(isTrailingShape({1, 3}, {dynamic, 3}));
  EXPECT_FALSE(isTrailingShape({1, 1, 3}, {4, 3}));
}

struct TFLiteElements : testing::Test {
  /// `values : type`, where the type is that of a tensor's contents.
  DenseElementsAttr dense(const std::string &values, const std::string &type) {
    return cast<DenseElementsAttr>(parseAttribute(
        "dense<" + values + "> : tensor<" + type + ">", &context));
  }
  MLIRContext context{MLIRContext::Threading::DISABLED};
};

TEST_F(TFLiteElements, ReadsIntegersOfBothWidths) {
  for (std::string type : {"2xi32", "2xi64"}) {
    EXPECT_EQ(getPermutation(dense("[1, 0]", type), 2), (Dims{1, 0}));
    EXPECT_FALSE(getPermutation(dense("[1, 1]", type), 2));
  }
  EXPECT_EQ(getIntegers(dense("-7", "i32")), Dims{-7});
  EXPECT_FALSE(getIntegers(dense("1.0", "f32")));
  EXPECT_FALSE(getPermutation({}, 0));
}

TEST_F(TFLiteElements, TestsValues) {
  EXPECT_TRUE(isAllOnes(dense("[1, 1]", "2xi64")));
  EXPECT_TRUE(isAllOnes(dense("1.0", "f16")));
  EXPECT_TRUE(isAllOnes(dense("true", "3xi1")));
  EXPECT_FALSE(isAllOnes(dense("[1, 2]", "2xi32")));
  EXPECT_FALSE(isAllOnes({}));
  EXPECT_TRUE(isAllZeros(dense("-0.0", "f32")));
  EXPECT_TRUE(isAllInfinity(dense("0xFF800000", "f32"), true));
  EXPECT_FALSE(isAllInfinity(dense("0xFF800000", "f32"), false));
  EXPECT_FALSE(isAllInfinity(dense("0x7F7FFFFF", "f32"), false));
  EXPECT_TRUE(isAllNonNegative(dense("[-0.0, 2.0]", "2xf32")));
  EXPECT_TRUE(isAllNonNegative(dense("[200, 1]", "2xui8")));
  EXPECT_FALSE(isAllNonNegative(dense("[3, -1]", "2xi32")));
  EXPECT_FALSE(isAllNonNegative(dense("0x7FC00000", "f32")));
}

TEST_F(TFLiteElements, MovesElements) {
  DenseElementsAttr matrix = dense("[[1, 2, 3], [4, 5, 6]]", "2x3xi8");
  EXPECT_EQ(transposeElements(matrix, {2, 3}, {1, 0}),
            dense("[[1, 4], [2, 5], [3, 6]]", "3x2xi8"));
  EXPECT_FALSE(transposeElements(matrix, {2, 3}, {1, 1}));
  EXPECT_EQ(broadcastElements(dense("[1, 2]", "2xi32"), {2, 2}),
            dense("[[1, 2], [1, 2]]", "2x2xi32"));
  EXPECT_FALSE(broadcastElements(matrix, {3, 3}));
}

} // namespace
