//===- MLTreeOperators.cpp - The tree ensembles of ai.onnx.ml -------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Forest.h"
#include "passes/onnx/ToLinalg/MLOperands.h"
#include "passes/onnx/ToLinalg/MLScores.h"
#include "passes/onnx/ToLinalg/Operators.h"

#include <map>
#include <set>

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::onnx::ml;

namespace mlird::onnx {

/// The modes before this one are those of Forest::Test. This one is LEAF, or in
/// TreeEnsemble BRANCH_MEMBER.
static constexpr int64_t lastMode = 6;

static std::vector<int64_t> getColumn(Emitter &b, Node &node, StringRef name,
                                      size_t length) {
  std::vector<int64_t> column = getIntegers(b, node, name);
  requireLength(b, name, column.size(), length);
  return column;
}

/// What all three operators say alike of their nodes. The children are still
/// the model's numbers.
static std::vector<Forest::Branch> getBranches(Emitter &b, Node &node,
                                               ArrayRef<int64_t> modes,
                                               StringRef thresholdName) {
  node.ignore("nodes_hitrates");
  node.ignore("nodes_hitrates_as_tensor");
  size_t count = modes.size();
  std::vector<double> thresholds = getFloats(b, node, thresholdName);
  requireLength(b, thresholdName, thresholds.size(), count);
  auto features = getColumn(b, node, "nodes_featureids", count);
  auto ifTrue = getColumn(b, node, "nodes_truenodeids", count);
  auto ifFalse = getColumn(b, node, "nodes_falsenodeids", count);
  auto passesNaN = getIntegers(b, node, "nodes_missing_value_tracks_true");
  passesNaN.resize(count);
  std::vector<Forest::Branch> branches;
  for (auto [i, mode] : llvm::enumerate(modes)) {
    if (!b.require(mode >= 0 && mode <= lastMode, "mode {0} is unknown", mode))
      return {};
    Forest::Test test = mode == lastMode ? Forest::Test::Equal
                                         : static_cast<Forest::Test>(mode);
    branches.push_back({test, features[i], thresholds[i], passesNaN[i] == 1,
                        ifTrue[i], ifFalse[i]});
  }
  return branches;
}

static std::vector<int64_t> getNamedModes(Emitter &b, Node &node) {
  static constexpr StringRef known[] = {"BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE",
                                        "BRANCH_GT",  "BRANCH_EQ", "BRANCH_NEQ",
                                        "LEAF"};
  std::vector<int64_t> modes;
  if (auto names = node.get<ArrayAttr>("nodes_modes")) {
    for (Attribute element : names) {
      auto name = dyn_cast<StringAttr>(element);
      const StringRef *found = llvm::find(known, name ? name.getValue() : "");
      if (found == std::end(known)) {
        b.fail(ErrorCode::UnsupportedAttribute,
               "attribute 'nodes_modes' has an invalid value: {0}", element);
        return {};
      }
      modes.push_back(found - known);
    }
  }
  return modes;
}

/// Reads trees whose nodes go by a tree's and a node's number. The first node
/// of a tree is its root. `prefix` starts the names of the votes' attributes.
static Forest readNumberedTrees(Emitter &b, Node &node,
                                const std::string &prefix) {
  std::vector<int64_t> modes = getNamedModes(b, node);
  auto branches = getBranches(b, node, modes, "nodes_values");
  auto trees = getColumn(b, node, "nodes_treeids", modes.size());
  auto ids = getColumn(b, node, "nodes_nodeids", modes.size());
  std::vector<double> weights = getFloats(b, node, prefix + "_weights");
  auto voteTrees = getColumn(b, node, prefix + "_treeids", weights.size());
  auto voteIds = getColumn(b, node, prefix + "_nodeids", weights.size());
  auto targets = getColumn(b, node, prefix + "_ids", weights.size());
  if (b.hasFailed())
    return {};

  Forest forest;
  std::map<std::pair<int64_t, int64_t>, int64_t> places;
  std::set<int64_t> seenTrees;
  for (auto [place, tree, id] : llvm::enumerate(trees, ids)) {
    b.require(places.try_emplace({tree, id}, place).second,
              "tree {0} has node {1} twice", tree, id);
    if (seenTrees.insert(tree).second)
      forest.roots.push_back(static_cast<int64_t>(place));
  }
  auto find = [&](int64_t tree, int64_t id) -> int64_t {
    auto found = places.find({tree, id});
    return b.require(found != places.end(), "tree {0} has no node {1}", tree,
                     id)
               ? found->second
               : 0;
  };
  for (auto [branch, mode, tree] : llvm::zip_equal(branches, modes, trees)) {
    Forest::Node &added = forest.nodes.emplace_back();
    if (mode == lastMode)
      continue;
    branch.ifTrue = find(tree, branch.ifTrue);
    branch.ifFalse = find(tree, branch.ifFalse);
    added.branch = branch;
  }
  for (auto [tree, id, target, weight] :
       llvm::zip_equal(voteTrees, voteIds, targets, weights))
    if (int64_t place = find(tree, id); !b.hasFailed())
      forest.nodes[place].votes.push_back({target, weight});
  return forest;
}

/// The input, in f64 if it or the thresholds are.
static Tensor getSamples(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  auto thresholds = node.getOptional<ElementsAttr>("nodes_values_as_tensor");
  bool isWide = thresholds && thresholds.getElementType().isF64();
  return toSamples(b, x, isWide ? b.getF64Type() : getComputeType(b, x));
}

static Tensors lowerRegressor(Emitter &b, Node &node) {
  Forest forest = readNumberedTrees(b, node, "target");
  forest.targetCount = node.getInt("n_targets");
  forest.aggregate = static_cast<Forest::Aggregate>(node.getChoice(
      "aggregate_function", {"SUM", "AVERAGE", "MIN", "MAX"}, "SUM"));
  std::vector<double> base = getFloats(b, node, "base_values");
  if (!base.empty())
    requireLength(b, "base_values", base.size(), forest.targetCount);
  Tensor scores =
      addOffsets(b, evaluateForest(b, forest, getSamples(b, node)), base);
  return {convert(b, transformScores(b, scores, getTransform(b, node)),
                  b.getF32Type())};
}

namespace {

/// A TreeEnsembleClassifier. Its functions give the labels and the scores.
struct Classifier {
  Tensors classifyMany();
  Tensors classifyByOneScore();
  Tensors classifyByTwoScores();
  bool anyVote(function_ref<bool(const Forest::Vote &)> test) const {
    return llvm::any_of(forest.nodes, [&](const Forest::Node &node) {
      return llvm::any_of(node.votes, test);
    });
  }

