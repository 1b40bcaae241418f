# RUN: %python %s
"""Undefined behavior fails a check, and poison and fresh memory follow the unset byte."""

import numpy as np

from plain_library import CheckFailed, PlainLibrary

texts, cases = [], []
FOUR = np.arange(4, dtype=np.int32)
UNSET = "unset"


def case(signature, body, result, *calls):
    """`body` defines %r. Each call is the inputs, and then a value, a message or UNSET."""
    name = f"case_{len(texts)}"
    texts.append(
        f"func.func @{name}({signature}) -> {result} {{\n"
        f"%c0 = arith.constant 0 : index\n{body}\nreturn %r : {result}\n}}\n"
    )
    cases.extend((name, call[:-1], call[-1]) for call in calls)


def i32(*numbers):
    return [np.int32(number) for number in numbers]


for kind, read in ("tensor", "tensor.extract"), ("memref", "memref.load"):
    case(
        f"%x: {kind}<?xi32>, %i: index", f"%r = {read} %x[%i] : {kind}<?xi32>", "i32",
        (FOUR, 3, 3),
        (FOUR, 4, f"({read}): index 4 is out of bounds for size 4"),
        (FOUR, -1, "index -1 is out"),
    )
case(
    "%x: tensor<?xi32>, %i: index, %n: index",
    "%r = tensor.extract_slice %x[%i] [%n] [2] : tensor<?xi32> to tensor<?xi32>", "tensor<?xi32>",
    (FOUR, 1, 2, [1, 3]), (FOUR, 4, 0, []), (FOUR, 2, 2, "has index 4"), (FOUR, 0, -1, "negative"),
)
case(
    "%x: tensor<?xi32>, %y: tensor<?xi32>",
    "%r = arith.addi %x, %y : tensor<?xi32>", "tensor<?xi32>",
    (FOUR, FOUR, [0, 2, 4, 6]), (FOUR, FOUR[:3], "the sizes 4 and 3 must be the same"),
)
case(
    "%x: tensor<?xi32>, %w: tensor<?xi32>, %y: tensor<?xi32>",
    "%r = linalg.conv_1d ins(%x, %w : tensor<?xi32>, tensor<?xi32>) outs(%y : tensor<?xi32>)"
    " -> tensor<?xi32>", "tensor<?xi32>",
    (FOUR, FOUR[:2], FOUR[:3], [1, 3, 5]), (FOUR, FOUR[:2], FOUR, "index 4 is out of bounds"),
)
case(
    "%x: tensor<?xi32>", "%r = tensor.cast %x : tensor<?xi32> to tensor<4xi32>", "tensor<4xi32>",
    (FOUR, FOUR), (FOUR[:1], "the sizes 1 and 4"),
)
case(
    "%x: tensor<?xi32>, %i: index",
    "%p = arith.constant 9 : i32\n"
    "%v = vector.transfer_read %x[%i], %p {in_bounds = [true]} : tensor<?xi32>, vector<2xi32>\n"
    "%w = vector.transfer_read %x[%i], %p : tensor<?xi32>, vector<4xi32>\n"
    "%r = vector.reduction <add>, %w : vector<4xi32> into i32", "i32",
    (FOUR, 2, 23), (FOUR, 3, "index 4 is out of bounds"),
)
case(
    "%x: tensor<?xi32>, %i: index",
    "%v = arith.constant dense<7> : vector<2xi32>\n"
    "%r = vector.transfer_write %v, %x[%i] : vector<2xi32>, tensor<?xi32>", "tensor<?xi32>",
    (FOUR, 3, [0, 1, 2, 7]), (FOUR, -1, "index -1 is out of bounds"),
)
TWO = "%x: i32, %y: i32"
case(
    TWO, "%r = arith.floordivsi %x, %y : i32", "i32",
    (*i32(-7, 2), -4), (*i32(1, 0), "divided by zero"), (*i32(-2**31, -1), "divided by -1"),
)
case(TWO, "%r = arith.remui %x, %y : i32", "i32", (*i32(-2**31, -1), -2**31), (*i32(1, 0), "zero"))
case(TWO, "%r = arith.shli %x, %y : i32", "i32", (*i32(1, 31), -2**31), (*i32(1, 32), UNSET))
case(
    TWO, "%r = arith.addi %x, %y overflow<nsw> : i32", "i32",
    (*i32(-1, -1), -2), (*i32(2**31 - 1, 1), UNSET),
)
case(
    TWO,
    "%r = scf.for %i = %x to %y step %x iter_args(%s = %x) -> i32 : i32 { scf.yield %i : i32 }",
    "i32", (*i32(2, 7), 6), (*i32(0, 0), 0), (*i32(0, 1), "the step must be positive"),
)
for op, inside, outside in [
    ("fptosi", [-128.9, 127.9], [-129, 128, np.nan]),
    ("fptoui", [-0.9, 127.9], [-1, 256, np.inf]),
]:
    case(
        "%x: f32", f"%r = arith.{op} %x : f32 to i8", "i8",
        *((np.float32(x), int(x)) for x in inside), *((np.float32(x), UNSET) for x in outside),
    )
