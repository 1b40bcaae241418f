//===- Forest.cpp - Ensembles of decision trees ---------------------------===//
//
// The trees become tables, in which a leaf leads to itself. Several trees step
// down together, as often as the deepest of them needs. So the code has no
// branch to mispredict, and its size does not depend on the model's.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/Forest.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

using Aggregate = Forest::Aggregate;
using Test = Forest::Test;

/// How many trees step down together.
static constexpr int64_t treesAtOnce = 16;
/// The most entries in a table.
static constexpr int64_t maxEntries = int64_t(1) << 28;

namespace {

/// What is known of the paths that start at a node.
struct Subtree {
  int32_t depth = 0;
  /// The range of the targets that get votes, which may be empty.
  int64_t firstTarget = maxEntries, lastTarget = -1;
  bool alwaysVotes = false;
};

/// The tables of the nodes. Leaves come first, and leaf 0 has no votes.
struct NodeTables {
  NodeTables(Emitter &b, const Forest &forest, Type type);
  Scalar step(Emitter &b, Scalar node, const Tensor &x, Dim row) const;

  /// Where each of the forest's nodes is.
  std::vector<int32_t> places;
  int32_t leafCount = 1;
  int64_t featureCount = 1;
  SmallVector<Test> usedTests;
  bool anyPassesNaN = false;
  Tensor features, thresholds, tests, passesNaN, children;
};

} // namespace

Tensor floatTable(Emitter &b, ArrayRef<int64_t> shape,
                  ArrayRef<double> elements, Type type) {
  if (b.hasFailed())
    return b.placeholder();
  auto tableType = RankedTensorType::get(shape, type);
  if (type.isF64())
    return constant(b, DenseElementsAttr::get(tableType, elements));
  std::vector<float> narrow(elements.begin(), elements.end());
  return constant(b, DenseElementsAttr::get(tableType, ArrayRef(narrow)));
}

static Tensor integerTable(Emitter &b, ArrayRef<int32_t> elements) {
  return constant(b, b.getI32TensorAttr(elements));
}

static Dim toIndex(Emitter &b, Scalar x) {
  return convert(b, x, b.getIndexType());
}

static bool checkIndices(Emitter &b, const Forest &forest) {
  int64_t count = forest.nodes.size();
  auto check = [&](int64_t index, int64_t limit, StringRef what) {
    b.require(index >= 0 && index < limit, "{0} {1} is out of range", what,
              index);
  };
  b.require(!forest.roots.empty(), "there are no trees");
  b.require(count < maxEntries, "the trees have too many nodes");
  b.require(forest.targetCount > 0 && forest.targetCount < maxEntries,
            "the number of targets, {0}, is out of range", forest.targetCount);
  for (int64_t root : forest.roots)
    check(root, count, "node");
  for (const Forest::Node &node : forest.nodes) {
    for (const Forest::Vote &vote : node.votes)
      check(vote.target, forest.targetCount, "target");
    if (!node.branch)
      continue;
    check(node.branch->feature, maxEntries, "feature");
    check(node.branch->ifTrue, count, "node");
    check(node.branch->ifFalse, count, "node");
  }
  return !b.hasFailed();
}

static Subtree describeLeaf(const Forest::Node &leaf) {
  Subtree subtree{.alwaysVotes = !leaf.votes.empty()};
  for (const Forest::Vote &vote : leaf.votes) {
    subtree.firstTarget = std::min(subtree.firstTarget, vote.target);
    subtree.lastTarget = std::max(subtree.lastTarget, vote.target);
  }
  return subtree;
}

/// One for each root, or none if there is a cycle. Visits each node once.
static std::vector<Subtree> describeTrees(const Forest &forest) {
  enum class State : char { New, Open, Done };
  std::vector<State> states(forest.nodes.size(), State::New);
  std::vector<Subtree> subtrees(forest.nodes.size());
  std::vector<int64_t> stack = forest.roots;
  while (!stack.empty()) {
    int64_t top = stack.back();
    const std::optional<Forest::Branch> &branch = forest.nodes[top].branch;
    if (branch && states[top] == State::New) {
      states[top] = State::Open;
      for (int64_t child : {branch->ifTrue, branch->ifFalse}) {
        if (states[child] == State::Open)
          return {};
        stack.push_back(child);
      }
      continue;
    }
    stack.pop_back();
    if (std::exchange(states[top], State::Done) == State::Done)
      continue;
    if (!branch) {
      subtrees[top] = describeLeaf(forest.nodes[top]);
      continue;
    }
    Subtree x = subtrees[branch->ifTrue], y = subtrees[branch->ifFalse];
    subtrees[top] = {
        std::max(x.depth, y.depth) + 1, std::min(x.firstTarget, y.firstTarget),
        std::max(x.lastTarget, y.lastTarget), x.alwaysVotes && y.alwaysVotes};
  }
  std::vector<Subtree> trees;
  trees.reserve(forest.roots.size());
  for (int64_t root : forest.roots)
    trees.push_back(subtrees[root]);
  return trees;
}