  Emitter &b;
  Forest forest;
  std::vector<int64_t> labels;
  std::vector<double> base;
  Transform transform;
  Tensor x;
};

} // namespace

Tensors Classifier::classifyMany() {
  if (!base.empty())
    requireLength(b, "base_values", base.size(), labels.size());
  Tensor scores = addOffsets(b, evaluateForest(b, forest, x), base);
  Tensor ranked = scores;
  if (!b.hasFailed() && base.empty() &&
      llvm::is_contained(findCertainTargets(forest), false)) {
    // A class without a vote cannot win, even against negative scores.
    for (Forest::Node &node : forest.nodes)
      for (Forest::Vote &vote : node.votes)
        vote.weight = 1;
    ranked = elementwise(
        b, {scores, evaluateForest(b, forest, x)},
        [](ArrayRef<Scalar> y) { return select(y[1] > 0, y[0], -HUGE_VAL); });
  }
  return {labelGreatest(b, ranked, labels),
          transformScores(b, scores, transform)};
}

/// Exporters give the second class's score as votes for the first. It is a
/// probability if no weight is negative and no sigmoid follows, or else a
/// margin.
Tensors Classifier::classifyByOneScore() {
  b.require(base.size() <= 1, "two classes with one score take one base value");
  forest.targetCount = 1;
  Tensor score = addOffsets(b, evaluateForest(b, forest, x), base);
  bool isLogistic = transform == Transform::Logistic;
  bool isMargin = isLogistic || anyVote([](const Forest::Vote &vote) {
                    return vote.weight < 0;
                  });
  Tensor scores = addOppositeScore(b, score, isMargin ? 0 : 1, transform);
  return {labelByLimit(b, score, isMargin ? 0 : 0.5, labels[0], labels[1]),
          isLogistic ? transformScores(b, scores, transform) : scores};
}

/// In onnxruntime the second score alone decides. If both classes get votes,
/// the label is the class's position.
Tensors Classifier::classifyByTwoScores() {
  bool firstHasVotes =
      anyVote([](const Forest::Vote &vote) { return vote.target == 0; });
  b.require(base.size() <= 1,
            "two base values for two classes are not supported");
  Tensor scores = evaluateForest(b, forest, x);
  if (b.hasFailed() ||
      !b.require(static_cast<bool>(findCertainTargets(forest)[1]),
                 "of two classes, the second must get a vote always or never"))
    return {scores, scores};
  if (firstHasVotes && !base.empty())
    scores = addOffsets(b, scores, {base[0], 0});
  return {firstHasVotes ? labelByLimit(b, scores, 0, 0, 1)
                        : labelByLimit(b, scores, 0, labels[0], labels[1]),
          transformScores(b, scores, transform)};
}

static Tensors lowerClassifier(Emitter &b, Node &node) {
  Classifier model{b,
                   readNumberedTrees(b, node, "class"),
                   getIntegers(b, node, "classlabels_int64s"),
                   getFloats(b, node, "base_values"),
                   getTransform(b, node),
                   getSamples(b, node)};
  model.forest.targetCount = std::ssize(model.labels);
  if (!b.require(!model.labels.empty(), "there are no integer class labels"))
    return {};
  Tensors results;
  if (model.labels.size() != 2)
    results = model.classifyMany();
  else if (model.anyVote([](const Forest::Vote &vote) { return vote.target; }))
    results = model.classifyByTwoScores();
  else
    results = model.classifyByOneScore();
  return {results[0], convert(b, results[1], b.getF32Type())};
}

/// Turns the branch at `place` into a chain that tests for each of `members`.
static void testMembership(Forest &forest, size_t place,
                           ArrayRef<double> members) {
  Forest::Branch test = *forest.nodes[place].branch;
  // Nothing equals NaN, which serves an empty set.
  test.threshold = NAN;
  for (auto [index, member] : llvm::enumerate(members)) {
    if (index > 0) {
      forest.nodes.push_back({test, {}});
      test.ifFalse = std::ssize(forest.nodes) - 1;
    }
    test.threshold = member;
  }
  forest.nodes[place].branch = test;
}

/// Reads trees whose branches and leaves are in lists of their own.
static Forest readListedTrees(Emitter &b, Node &node) {
  std::vector<int64_t> modes = getIntegers(b, node, "nodes_modes");
  auto branches = getBranches(b, node, modes, "nodes_splits");
  auto trueIsLeaf = getColumn(b, node, "nodes_trueleafs", modes.size());
  auto falseIsLeaf = getColumn(b, node, "nodes_falseleafs", modes.size());
  std::vector<double> weights = getFloats(b, node, "leaf_weights");
  auto targets = getColumn(b, node, "leaf_targetids", weights.size());
  std::vector<double> members = getFloats(b, node, "membership_values");
  if (b.hasFailed())
    return {};

  Forest forest;
  auto find = [&](int64_t id, bool isLeaf) -> int64_t {
    int64_t count = isLeaf ? std::ssize(weights) : std::ssize(modes);
    if (!b.require(id >= 0 && id < count, "{0} {1} is out of range",
                   isLeaf ? "leaf" : "node", id))
      return 0;
    return isLeaf ? std::ssize(modes) + id : id;
  };
  for (int64_t root : getIntegers(b, node, "tree_roots"))
    forest.roots.push_back(find(root, /*isLeaf=*/false));
  for (auto [i, branch] : llvm::enumerate(branches)) {
    branch.ifTrue = find(branch.ifTrue, trueIsLeaf[i]);
    branch.ifFalse = find(branch.ifFalse, falseIsLeaf[i]);
    forest.nodes.push_back({branch, {}});
  }
  for (auto [target, weight] : llvm::zip_equal(targets, weights))
    forest.nodes.push_back({std::nullopt, {{target, weight}}});

  ArrayRef<double> rest = members;
  for (auto [place, mode] : llvm::enumerate(modes)) {
    if (mode != lastMode)
      continue;
    if (!b.require(!rest.empty(), "'membership_values' has too few sets"))
      break;
    ArrayRef<double> set =
        rest.take_until([](double value) { return std::isnan(value); });
    testMembership(forest, place, set);
    rest = rest.drop_front(std::min(set.size() + 1, rest.size()));
  }
  return forest;
}

static Tensors lowerTreeEnsemble(Emitter &b, Node &node) {
  using enum Forest::Aggregate;
  constexpr std::array aggregates = {Average, Sum, Min, Max};
  Forest forest = readListedTrees(b, node);
  forest.targetCount = node.getInt("n_targets");
  uint64_t aggregate = node.getInt("aggregate_function", 1);
  uint64_t transform = node.getInt("post_transform", 0);
  if (aggregate >= aggregates.size() ||
      transform > static_cast<uint64_t>(Transform::Probit))
    return {b.fail(ErrorCode::UnsupportedAttribute,
                   "'aggregate_function' or 'post_transform' is unknown")};
  forest.aggregate = aggregates[aggregate];
  Tensor x = node.input(0);
  Tensor scores =
      evaluateForest(b, forest, toSamples(b, x, getComputeType(b, x)));
  return {convert(b,
                  transformScores(b, scores, static_cast<Transform>(transform)),
                  x.getElementType())};
}

void addMLTreeOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"ai.onnx.ml.TreeEnsemble", lowerTreeEnsemble},
      {"ai.onnx.ml.TreeEnsembleClassifier", lowerClassifier},
      {"ai.onnx.ml.TreeEnsembleRegressor", lowerRegressor},
  });
}

} // namespace mlird::onnx