case(
    "%x: f32", "%r = arith.fptosi %x : f32 to i32", "i32",
    (np.float32(-2**31), -2**31), (np.float32(2**31), UNSET),
)
for op, fine, broken in [
    ("arith.muli %x, %y overflow<nuw> : i32", (2**30, 2, -2**31), (-1, 2)),
    ("arith.subi %x, %y overflow<nuw> : i32", (2, 1, 1), (1, 2)),
    ("arith.shli %x, %y overflow<nsw> : i32", (-1, 31, -2**31), (1, 31)),
    ("arith.shli %x, %y overflow<nuw> : i32", (1, 31, -2**31), (2, 31)),
    ("llvm.sdiv exact %x, %y : i32", (-6, 3, -2), (7, 3)),
    ("llvm.lshr exact %x, %y : i32", (6, 1, 3), (6, 2)),
    ("llvm.or disjoint %x, %y : i32", (1, 2, 3), (3, 2)),
]:
    case(TWO, f"%r = {op}", "i32", (*i32(*fine[:2]), fine[2]), (*i32(*broken), UNSET))
for op, result, fine, broken in [
    ("arith.trunci %x overflow<nsw>", "i8", -128, 128),
    ("arith.trunci %x overflow<nuw>", "i8", 127, -1),
    ("llvm.zext nneg %x", "i64", 5, -1),
]:
    case(
        "%x: i32", f"%r = {op} : i32 to {result}", result,
        (*i32(fine), fine), (*i32(broken), UNSET),
    )
case(
    "%x: i1", "llvm.intr.assume %x : i1\n%r = arith.andi %x, %x : i1", "i1",
    (True, True), (False, "the assumption does not hold"),
)
case(
    "%i: index", "%r, %s = affine.delinearize_index %i into (2, 3) : index, index", "index",
    (5, 1), (6, UNSET),
)

# Each access reaches as far as the element after %i.
MEMREF, LANES = "memref<?xi32>", "vector<4xi32>"
MASKED = f"{MEMREF}, vector<4xi1>, {LANES}"
INDEXED = f"{MEMREF}, {LANES}, vector<4xi1>, {LANES}"
for access in [
    f"%v = vector.load %x[%i] : {MEMREF}, vector<2xi32>",
    f"vector.store %pair, %x[%i] : {MEMREF}, vector<2xi32>",
    f"%v = vector.maskedload %x[%i], %front, %lanes : {MASKED} into {LANES}",
    f"vector.maskedstore %x[%i], %front, %lanes : {MASKED}",
    f"%v = vector.expandload %x[%i], %ends, %lanes : {MASKED} into {LANES}",
    f"vector.compressstore %x[%i], %ends, %lanes : {MASKED}",
    f"%v = vector.gather %x[%i] [%lanes], %ends, %lanes : {INDEXED} into {LANES}",
    f"vector.scatter %x[%i] [%lanes], %ends, %lanes : {INDEXED}",
    f"%v = memref.atomic_rmw addi %r, %x[%next] : (i32, {MEMREF}) -> i32",
    f"%v = memref.generic_atomic_rmw %x[%next] : {MEMREF} {{"
    " ^bb0(%old: i32): memref.atomic_yield %old : i32 }",
]:
    case(
        f"%x: {MEMREF}, %i: index",
        f"""%r = arith.constant 7 : i32
        %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
        %pair = arith.constant dense<7> : vector<2xi32>
        %lanes = arith.constant dense<[1, 99, -99, 0]> : {LANES}
        %front = arith.constant dense<[true, true, false, false]> : vector<4xi1>
        %ends = arith.constant dense<[true, false, false, true]> : vector<4xi1>
        {access}""", "i32",
        (FOUR, 2, 7), (FOUR, 3, "index 4 is out of bounds"), (FOUR, -2, "is out of bounds"),
    )
case("", "%r = ub.poison : f32", "f32", (UNSET,))
case("", "%r = tensor.empty() : tensor<2xi1>", "tensor<2xi1>", (UNSET,))
texts.append("memref.global @variable : memref<1xi32> = uninitialized\n")
for memory in "alloc()", "alloca()", "get_global @variable":
    case(
        "", f"%m = memref.{memory} : memref<1xi32>\n%r = memref.load %m[%c0] : memref<1xi32>",
        "i32", (UNSET,),
    )
case(
    "%n: index",
    "%m = memref.alloc(%n) : memref<?xi32>\n%r = memref.dim %m, %c0 : memref<?xi32>", "index",
    (5, 5), (-1, "negative or far too large"),
)

library = PlainLibrary("".join(texts))
for name, inputs, expected in cases:
    outcomes = []
    for byte in 0x00, 0x4B:
        library.reset(byte)
        try:
            outcomes.append(library.run(name, *map(np.array, inputs))[0].tolist())
        except CheckFailed as failure:
            outcomes.append(str(failure))
    first, second = outcomes
    if expected is UNSET:
        is_right = first != second
    elif isinstance(expected, str):
        is_right = first == second and expected in str(first)
    else:
        is_right = first == second == np.array(expected).tolist()
    assert is_right, f"{name}{inputs} gives {outcomes}, and not {expected}"