std::vector<bool> findCertainTargets(const Forest &forest) {
  std::vector<int64_t> votingLeaves(forest.targetCount);
  int64_t leafCount = 0;
  for (const Forest::Node &node : forest.nodes) {
    if (node.branch)
      continue;
    for (const Forest::Vote &vote : node.votes)
      if (votingLeaves[vote.target] == leafCount)
        ++votingLeaves[vote.target];
    ++leafCount;
  }
  std::vector<bool> isCertain(forest.targetCount);
  for (auto [target, count] : llvm::enumerate(votingLeaves))
    isCertain[target] = count == leafCount;
  for (const Subtree &tree : describeTrees(forest))
    if (tree.alwaysVotes && tree.firstTarget == tree.lastTarget)
      isCertain[tree.firstTarget] = true;
  return isCertain;
}

NodeTables::NodeTables(Emitter &b, const Forest &forest, Type type) {
  for (const Forest::Node &node : forest.nodes)
    places.push_back(node.branch ? 0 : leafCount++);
  int32_t count = leafCount;
  for (auto [node, place] : llvm::zip_equal(forest.nodes, places))
    if (node.branch)
      place = count++;

  std::vector<int32_t> feature(count), test(count), passes(count), next;
  std::vector<double> threshold(count);
  for (int32_t leaf = 0; leaf < leafCount; ++leaf)
    next.insert(next.end(), {leaf, leaf});
  for (auto [node, place] : llvm::zip_equal(forest.nodes, places)) {
    if (!node.branch)
      continue;
    const Forest::Branch &branch = *node.branch;
    feature[place] = static_cast<int32_t>(branch.feature);
    threshold[place] = branch.threshold;
    test[place] = static_cast<int32_t>(branch.test);
    passes[place] = branch.passesNaN;
    next.insert(next.end(), {places[branch.ifFalse], places[branch.ifTrue]});
    featureCount = std::max(featureCount, branch.feature + 1);
    anyPassesNaN |= branch.passesNaN;
    if (!llvm::is_contained(usedTests, branch.test))
      usedTests.push_back(branch.test);
  }
  features = integerTable(b, feature);
  thresholds = floatTable(b, count, threshold, type);
  children = integerTable(b, next);
  if (usedTests.size() > 1)
    tests = integerTable(b, test);
  if (anyPassesNaN)
    passesNaN = integerTable(b, passes);
}

static Scalar compare(Test test, Scalar x, Scalar threshold) {
  switch (test) {
  case Test::LessEqual:
    return x <= threshold;
  case Test::Less:
    return x < threshold;
  case Test::GreaterEqual:
    return x >= threshold;
  case Test::Greater:
    return x > threshold;
  case Test::Equal:
    return x == threshold;
  case Test::NotEqual:
    return x != threshold;
  }
  llvm_unreachable("unknown test");
}

Scalar NodeTables::step(Emitter &b, Scalar node, const Tensor &x,
                        Dim row) const {
  if (usedTests.empty())
    return node;
  Dim place = toIndex(b, node);
  Scalar value = extract(b, x, {row, toIndex(b, extract(b, features, place))});
  Scalar threshold = extract(b, thresholds, place);
  Scalar passes = compare(usedTests.front(), value, threshold);
  for (Test test : llvm::drop_begin(usedTests)) {
    Scalar applies = extract(b, tests, place) == static_cast<int>(test);
    passes = select(applies, compare(test, value, threshold), passes);
  }
  if (anyPassesNaN) {
    Scalar isMissing = isNaN(value);
    passes = passes | (isMissing & (extract(b, passesNaN, place) != 0));
  }
  return extract(b, children,
                 toIndex(b, node * 2 + convert(b, passes, node.getType())));
}

/// What stands for no vote.
static double getNeutral(Aggregate aggregate) {
  if (aggregate == Aggregate::Min)
    return HUGE_VAL;
  return aggregate == Aggregate::Max ? -HUGE_VAL : 0;
}

template <typename T>
static T combine(Aggregate aggregate, T x, T y) {
  using std::max, std::min;
  if (aggregate == Aggregate::Min)
    return min(x, y);
  return aggregate == Aggregate::Max ? max(x, y) : x + y;
}

/// A row for each leaf, with a column for each target or just one.
static Tensor tabulateVotes(Emitter &b, const Forest &forest,
                            const NodeTables &tables, int64_t width,
                            Type type) {
  std::vector<double> votes(tables.leafCount * width,
                            getNeutral(forest.aggregate));
  for (auto [node, place] : llvm::zip_equal(forest.nodes, tables.places)) {
    if (node.branch)
      continue;
    for (const Forest::Vote &vote : node.votes) {
      double &entry = votes[place * width + vote.target % width];
      entry = combine(forest.aggregate, entry, vote.weight);
    }
  }
  return floatTable(b, {tables.leafCount, width}, votes, type);
}

