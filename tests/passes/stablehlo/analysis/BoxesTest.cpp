//===- BoxesTest.cpp - Boxes against a bitmap -----------------------------===//

#include "passes/stablehlo/Analysis/Boxes.h"

#include <gtest/gtest.h>

#include <bitset>
#include <deque>
#include <random>

namespace mlird::stablehlo {
namespace {

TEST(BoxesTest, FillAsSoonAsTheirElementsDo) {
  const int64_t shape[] = {3, 4, 5};
  std::mt19937 random(0);
  for (int round = 0; round < 200; ++round) {
    std::deque<llvm::SmallVector<int64_t>> allSizes;
    llvm::SmallVector<Box> boxes;
    std::bitset<60> touched;
    while (!touched.all()) {
      ASSERT_FALSE(areFilling(boxes, shape));
      Box &box = boxes.emplace_back();
      llvm::SmallVector<int64_t> &sizes = allSizes.emplace_back();
      for (int64_t extent : shape) {
        using Between = std::uniform_int_distribution<int64_t>;
        sizes.push_back(Between(0, extent)(random));
        box.start.push_back(Between(0, extent - sizes.back())(random));
      }
      box.sizes = sizes;
      for (int64_t i = 0; i < sizes[0]; ++i)
        for (int64_t j = 0; j < sizes[1]; ++j)
          for (int64_t k = 0; k < sizes[2]; ++k)
            touched.set((box.start[0] + i) * 20 + (box.start[1] + j) * 5 +
                        box.start[2] + k);
    }
    ASSERT_TRUE(areFilling(boxes, shape));
  }
}

TEST(BoxesTest, HugeTensorsCostNoMore) {
  const int64_t half = int64_t(1) << 40;
  const int64_t shape[] = {2 * half, half}, sizes[] = {half, half};
  EXPECT_TRUE(areFilling({{{half, 0}, sizes}, {{0, 0}, sizes}}, shape));
  EXPECT_FALSE(areFilling({{{half, 0}, sizes}, {{1, 0}, sizes}}, shape));
}

} // namespace
} // namespace mlird::stablehlo
