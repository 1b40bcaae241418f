# RUN: %python %s
import operator
from collections import defaultdict

import numpy as np

from ml_suite import MLSuite, sigmoid, softmax

suite = MLSuite()
rng = np.random.default_rng(0)
TESTS = {"BRANCH_LEQ": operator.le, "BRANCH_LT": operator.lt, "BRANCH_GTE": operator.ge,
         "BRANCH_GT": operator.gt, "BRANCH_EQ": operator.eq, "BRANCH_NEQ": operator.ne}
X = np.float32(rng.choice([0, 1, 2, 3, np.nan], (23, 4)))
FORMS = ("static", "dynamic")


def grow(prefix, count, targets, modes=("BRANCH_LEQ",), low=-8, missing=False):
    """Random trees as attributes, and the votes that each row of X gets for each target."""
    lists, votes = defaultdict(list), defaultdict(list)

    def add(tree, number, depth, rows):
        is_leaf = depth == 0 or rng.random() < 0.15
        mode = "LEAF" if is_leaf else str(rng.choice(modes))
        feature, value = rng.integers(4), float(rng.integers(4))
        tracks = int(missing and rng.random() < 0.5)
        for name, entry in dict(treeids=tree, nodeids=number, modes=mode, featureids=feature,
                                values=value, missing_value_tracks_true=tracks,
                                truenodeids=0 if is_leaf else 2 * number + 2,
                                falsenodeids=0 if is_leaf else 2 * number + 1).items():
            lists[f"nodes_{name}"].append(entry)
        if not is_leaf:
            passes = TESTS[mode](X[:, feature], value) | np.isnan(X[:, feature]) & bool(tracks)
            add(tree, 2 * number + 1, depth - 1, rows & ~passes)
            add(tree, 2 * number + 2, depth - 1, rows & passes)
            return
        for target in targets(tree):
            weight = float(rng.integers(low, 9) / 64)
            for name, entry in dict(treeids=tree, nodeids=number, ids=target,
                                    weights=weight).items():
                lists[f"{prefix}_{name}"].append(entry)
            for row in np.flatnonzero(rows):
                votes[row, target].append(weight)

    for tree in range(count):
        add(tree, 0, 4, np.ones(len(X), bool))
    return dict(lists), votes


def total(votes, width, combine=sum, absent=0):
    return np.float32([[combine(votes[row, k] or [absent]) for k in range(width)]
                       for row in range(len(X))])


def regress(expected, trees, x=X, forms=FORMS, **attributes):
    suite.check_ml("TreeEnsembleRegressor", [x], expected, forms=forms,
                   n_targets=expected.shape[1], **trees, **attributes)


for modes in [[mode] for mode in TESTS] + [list(TESTS)]:
    trees, votes = grow("target", 3, lambda tree: [0], modes, missing=modes != ["BRANCH_NEQ"])
    regress(total(votes, 1), trees, forms=["dynamic"])

# More trees than step together: with one target each, with all, and with any.
for targets in lambda tree: [tree % 2 * 2], lambda tree: [0, 1, 2], lambda tree: [rng.integers(3)]:
    trees, votes = grow("target", 19, targets)
    regress(total(votes, 3) / 19 + np.float32([1, 2, 3]), trees, aggregate_function="AVERAGE",
            base_values=[1.0, 2.0, 3.0])
    regress(total(votes, 3, min), trees, forms=["static"], aggregate_function="MIN")
    regress(total(votes, 3, max), trees, forms=["dynamic"], aggregate_function="MAX")
regress(total(votes, 3)[:1], trees, X[0], forms=["static", "constant"])
regress(total(votes, 3)[:0], trees, X[:0], forms=["dynamic"])

# An f32 could not tell these inputs from the threshold.
STUMP = dict(nodes_treeids=[0, 0, 0], nodes_nodeids=[0, 1, 2], nodes_featureids=[0, 0, 0],
             nodes_modes=["BRANCH_LT", "LEAF", "LEAF"], nodes_truenodeids=[1, 0, 0],
             nodes_falsenodeids=[2, 0, 0], target_treeids=[0, 0], target_nodeids=[1, 2],
             target_ids=[0, 0])
regress(np.float32([[13], [14]]), STUMP, np.float64([[1], [1 + 2e-12]]),
        nodes_values_as_tensor=np.float64([1 + 1e-12, 0, 0]),
        target_weights_as_tensor=np.float64([3, 4]), base_values_as_tensor=np.float64([10]))
regress(np.float32([[-0.8], [0.5]]), STUMP, np.int64([[1], [2]]),
        nodes_values=[1.5, 0.0, 0.0], target_weights=[-0.8, 0.5], post_transform="LOGISTIC")


def classify(labels, winners, scores, trees, **attributes):
    suite.check_ml("TreeEnsembleClassifier", [X], [np.int64(labels)[np.int64(winners)], scores],
                   forms=FORMS, classlabels_int64s=labels, **trees, **attributes)


trees, votes = grow("class", 21, lambda tree: [tree % 3])
scores = total(votes, 3) + np.float32([0.25, 0, 0.125])
classify([7, 3, 5], scores.argmax(1), softmax(scores), trees, post_transform="SOFTMAX",
         base_values=[0.25, 0.0, 0.125])

# A class without a vote does not win.
trees, votes = grow("class", 4, lambda tree: [rng.integers(3)], low=-30)
classify([7, 3, 5], total(votes, 3, absent=-9).argmax(1), total(votes, 3), trees)

# Two classes with one score: a probability, a margin, and a margin that is never negative.
trees, votes = grow("class", 8, lambda tree: [0], low=0)
s = total(votes, 1)
classify([4, 9], s[:, 0] > 0.5, np.hstack([1 - s, s]), trees)
s = s - 0.5
classify([4, 9], s[:, 0] > 0, sigmoid(np.hstack([-s, s])), trees, post_transform="LOGISTIC",
         base_values=[-0.5])
trees, votes = grow("class", 8, lambda tree: [0])
s = total(votes, 1)
classify([4, 9], s[:, 0] > 0, np.hstack([-s, s]), trees)
trees, votes = grow("class", 3, lambda tree: [0, 1])
classify([0, 1], total(votes, 2)[:, 1] > 0, total(votes, 2), trees)

# The first tree asks whether x is in {1, 4, 6}, and then whether it is in {2}.
for dtype in np.float32, np.float64:
    suite.check_ml(
        "TreeEnsemble", [dtype([[1], [2], [3], [4], [6], [np.nan]])],
        dtype([[1, 8], [0, 10], [4, 8], [1, 16], [1, 16], [0, 18]]), n_targets=2, tree_roots=[0, 2],
        nodes_modes=np.uint8([6, 6, 0]), nodes_featureids=[0, 0, 0], nodes_splits=dtype([0, 0, 3]),
        nodes_truenodeids=[0, 1, 3], nodes_trueleafs=[1, 1, 1], nodes_falsenodeids=[1, 2, 4],
        nodes_falseleafs=[0, 1, 1], nodes_missing_value_tracks_true=[0, 1, 0],
        membership_values=dtype([1, 4, 6, np.nan, 2, np.nan]), leaf_targetids=[0, 1, 0, 1, 1],
        leaf_weights=dtype([1, 2, 4, 8, 16]))
suite.run()
