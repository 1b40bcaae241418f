//===- CounterTest.cpp - Trip counts against plain simulation -------------===//

#include "passes/loops/Analysis/Term.h"

#include "llvm/IR/Instructions.h"

#include <gtest/gtest.h>
#include <random>

using llvm::APInt;
using llvm::CmpInst;
using llvm::ICmpInst;
using namespace mlird::loops;

namespace {

Term makeVariable(unsigned width) {
  return Linear{{}, APInt(width, 1), APInt(width, 0), {}};
}

/// The first iteration in which `test` is false.
std::optional<uint64_t> count(const Term &test, const Counter &counter) {
  const auto &[operand, range] = test.getConjunction()->front();
  return operand.apply(counter).findExit(range);
}

TEST(Counter, AgreesWithSimulationOnEveryEightBitLoop) {
  for (CmpInst::Predicate predicate : ICmpInst::predicates())
    for (unsigned bound = 0; bound < 256; ++bound) {
      bool holds[256];
      for (unsigned value = 0; value < 256; ++value)
        holds[value] =
            ICmpInst::compare(APInt(8, value), APInt(8, bound), predicate);
      Term test = makeVariable(8).compare(predicate, APInt(8, bound));
      for (unsigned step :
           {0, 1, 2, 3, 7, 40, 50, 64, 127, 128, 129, 200, 253, 254, 255})
        for (unsigned start = 0; start < 256; ++start) {
          uint64_t trips = 0;
          for (uint8_t i = start; holds[i] && trips <= 256; i += step)
            ++trips;
          ASSERT_EQ(count(test, {APInt(8, start), APInt(8, step)}),
                    trips > 256 ? std::nullopt : std::optional(trips))
              << start << " by " << step << " while "
              << CmpInst::getPredicateName(predicate).str() << " " << bound;
        }
    }
}

TEST(Counter, SolvesWideLoopsWithoutRunningThem) {
  Term untilOne = makeVariable(64).compare(CmpInst::ICMP_NE, APInt(64, 1));
  EXPECT_EQ(count(untilOne, {APInt(64, 0), APInt(64, 3)}), 0xaaaaaaaaaaaaaaab);
  EXPECT_EQ(count(untilOne, {APInt(64, 0), APInt(64, 6)}), std::nullopt);
  EXPECT_EQ(count(untilOne, {APInt(64, 2), APInt(64, 1)}), UINT64_MAX);
}

/// Random chains of arithmetic and converts, on a term and on every value.
TEST(Term, AgreesWithArithmeticOnValues) {
  std::mt19937 random(1);
  unsigned known = 0;
  for (unsigned round = 0; round < 4000; ++round) {
    Term term = makeVariable(5);
    std::vector<APInt> values;
    for (unsigned value = 0; value < 32; ++value)
      values.emplace_back(5, value);
    auto pick = [&] {
      return APInt(32, random()).trunc(values[0].getBitWidth());
    };
    for (unsigned length = random() % 6; length > 0; --length) {
      APInt k = pick();
      unsigned width = 2 + random() % 7, kind = random() % 5;
      term = kind == 0   ? term.add(k)
             : kind == 1 ? Term(k).subtract(term)
             : kind == 2 ? term.multiply(k)
                         : term.resize(width, kind == 3);
      for (APInt &x : values)
        x = kind == 0   ? x + k
            : kind == 1 ? k - x
            : kind == 2 ? x * k
            : kind == 3 ? x.sextOrTrunc(width)
                        : x.zextOrTrunc(width);
    }
    if (!term.getLinear())
      continue;
    ++known;
    auto predicate = CmpInst::Predicate(CmpInst::ICMP_EQ + random() % 10);
    APInt bound = pick();
    Comparison test =
        Term(bound).compare(predicate, term).getConjunction()->front();
    for (unsigned value = 0; value < 32; ++value) {
      ASSERT_EQ(term.getLinear()->apply(APInt(5, value)), values[value]);
      ASSERT_EQ(test.range.contains(test.operand.apply(APInt(5, value))),
                ICmpInst::compare(bound, values[value], predicate));
    }
  }
  EXPECT_GT(known, 3000u);
}

} // namespace
