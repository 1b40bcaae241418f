# RUN: %python %s
"""gather and scatter, with random dimension numbers and indices on both sides of the range."""

import numpy as np

from operator_suite import runtime
from stablehlo_suite import StablehloSuite, reducer

random = np.random.default_rng(0)
suite = StablehloSuite()


def subset(items, count=None):
    """In random order."""
    count = random.integers(len(items) + 1) if count is None else count
    return [int(item) for item in random.permutation(list(items))[:count]]


class Case:
    def __init__(self, index_type):
        shape = random.integers(2, 5, random.integers(1, 5))
        axes = range(len(shape))
        self.x = random.integers(-99, 99, shape).astype(np.int32)
        self.batching = sorted(subset(axes, random.integers(min(len(shape), 3))))
        others = [axis for axis in axes if axis not in self.batching]
        self.collapsed = sorted(subset(others))
        self.index_map = subset(others, random.integers(1, len(others) + 1))
        self.window_axes = [axis for axis in others if axis not in self.collapsed]
        self.sizes = np.where(np.isin(axes, self.window_axes), random.integers(1, shape + 1), 1)

        self.batch = random.integers(1, 4, len(self.batching) + random.integers(3))
        self.paired = subset(range(len(self.batch)), len(self.batching))
        self.batch[self.paired] = shape[self.batching]
        starts = random.choice([-1, 0, 0, 0, 1, 1, 3], [*self.batch, len(self.index_map)])
        self.starts = starts.astype(index_type)
        if len(self.index_map) == 1 and random.integers(2):
            self.vector, self.indices = len(self.batch), self.starts[..., 0].copy()
        else:
            self.vector = int(random.integers(len(self.batch) + 1))
            self.indices = np.moveaxis(self.starts, -1, self.vector).copy()
        rank = len(self.batch) + len(self.window_axes)
        self.window = sorted(subset(range(rank), len(self.window_axes)))
        self.stacked_shape = [*self.batch, *self.sizes[self.window_axes]]

    def start(self, place):
        start = np.zeros(self.x.ndim, int)
        start[self.index_map] = [min(int(i), 99) for i in self.starts[place]]
        start[self.batching] = [place[axis] for axis in self.paired]
        return start

    def box(self, start):
        return tuple(map(slice, start, start + self.sizes))

    def arrange(self, windows):
        """From the batch followed by the window, to the op's order."""
        last = range(len(self.batch), len(self.stacked_shape))
        return np.moveaxis(windows.reshape(self.stacked_shape), last, self.window).copy()

    def numbers(self, kind, *names):
        paired = [axis + (axis >= self.vector) for axis in self.paired]
        values = self.window, self.collapsed, self.batching, paired, self.index_map
        listed = "".join(f"{name} = {value}, " for name, value in zip(names, values))
        return f"#stablehlo.{kind}<{listed}index_vector_dim = {self.vector}>"


def check_gather(case, is_dynamic):
    last = case.x.shape - case.sizes
    places = np.ndindex(*case.batch)
    y = case.arrange(np.stack([case.x[case.box(case.start(p).clip(0, last))] for p in places]))
    numbers = case.numbers(
        "gather",
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
    )
    inputs = [case.x, case.indices]
    if is_dynamic:
        suite.check("dynamic_gather", [*inputs, runtime(case.sizes)], y, dimension_numbers=numbers)
    else:
        suite.check("gather", inputs, y, dimension_numbers=numbers, slice_sizes=case.sizes)


def check_scatter(case):
    updates = random.integers(1, 99, [*case.batch, *case.sizes]).astype(np.int32)
    y = case.x.copy()
    for place in np.ndindex(*case.batch):
        start = case.start(place)
        if (start >= 0).all() and (start + case.sizes <= y.shape).all():
            y[case.box(start)] -= updates[place]
    suite.check(
        "scatter",
        [case.x, case.indices, case.arrange(updates)],
        y,
        regions=[reducer("subtract", np.int32)],
        scatter_dimension_numbers=case.numbers(
            "scatter",
            "update_window_dims",
            "inserted_window_dims",
            "input_batching_dims",
            "scatter_indices_batching_dims",
            "scatter_dims_to_operand_dims",
        ),
    )


for number, index_type in enumerate([np.int32, np.int64, np.int8, np.uint8, np.uint64] * 4):
    case = Case(index_type)
    check_gather(case, is_dynamic=number % 7 == 0)
    check_scatter(case)

# Two tensors, where what one holds decides for both; and a body that is wider than its input.
elements = (
    "#stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], "
    "index_vector_dim = 1>"
)
suite.check(
    "scatter",
    [np.float32([1, 5, 2]), np.int32([0, 0, 0]), np.int32([0, 1, 0, 3])]
    + [np.float32([4, 3, 2, 9]), np.int32([10, 11, 12, 13])],
    [np.float32([4, 5, 2]), np.int32([10, 0, 0])],
    regions=[
        """^bb0(%a: tensor<f32>, %i: tensor<i32>, %b: tensor<f32>, %j: tensor<i32>):
      %p = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %c = stablehlo.select %p, %a, %b : tensor<i1>, tensor<f32>
      %k = stablehlo.select %p, %i, %j : tensor<i1>, tensor<i32>
      stablehlo.return %c, %k : tensor<f32>, tensor<i32>"""
    ],
    scatter_dimension_numbers=elements,
)
suite.check(
    "scatter",
    [np.int8([100, -1]), np.int32([0, 0]), np.int8([100, 100])],
    np.int32([300, -1]),
    regions=[reducer("add", np.int32)],
    scatter_dimension_numbers=elements,
)

suite.run()