Tensor evaluateForest(Emitter &b, const Forest &forest, const Tensor &x) {
  if (!checkIndices(b, forest))
    return b.placeholder();
  std::vector<Subtree> trees = describeTrees(forest);
  if (trees.empty())
    return b.fail("the nodes of a tree form a cycle");
  Type type = x.getElementType();
  NodeTables tables(b, forest, type);
  requireShowing(b, x.dim(1) >= tables.featureCount,
                 "the trees need {0} features, but the input has {1}",
                 {tables.featureCount, x.dim(1)});

  // A boosted tree votes for one target. Then each target has a bank of its own
  // trees, and a leaf one weight. Otherwise there is one bank.
  bool isBoosted = llvm::all_of(trees, [](const Subtree &tree) {
    return tree.firstTarget >= tree.lastTarget;
  });
  int64_t bankCount = isBoosted ? forest.targetCount : 1;
  int64_t width = forest.targetCount / bankCount;
  llvm::DenseMap<int64_t, int64_t> bankSizes;
  auto getBank = [&](const Subtree &tree) {
    return isBoosted ? std::max<int64_t>(tree.lastTarget, 0) : 0;
  };
  int64_t longest = 0;
  for (const Subtree &tree : trees)
    longest = std::max(longest, ++bankSizes[getBank(tree)]);
  if (!b.require(std::max(longest * bankCount, tables.leafCount * width) <=
                     maxEntries,
                 "the trees need a table of more than {0} entries", maxEntries))
    return b.placeholder();

  // A round takes `share` trees from each bank. Leaf 0 fills the gaps.
  int64_t share = std::clamp<int64_t>(treesAtOnce / bankCount, 1, longest);
  int64_t lanes = share * bankCount, rounds = (longest + share - 1) / share;
  std::vector<int32_t> rootList(rounds * lanes), depthList(rounds);
  bankSizes.clear();
  for (auto [tree, root] : llvm::zip_equal(trees, forest.roots)) {
    int64_t bank = getBank(tree), slot = bankSizes[bank]++;
    int64_t round = slot / share;
    rootList[round * lanes + bank * share + slot % share] = tables.places[root];
    depthList[round] = std::max(depthList[round], tree.depth);
  }
  Tensor roots = integerTable(b, rootList), depths = integerTable(b, depthList);
  Tensor votes = tabulateVotes(b, forest, tables, width, type);

  Dim rows = x.dim(0);
  auto descend = [&](ArrayRef<Dim>, ArrayRef<Tensor> state) -> Tensors {
    LoopNest nest(b);
    SmallVector<AffineExpr> loops = nest.parallel({rows, lanes});
    nest.read(state[0], loops);
    nest.capture(x);
    return {nest.map([&](const LoopNest::Point &point) {
      return tables.step(b, point.inputs[0], x, point.index(loops[0]));
    })};
  };
  auto addRound = [&](ArrayRef<Dim> round, ArrayRef<Tensor> state) -> Tensors {
    Tensor starts = generate(b, {rows, lanes}, roots, [&](ArrayRef<Dim> at) {
      return extract(b, roots, round[0] * lanes + at[1]);
    });
    Dim depth = toIndex(b, extract(b, depths, round));
    Tensor leaves = iterate(b, depth, starts, x, descend).front();
    LoopNest nest(b);
    SmallVector<AffineExpr> loops = nest.parallel({rows, forest.targetCount});
    nest.read(state[0], loops);
    nest.capture(leaves);
    return {nest.map([&](const LoopNest::Point &point) {
      Dim row = point.index(loops[0]), target = point.index(loops[1]);
      Dim first = isBoosted ? target * share : 0;
      Scalar total = point.inputs[0];
      for (int64_t slot = 0; slot < share; ++slot) {
        Dim leaf = toIndex(b, extract(b, leaves, {row, first + slot}));
        total = combine(forest.aggregate, total,
                        extract(b, votes, {leaf, isBoosted ? 0 : target}));
      }
      return total;
    })};
  };
  double neutral = getNeutral(forest.aggregate);
  Tensor none = fill(b, {rows, forest.targetCount}, b.scalar(neutral, type));
  Tensor totals = iterate(b, Dim(rounds), none, x, addRound).front();
  if (forest.aggregate == Aggregate::Sum)
    return totals;
  return elementwise(b, totals, [&](ArrayRef<Scalar> total) {
    return forest.aggregate == Aggregate::Average
               ? total[0] / trees.size()
               : select(total[0] == neutral, 0, total[0]);
  });
}

} // namespace mlird::lowering
