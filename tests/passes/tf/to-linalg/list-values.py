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
fixed.aborts([x, ints(0), x[:, 0].copy()], "expected the shape")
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
suite.run()
