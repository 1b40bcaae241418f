# RUN: %python %s
import numpy as np

from onnx_suite import OnnxSuite

suite = OnnxSuite()
words = np.int32([[1, 2, 1, 3, 2], [3, 3, 3, 1, 9]])
# The n-grams 1, 3, (1, 2) and (3, 3), of which the first two swap columns.
pool = dict(pool_int64s=[1, 3, 1, 2, 3, 3], ngram_counts=[0, 2], ngram_indexes=[1, 0, 2, 3],
            max_gram_length=2)
counts, weights = np.float32([[1, 2, 2, 0], [3, 1, 0, 3]]), [0.5, 2.0, 3.0, 4.0]
for mode, y in ("TF", counts), ("IDF", (counts > 0) * weights), ("TFIDF", counts * weights):
    suite.check("TfIdfVectorizer", [words], np.float32(y), mode=mode, weights=weights,
                min_gram_length=1, max_skip_count=1, **pool)
suite.check("TfIdfVectorizer", [words[1]], np.float32([0, 0, 0, 2]), mode="TF",
            min_gram_length=2, max_skip_count=0, **pool)
suite.run()
