# RUN: %python %s
import numpy as np

from value_suite import Suite

F, I, M, V = "tensor<*xf32>", "tensor<i32>", "tensor<?x?xf32>", "tensor<?xf32>"
L = f"tensor<!tf_type.variant<{F}>>"
S = "tensor<1xi32>"
CONSTANTS = f"""
  %zero = "tf.Const"() <{{value = dense<0> : {I}}}> : () -> {I}
  %one = "tf.Const"() <{{value = dense<1> : {I}}}> : () -> {I}
  %unranked = "tf.Const"() <{{value = dense<-1> : {I}}}> : () -> {I}
  %vector = "tf.Const"() <{{value = dense<-1> : {S}}}> : () -> {S}
"""
suite = Suite()
ints = np.int32
x = np.arange(6, dtype=np.float32).reshape(3, 2)


def stacking(parameters, body):
    """A function that gives the items of %out."""
    return suite.function(f"""({parameters}) -> {F} {{ {CONSTANTS} {body}
      %items = "tf.TensorListStack"(%out, %unranked) <{{num_elements = -1}}> : ({L}, {I}) -> {F}
      return %items : {F}
    }}""")


def over_rows(start, step):
    """Makes the list %next from %list, %i and %row, for each row of the argument."""
    return stacking(f"%x: {M}", f"""
      %in = "tf.TensorListFromTensor"(%x, %vector) : ({M}, {S}) -> {L}
      %n = "tf.TensorListLength"(%in) : ({L}) -> {I}
      %start = {start} -> {L}
      %end, %out = "tf.WhileRegion"(%zero, %start) ({{
      ^bb0(%i: {I}, %list: {L}):
        %more = "tf.Less"(%i, %n) : ({I}, {I}) -> tensor<i1>
        "tf.Yield"(%more) : (tensor<i1>) -> ()
      }}, {{
      ^bb0(%i: {I}, %list: {L}):
        %row = "tf.TensorListGetItem"(%in, %i, %vector) : ({L}, {I}, {S}) -> {F}
        {step}
        %j = "tf.AddV2"(%i, %one) : ({I}, {I}) -> {I}
        "tf.Yield"(%j, %next) : ({I}, {L}) -> ()
      }}) : ({I}, {L}) -> ({I}, {L})""")


SET = f'"tf.TensorListSetItem"(%list, %i, %row) : ({L}, {I}, {F}) -> {L}'
UNRANKED = f'"tf.TensorListReserve"(%unranked, %n) : ({I}, {I})'
over_rows(UNRANKED, f"%next = {SET}").gives(x, x).aborts(x[:0], "before the shape of its items")
over_rows(f'"tf.TensorListReserve"(%vector, %n) : ({S}, {I})', f"%next = {SET}").gives(
    x, x
).gives(x[:, :0], x[:, :0])
over_rows(
    f'"tf.EmptyTensorList"(%unranked, %unranked) : ({I}, {I})',
    f'%next = "tf.TensorListPushBack"(%list, %row) : ({L}, {F}) -> {L}',
).gives(x, x)

# The first trip stores nothing, and an item that was never set is zero.
over_rows(UNRANKED, f"""%next = "tf.IfRegion"(%i) ({{
    %set = {SET}
    "tf.Yield"(%set) : ({L}) -> ()
  }}, {{
    "tf.Yield"(%list) : ({L}) -> ()
  }}) : ({I}) -> {L}""").gives(x, x * np.float32([[0], [1], [1]]))

SET_ONE = f"""
  %in = "tf.TensorListFromTensor"(%x, %vector) : ({M}, {S}) -> {L}
  %out = "tf.TensorListSetItem"(%in, %i, %row) <{{resize_if_index_out_of_bounds = GROWS}}>
      : ({L}, {I}, {V}) -> {L}"""
fixed = stacking(f"%x: {M}, %i: {I}, %row: {V}", SET_ONE.replace("GROWS", "false"))
fixed.gives([x, ints(2), x[0]], x[[0, 1, 0]]).aborts([x, ints(3), x[0]], "outside the list")
fixed.aborts([x, ints(0), x[:, 0].copy()], "differ in shape")
growing = stacking(f"%x: {M}, %i: {I}, %row: {V}", SET_ONE.replace("GROWS", "true"))
growing.gives([x, ints(4), x[1]], np.vstack([x, 0 * x[0], x[1]]))
growing.gives([x, ints(0), x[1]], x[[1, 1, 2]]).aborts([x, ints(-1), x[1]], "outside the list")

