# RUN: %python %s
"""The remarks for one loop over a buffer of six elements, and what the lowering makes of it."""

import re
import subprocess

import numpy as np

from value_suite import Suite

INT, BUFFER = "tensor<i32>", "tensor<6xi32>"
UNNEEDED = "state #1 is overwritten whole, and its initial value is not needed"
READ = "state #1 is overwritten whole, but may be read first"
CONSTANT = "the start of this slice is a constant once the loop is unrolled"
FORWARDS = "this slice walks its whole operand along dimension 0, forwards"
BACKWARDS = "this slice walks its whole operand along dimension 0, backwards"

SHARED = f"""
func.func private @put(%into: {BUFFER}, %at: {INT}) -> {BUFFER} {{
  %part = stablehlo.constant dense<7> : tensor<2xi32>
  %r = stablehlo.dynamic_update_slice %into, %part, %at
      : ({BUFFER}, tensor<2xi32>, {INT}) -> {BUFFER}
  return %r : {BUFFER}
}}
"""
x = np.arange(10, 16, dtype=np.int32)
suite = Suite(shared=SHARED)


def put(at="%twice", result="%a1"):
    return f"{result} = func.call @put(%a, {at}) : ({BUFFER}, {INT}) -> {BUFFER}\n"


def check(body, remarks, outputs, trips=3, other="%b", condition="", attributes=""):
    """`body` makes %a1 from %a. Both buffers start as `x`, and %n is 1 at run time."""
    text = f"""(%x: {BUFFER}, %n: {INT}) -> ({BUFFER}, {BUFFER}) {{
      %zero = stablehlo.constant dense<0> : {INT}
      %one = stablehlo.constant dense<1> : {INT}
      %four = stablehlo.constant dense<4> : {INT}
      %trips = stablehlo.constant dense<{trips}> : {INT}
      %r:3 = stablehlo.while(%i = %zero, %a = %x, %b = %x) : {INT}, {BUFFER}, {BUFFER} {attributes}
      cond {{
        {condition}
        %p = stablehlo.compare LT, %i, %trips : ({INT}, {INT}) -> tensor<i1>
        stablehlo.return %p : tensor<i1>
      }} do {{
        %twice = stablehlo.add %i, %i : {INT}
        {body}
        %next = stablehlo.add %i, %one : {INT}
        stablehlo.return %next, %a1, {other} : {INT}, {BUFFER}, {BUFFER}
      }}
      return %r#1, %r#2 : {BUFFER}, {BUFFER}
    }}"""
    done = subprocess.run(
        ["mlird-opt", "--stablehlo-analyze-loops=remarks=true"],
        input=f"{SHARED}func.func @main{text}",
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    found = re.findall("remark: (.*(?:slice|overwritten).*)", done.stderr)
    assert found == remarks, f"{text}\n{found}"
    assert ("mlird.overwritten" in done.stdout) == (UNNEEDED in remarks), done.stdout
    suite.function(text).gives([x, np.int32(1)], [np.int32(y) for y in outputs])


def branch(test, otherwise):
    return f"""%q = stablehlo.compare LT, {test} : ({INT}, {INT}) -> tensor<i1>
    %a1 = "stablehlo.if"(%q) ({{ {put(result="%t")} stablehlo.return %t : {BUFFER} }},
      {{ stablehlo.return {otherwise} : {BUFFER} }}) : (tensor<i1>) -> {BUFFER}"""


SEVENS, SHORT = [7] * 6, [7, 7, 7, 7, 14, 15]
WHOLE = [CONSTANT, FORWARDS]
check(put(), [*WHOLE, UNNEEDED], [SEVENS, x])
check(put(), [CONSTANT], [SHORT, x], trips=2)
check(put(), [], [x, x], trips=0)
check(put("%n"), [], [[10, 7, 7, 13, 14, 15], x])

# Starts past either end are clamped.
check(put("%i"), [*WHOLE, UNNEEDED], [SEVENS, x], trips=9)
down = f"%down = stablehlo.subtract %four, %twice : {INT}\n"
check(down + put("%down"), [CONSTANT, BACKWARDS, UNNEEDED], [SEVENS, x], trips=4)

# A slice that reads, from a tensor outside the state.
get = f"%e = stablehlo.dynamic_slice %x, %i, sizes = [1] : ({BUFFER}, {INT}) -> tensor<1xi32>\n"
check(get + put("%n"), WHOLE, [[10, 7, 7, 13, 14, 15], x], trips=6)
check(get + put("%n"), [CONSTANT], [[10, 7, 7, 13, 14, 15], x], trips=5)

# Reads in the body, in the condition, and by way of another piece of the state.
add = f"%sum = stablehlo.add %a, %b : {BUFFER}\n"
check(add + put(), [*WHOLE, READ], [SEVENS, [34, 36, 43, 46, 56, 60]], other="%sum")
check(put(), [*WHOLE, READ], [SEVENS, x], condition=add)
check(put(), [*WHOLE, READ], [SEVENS, SHORT], other="%a")

# Branches that are decided, and one that is not.
check(branch("%i, %four", "%a"), [*WHOLE, UNNEEDED], [SEVENS, x], trips=5)
check(branch("%zero, %i", "%a"), [CONSTANT], [[10, 11, 7, 7, 7, 7], x])
check(branch("%i, %n", "%a"), [], [[7, 7, 12, 13, 14, 15], x])

# A false mark changes nothing.
for mark in ["array<i64: 1, 2, 99>", '"all"']:
    check(put(), [CONSTANT], [SHORT, x], 2, attributes=f"attributes {{mlird.overwritten = {mark}}}")

# Past the budget nothing is found.
check(put(), [], [SEVENS, x], trips=200_000)

suite.run()
