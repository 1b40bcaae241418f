# RUN: %python %s
from itertools import combinations

import numpy as np

from ml_suite import MLSuite, sigmoid, softmax

suite = MLSuite()
rng = np.random.default_rng(0)


def random(*shape):
    return np.float32(rng.uniform(-1, 1, shape))


def flat(x):
    return list(x.ravel())


def probit(p):
    x = 2 * np.float64(p) - 1
    middle = 2 / (3.14159 * 0.147) + np.log(1 - x * x) / 2
    return np.float32(np.sign(x) * np.sqrt(2 * (np.sqrt(middle**2 - np.log(1 - x * x) / 0.147)
                                                - middle)))


x, w, c = random(9, 4), random(3, 4), random(3)
s = x @ w.T + c
labels = np.int64([7, 3, 5, 1])
for name, scores in ("NONE", s), ("SOFTMAX", softmax(s)), ("LOGISTIC", sigmoid(s)):
    suite.check_ml("LinearClassifier", [x], [labels[s.argmax(1)], scores], coefficients=flat(w),
                   intercepts=flat(c), classlabels_ints=[7, 3, 5], post_transform=name)
suite.check_ml("LinearClassifier", [np.float64(x)],
               [np.where(s[:, 0] > 0, 3, 7), np.hstack([1 - s[:, :1], s[:, :1]])],
               coefficients=flat(w[0]), intercepts=[c[0]], classlabels_ints=[7, 3])
suite.check_ml("LinearRegressor", [x[0]], s[:1], coefficients=flat(w), intercepts=flat(c),
               targets=3)
p = np.float32([[0.1], [0.25], [0.9]])
suite.check_ml("LinearRegressor", [p], probit(p), coefficients=[1.0], post_transform="PROBIT")
suite.check_ml("LinearRegressor", [p], np.insert(softmax(p * np.float32([1, 2])), 1, 0, 1),
               coefficients=[1.0, 0.0, 2.0], targets=3, post_transform="SOFTMAX_ZERO")

vectors = random(8, 4)
KERNELS = {"LINEAR": x @ vectors.T, "POLY": (x @ vectors.T / 2 + 0.25) ** 4,
           "SIGMOID": np.tanh(x @ vectors.T / 2 + 0.25),
           "RBF": np.exp(-((x[:, None] - vectors) ** 2).sum(2) / 2)}
MACHINE = dict(support_vectors=flat(vectors), kernel_params=[0.5, 0.25, 4.0])
a = random(8, 1)
for name, k in KERNELS.items():
    suite.check_ml("SVMRegressor", [x], k @ a + 0.5, kernel_type=name, n_supports=8,
                   coefficients=flat(a), rho=[0.5], **MACHINE)
suite.check_ml("SVMRegressor", [x], np.sign(x @ w[:1].T + 0.125), coefficients=flat(w[0]),
               rho=[0.125], one_class=1, kernel_params=[0.0, 0.0, 0.0], n_supports=0)


def couple(wins):
    count = len(wins)
    q = np.diag((wins**2).sum(0)) - wins * wins.T
    p = np.full(count, 1 / count)
    while abs(q @ p - p @ q @ p).max() >= 0.005 / count:
        for i in range(count):
            p[i] += (p @ q @ p - q[i] @ p) / q[i, i]
            p /= p.sum()
    return p


for sizes in [5, 3], [2, 1, 3, 2]:
    count, k = len(sizes), KERNELS["RBF"]
    owner = np.repeat(range(count), sizes)
    pairs = list(combinations(range(count), 2))
    a, rho, slope, offset = random(count - 1, 8), *random(3, len(pairs)) / 4
    s = np.stack([k @ (a[j - 1] * (owner == i) + a[i] * (owner == j)) for i, j in pairs], 1) + rho
    votes, wins = np.zeros((len(x), count)), np.zeros((len(x), count, count))
    for pair, (i, j) in enumerate(pairs):
        votes[range(len(x)), np.where(s[:, pair] > 0, i, j)] += 1
        wins[:, i, j] = sigmoid(-(s[:, pair] * slope[pair] * 16 + offset[pair]))
        wins[:, j, i] = 1 - wins[:, i, j]
    model = dict(kernel_type="RBF", coefficients=flat(a), rho=flat(rho), vectors_per_class=sizes,
                 classlabels_ints=flat(labels[:count]), **MACHINE)
    winners = labels[votes.argmax(1)]
    suite.check_ml("SVMClassifier", [x], [winners, s if count > 2 else np.hstack([-s, s])], **model)
    suite.check_ml("SVMClassifier", [x], [winners, np.float32(list(map(couple, wins)))],
                   prob_a=flat(slope * 16), prob_b=flat(offset), **model)
s = x @ w.T + 0.5
suite.check_ml("SVMClassifier", [x], [labels[s.argmax(1)], s], coefficients=flat(w), rho=[0.5],
               classlabels_ints=[7, 3, 5], kernel_params=[0.0, 0.0, 0.0])
suite.run()