# What the gradient of a loop does with lists: twice the rows but the last, and the last on top.
stacking(f"%x: {M}", f"""
  %in = "tf.TensorListFromTensor"(%x, %vector) : ({M}, {S}) -> {L}
  %rest, %last = "tf.TensorListPopBack"(%in, %unranked) : ({L}, {I}) -> ({L}, {F})
  %shape = "tf.TensorListElementShape"(%rest) : ({L}) -> tensor<*xi32>
  %n = "tf.TensorListLength"(%rest) : ({L}) -> {I}
  %blank = "tf.TensorListReserve"(%shape, %n) : (tensor<*xi32>, {I}) -> {L}
  %top = "tf.TensorListSetItem"(%blank, %zero, %last) : ({L}, {I}, {F}) -> {L}
  %zeros = "tf.ZerosLike"(%rest) : ({L}) -> {L}
  %out = "tf.AddN"(%blank, %rest, %top, %zeros, %rest) : ({L}, {L}, {L}, {L}, {L}) -> {L}
""").gives(x, np.stack([2 * x[0] + x[2], 2 * x[1]])).aborts(x[:0], "the list is empty")

ints64, N, J = np.int64, "tensor<?xi64>", "tensor<?xi32>"
FROM_ROWS = f'%in = "tf.TensorListFromTensor"(%x, %vector) : ({M}, {S}) -> {L}'
zero = 0 * x[0]
# What a pop has dropped does not come back.
stacking(f"%x: {M}, %n: {I}", f"""{FROM_ROWS}
  %rest, %last = "tf.TensorListPopBack"(%in, %vector) : ({L}, {S}) -> ({L}, {F})
  %out = "tf.TensorListResize"(%rest, %n) : ({L}, {I}) -> {L}
""").gives([x, ints(4)], np.stack([x[0], x[1], zero, zero])).gives([x, ints(1)], x[:1]).aborts(
    [x, ints(-1)], "negative length")
stacking(f"%x: {M}, %at: {J}, %n: {I}", f"""
  %out = "tf.TensorListScatterV2"(%x, %at, %unranked, %n) : ({M}, {J}, {I}, {I}) -> {L}
""").gives([x, ints([3, 0, 3]), ints(-1)], np.stack([x[1], zero, zero, x[2]])).gives(
    [x, ints([2, 1, 0]), ints(4)], np.stack([x[2], x[1], x[0], zero])
).aborts([x, ints([0, 1, 2]), ints(2)], "out of range")
suite.function(f"""(%x: {M}, %at: {J}, %from: {J}) -> {F} {{ {CONSTANTS} {FROM_ROWS}
  %out = "tf.TensorListScatterIntoExistingList"(%in, %x, %at) : ({L}, {M}, {J}) -> {L}
  %y = "tf.TensorListGather"(%out, %from, %unranked) : ({L}, {J}, {I}) -> {F}
  return %y : {F}
}}""").gives([x, ints([4, 0, 1]), ints([4, 3, 2, 0])], np.stack([x[0], zero, x[2], x[1]])).aborts(
    [x, ints([0, 1, 2]), ints([3])], "out of range")

# Items of different lengths. The last one is never set, and takes its length from the op.
suite.function(f"""(%x: {M}, %cuts: {N}, %i: {I}, %lengths: {N}) -> ({F}, {F}, {N}) {{ {CONSTANTS}
  %in = "tf.TensorListSplit"(%x, %unranked, %cuts) : ({M}, {I}, {N}) -> {L}
  %item = "tf.TensorListGetItem"(%in, %i, %unranked) : ({L}, {I}, {I}) -> {F}
  %more = "tf.TensorListPushBack"(%in, %x) : ({L}, {M}) -> {L}
  %n = "tf.Size"(%lengths) : ({N}) -> {I}
  %out = "tf.TensorListResize"(%more, %n) : ({L}, {I}) -> {L}
  %y:2 = "tf.TensorListConcatV2"(%out, %unranked, %lengths) : ({L}, {I}, {N}) -> ({F}, {N})
  return %item, %y#0, %y#1 : {F}, {F}, {N}
}}""").gives(
    [x, ints64([1, 0, 2]), ints(2), ints64([9, 9, 9, 9, 1])],
    [x[1:], np.vstack([x, x, zero]), ints64([1, 0, 2, 3, 1])],
).aborts([x, ints64([1, 1]), ints(0), ints64([1])], "cannot split")

# The gradient of a read, which becomes an update of one item.
over_rows(UNRANKED, f"""%blank = {UNRANKED} -> {L}
  %one_item = "tf.TensorListSetItem"(%blank, %one, %row) : ({L}, {I}, {F}) -> {L}
  %next = "tf.AddN"(%list, %one_item) : ({L}, {L}) -> {L}""").gives(
    x, np.stack([zero, x.sum(0), zero]))
suite.run()
